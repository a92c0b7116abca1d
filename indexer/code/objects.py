"""What the API objects of all languages have in common."""

from collections.abc import Iterable, Mapping, Sequence

from indexer.code.files import MAX_OBJECTS, CodeFiles
from indexer.document.nodes import code_span
from indexer.document.tree import Admonition, ApiObject, Inline, ItemList, Labelled, Node, Paragraph
from indexer.sources.tree_file import TreeFile
from search import weights
from search.text.analysis import split_identifier

_MOST_LISTED_NAMES = 60
_MOST_UNFILLED = 3
PACKAGE_OBJECT, UNDOCUMENTED, INNER_OBJECT = 0.8, 0.7, 0.8


def shortened(text: str, length: int) -> str:
    """On one line, and cut at a word."""
    line = " ".join(text.split())
    return line if len(line) <= length else f"{line[:length].rpartition(' ')[0] or line[:length]} …"


def item(name: str, stated_type: str, body: list[Node]) -> list[Node]:
    """A parameter or a field. Its name goes into its first paragraph, so that no answer parts them."""
    lead = code_span(name) + (f" ({stated_type})" if stated_type else "")
    if body and isinstance(first := body[0], Paragraph):
        return [Paragraph([f"{lead}: ", *first.content]), *body[1:]]
    return [Paragraph([f"{lead}:" if body else lead]), *body]


def listed(label: str, items: Iterable[list[Node]]) -> list[Node]:
    found = list(items)
    return [Labelled([label], [ItemList(found)])] if found else []


def named(label: str, names: Sequence[str]) -> list[Node]:
    """One line of names, which a further search can ask for."""
    more = ", …" if len(names) > _MOST_LISTED_NAMES else "."
    line: Inline = [f"{label}: {', '.join(map(code_span, names[:_MOST_LISTED_NAMES]))}{more}"]
    return [Paragraph(line)] if names else []


def other_spellings(name: str, others: Iterable[str]) -> list[Node]:
    """Its other names in the same module, which tell a caller who asked for one why this is the answer."""
    module = name.rpartition(".")[0]
    parts = (each.rpartition(".") for each in dict.fromkeys(others) if each != name)
    return named("Also named", [own_name for holder, _, own_name in parts if holder == module])


def deprecation(advice: list[Node]) -> Admonition:
    return Admonition("deprecated", "" if advice else "Deprecated.", advice)


def member_names(name: str, *, is_documented: bool) -> list[str]:
    """A member is asked for without its owner only where its name is no ordinary word."""
    return [name] if is_documented and len(split_identifier(name)) > 1 else []


def weigh(found: ApiObject, *, is_documented: bool, is_prominent: bool) -> None:
    """A package has thousands of objects, most of which answer no question but the one for their name."""
    found.weight = PACKAGE_OBJECT
    if not is_documented:
        found.weight *= UNDOCUMENTED
    if not is_prominent:
        found.weight *= INNER_OBJECT
    if any(isinstance(each, Admonition) and each.kind == "deprecated" for each in found.children):
        found.weight *= weights.DEPRECATED


def warn_of_unfilled(file: TreeFile, tool: str, lines: Mapping[str, int]) -> None:
    """`lines` has the line of each name that a page documents, and that was not found in the code."""
    if lines:
        names = list(lines)
        more = f" and {len(names) - _MOST_UNFILLED:,} more" if len(names) > _MOST_UNFILLED else ""
        file.warn(
            f"{tool} objects passed over, since no Python code here defines them: "
            f"{', '.join(names[:_MOST_UNFILLED])}{more}. Name the code with the source's `code`, "
            "or index the built HTML.",
            lines[names[0]],
        )


class ObjectCount:
    def __init__(self, files: CodeFiles) -> None:
        self._files, self._count = files, 0

    def admits(self, found: ApiObject) -> bool:
        self._count += 1 + sum(isinstance(each, ApiObject) for each in found.children)
        if self._count > MAX_OBJECTS:
            self._files.warn_of_limit(f"more than the limit of {MAX_OBJECTS:,} objects", found.name)
        return self._count <= MAX_OBJECTS
