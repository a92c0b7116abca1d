"""HTML as a document tree."""

from indexer.markup.html.elements import element_nodes
from indexer.markup.html.furniture import remove_unseen
from indexer.markup.html.parsing import BLOCK_TAGS, parse_html
from indexer.markup.html.preformatted import code_text
from indexer.markup.nodes import inline_text
from indexer.markup.tree import Node, Table

__all__ = ["BLOCK_TAGS", "html_nodes"]


def html_nodes(fragment: str) -> list[Node]:
    """HTML that is part of a page in another format."""
    body = parse_html(fragment).body
    if body is None:
        return []
    remove_unseen(body)
    return element_nodes(body)


def table_cells(html: str) -> list[list[str]]:
    rows: list[list[str]] = []
    for node in html_nodes(html):
        if isinstance(node, Table):
            rows += [
                [" ".join(inline_text(cell).split()) for cell in row]
                for row in (node.header, *node.rows)
                if row
            ]
    return rows


def preformatted_text(html: str) -> str:
    node = parse_html(html).css_first("pre")
    return code_text(node) if node else ""
