"""A file's syntax tree, and the text of its nodes."""

import re
from collections.abc import Iterator
from functools import cache
from pathlib import Path

import tree_sitter_typescript
from tree_sitter import Language, Node, Parser

# The grammar lacks variance marks, `export type *` and type arguments after `import("…")`.
_UNPARSED = re.compile(
    rb"\b(?:in out|out)(?= [A-Z]\w*\s*(?:extends\b|[=,>]))"
    rb"|(?:(?<=<)|(?<=, )|(?<=  ))in(?= [A-Z]\w*\s*(?:extends\b|[=,>]))"
    rb"|(?<=export )type(?= \*)"
)
_IMPORTED_TYPE = re.compile(rb"""\bimport\(["'][^"'\n]+["']\)""")
# It takes a parameter of this name for a keyword.
_USING = re.compile(rb"(?:(?<=\()|(?<=, ))using(?=\??:)")
_NAMELESS_DEFAULT = re.compile(rb"export default function(?= ?[(<])")
_COMMENT = re.compile(r"""("(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'|`[^`]*`)|/\*.*?\*/|//[^\n]*""", re.DOTALL)
_NOISE = re.compile(
    r"""^(?:(?:export|default|declare) )+|import\(["'][^"']+["']\)\."""
    r"""|(?<=[(<\[]) |,? (?=[)>\]])|(?<=\w)\$\d+\b|[;,]$"""
)


class Source:
    def __init__(self, path: Path, text: str) -> None:
        self.path = path
        self._data = text.encode()
        # Each stand-in is as long as what it replaces, so the tree's positions hold for the real text.
        parsed = _UNPARSED.sub(lambda found: b" " * len(found[0]), self._data)
        parsed = _IMPORTED_TYPE.sub(lambda found: b"_" * len(found[0]), parsed)
        parsed = _USING.sub(b"_____", parsed)
        parsed = _NAMELESS_DEFAULT.sub(b"export function default", parsed)
        self.root = _parser(path.suffix == ".tsx").parse(parsed).root_node

    def text(self, node: Node, end: int | None = None) -> str:
        return self._data[node.start_byte : end or node.end_byte].decode(errors="replace")

    def line(self, node: Node, end: int | None = None) -> str:
        """On one line, without its comments and without what only a compiler needs."""
        text = _COMMENT.sub(lambda found: found[1] or " ", self.text(node, end))
        return _NOISE.sub("", " ".join(text.split()))

    def commented(self, parent: Node) -> Iterator[tuple[Node, str]]:
        """Each child, with the JSDoc comment before it."""
        comment = ""
        for child in parent.named_children:
            if child.type == "comment":
                comment = text if (text := self.text(child)).startswith("/**") else comment
            elif child.type != "decorator":
                yield child, comment
                comment = ""


def word(node: Node | None) -> str:
    """A name, or a string without its quotes."""
    return (node.text or b"").decode(errors="replace").strip("\"'") if node else ""


def child(node: Node, *types: str) -> Node | None:
    return next((each for each in node.children if each.type in types), None)


@cache
def _parser(is_tsx: bool) -> Parser:
    grammar = tree_sitter_typescript.language_tsx if is_tsx else tree_sitter_typescript.language_typescript
    return Parser(Language(grammar()))
