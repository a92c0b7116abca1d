"""HTML as a document tree."""

from indexer.document.tree import Node
from indexer.markup.html.elements import element_nodes
from indexer.markup.html.furniture import remove_unseen
from indexer.markup.html.parsing import parse_html


def html_nodes(fragment: str) -> list[Node]:
    """HTML that is part of a page in another format."""
    body = parse_html(fragment).body
    if body is None:
        return []
    remove_unseen(body)
    return element_nodes(body)
