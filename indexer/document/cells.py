"""What the tables of all formats share, and blocks run into the one line of a cell or a label."""

from collections.abc import Sequence

from indexer.document.limits import MAX_SPANNED_CHARACTERS, LimitError
from indexer.document.nodes import code_span, inline_text, inlines, walk
from indexer.document.tree import Admonition, Anchor, ApiObject, Code, Heading, Inline, Node

_CELL_OVERHEAD = 10


class Spans:
    """Bounds the text that the spanning cells of one page repeat."""

    def __init__(self) -> None:
        self._repeated = 0

    def count(self, copies: int, content: Inline) -> None:
        if copies:
            self._repeated += copies * (len(inline_text(content)) + _CELL_OVERHEAD * (1 + len(content)))
        if self._repeated > MAX_SPANNED_CHARACTERS:
            raise LimitError(
                f"spanning cells repeat more than the limit of {MAX_SPANNED_CHARACTERS:,} characters",
                "Divide the table.",
            )


def merged_header(rows: Sequence[Sequence[Inline]]) -> list[Inline]:
    """`Price Monthly`, for a column under two rows of headers."""
    header: list[Inline] = [[] for _ in range(max(map(len, rows), default=0))]
    for above, row in zip([(), *rows], rows, strict=False):
        for column, content in enumerate(row):
            if column >= len(above) or content != above[column]:
                header[column] += [" ", *content] if header[column] else content
    return header


def as_line(nodes: Sequence[Node]) -> Inline:
    line: Inline = []
    for node in walk(nodes):
        for content in filter(None, inlines(node) or [_own_text(node)]):
            line += [" ", *content] if line else content
    return line


def _own_text(node: Node) -> Inline:
    match node:
        case Anchor():
            return [node]
        case Code():
            return [code_span(" ".join(node.text.split()))]
        case Heading():
            return [node.title, Anchor(node.anchor)] if node.anchor else [node.title]
        case Admonition():
            return [f"{node.title or node.kind.capitalize()}:"]
        case ApiObject():
            return [*map(Anchor, filter(None, [node.anchor])), ", ".join(map(code_span, node.signatures))]
    return []
