"""Tells which one route a section is about. A section that only uses a route is about none."""

import re
from collections.abc import Mapping, Sequence
from typing import Any

from indexer.document.tree import Anchor, Code, Inline, Link, Node, Paragraph

_METHOD = "GET|POST|PUT|PATCH|DELETE|HEAD|OPTIONS|TRACE|QUERY"
_HOST = r"(?:https?://[^\s/]++|\{\{?\w++\}\}?|\$\{?\w++\}?)?"
_ROUTE = rf"\b(?P<method>{_METHOD}):?\s++{_HOST}(?P<path>/[^\s?#]*+)(?:\?\S*+)?(?:\s++HTTP/[\d.]++)?"
_IN_TEXT = re.compile(_ROUTE)
# The route alone, or after a short label such as `Endpoint:`.
_LINE = re.compile(rf"(?:[^\W\d]++(?: [^\W\d]++)? ?:\s*+)?{_ROUTE}", re.IGNORECASE)
# Mintlify lets the spec's file come first.
_SETTING = re.compile(rf"(?:\S++\s++)??{_ROUTE}", re.IGNORECASE)
# A request may list its headers. With a body, it is a sample.
_HEADERS = re.compile(r"\n[\w-]++: .*")
_MARKS = re.compile(r"[`*]")
# Reference pages give their route at once. Further down, it is a step of something else.
_OPENING_BLOCKS = 3
_LONGEST_LINE = 500
_LONGEST_LABEL_WORDS = 2


def section_route(heading: str, nodes: Sequence[Node], front_matter: Mapping[str, Any] | None = None) -> str:
    """`METHOD /path`, or nothing. `front_matter` is for the section that the page opens on."""
    if front_matter and (stated := _in_front_matter(front_matter)):
        return stated
    if named := {_route(match) for match in _IN_TEXT.finditer(_plain(heading))}:
        return named.pop() if len(named) == 1 else ""
    blocks = [node for node in nodes if not isinstance(node, Anchor)]
    for at, block in enumerate(blocks[:_OPENING_BLOCKS]):
        if route := _alone_in(block):
            is_a_step = at and _leads_in(blocks[at - 1])
            return "" if is_a_step or {route, ""} != {"", *map(_alone_in, blocks)} else route
    return ""


def without_route(heading: str) -> str:
    """`Retire a shelf`, for `Retire a shelf (DELETE /shelves/{id})`."""
    rest, count = _IN_TEXT.subn("", _plain(heading))
    return " ".join(rest.split()).strip(" :-–—|([") if count else heading


def _in_front_matter(settings: Mapping[str, Any]) -> str:
    apart = f"{settings.get('method')} {settings.get('path') or settings.get('endpoint')}"
    for value in (*map(settings.get, ("openapi", "api", "endpoint", "route")), apart):
        if isinstance(value, str) and (match := _SETTING.fullmatch(_plain(value))):
            return _route(match)
    return ""


def _alone_in(block: Node) -> str:
    if isinstance(block, Code):
        text = _HEADERS.sub("", block.text[:_LONGEST_LINE])
    else:
        text = _text(block.content) if isinstance(block, Paragraph) else ""
    match = _LINE.fullmatch(_plain(text)) if "/" in text and len(text) < _LONGEST_LINE else None
    return _route(match) if match else ""


def _leads_in(block: Node) -> bool:
    """`Then send this request:` does, and the label `HTTP request:` does not."""
    text = _plain(_text(block.content)) if isinstance(block, Paragraph) else ""
    return text.endswith((":", "：")) and len(text.rstrip(" :").split()) > _LONGEST_LABEL_WORDS


def _text(content: Inline) -> str:
    return "".join(
        each.text if isinstance(each, Link) else each for each in content if not isinstance(each, Anchor)
    )


def _plain(text: str) -> str:
    return _MARKS.sub("", text[:_LONGEST_LINE]).replace("\\", "").strip()


def _route(match: re.Match[str]) -> str:
    return f"{match['method'].upper()} {match['path'].rstrip('.,:;)]')}"
