"""Makes the tree from the tokens of the block rules.

A wrapper's tags are paired here, after code has been told from prose, so none reaches into a sample.
"""

import re
from dataclasses import dataclass, field, replace

from markdown_it.token import Token

from indexer.document.limits import TooDeepError
from indexer.document.nodes import inline_text
from indexer.document.tree import Anchor, Code, Heading, Inline, ItemList, Labelled, Node, Paragraph, Table
from indexer.markup.markdown import components
from indexer.markup.markdown.components import Kind
from indexer.markup.markdown.inline import parsed_parts, read_heading, read_inline, short_cut
from indexer.markup.markdown.phrases import is_markup, note_markup
from indexer.markup.markdown.state import MAX_LEVEL, MAX_NESTING, Context
from indexer.markup.markdown.tags import Syntax, Tag, closing_keys
from indexer.markup.markdown.wrappers import joined_items, with_tabs_grouped, wrapped

_CODE_SPAN = re.compile(r"(?<!`)(`++)[^`]*+\1")


@dataclass(slots=True)
class _Frame:
    """Something open. A token's frame ends with that token's block; a tag's may never be closed."""

    opener: Token | Tag | None
    nodes: list[Node] = field(default_factory=list)
    # Its closing tag was met inside a list or a quotation that has not ended yet.
    is_closed: bool = False
    # How many elements of its name are open inside it with no frame of their own.
    namesakes: int = 0


def build(tokens: list[Token], context: Context) -> list[Node]:
    for token in tokens:
        if token.type == "tag" and token.meta["tag"].closes:
            context.closed.add(token.meta["tag"].key)
        elif token.type == "inline" and ("</" in token.content or "{" in token.content):
            context.closed |= closing_keys(_CODE_SPAN.sub("", token.content))
    return _Builder(context).build(tokens)


class _Builder:
    def __init__(self, context: Context) -> None:
        self._context = context
        self._frames = [_Frame(None)]
        # The outermost open element with a `markdown` attribute, and its open namesakes.
        self._markdown_holders: list[str] = []

    def build(self, tokens: list[Token]) -> list[Node]:
        for token in tokens:
            frame = self._frames[-1]
            if token.type == "inline":
                self._text(token.content, frame)
            elif token.nesting > 0:
                self._frames.append(_Frame(token))
            elif token.nesting < 0:
                self._end_block()
            elif token.type == "nodes":
                frame.nodes += token.meta["nodes"]
            elif token.type == "table":
                header, *rows = (
                    [read_inline(cell, self._context) for cell in row] for row in token.meta["rows"]
                )
                frame.nodes.append(Table(header, rows))
            elif token.type == "tag":
                self._lone_tag(token.meta["tag"])
            elif token.type in ("fence", "code_block"):
                frame.nodes.append(Code(token.content, token.info))
        while len(self._frames) > 1:
            self._end_wrapper()
        return with_tabs_grouped(self._frames[0].nodes)

    def _text(self, source: str, frame: _Frame) -> None:
        if isinstance(frame.opener, Token) and frame.opener.type == "heading_open":
            level, inclusion = int(frame.opener.tag[1]), frame.opener.meta.get("inclusion", 0)
            anchors_and_heading = read_heading(level, source, self._context, inclusion)
            if self._markdown_holders and isinstance(heading := anchors_and_heading[-1], Heading):
                anchors_and_heading[-1] = replace(heading, is_in_html=True)
            frame.nodes += anchors_and_heading
        elif (content := short_cut(source)) is not None:
            self._paragraph(content)
        else:
            content = []
            for part in parsed_parts(source, self._context):
                if isinstance(part, Tag):
                    self._paragraph(content)
                    self._tag(part)
                    content = []
                else:
                    content.append(part)
            self._paragraph(content)

    def _paragraph(self, content: Inline) -> None:
        if inline_text(content).strip():
            self._frames[-1].nodes.append(Paragraph(content))
        else:
            self._frames[-1].nodes += (part for part in content if isinstance(part, Anchor))

    def _lone_tag(self, tag: Tag) -> None:
        if is_markup(tag, self._context):
            note_markup(tag, self._context)
            self._tag(tag)
        else:
            self._paragraph([tag.source])

    def _note_markdown_holder(self, tag: Tag) -> None:
        """A division has no frame that could tell what is inside it."""
        holders = self._markdown_holders
        is_namesake = tag.key in holders
        if tag.closes:
            if is_namesake:
                holders.pop()
        elif not tag.is_empty and (is_namesake or (not holders and tag.get("markdown"))):
            holders.append(tag.key)

    def _tag(self, tag: Tag) -> None:
        self._note_markdown_holder(tag)
        if tag.closes:
            self._close(tag)
            return
        kind = components.kind_of(tag)
        top = self._frames[-1].opener
        if kind is Kind.ITEM and isinstance(top, Tag) and top.key == tag.key:
            self._end_wrapper()
        is_unclosed = tag.key not in self._context.closed and kind is not Kind.ITEM
        if tag.syntax is Syntax.COLONS:
            is_unclosed = False  # it runs to the end of its parent
        if kind is Kind.DIVISION and not tag.is_empty and (frame := self._frame_of(tag)):
            frame.namesakes += 1
        if tag.is_empty or is_unclosed or kind is Kind.DIVISION:
            self._frames[-1].nodes += wrapped(tag, [], self._context)
        elif len(self._frames) > MAX_LEVEL:
            raise TooDeepError(MAX_NESTING)
        else:
            self._frames.append(_Frame(tag))

    def _frame_of(self, tag: Tag) -> _Frame | None:
        key = tag.key
        for frame in reversed(self._frames):
            if isinstance(frame.opener, Tag) and frame.opener.key == key and not frame.is_closed:
                return frame
        return None

    def _close(self, tag: Tag) -> None:
        if frame := self._frame_of(tag):
            if frame.namesakes:
                frame.namesakes -= 1
            else:
                frame.is_closed = True
                self._end_closed_wrappers()

    def _end_closed_wrappers(self) -> None:
        depth = len(self._frames) - 1
        while isinstance(self._frames[depth].opener, Tag):
            if self._frames[depth].is_closed:
                while len(self._frames) > depth:
                    self._end_wrapper()
            depth -= 1

    def _end_wrapper(self) -> None:
        frame = self._frames.pop()
        assert isinstance(frame.opener, Tag)
        nodes, end = frame.nodes, len(frame.nodes)
        if not frame.is_closed:
            # A closing tag that was forgotten must not cost the page its later sections.
            end = next((at for at, node in enumerate(nodes) if isinstance(node, Heading)), end)
            end *= components.kind_of(frame.opener) is not Kind.WORDLESS
        self._frames[-1].nodes += [*wrapped(frame.opener, nodes[:end], self._context), *nodes[end:]]

    def _end_block(self) -> None:
        while isinstance(self._frames[-1].opener, Tag):
            self._end_wrapper()
        frame = self._frames.pop()
        assert isinstance(frame.opener, Token)
        self._add_block(frame.opener, frame.nodes, self._frames[-1].nodes)
        self._end_closed_wrappers()

    def _add_block(self, token: Token, children: list[Node], siblings: list[Node]) -> None:
        if "tag" in token.meta:
            siblings += wrapped(token.meta["tag"], children, self._context)
            return
        match token.type:
            case "list_item_open":
                siblings.append(ItemList([with_tabs_grouped(children)]))
            case "bullet_list_open":
                siblings += joined_items(children, None)
            case "ordered_list_open":
                siblings += joined_items(children, int(token.attrs.get("start", 1)))
            case "dt_open" if len(children) == 1 and isinstance(children[0], Paragraph):
                siblings.append(Labelled(children[0].content, []))
            case "dd_open" if siblings and isinstance(siblings[-1], Labelled):
                siblings[-1].children += with_tabs_grouped(children)
            case "footnote_reference_open":
                siblings.append(Labelled([f"[{token.meta['label']}]"], with_tabs_grouped(children)))
            case _:
                siblings += children
