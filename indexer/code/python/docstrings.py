"""A docstring as the document tree. Google's and NumPy's sections are found here, and the text within them is
left to a parser of markup, which reads Sphinx's fields too.

griffe's own parsers of these styles drop the lines that do not keep to them.
"""

import ast
import re
import warnings
from collections.abc import Callable, Iterator
from textwrap import dedent
from typing import NamedTuple

from indexer.code.objects import item, listed
from indexer.code.package import Markup
from indexer.document.tree import Admonition, Code, Labelled, Node, Paragraph

Blocks = Callable[[str], list[Node]]

_LISTS = frozenset(
    {"args", "arguments", "params", "parameters", "keyword args", "keyword arguments", "kwargs", "options"}
    | {"other parameters", "other args", "type parameters", "attributes", "methods", "raises", "warns"}
)
_RESULTS = frozenset({"returns", "return", "yields", "yield", "receives", "see also"})
_EXAMPLES = frozenset({"example", "examples", "usage"})
_ADMONITIONS = frozenset({"note", "tip", "hint", "warning", "warnings", "caution", "important", "deprecated"})
_TITLES = _LISTS | _RESULTS | _EXAMPLES | _ADMONITIONS | {"notes", "references"}
_UNDERLINE = re.compile(r"-{3,}\s*")
_GOOGLE_ITEM = re.compile(r"(\\?\*{0,2}[\w.]+(?:, ?\*{0,2}\w+)*|`[^`]+`)\s*(?:\((.*?)\))?\s*:(?:\s+|$)(.*)")
_NUMPY_ITEM = re.compile(r"(\S.{0,200}?)(?:(?: +: *|: +)(.*))?")
_RST = re.compile(
    r":`|^\s*\.\. [\w:-]+::|^\s*:\w[^:\n]*:\s|::$|(?<!`)``[^`]|`_|^\s*>>> |^-{3,}$", re.MULTILINE
)
# Authors often forget to indent the rest of a Sphinx field, which would turn all later ones into prose.
_UNINDENTED_FIELD = re.compile(r"^:(?:param|returns?|raises?)\b.*(?:\n(?!\.\. |>>> )[^\s:].*)+", re.MULTILINE)
_SUBSTITUTION = re.compile(r"(?<![\w\]])\|(\w(?:[\w .-]*\w)?)\|_*(?!\w)")
_MARKUP = re.compile(r"[\\`*<\[|&{]|\n[\W\d]|^[\W\d]|_\b|::|\n\w[.)] ")


class _Section(NamedTuple):
    title: str
    body: str
    is_underlined: bool = False


def guessed_blocks(text: str, markup: Markup) -> Blocks:
    """For a docstring that no site says the markup of."""
    return markup.rst if "```" not in text and _RST.search(text) else markup.markdown


def docstring_nodes(text: str, blocks: Blocks) -> list[Node]:
    text = _UNINDENTED_FIELD.sub(lambda found: found[0].replace("\n", "\n    "), text)
    return [node for section in _sections(text.split("\n")) for node in _section_nodes(section, blocks)]


def _prose(text: str, blocks: Blocks) -> list[Node]:
    """Most descriptions are plain sentences, which a parser takes far longer over."""
    text = text.strip("\n")
    if _MARKUP.search(text.replace("\n\n", "\n")):
        return blocks(text)
    return [Paragraph([" ".join(each.split())]) for each in text.split("\n\n") if each.strip()]


def _sections(lines: list[str]) -> Iterator[_Section]:
    start = at = 0
    is_fenced = False
    while at < len(lines):
        is_fenced ^= lines[at].lstrip().startswith("```")
        if is_fenced or not (found := _section_at(lines, at)):
            at += 1
            continue
        yield _Section("", "\n".join(lines[start:at]))
        section, start = found
        yield section
        at = start
    yield _Section("", "\n".join(lines[start:]))


def _section_at(lines: list[str], at: int) -> tuple[_Section, int] | None:
    """The section that this line is the title of, and the line after it."""
    title = lines[at].rstrip()
    if title.lower().removesuffix(":") not in _TITLES:
        return None
    if _is_underlined(lines, at):
        end = next((each for each in range(at + 2, len(lines)) if _is_underlined(lines, each)), len(lines))
        return _Section(title.removesuffix(":"), dedent("\n".join(lines[at + 2 : end])), True), end
    end = next((each for each in range(at + 1, len(lines)) if lines[each][:1].strip()), len(lines))
    body = dedent("\n".join(lines[at + 1 : end]))
    return (_Section(title[:-1], body), end) if title.endswith(":") and body.strip() else None


def _is_underlined(lines: list[str], at: int) -> bool:
    return at + 1 < len(lines) and bool(lines[at][:1].strip() and _UNDERLINE.fullmatch(lines[at + 1]))


def _section_nodes(section: _Section, blocks: Blocks) -> list[Node]:
    title, body = section.title, section.body.strip("\n")
    kind = title.lower()
    is_list = kind in _LISTS or (kind in _RESULTS and section.is_underlined)
    if is_list and not body.startswith(("- ", "* ")):
        read_item = _numpy_item if section.is_underlined else _google_item
        return listed(title, (read_item(*each, blocks) for each in _items(body, section.is_underlined)))
    if kind in _ADMONITIONS:
        return [Admonition(kind.removesuffix("s"), "", _prose(body, blocks))]
    nodes: list[Node] = (
        [Code(body, "python")] if kind in _EXAMPLES and _is_python(body) else _prose(body, blocks)
    )
    return [Labelled([title], nodes)] if title and nodes else nodes


def _items(body: str, is_underlined: bool) -> list[tuple[str, str]]:
    """Each item's first line, and the rest. Authors of Google's style often forget to indent that."""
    found: list[list[str]] = []
    for line in body.split("\n"):
        if not found or (line[:1].strip() and (is_underlined or _GOOGLE_ITEM.fullmatch(line))):
            found.append([])
        found[-1].append(line)
    return [(first, dedent("\n".join(rest))) for first, *rest in found]


def _google_item(first: str, rest: str, blocks: Blocks) -> list[Node]:
    found = _GOOGLE_ITEM.fullmatch(first)
    if found is None:
        return _prose(f"{first}\n{rest}", blocks)
    return item(_name(found[1]), found[2] or "", _prose(f"{found[3]}\n{rest}", blocks))


def _numpy_item(first: str, rest: str, blocks: Blocks) -> list[Node]:
    found = _NUMPY_ITEM.fullmatch(first.rstrip())
    is_sentence = found and not rest.strip() and re.search(r"\w \w", found[1])
    if found is None or is_sentence or first.startswith(".. "):
        return _prose(first + "".join(f"\n   {each}" for each in rest.splitlines()), blocks)
    return item(_name(found[1]), _without_roles(found[2] or ""), _prose(rest, blocks))


def _name(written: str) -> str:
    return re.sub(r"[`\\]", "", _without_roles(written))


def _without_roles(text: str) -> str:
    text = _SUBSTITUTION.sub(r"\1", text)
    return re.sub(r"(?::[\w:]+:)?`+[~.]*([^`]+)`+", r"`\1`", text)


def _is_python(text: str) -> bool:
    try:
        with warnings.catch_warnings(action="ignore"):
            ast.parse(text)
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return False
    return True
