"""Parses HTML, after a look at its tags for what would take the parser quadratic time or memory."""

import re
from collections import defaultdict
from collections.abc import Iterator

from selectolax.lexbor import LexborDocumentOptions, LexborHTMLParser, LexborNode

from indexer.document import limits
from indexer.document.limits import LimitError, TooDeepError, TooManyError


def tag_names(names: str) -> frozenset[str]:
    return frozenset(names.split())


BLOCK_TAGS = tag_names(
    """address article aside blockquote body caption center dd details dialog div dl dt fieldset figcaption
    figure footer form header hgroup hr legend main menu nav ol p section summary ul"""
)
HEADING_TAGS = ("h1", "h2", "h3", "h4", "h5", "h6")
_CONTAINERS = (
    BLOCK_TAGS | {*HEADING_TAGS} | tag_names("li math option pre select svg table tbody td tfoot th thead tr")
)
_VOID = tag_names("area base body br col embed head hr html img input link meta param source track wbr")
# Left open, these are copied into every later block, as in a browser.
_FORMATTING = tag_names("a b big code em font i nobr s small strike strong tt u")
# The open elements that a tag ends, besides a paragraph.
_ENDS = {
    **dict.fromkeys(("dd", "dt"), tag_names("p dd dt")),
    **dict.fromkeys(("td", "th"), tag_names("p td th")),
    **dict.fromkeys(("tbody", "tfoot"), tag_names("p td th tr tbody thead")),
    "tr": tag_names("p td th tr"),
    "li": tag_names("p li"),
    "option": tag_names("option"),
}
_ATTRIBUTES = r"""(?:[^>=]++|=\s*+(?:"[^"]*+"|'[^']*+')?)*+"""
# Most of the tags of a page with highlighted code, and no danger.
_PLAIN_SPAN = r'span class="[^"]{0,100}+">[^<]*+</span>'
_TAG = re.compile(
    rf"<(?:{_PLAIN_SPAN}|!--.*?(?:-->|\Z)|(script|style)[\s>].*?(?:</\1|\Z)|(/?)([a-z][^\s/>]*+)({_ATTRIBUTES}))",
    re.I | re.S,
)
_ATTRIBUTE = re.compile(r"""[^\s/=]++(?:\s*+=\s*+(?:"[^"]*+"|'[^']*+'|\S*+))?""")
_BYTES_AN_ELEMENT = 200
_MOST_COPIED_BYTES = 20_000_000
_MOST_OPEN_FORMATTING = 50
# Soft hyphens and zero-width marks only say where a line may break. Joiners are part of some scripts.
_INVISIBLE = re.compile("[\xad\u200b\u2060\ufeff]")


def parse_html(html: str) -> LexborHTMLParser:
    while left_open := _runaway_formatting(html):
        # Only their style is lost. A void element keeps the text on either side from forming a new tag.
        html = _TAG.sub(lambda tag: "<wbr" if (tag[3] or "").lower() in left_open else tag[0], html)
    # With events, each `<option>` has the parser look through all the others.
    return LexborHTMLParser(html, options=LexborDocumentOptions.WO_EVENTS, scripting=True)


def visible(text: str) -> str:
    return _INVISIBLE.sub("", text)


def attribute(node: LexborNode | None, name: str) -> str:
    return (node.attributes.get(name) if node else None) or ""


def whole_number(node: LexborNode, name: str, default: int) -> int:
    number = re.match(r"\s*(-?[0-9]{1,9})", attribute(node, name))
    return int(number[1]) if number else default


def classes(node: LexborNode) -> list[str]:
    return attribute(node, "class").split()


def elements(parent: LexborNode) -> Iterator[LexborNode]:
    return (child for child in parent.iter() if child.is_element_node)


def _runaway_formatting(html: str) -> set[str]:
    """The formatting tags that are left open too often, if any. Raises for what is past a limit."""
    nesting = _Nesting()
    formatting: defaultdict[str, list[int]] = defaultdict(list)
    open_count = open_bytes = copied_bytes = 0
    size = _Size()
    for tag in _TAG.finditer(html):
        _, closes, name, attributes = tag.groups()
        if not name:
            size.add("", "")
            continue
        name = name.lower()
        if not closes:
            size.add(name, attributes)
        if name not in _FORMATTING:
            nesting.close(name) if closes else nesting.open(name, attributes)
            copied_bytes += open_bytes if name in _CONTAINERS else 0
        else:
            # A link ends the one before it.
            if formatting[name] and (closes or name == "a"):
                open_count, open_bytes = open_count - 1, open_bytes - formatting[name].pop()
            if not closes:
                formatting[name].append(_BYTES_AN_ELEMENT + len(attributes))
                open_count, open_bytes = open_count + 1, open_bytes + formatting[name][-1]
        if open_count > _MOST_OPEN_FORMATTING or copied_bytes > _MOST_COPIED_BYTES:
            return {name for name, sizes in formatting.items() if sizes}
    return set()


class _Size:
    def __init__(self) -> None:
        self._elements = self._headings = self._root_attributes = 0

    def add(self, name: str, attributes: str) -> None:
        self._elements += 1
        if self._elements > limits.MAX_ELEMENTS:
            raise TooManyError("elements", limits.MAX_ELEMENTS)
        if name in HEADING_TAGS:
            self._headings += 1
            if self._headings > limits.MAX_SECTIONS:
                raise TooManyError("sections", limits.MAX_SECTIONS)
        is_root = name in ("html", "body")
        if is_root or len(attributes) > 2 * limits.MAX_ATTRIBUTES:
            count = len(_ATTRIBUTE.findall(attributes))
            # The parser adds those of a second `<body>` to the first.
            self._root_attributes += count if is_root else 0
            if max(count, self._root_attributes) > (most := limits.MAX_ATTRIBUTES):
                raise LimitError(f"a tag has more attributes than the limit of {most:,}", "Close the tag.")


class _Nesting:
    """Follows the open elements roughly, so it only refuses what is well past the limit."""

    def __init__(self) -> None:
        # Each open container, with the inline elements that are open in it.
        self._containers = [""]
        self._inline: list[list[str]] = [[]]
        self._depth = 0

    def open(self, name: str, attributes: str) -> None:
        closes_itself = attributes.endswith("/") and not {"svg", "math"}.isdisjoint([name, *self._containers])
        if name in _VOID or closes_itself:
            return
        if name in _CONTAINERS:
            while self._containers[-1] in _ENDS.get(name, ("p",)):
                self._pop()
            self._containers.append(name)
            self._inline.append([])
        else:
            self._inline[-1].append(name)
        self._depth += 1
        if self._depth > 2 * limits.MAX_ELEMENT_DEPTH:
            raise TooDeepError(limits.MAX_ELEMENT_DEPTH)

    def close(self, name: str) -> None:
        inline = self._inline[-1]
        if name in inline:
            self._depth -= 1
            while inline.pop() != name:
                self._depth -= 1
        elif name == self._containers[-1] or (name in HEADING_TAGS and self._containers[-1] in HEADING_TAGS):
            self._pop()
        elif name in self._containers:
            inside = self._containers[::-1]
            inside = inside[: inside.index(name) + 1]
            # No other end tag reaches out of a table.
            for _ in inside if name == "table" or "table" not in inside else ():
                self._pop()

    def _pop(self) -> str:
        self._depth -= 1 + len(self._inline.pop())
        return self._containers.pop()
