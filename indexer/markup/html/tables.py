"""Lays the cells of an HTML table out on a grid."""

from collections.abc import Callable
from itertools import accumulate

from selectolax.lexbor import LexborNode

from indexer.document.cells import Spans, merged_header
from indexer.document.tree import Inline, Table
from indexer.markup.html.parsing import attribute, classes, elements, whole_number


def is_layout(table: LexborNode) -> bool:
    """Whether it holds what a row of text cannot: headings, lines of code or other tables."""
    if attribute(table, "role") == "presentation" or table.css_first("td h1, td h2, td h3"):
        return True
    if table.parent is not None and "admonitionblock" in classes(table.parent):
        return True
    has_header = table.css_first("th") is not None
    blocks = table.css("pre")
    if not has_header and (blocks or len(table.css("table")) > 1):
        return True
    return any("\n" in block.text().strip() or block.css_first("br, div") for block in blocks)


def read_table(table: LexborNode, read: Callable[[LexborNode], Inline], spans: Spans) -> Table:
    groups = [[row for row in elements(part) if row.tag == "tr"] for part in elements(table)]
    widest = max(map(_most_cells, groups), default=0)
    headers: list[list[Inline]] = []
    rows: list[list[Inline]] = []
    for group in groups:
        for row, cells in zip(group, _laid_out(group, widest, read, spans), strict=True):
            is_header = all(cell.tag == "th" or not cell.text().strip() for cell in elements(row))
            is_header = is_header or (row.parent is not None and row.parent.tag == "thead")
            (headers if is_header and not rows else rows).append(cells)
    return Table(merged_header(headers), rows) if rows else Table([], headers)


def _height(cell: LexborNode, rows: list[LexborNode]) -> int:
    return max(whole_number(cell, "rowspan", 1) or len(rows), 1)


def _most_cells(rows: list[LexborNode]) -> int:
    """In any one row, with those that reach down into it."""
    changes = [0] * (len(rows) + 1)
    for top, row in enumerate(rows):
        for cell in elements(row):
            changes[top] += 1
            changes[min(top + _height(cell, rows), len(rows))] -= 1
    return max(accumulate(changes))


def _laid_out(
    rows: list[LexborNode], widest: int, read: Callable[[LexborNode], Inline], spans: Spans
) -> list[list[Inline]]:
    grid: list[dict[int, Inline]] = [{} for _ in rows]
    for top, row in enumerate(rows):
        column = 0
        for cell in elements(row):
            while column in grid[top]:
                column += 1
            content = read(cell)
            width = min(max(whole_number(cell, "colspan", 1), 1), widest)
            covered = grid[top : top + _height(cell, rows)]
            spans.count(len(covered) * width - 1, content)
            # A cell across the whole table is a caption for the rows below it.
            spread = [content] + [[] if width == widest else content] * (width - 1)
            for line in covered:
                line.update(enumerate(spread, start=column))
    for line in grid:
        spans.count(max(line, default=-1) + 1 - len(line), [])
    return [[line.get(column, []) for column in range(max(line, default=-1) + 1)] for line in grid]
