"""HTML elements as sections of pieces."""

import re
from itertools import accumulate

from selectolax.lexbor import LexborHTMLParser, LexborNode

from indexer import pieces
from indexer.markup.headings import Heading
from indexer.markup.sections import Section, TooDeepError
from indexer.markup.tree import Code, Node, Table

MAX_ELEMENT_DEPTH = 200
_HEADINGS = ("h1", "h2", "h3", "h4", "h5", "h6")
BLOCK_TAGS = frozenset(
    """address article aside blockquote body caption center dd details div dl dt figcaption figure
    footer header hr main ol p section summary ul""".split()  # noqa: SIM905
)
_CONTAINER_TAG = re.compile(r"<(/?)(?:article|blockquote|div|dl|ol|section|span|ul)[\s>]", re.IGNORECASE)
_LANGUAGE_CLASS = re.compile(r"(?:language|lang)-([\w+#-]+)")


def parse_html(html: str) -> LexborHTMLParser:
    """The parser takes quadratic time on deep nesting, so the plainly too deep is refused before it."""
    depths = accumulate(-1 if closes else 1 for closes in _CONTAINER_TAG.findall(html))
    if max(depths, default=0) > 10 * MAX_ELEMENT_DEPTH:
        raise TooDeepError(MAX_ELEMENT_DEPTH)
    return LexborHTMLParser(html)


def element_sections(root: LexborNode) -> list[Section]:
    walker = _Walker()
    walker.visit(root, 0)
    walker.flush()
    return walker.sections


def table_cells(html: str) -> list[list[str]]:
    """The rows of an HTML table inside Markdown; a caption is a row of its own."""
    table = parse_html(html).css_first("table")
    return _rows(table, 0) if table else []


def preformatted_text(html: str) -> str:
    node = parse_html(html).css_first("pre")
    return _code_text(node) if node else ""


class _Walker:
    def __init__(self) -> None:
        self.sections = [Section()]
        self._words: list[str] = []
        self._marker: str | None = None
        self._list_depth = 0
        self._pending_id = ""

    def flush(self) -> None:
        if found := pieces.prose("".join(self._words), self._marker):
            self.sections[-1].pieces += found
            self._marker = self._marker and " " * len(self._marker)
            self._pending_id = ""
        self._words.clear()

    def visit(self, parent: LexborNode, depth: int) -> None:
        if depth > MAX_ELEMENT_DEPTH:
            raise TooDeepError(MAX_ELEMENT_DEPTH)
        number = 0
        for node in parent.iter(include_text=True):
            if not node.is_element_node:
                self._words.append(node.text_content or "" if node.is_text_node else "")
                continue
            if node.tag in _HEADINGS:
                self._heading(node)
                continue
            self._note_link_and_id(node)
            if node.tag == "li":
                number += 1
                self._item(node, f"{number}. " if parent.tag == "ol" else "- ", depth)
            elif node.tag in ("pre", "table"):
                self._block(node, depth)
            elif node.tag == "code":
                self._words.append(f"`{node.text()}`" if node.text().strip() else "")
            elif node.tag in BLOCK_TAGS or node.tag == "label":
                self.flush()
                self.visit(node, depth + 1)
                self.flush()
            else:
                self._words.append(" " if node.tag == "br" else "")
                self.visit(node, depth + 1)

    def _note_link_and_id(self, node: LexborNode) -> None:
        attributes = node.attributes
        if node.tag == "a" and (target := attributes.get("href")):
            self.sections[-1].links.append(target)
        if name := attributes.get("id") or (node.tag == "a" and attributes.get("name")):
            self.sections[-1].other_anchors.append(name)
            # Sphinx puts a heading's id on the section around it.
            if node.tag in ("a", "span", "section") or "section" in (attributes.get("class") or ""):
                self._pending_id = name

    def _heading(self, node: LexborNode) -> None:
        self.flush()
        inner = node.css_first("[id], a[name]")
        inner_id = inner and (inner.attributes.get("id") or inner.attributes.get("name"))
        title = pieces.one_line(node.text().replace("\u200b", ""))[: pieces.LONGEST_PIECE]
        heading = Heading(_HEADINGS.index(node.tag or "") + 1, title, title, title)
        self.sections.append(Section(heading, node.attributes.get("id") or inner_id or self._pending_id))
        self._pending_id = ""

    def _item(self, node: LexborNode, marker: str, depth: int) -> None:
        self.flush()
        outer, self._marker = self._marker, "  " * self._list_depth + marker
        self._list_depth += 1
        self.visit(node, depth + 1)
        self.flush()
        self._list_depth -= 1
        self._marker = outer

    def _block(self, node: LexborNode, depth: int) -> None:
        self.flush()
        section = self.sections[-1]
        if node.tag == "pre":
            around = (node.parent, node, node.css_first("code"))
            language = _LANGUAGE_CLASS.search(
                " ".join(each.attributes.get("class") or "" for each in around if each)
            )
            section.pieces += pieces.code(_code_text(node), language[1] if language else "")
        elif node.css_first("pre, h1, h2, h3"):
            self.visit(node, depth + 1)  # a layout, such as code beside its line numbers
        elif rows := _rows(node, depth):
            if node.css_first("caption"):
                section.pieces += pieces.prose(rows.pop(0)[0])
            if rows:
                section.add_table(rows[0], rows[1:])


def _rows(table: LexborNode, depth: int) -> list[list[str]]:
    rows = []
    for child in table.iter():
        if child.tag == "caption":
            rows.append([_cell_text(child, depth)])
        else:
            rows += [
                [_cell_text(cell, depth) for cell in row.iter()] for row in child.iter() if row.tag == "tr"
            ]
    return [row for row in rows if row]


def _cell_text(cell: LexborNode, depth: int) -> str:
    walker = _Walker()
    walker.visit(cell, depth + 3)
    walker.flush()
    return pieces.one_line(" ".join(piece.text for section in walker.sections for piece in section.pieces))


def _code_text(node: LexborNode) -> str:
    # Highlighters end lines with <br> as well as with line feeds.
    return "".join(
        "\n" if each.tag == "br" else each.text_content or ""
        for each in node.traverse(include_text=True)
        if each.tag == "br" or each.is_text_node
    )


def html_nodes(html: str) -> list[Node]:
    table = table_cells(html)
    if table:
        return [Table([[cell] for cell in table[0]], [[[cell] for cell in row] for row in table[1:]])]
    return [Code(preformatted_text(html))]
