"""Opens an index whose derived files were made by another analysis or another tantivy.

Format 2 only added fields to format 1, so this is also the migration from that.
"""

from collections.abc import Iterator
from itertools import islice
from pathlib import Path

from search.index.batch import ENTRIES, PASSAGES, make_batch, stored_entries
from search.index.manifest import Manifest
from search.index.model import Entry, Role
from search.index.tokens import token_counter
from search.index.writer import IndexWriter

_ENTRIES_A_BATCH = 200


def derive_again(generation: Path, manifest: Manifest, scratch: Path) -> Manifest:
    """Write a current index into `scratch` from the generation's stored text. The generation is only read."""
    entries = _stored_entries(generation)
    counter = token_counter(manifest.profile.encoding)
    with IndexWriter(scratch, manifest.profile) as writer:
        while some := list(islice(entries, _ENTRIES_A_BATCH)):
            writer.add(make_batch(some, counter))
        return writer.finish()


def _stored_entries(generation: Path) -> Iterator[Entry]:
    with (generation / ENTRIES).open("rb") as heads, (generation / PASSAGES).open("rb") as passages:
        yield from map(_with_raisers_marked, stored_entries(heads, passages))


def _with_raisers_marked(entry: Entry) -> Entry:
    """Format 1 had no roles: an error's last line listed its operations, five to a piece."""
    openers = (
        at for at, piece in enumerate(entry.pieces) if piece.text.startswith("Raised by: ") and not piece.role
    )
    if entry.kind == "error" and (first := next(openers, None)) is not None:
        entry.pieces[first:] = (
            piece._replace(role=Role.MORE_RAISERS if at else Role.RAISERS)
            for at, piece in enumerate(entry.pieces[first:])
        )
    return entry
