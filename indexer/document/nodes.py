"""Ways to look into a document tree, and to write its text."""

import re
from collections.abc import Callable, Iterator, Sequence
from itertools import pairwise

from indexer.document.tree import (
    Admonition,
    Alternatives,
    Anchor,
    ApiObject,
    Inline,
    ItemList,
    Labelled,
    Link,
    Node,
    Paragraph,
    Table,
)

_Container = Admonition | Labelled | ApiObject


def children(node: Node) -> Sequence[Node]:
    if isinstance(node, _Container):
        return node.children
    if isinstance(node, ItemList):
        return [child for item in node.items for child in item]
    return node.choices if isinstance(node, Alternatives) else ()


def walk(nodes: Sequence[Node]) -> Iterator[Node]:
    """Every node, in the page's order."""
    waiting = list(reversed(nodes))
    while waiting:
        yield (node := waiting.pop())
        if not isinstance(node, Paragraph):
            waiting += reversed(children(node))


def inlines(node: Node) -> list[Inline]:
    """The running text of the node itself, without that of its children."""
    if isinstance(node, Table):
        return [cell for row in (node.header, *node.rows) for cell in row]
    if isinstance(node, Labelled):
        return [node.label]
    return [node.content] if isinstance(node, Paragraph) else []


def inline_text(content: Inline) -> str:
    if len(content) == 1 and isinstance(content[0], str):
        return content[0]
    texts = [
        part if isinstance(part, str) else part.text if isinstance(part, Link) else "" for part in content
    ]
    if "``" not in (text := "".join(texts)):
        return text
    # Two code spans that touch would read as one, with backticks inside it.
    return "".join(
        f" {each}" if _is_code_span(before) and _is_code_span(each) else each
        for before, each in pairwise(["", *filter(None, texts)])
    )


def _is_code_span(text: str) -> bool:
    return len(text) > 2 and text[0] == text[-1] == "`"


def code_span(text: str) -> str:
    """White space at either end stays outside the backticks."""
    code = text.strip()
    if not code:
        return text
    if "`" not in code:
        return text.replace(code, f"`{code}`", 1)
    ticks = "`" * (1 + max(map(len, re.findall("`+", code))))
    return text.replace(code, f"{ticks} {code} {ticks}", 1)


def rewrite_inlines(nodes: Sequence[Node], rewritten: Callable[[str | Link | Anchor], Inline]) -> None:
    for content in (content for node in walk(nodes) for content in inlines(node)):
        content[:] = [new for part in content for new in rewritten(part)]
