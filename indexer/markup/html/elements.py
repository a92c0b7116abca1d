"""Walks HTML elements, and gives the nodes of the document tree."""

from collections import deque
from collections.abc import Iterable
from itertools import groupby

from selectolax.lexbor import LexborNode

from indexer.document.cells import Spans, as_line
from indexer.document.limits import MAX_ELEMENT_DEPTH, MAX_NODE_DEPTH, TooDeepError
from indexer.document.nodes import code_span, inline_text
from indexer.document.pieces import LONGEST_PIECE, one_line
from indexer.document.tree import (
    Admonition,
    Alternatives,
    Anchor,
    Heading,
    Inline,
    ItemList,
    Labelled,
    Link,
    Node,
    Paragraph,
)
from indexer.markup.html import phrases, themes
from indexer.markup.html.objects import mkdocstrings_object, sphinx_object
from indexer.markup.html.parsing import BLOCK_TAGS, HEADING_TAGS, attribute, elements, visible, whole_number
from indexer.markup.html.preformatted import sample
from indexer.markup.html.tables import is_layout, read_table

_PLAIN_BLOCKS = BLOCK_TAGS | {"li", "tr", "td", "th"}


def element_nodes(root: LexborNode) -> list[Node]:
    return _Walker(Spans(), 0, 0).read([root])


class _Walker:
    """Reads the content of one node of the tree."""

    def __init__(self, spans: Spans, depth: int, level: int) -> None:
        if level > MAX_NODE_DEPTH:
            raise TooDeepError(MAX_NODE_DEPTH)
        self._spans = spans
        # How many elements, and how many nodes of the tree, are around what is being read.
        self._depth, self._level = depth, level
        self._nodes: list[Node] = []
        self._line: Inline = []
        # Sphinx puts a heading's id on the section around it.
        self._section_id = ""
        self._tab_labels: deque[Inline] = deque()
        self._named_labels: dict[str, Inline] = {}
        self._tabs: Alternatives | None = None

    def read(self, nodes: Iterable[LexborNode]) -> list[Node]:
        self._visit(nodes)
        self._end_line()
        return self._nodes

    def _inner(self) -> "_Walker":
        return _Walker(self._spans, self._depth, self._level + 1)

    def _as_line(self, node: LexborNode) -> Inline:
        line = as_line(self._inner().read(_content(node)))
        if not inline_text(line).strip() and (icon := node.css_first("img[alt], [aria-label]")):
            line.append(attribute(icon, "alt") or attribute(icon, "aria-label"))
        return [Anchor(node.id), *line] if node.id else line

    def _end_line(self) -> None:
        if not self._line:
            return
        line, self._line = self._line, []
        if inline_text(line).strip():
            self._section_id = ""
            self._nodes.append(Paragraph(line))
        elif marks := [part for part in line if not isinstance(part, str)]:
            self._nodes.append(Paragraph([*marks]))

    def _add(self, *nodes: Node) -> None:
        self._end_line()
        self._nodes += nodes
        self._section_id = ""

    def _visit(self, nodes: Iterable[LexborNode]) -> None:
        self._depth += 1
        if self._depth > MAX_ELEMENT_DEPTH + 2:
            raise TooDeepError(MAX_ELEMENT_DEPTH)
        for node in nodes:
            if node.is_text_node:
                self._line.append(visible(node.text_content or ""))
            elif node.is_element_node:
                self._element(node, node.tag or "")
        self._depth -= 1

    def _element(self, node: LexborNode, tag: str) -> None:
        attributes = node.attributes
        class_names, role = attributes.get("class") or "", attributes.get("role") or ""
        names = class_names.split()
        if tag in HEADING_TAGS and not self._is_tab(node, role, names):
            self._heading(node, HEADING_TAGS.index(tag) + 1)
            return
        is_block = tag in _PLAIN_BLOCKS or tag in ("pre", "table")
        if is_block:
            self._end_line()
        if name := attributes.get("id") or (tag == "a" and attributes.get("name")):
            self._line.append(Anchor(name))
            if tag == "section" or "section" in names:
                self._section_id = name
        if self._is_tab(node, role, names):
            return
        if kind := themes.admonition_kind(tag, class_names):
            title = themes.take_title(node)
            self._add(Admonition(kind, title, self._inner().read(_content(node))))
        elif "doc-object" in names and (found := mkdocstrings_object(node)):
            found.children += self._inner().read(_content(node))
            self._add(found)
        elif is_block:
            self._block(node, tag)
        else:
            self._phrase(node, tag)

    def _block(self, node: LexborNode, tag: str) -> None:
        if tag in ("ul", "ol", "menu"):
            self._list(node, is_ordered=tag == "ol")
        elif tag == "dl":
            self._definitions(node)
        elif tag == "pre":
            anchors = [Anchor(each.id) for each in node.css("pre [id]") if each.id and each.id[0] != "_"]
            self._add(*anchors, sample(node))
        elif tag == "table" and (notes := themes.callout_notes(node)):
            self._add(ItemList([self._inner().read([each]) for each in notes], 1))
        elif tag == "table" and not is_layout(node):
            self._visit(each for each in elements(node) if each.tag == "caption")
            self._add(read_table(node, self._as_line, self._spans))
        elif tag == "details" and (summary := next(elements(node), None)) and _is_label(summary):
            label = self._as_line(summary)
            summary.decompose(recursive=False)
            self._add(Labelled(label, self._inner().read(_content(node))))
        else:
            self._visit(_content(node))
            self._end_line()

    def _phrase(self, node: LexborNode, tag: str) -> None:
        if tag in ("code", "kbd", "tt", "samp") and not node.css_first("pre, p, div, br"):
            self._line += [Link("", attribute(link, "href")) for link in node.css("a[href]")]
            self._line.append(code_span(visible(node.text())))
            return
        line, start = self._line, len(self._line)
        self._visit(_content(node))
        if tag in ("br", "label", "button"):
            self._line.append(" ")
        target = attribute(node, "href") if tag == "a" else ""
        if line is not self._line:  # it held blocks, as a card does
            self._line += [Link("", target)] if target else []
        elif target or tag in ("sup", "sub", "del", "s", "strike"):
            text = inline_text(line[start:])
            marks = [Link("", each.target) if isinstance(each, Link) else each for each in line[start:]]
            is_link = any(isinstance(each, Link) for each in marks)
            if tag == "sup":
                text = phrases.raised(text, is_link=is_link)
            elif tag != "a" and text.strip():
                text = phrases.lowered(text) if tag == "sub" else f"~~{text}~~"
            line[start:] = [each for each in marks if not isinstance(each, str)]
            line.append(Link(text, target) if target else text)

    def _heading(self, node: LexborNode, level: int) -> None:
        self._end_line()
        inner = [name for each in node.css("[id], a[name]") if (name := each.id or attribute(each, "name"))]
        content = as_line(self._inner().read(_content(node)))
        text = inline_text(content)
        title = one_line(text if "`" in node.text() else text.replace("`", ""))[:LONGEST_PIECE]
        anchor = node.id or self._section_id or next(iter(inner), "")
        self._add(*map(Anchor, inner), Heading(level, title, title, title, anchor, is_tag=True))
        if links := [
            Link("", part.target) for part in content if isinstance(part, Link) and part.target[0] != "#"
        ]:
            self._add(Paragraph([*links]))

    def _list(self, node: LexborNode, *, is_ordered: bool) -> None:
        step = -1 if "reversed" in node.attributes else 1
        number = whole_number(
            node, "start", 1 if step > 0 else sum(each.tag == "li" for each in elements(node))
        )
        self._add(part := ItemList([], number if is_ordered else None))
        for are_items, run in groupby(_content(node), lambda child: child.tag == "li"):
            children = list(run)
            if not are_items:
                # Authors put a sublist after its item, and themes put tabs in a list.
                part.items[-1].extend(self._inner().read(children)) if part.items else self._visit(children)
                continue
            for item in children:
                number = whole_number(item, "value", number)
                if part.start is not None and number != part.start + len(part.items):
                    self._add(part := ItemList([], number))
                number += step
                part.items.append(self._inner().read([item]))

    def _definitions(self, node: LexborNode) -> None:
        parts = [
            part
            for child in _content(node)
            for part in (_content(child) if child.tag == "div" and child.css_first("dt") else [child])
            if part.is_element_node or (part.text_content or "").strip()
        ]
        groups: list[tuple[list[LexborNode], list[LexborNode]]] = [([], [])]
        for part in parts:
            if part.tag == "dt" and groups[-1][1]:
                groups.append(([], []))
            groups[-1][part.tag != "dt"].append(part)
        for terms, definitions in groups:
            children = self._inner().read(definitions)
            if found := sphinx_object(node, terms):
                found.children += children
                self._add(found)
            else:
                label = [part for term in terms for part in (", ", *_trimmed(self._as_line(term)))]
                self._add(Labelled(label[1:], children))

    def _is_tab(self, node: LexborNode, role: str, names: list[str]) -> bool:
        """Reads the element if it is part of a set of tabs. Labels wait for their panels."""
        part = themes.tab_part(node, role, names)
        if part == "set":
            self._tabs = None
            self._tab_labels.clear()
            labels = (
                node.css("[role=tab]") if role == "tablist" and not node.css_first("[role=tabpanel]") else []
            )
            self._visit(labels or _content(node))
        elif part == "label":
            text = visible(node.text()).strip()
            if panel := attribute(node, "aria-controls"):
                self._named_labels[panel] = [text]
            self._tab_labels.append([text])
        elif part == "panel":
            # A page may hold only the panel that is open, so a label that names its panel comes first.
            in_turn = self._tab_labels.popleft() if self._tab_labels else []
            label = self._named_labels.pop(node.id or "", in_turn)
            anchors, self._line = ([], self._line) if inline_text(self._line).strip() else (self._line, [])
            if self._tabs is None or self._line or self._nodes[-1] is not self._tabs:
                self._tabs = Alternatives([])
                self._add(self._tabs)
            label += [each for each in anchors if isinstance(each, Anchor)]
            self._tabs.choices.append(Labelled(label, self._inner().read(_content(node))))
        return bool(part)


def _content(node: LexborNode) -> list[LexborNode]:
    return list(node.iter(include_text=True))


def _is_label(summary: LexborNode) -> bool:
    return summary.tag == "summary" and not summary.css_first(", ".join(HEADING_TAGS))


def _trimmed(line: Inline) -> Inline:
    return [*line[:-1], line[-1].rstrip()] if line and isinstance(line[-1], str) else line
