"""Stored entries as texts to read."""

from collections.abc import Container, Sequence
from typing import Any

import numpy as np

from search.errors import NotFoundError
from search.index.model import TITLE_SEPARATOR, Entry, EntryNumber, Piece
from search.index.snapshot import Snapshot
from search.query.filters import products_named, sources_here
from search.query.request import echo
from search.text.analysis import term_id
from search.tools.parts import Block, EntryLink, LongText, heading


class _StoredBlock(Sequence[Piece]):
    """An entry's head lines, then its pieces. It reads only the passages that are asked for."""

    def __init__(self, snapshot: Snapshot, entry: EntryNumber, head: list[Piece]) -> None:
        self._snapshot, self._head = snapshot, head
        self._numbers = snapshot.pieces_of(entry)
        self._loaded: dict[int, Piece] = {}

    def __len__(self) -> int:
        return len(self._head) + len(self._numbers)

    def __getitem__(self, at: Any) -> Any:
        if at < len(self._head):
            return self._head[at]
        number = self._numbers[at - len(self._head)]
        if number not in self._loaded:
            passage = self._snapshot.passage_of_piece(number)
            first = int(self._snapshot.first_piece[passage])
            self._loaded = dict(enumerate(self._snapshot.passage(passage), first))
        return self._loaded[number]


def entries_text(
    snapshot: Snapshot, entries: Sequence[EntryNumber], *, has_own_head: bool = False, pause: int = 0
) -> LongText:
    """The first entry comes under its full title and link; the sections after it need only their headings."""

    first = snapshot.head(entries[0])

    def block(at: int) -> Block:
        entry = snapshot.head(entries[at])
        if at == 0:
            head = [] if has_own_head else [heading(entry.title), Piece(EntryLink(entry.url))]
        else:
            head = [heading(later_title(entry, first), entry.heading_level or 2)]
            if entry.page_url != first.page_url:
                head.append(Piece(EntryLink(entry.url)))
        return _StoredBlock(snapshot, entries[at], head)

    return LongText(f"entries {entries[0]} {len(entries)} {has_own_head}", len(entries), block, pause)


def later_title(entry: Entry, first: Entry) -> str:
    """Another product's text must not pass for more of the first one's."""
    if entry.source and entry.source != first.source:
        return entry.source + TITLE_SEPARATOR + entry.title
    return entry.name if entry.kind == "resource" else entry.title


def reading_from(snapshot: Snapshot, number: EntryNumber) -> list[EntryNumber]:
    """A section and the rest of its page. An operation, an error or a schema stands alone."""
    start = snapshot.head(number)
    if snapshot.entries["is_named"][number] and not start.object_kind:
        return [number]
    return [
        each
        for each, head in snapshot.on_page(start.page_url).items()
        if each >= number and _same_file(head, start)
    ]


def section_size(snapshot: Snapshot, entries: Sequence[EntryNumber]) -> int:
    """How many of these are the first one and what stands under its heading."""
    first = snapshot.head(entries[0])
    for size, number in enumerate(entries[1:], start=1):
        # The errors of a table have their section's link, and no heading.
        entry = snapshot.head(number)
        if 0 < entry.heading_level <= first.heading_level and entry.url != first.url:
            return size
    return len(entries)


def entries_of_source(snapshot: Snapshot, source: str) -> Container[EntryNumber]:
    """Those of the product with this name, or all if there is no name."""
    if not source:
        return set(snapshot.entry_numbers())
    named = [term_id(each) for each in products_named(source, snapshot.manifest)]
    if not named:
        raise NotFoundError(f"No source is named {echo(source)}.", sources_here(snapshot.manifest))
    return set(snapshot.entries_where(np.isin(snapshot.entries["source"], named)))


def in_default_version(snapshot: Snapshot, entries: list[EntryNumber]) -> list[EntryNumber]:
    return [each for each in entries if snapshot.entries["in_default_version"][each]] or entries


def _same_file(entry: Entry, other: Entry) -> bool:
    return (entry.source, entry.file, entry.version) == (other.source, other.file, other.version)
