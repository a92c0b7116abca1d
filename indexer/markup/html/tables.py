"""Lays the cells of an HTML table out on a grid."""

from collections.abc import Callable

from selectolax.lexbor import LexborNode

from indexer.markup.html.parsing import attribute, elements, whole_number
from indexer.markup.limits import MAX_SPANNED_CHARACTERS, LimitError
from indexer.markup.nodes import inline_text
from indexer.markup.tree import Inline, Table

_CELL_OVERHEAD = 10


def is_layout(table: LexborNode) -> bool:
    """Whether it holds what a row of text cannot: headings, lines of code or other tables."""
    if attribute(table, "role") == "presentation" or table.css_first("td h1, td h2, td h3"):
        return True
    has_header = table.css_first("th") is not None
    blocks = table.css("pre")
    if not has_header and (blocks or len(table.css("table")) > 1):
        return True
    return any("\n" in block.text().strip() or block.css_first("br, div") for block in blocks)


class Grids:
    """The tables of one page, which share a limit on the text that their spans repeat."""

    def __init__(self) -> None:
        self._repeated = 0

    def table(self, table: LexborNode, read: Callable[[LexborNode], Inline]) -> Table:
        groups = [[row for row in elements(part) if row.tag == "tr"] for part in elements(table)]
        widest = max((len(list(elements(row))) for group in groups for row in group), default=0)
        headers: list[list[Inline]] = []
        rows: list[list[Inline]] = []
        for group in groups:
            for row, cells in zip(group, self._laid_out(group, widest, read), strict=True):
                is_header = all(cell.tag == "th" or not cell.text().strip() for cell in elements(row))
                is_header = is_header or (row.parent is not None and row.parent.tag == "thead")
                (headers if is_header and not rows else rows).append(cells)
        return Table(_merged(headers), rows) if rows else Table([], headers)

    def _laid_out(
        self, rows: list[LexborNode], widest: int, read: Callable[[LexborNode], Inline]
    ) -> list[list[Inline]]:
        grid: list[dict[int, Inline]] = [{} for _ in rows]
        for top, row in enumerate(rows):
            column = 0
            for cell in elements(row):
                while column in grid[top]:
                    column += 1
                content = read(cell)
                height = whole_number(cell, "rowspan", 1) or len(rows)
                width = min(max(whole_number(cell, "colspan", 1), 1), widest)
                covered = grid[top : top + max(height, 1)]
                self._count(len(covered) * width - 1, content)
                # A cell across the whole table is a caption for the rows below it.
                spread = [content] + [[] if width == widest else content] * (width - 1)
                for line in covered:
                    line.update(enumerate(spread, start=column))
        for line in grid:
            self._count(max(line, default=-1) + 1 - len(line), [])
        return [[line.get(column, []) for column in range(max(line, default=-1) + 1)] for line in grid]

    def _count(self, copies: int, content: Inline) -> None:
        self._repeated += copies and copies * (
            len(inline_text(content)) + _CELL_OVERHEAD * (1 + len(content))
        )
        if self._repeated > MAX_SPANNED_CHARACTERS:
            raise LimitError(
                f"spanning cells repeat more than the limit of {MAX_SPANNED_CHARACTERS:,} characters",
                "Divide the table.",
            )


def _merged(headers: list[list[Inline]]) -> list[Inline]:
    """`Price Monthly`, for a column under two rows of headers."""
    merged: list[Inline] = [[] for _ in range(max(map(len, headers), default=0))]
    above: dict[int, Inline] = {}
    for row in headers:
        for column, cell in enumerate(row):
            if cell is not above.get(column):
                merged[column] += [" ", *cell]
            above[column] = cell
    return merged
