"""Turns tree nodes into pieces, and records which of them belong together."""

import re
from bisect import bisect_right
from collections.abc import Callable, Sequence
from itertools import accumulate

from indexer.document import pieces
from indexer.document.limits import MAX_NODE_DEPTH, TooDeepError
from indexer.document.nodes import inline_text
from indexer.document.pieces import grouped, opening_group
from indexer.document.samples import choice_language, repeats_language, sample_language, with_alternatives
from indexer.document.tree import (
    Admonition,
    Alternatives,
    Anchor,
    ApiObject,
    Code,
    Heading,
    Inline,
    ItemList,
    Labelled,
    Link,
    Node,
    Paragraph,
    Table,
)
from search.index.model import Form, Group, Grouping, Piece

_WARNING_KINDS = re.compile(
    r"warn|caution|danger|important|deprecat|attention|error|critical|breaking|removed|security"
)
# Such a paragraph is an admonition in all but markup: `**Warning:** This deletes it.`
_WARNING_OPENING = re.compile(
    r"[\W_]{0,6}(?:warning|caution|danger|important|deprecated)[*_]{0,2} ?[:!]", re.I
)
_COLON_AT_END = re.compile(r"[:：][*_]{0,3}$")
_ENDS_A_SENTENCE = (".", "?", "!", "…", "。", "？", "！")
_WORD = re.compile(r"[^\W_]")
_LONGEST_JOINED_LABEL = 200

_Prose = Paragraph | Heading
# The sentence before one of these introduces it, with or without a colon.
_Block = Code | ItemList | Table | Alternatives


def node_pieces(nodes: Sequence[Node]) -> list[Piece]:
    """Pieces without groups or links, which can therefore be cut and reordered."""
    return [each._replace(opens=()) for each in Renderer(lambda _: "").render(nodes)]


class Renderer:
    """Renders one entry. `follow` gives the target to keep for a link, or nothing."""

    def __init__(self, follow: Callable[[str], str]) -> None:
        self.anchors: list[str] = []
        # The links that have no text around them.
        self.loose_links: list[str] = []
        self._follow = follow
        self._depth = 0

    def render(self, nodes: Sequence[Node]) -> list[Piece]:
        if self._depth > MAX_NODE_DEPTH:
            raise TooDeepError(MAX_NODE_DEPTH)
        self._depth += 1
        found: list[Piece] = []
        follows_prose = False
        # Where the last paragraph's own introduction is, if it has one.
        introducer: int | None = None
        for node in with_alternatives(nodes):
            if not (block := self._block(node)):
                continue
            is_prose = isinstance(node, _Prose) and not block[0].opens
            is_introduced = follows_prose and _introduces(found[-1], node)
            if is_introduced:
                found[-1] = opening_group(found[-1], Group(Grouping.INTRODUCTION, 1 + len(block)))
                # Groups nest, so one that holds this sentence holds what it introduces too.
                if introducer is not None:
                    whole = Group(Grouping.INTRODUCTION, len(found) - introducer + len(block))
                    found[introducer] = found[introducer]._replace(opens=() if is_prose else (whole,))
            introducer = len(found) - 1 if is_introduced else None
            found += block
            follows_prose = is_prose
        self._depth -= 1
        return found

    def _block(self, node: Node) -> list[Piece]:
        match node:
            case Paragraph():
                found = self._prose(node.content)
                is_warning = found and _WARNING_OPENING.match(found[0].text)
                return grouped(found, Grouping.WARNING) if is_warning else found
            case Code():
                sample = grouped(
                    pieces.code(node.text, node.language), Grouping.SAMPLE, sample_language(node)
                )
                return (
                    sample if repeats_language(node.title, node) else self._introduced([node.title], sample)
                )
            case ItemList():
                return self._list(node)
            case Table():
                return self._table(node)
            case Labelled():
                return self._introduced(node.label, self.render(node.children))
            case Admonition():
                return self._admonition(node)
            case Alternatives():
                found = [piece for choice in node.choices for piece in self._choice(choice)]
                return grouped(found, Grouping.ALTERNATIVES)
            case Heading():
                self.anchors += filter(None, [node.anchor])
                return pieces.prose(_as_label(node.title))
            case ApiObject():
                return self.render([*(Paragraph([each]) for each in node.signatures), *node.children])
            case Anchor():
                self.anchors.append(node.name)
                return []

    def _prose(self, content: Inline) -> list[Piece]:
        if len(content) == 1 and isinstance(content[0], str):
            return pieces.prose(content[0])
        found = self._linked(pieces.prose(inline_text(content)), content)
        if found and _is_bare_link(found[0], content):
            found[0] = found[0]._replace(is_bare_link=True)
        return found

    def _linked(self, found: list[Piece], content: Inline) -> list[Piece]:
        """Gives each link to the sentence that it starts in."""
        targets: dict[int, list[str]] = {}
        for part, holder in zip(content, _holders(found, content), strict=True):
            if isinstance(part, Anchor):
                self.anchors.append(part.name)
            elif isinstance(part, Link) and (target := self._follow(part.target)):
                targets.setdefault(holder, []).append(target)
        self.loose_links += targets.pop(-1, ())
        for at, links in targets.items():
            found[at] = found[at]._replace(links=tuple(dict.fromkeys(links)))
        return found

    def _labelled(self, label: Inline, body: list[Piece]) -> list[Piece]:
        """`Label: first sentence` where it can be, so that an answer cannot take the label alone."""
        head = self._prose(label)
        if not head or not body:
            return head + body
        last, first = head[-1], body[0]
        text = _as_label(last.text)
        is_short = (
            len(head) == 1 and len(text) <= _LONGEST_JOINED_LABEL and not text.endswith(_ENDS_A_SENTENCE)
        )
        # A label must not become part of a group that is only the first of several.
        is_free = all(each.grouping == Grouping.INTRODUCTION for each in first.opens)
        fits = len(text) + len(first.text) < pieces.LONGEST_PIECE
        if is_short and is_free and first.form == Form.LINE and fits:
            # A card is a link with a caption, and stays bare unless that caption is a sentence.
            is_bare = last.is_bare_link and not first.text.endswith((*_ENDS_A_SENTENCE, ":"))
            joined = pieces.prefixed(text, first)._replace(
                links=last.links + first.links, is_bare_link=is_bare
            )
            return [joined, *body[1:]]
        closed = pieces.sentence(text, last.form)._replace(links=last.links)
        return [*head[:-1], closed, *body]

    def _introduced(self, label: Inline, body: list[Piece]) -> list[Piece]:
        found = self._labelled(label, body)
        is_introduction = body and len(found) > 1 and found[0] is not body[0]
        return grouped(found, Grouping.INTRODUCTION) if is_introduction else found

    def _admonition(self, node: Admonition) -> list[Piece]:
        title, kind = pieces.one_line(node.title), node.kind.capitalize()
        body = self.render(node.children)
        if not body and not title:
            return []
        is_warning = _WARNING_KINDS.search(node.kind)
        # The colour of a box is all that tells a warning with a title of its own from a note.
        if is_warning and title and not _WARNING_KINDS.search(title.lower()):
            title = f"{kind}: {title}"
        return grouped(
            self._labelled([title or kind], body), Grouping.WARNING if is_warning else Grouping.NOTE
        )

    def _choice(self, choice: Labelled) -> list[Piece]:
        label, nodes = choice.label, choice.children
        if nodes and isinstance(sample := nodes[0], Code):
            text = inline_text(label).strip()
            if sample.title == text:
                nodes = [Code(sample.text, sample.language), *nodes[1:]]
            if repeats_language(text, sample):
                label = [part for part in label if isinstance(part, Anchor)]
        return grouped(self._labelled(label, self.render(nodes)), Grouping.CHOICE, choice_language(choice))

    def _list(self, node: ItemList) -> list[Piece]:
        found: list[Piece] = []
        for number, item in enumerate(node.items, start=node.start or 0):
            marker = "- " if node.start is None else f"{number}. "
            depth = 0
            for piece in self.render(item):
                if piece.form == Form.LINE:
                    found.append(pieces.as_item(piece, marker, depth))
                    # An item's later paragraphs stand under its first.
                    marker, depth = "  ", 1
                elif piece.form == Form.ITEM:
                    found.append(pieces.as_item(piece, "  ", piece.depth + 1))
                else:
                    found.append(piece)
        return grouped(found, Grouping.LIST if node.start is None else Grouping.STEPS)

    def _table(self, node: Table) -> list[Piece]:
        rows = [node.header or [[]] * max(map(len, node.rows), default=0), *node.rows]
        texts = [[inline_text(cell).strip() for cell in row] for row in rows]
        found = pieces.table(texts[0], texts[1:])
        # A table that is too wide, or is only a header, has become prose.
        starts = iter([at for at, piece in enumerate(found) if piece.form in (Form.HEADER, Form.ROW)])
        for row, text in zip(rows, texts, strict=True):
            start = next(starts, None) if row is rows[0] or any(text) else None
            if marks := [part for cell in row for part in cell if not isinstance(part, str)]:
                holder = slice(0, 0) if start is None else slice(start, start + 1)
                found[holder] = self._linked(found[holder], [*marks])
        return found


def _holders(sentences: list[Piece], content: Inline) -> list[int]:
    """For each part, the sentence that it starts in, or -1. Only white space differs between the two."""
    last = len(sentences) - 1
    if last <= 0:
        return [last] * len(content)
    ends = list(accumulate(_length(each.text) for each in sentences[:last]))
    lengths = (
        0 if isinstance(part, Anchor) else _length(part if isinstance(part, str) else part.text)
        for part in content[:-1]
    )
    return [bisect_right(ends, start) for start in accumulate(lengths, initial=0)]


def _introduces(sentence: Piece, node: Node) -> bool:
    return isinstance(node, _Block) or bool(_COLON_AT_END.search(sentence.text[-4:]))


def _is_bare_link(opening: Piece, content: Inline) -> bool:
    """A link is bare unless the author has written a sentence around it, or introduces something by it."""
    if not opening.links or opening.announces:
        return False
    has_own_words = any(isinstance(part, str) and _WORD.search(part) for part in content)
    return not (has_own_words and opening.text.endswith(_ENDS_A_SENTENCE))


def _as_label(text: str) -> str:
    is_closed = not text or text.endswith(_ENDS_A_SENTENCE) or _COLON_AT_END.search(text[-4:])
    return text if is_closed else f"{text}:"


def _length(text: str) -> int:
    return len("".join(text.split()))
