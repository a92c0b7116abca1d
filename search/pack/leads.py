"""The links under "More": where the shown text says to look, then the good matches that did not fit."""

import re
from collections.abc import Container, Iterable

from search.index.model import EntryNumber, Piece
from search.index.snapshot import Snapshot
from search.pack.excerpt import Lead
from search.pack.formats import Format
from search.pack.headers import Header
from search.terminal import printable

MOST_LEADS = 5
# Around a lead's title and link.
_LEAD_TOKENS = 2
_REFERS = re.compile(
    r"\b(?:see|refer to|consult\w*|check out|(?:read|learn) more|(?:described|explained|documented) in"
    r"|voir|voyez|reportez-vous|ved(?:i|ere|a)|siehe|véase)\b",
    re.IGNORECASE,
)


def referrals(
    snapshot: Snapshot, entry: EntryNumber, shown: Container[int] | None = None
) -> list[EntryNumber]:
    """The targets of the sentences that say "see", among an entry's pieces at the places `shown`."""
    first = snapshot.pieces_of(entry).start
    links = snapshot.links[snapshot.links["source"] == entry].tolist()
    links = [(piece, target) for piece, _, target in links if shown is None or piece - first in shown]
    records = snapshot.read_pieces(sorted({piece for piece, _ in links}))
    referring = {piece for piece, record in records.items() if _REFERS.search(Piece.from_record(record).text)}
    return list(dict.fromkeys(target for piece, target in links if piece in referring))


def lead_cost(snapshot: Snapshot, entry: EntryNumber, answer_format: Format) -> int:
    header = Header.whole(snapshot, entry)
    return header.short_title_cost + header.url_cost + _LEAD_TOKENS + answer_format.excerpt_cost


def leads_within(
    snapshot: Snapshot, entries: Iterable[EntryNumber], spare: int, answer_format: Format
) -> list[Lead]:
    leads = []
    for entry in dict.fromkeys(entries):
        if (spare := spare - lead_cost(snapshot, entry, answer_format)) < 0:
            break
        label = Header.whole(snapshot, entry).label
        leads.append(Lead(printable(label.short_title, ""), printable(label.url, "")))
    return leads
