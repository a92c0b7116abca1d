"""Stored entries as documents to read, found from their links."""

from collections.abc import Sequence
from typing import Any
from urllib.parse import unquote

from search.errors import NotFoundError
from search.index.model import Entry, Piece
from search.index.snapshot import Snapshot
from search.query.request import echo
from search.tools.paging import Block, Document, Link, heading
from search.tools.suggestions import near


class _StoredBlock(Sequence[Piece]):
    """An entry's head lines, then its pieces. It reads only the passages that are asked for."""

    def __init__(self, snapshot: Snapshot, entry: int, head: list[Piece]) -> None:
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
            self._loaded = dict(
                enumerate(self._snapshot.passage(passage), self._snapshot.first_piece.item(passage))
            )
        return self._loaded[number]


def entries_document(snapshot: Snapshot, entries: Sequence[int], *, has_own_head: bool = False) -> Document:
    """The first entry comes under its full title and link; the sections after it need only their headings."""

    def block(at: int) -> Block:
        entry = snapshot.head(entries[at])
        if at == 0:
            head = [] if has_own_head else [heading(entry.title), Piece(Link(entry.url))]
        else:
            head = [heading(entry.name if entry.kind == "resource" else entry.title)]
        return _StoredBlock(snapshot, entries[at], head)

    return Document(f"entries {entries[0]} {len(entries)}", len(entries), block)


def reading_from(snapshot: Snapshot, number: int) -> list[int]:
    """A section and the rest of its page. An operation, an error or a schema stands alone."""
    start = snapshot.head(number)
    if snapshot.entries["is_named"][number]:
        return [number]
    return [
        each
        for each, head in snapshot.on_page(start.page_url).items()
        if each >= number and _same_file(head, start)
    ]


def entries_at(snapshot: Snapshot, url: str) -> list[int]:
    address, _, anchor = url.strip("<> ").partition("#")
    page = _page(snapshot, address)
    if not page:
        if named := snapshot.names.with_route(url) or snapshot.names.named(url):
            return in_default_version(snapshot, named)[:1]
        raise NotFoundError(
            f"No page has the link {echo(url[-32:])}.",
            f"Call documentation_search for its link.{near(address, snapshot.page_urls)}",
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
    found = in_default_version(snapshot, found)
    if page[found[0]].kind != "resource":
        return found
    return reading_from(snapshot, found[0])


def in_default_version(snapshot: Snapshot, entries: list[int]) -> list[int]:
    return [each for each in entries if snapshot.entries["in_default_version"][each]] or entries


def _page(snapshot: Snapshot, address: str) -> dict[int, Entry]:
    if page := snapshot.on_page(address):
        return page
    # Clients and people escape letters, and add or drop a last slash.
    wanted = unquote(address).rstrip("/")
    return next(
        (snapshot.on_page(url) for url in snapshot.page_urls if unquote(url).rstrip("/") == wanted), {}
    )


def _same_file(entry: Entry, other: Entry) -> bool:
    return (entry.file, entry.version) == (other.file, other.version)
