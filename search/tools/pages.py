"""Stored entries as texts to read, found from their links."""

from collections.abc import Container, Sequence
from itertools import chain
from typing import Any
from urllib.parse import unquote

import numpy as np

from search.errors import NotFoundError
from search.index.model import Entry, EntryNumber, Piece
from search.index.snapshot import Snapshot
from search.query.filters import products_named, sources_here
from search.query.request import echo
from search.text.analysis import term_id
from search.tools.parts import Block, EntryLink, LongText, heading
from search.tools.suggestions import closest, near, offered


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
            title = entry.name if entry.kind == "resource" else entry.title
            head = [heading(title, entry.heading_level or 2)]
            if entry.page_url != first.page_url:
                head.append(Piece(EntryLink(entry.url)))
        return _StoredBlock(snapshot, entries[at], head)

    return LongText(f"entries {entries[0]} {len(entries)} {has_own_head}", len(entries), block, pause)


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


def entries_at(
    snapshot: Snapshot, url: str, search_tool: str = "documentation_search", source: str = ""
) -> list[EntryNumber]:
    address, _, anchor = url.strip("<> ").partition("#")
    own = entries_of_source(snapshot, source)
    page = {number: head for number, head in _page(snapshot, address).items() if number in own}
    if not page:
        names = snapshot.names
        if named := [each for each in names.with_route(url) or names.named(url) if each in own]:
            return in_default_version(snapshot, named)[:1]
        close = _near_pages(snapshot, address) if "/" in address else ""
        raise NotFoundError(
            "No page has that link, and no operation or error that name.",
            f"Call {search_tool} for a link.{close or offered(snapshot.names.near(url))}",
        )
    anchors = {number: unquote(head.url.partition("#")[2]) for number, head in page.items()}
    if not anchor:
        first = in_default_version(snapshot, list(page))[0]
        return [number for number, head in page.items() if head.version == page[first].version]
    found = [number for number in page if anchors[number] == unquote(anchor)]
    found = found or [number for number, head in page.items() if unquote(anchor) in head.anchors]
    if not found:
        raise NotFoundError(
            f"That page has no anchor {echo(anchor)}.",
            f"Call again without it.{near(anchor, filter(None, anchors.values()))}",
        )
    # Several entries can share a link: a table of error codes, or two sources with no base URL.
    readings = [reading_from(snapshot, each) for each in in_default_version(snapshot, found)]
    sections = [each[: section_size(snapshot, each)] for each in readings]
    return list(dict.fromkeys(chain(*sections, *readings)))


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


def _page(snapshot: Snapshot, address: str) -> dict[EntryNumber, Entry]:
    if page := snapshot.on_page(address):
        return page
    # Clients and people escape letters, add a query, and add or drop a last slash.
    wanted = _plain(address.partition("?")[0])
    found = [url for url in snapshot.page_urls if _plain(url) in (_plain(address), wanted)]
    if not found and wanted.startswith("/"):
        # A page's own links start at the root of its site, which may lie below that of its host.
        found = [url for url in snapshot.page_urls if f"/{_plain(url)}".endswith(wanted)]
        found = found if len(found) == 1 else []
    return snapshot.on_page(found[0]) if found else {}


def _plain(address: str) -> str:
    return unquote(address).rstrip("/")


def _near_pages(snapshot: Snapshot, address: str) -> str:
    """Compares only what tells the pages apart: by their host, all are near."""
    shared, last = min(snapshot.page_urls).rpartition("/")[0], max(snapshot.page_urls)
    while not last.startswith(shared):
        shared = shared.rpartition("/")[0]
    pages = {url.removeprefix(shared): url for url in snapshot.page_urls}
    return offered([pages[each] for each in closest(address.removeprefix(shared), pages)])


def _same_file(entry: Entry, other: Entry) -> bool:
    return (entry.file, entry.version) == (other.file, other.version)
