"""Running text: the elements that change how a phrase is written, and blocks run into one line."""

import re
from collections.abc import Sequence

from indexer.markup.nodes import inlines, walk
from indexer.markup.tree import Admonition, Anchor, ApiObject, Code, Heading, Inline, Node

_ORDINAL_ENDING = re.compile(r"st|nd|rd|th|er|re|ère|ème|e|o|a|\W*")
_SUBSCRIPTS = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")


def code_span(text: str) -> str:
    code = text.strip()
    if not code:
        return text
    if "`" not in code:
        return text.replace(code, f"`{code}`", 1)
    ticks = "`" * (1 + max(map(len, re.findall("`+", code))))
    return f"{ticks} {code} {ticks}"


def raised(text: str, *, is_link: bool) -> str:
    """An exponent or a footnote's mark must not join the number before it."""
    text = text.strip()
    if text.startswith("[") or _ORDINAL_ENDING.fullmatch(text):
        return text
    if is_link:
        return f"[{text}]"
    return f"^{text}" if re.fullmatch(r"[-−]?\w+", text) else f"^({text})"


def lowered(text: str) -> str:
    if re.fullmatch(r"[0-9]+", text):
        return text.translate(_SUBSCRIPTS)
    return f"_{text}" if text.isalnum() else f" {text}"


def as_line(nodes: Sequence[Node]) -> Inline:
    """For a cell or a label, which cannot hold blocks."""
    line: Inline = []
    for node in walk(nodes):
        for content in inlines(node) or [_own_text(node)]:
            line += [" ", *content] if line else content
    return line


def _own_text(node: Node) -> Inline:
    match node:
        case Anchor():
            return [node]
        case Code():
            return [code_span(node.text)]
        case Heading():
            return [node.title, Anchor(node.anchor)] if node.anchor else [node.title]
        case Admonition():
            return [f"{node.title or node.kind.capitalize()}:"]
        case ApiObject():
            return [Anchor(node.anchor), " ".join(node.signatures)]
    return []
