"""Reads a long text part by part, each within its budget, losing and repeating nothing."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from typing import NamedTuple

from search.errors import RequestError
from search.index.model import Form, Piece
from search.index.snapshot import Snapshot
from search.pack.cutting import most
from search.pack.excerpt import KEPT_IN_PROSE, joined
from search.query.cursor import invalid_cursor, stale_cursor
from search.terminal import printable
from search.text.analysis import term_id
from search.tools.findings import Findings

MOST_ITEMS = 100
_CURSOR = re.compile(r"([0-9a-f]{6})([0-9a-f]{3})-(\d{1,9})-(\d{1,9})(?:-(\d{1,9}))?")
# No part holds more of one piece than this.
_CHARACTERS_A_TOKEN = 130

Block = Sequence[Piece]
# Given a part's text and the cursor that follows it, if one does: all that the caller gets.
Wrap = Callable[[str, str], str]


class EntryLink(str):
    """The text of a piece that is an entry's link."""


class Position(NamedTuple):
    block: int = 0
    piece: int = 0
    character: int = 0


@dataclass
class LongText:
    # What is being read. A cursor is valid for this alone.
    subject: str
    size: int
    block: Callable[[int], Block]
    # The block before which a reply stops, though there may be room: what was asked for ends there.
    pause: int = 0
    # What a reply must say when it stops before this position.
    caveat: Callable[[Position], str] = lambda _: ""
    # A sentence for its hint, on what is left to read from this position on.
    outlook: Callable[[Position], str] = lambda _: ""


@dataclass
class Reply:
    text: str
    tokens: int
    next_cursor: str = ""
    is_match: bool = True
    # For the query log: what a search made of its question, and the link of what was read.
    findings: Findings | None = None
    link: str = ""


def heading(title: str, level: int = 2) -> Piece:
    return Piece(f"\n{'#' * min(level, 6)} {title}")


def lines(subject: str, texts: Sequence[str]) -> LongText:
    return LongText(subject, len(texts), lambda number: [Piece(texts[number])])


class Splitter:
    def __init__(self, snapshot: Snapshot, whole: LongText, budget: int, wrap: Wrap | None = None) -> None:
        self._whole, self._budget, self._wrap = whole, budget, wrap
        self._counter = snapshot.counter
        self._index_id = snapshot.manifest.id[:6]
        self._subject = f"{term_id(whole.subject) % 4096:03x}"

    def part(self, cursor: str = "", most_blocks: int = MOST_ITEMS) -> Reply:
        start = self._position(cursor)
        stream, ahead, cost = self._from(start), [], 0
        following: Position | None = None
        end = start.block + most_blocks
        if start.block < self._whole.pause:
            end = min(end, self._whole.pause)
        for position, piece in stream:
            if cost > self._budget or position.block >= end:
                following = position
                break
            ahead.append((position, piece))
            cost += self._counter.count(piece.text[: self._budget * _CHARACTERS_A_TOKEN]) or 1
        pieces = [piece for _, piece in ahead]
        ends: list[Position | None] = [*(position for position, _ in ahead), following]
        fence = self._open_fence(start, pieces)
        if whole := self._fitting(fence + pieces, following):
            return whole
        count = most(len(pieces) - 1, lambda count: bool(self._fitting(fence + pieces[:count], ends[count])))
        # A part should not end on what only announces the next piece.
        announced = count
        while count and _announces(pieces[count - 1]):
            count -= 1
        if count and (part := self._fitting(fence + pieces[:count], ends[count])):
            return part
        return self._split(fence, ahead[: announced + 1], ends[announced + 1])

    def _split(
        self, fence: list[Piece], ahead: list[tuple[Position, Piece]], after: Position | None
    ) -> Reply:
        """The last of `ahead` is too long for a part, so the next one goes on inside it."""
        *before, (position, (text, form, *_)) = ahead
        lead = fence + [piece for _, piece in before]

        def part(length: int) -> Reply | None:
            end = position._replace(character=position.character + length) if length < len(text) else after
            return self._fitting([*lead, Piece(text[:length], form)], end)

        if _is_link(text) and not before:
            # A link is never cut, and the caller has this one already.
            return self.part(self._cursor(after)) if after else Reply("", 0)
        length = 0 if _is_link(text) or form == Form.FENCE else most(len(text), lambda each: bool(part(each)))
        breaks = [text.rfind("\n", 0, length) + 1 if form == Form.CODE else 0, text.rfind(" ", 0, length + 1)]
        late_breaks = [each for each in breaks if each > 0 and each > length // 2]
        for end in (*late_breaks, 0 if before and " " in text else length):
            if end and (found := part(end)):
                return found
        if before and (found := self._fitting(lead, position)):
            return found
        if fence:
            return self._split([], [(position, Piece(text))], after)
        raise RequestError("Nothing fits in this budget.", "Raise tokenBudget.", code="budget_too_small")

    def _fitting(self, pieces: list[Piece], following: Position | None) -> Reply | None:
        if sum(len(piece.text) for piece in pieces) > self._budget * _CHARACTERS_A_TOKEN:
            return None
        cursor = self._cursor(following) if following else ""
        text = printable(joined(pieces).lstrip("\n"), KEPT_IN_PROSE)
        text += self._whole.caveat(following) if following else ""
        if self._wrap:
            text = self._wrap(text, cursor)
        elif following:
            text += f"\n\n{self._hint(following, cursor)}"
        tokens = self._counter.count(text)
        return Reply(text, tokens, cursor) if tokens <= self._budget else None

    def _hint(self, following: Position, cursor: str) -> str:
        is_pause = following == Position(self._whole.pause or -1)
        reason = "The section ends, and its page goes on." if is_pause else "Cut for budget."
        return " ".join(
            filter(None, [reason, self._whole.outlook(following), f'Call again with cursor="{cursor}"'])
        )

    def _from(self, start: Position) -> Iterator[tuple[Position, Piece]]:
        for number in range(start.block, self._whole.size):
            block = self._whole.block(number)
            for at in range(start.piece if number == start.block else 0, len(block)):
                piece = block[at]
                if (number, at) == start[:2] and start.character:
                    yield start, piece._replace(text=piece.text[start.character :])
                else:
                    yield Position(number, at), piece

    def _open_fence(self, start: Position, pieces: list[Piece]) -> list[Piece]:
        if not pieces or pieces[0].form != Form.CODE:
            return []
        block = self._whole.block(start.block)
        earlier = (block[at] for at in range(start.piece, -1, -1))
        return list(islice((piece for piece in earlier if piece.form == Form.FENCE), 1))

    def _cursor(self, position: Position) -> str:
        numbers = position if position.character else position[:2]
        return "-".join([self._index_id + self._subject, *map(str, numbers)])

    def _position(self, cursor: str) -> Position:
        if not cursor:
            return Position()
        match = _CURSOR.fullmatch(cursor.strip('"'))
        if match and match[1] != self._index_id:
            raise stale_cursor()
        if match and match[2] == self._subject:
            position = Position(int(match[3]), int(match[4]), int(match[5] or 0))
            block = self._whole.block(position.block) if position.block < self._whole.size else []
            if position.piece < len(block) and position.character <= len(block[position.piece].text):
                return position
        raise invalid_cursor()


def _announces(piece: Piece) -> bool:
    is_head = piece.text.startswith("\n#") or _is_link(piece.text)
    return is_head or piece.announces or piece.is_label or piece.form in (Form.FENCE, Form.HEADER)


def _is_link(text: str) -> bool:
    return isinstance(text, EntryLink)
