"""Opens an index whose derived files were made by another analysis or another tantivy."""

from collections.abc import Iterator
from itertools import islice
from pathlib import Path

import orjson

from search.index.batch import ENTRIES, PASSAGES, make_batch
from search.index.manifest import Manifest
from search.index.model import Entry, Piece
from search.index.tokens import token_counter
from search.index.writer import IndexWriter

_ENTRIES_A_BATCH = 200


def derive_again(release: Path, manifest: Manifest, scratch: Path) -> Manifest:
    """Write a current index into `scratch` from the release's stored text. The release is only read."""
    entries = _stored_entries(release)
    counter = token_counter(manifest.profile.encoding)
    with IndexWriter(scratch, manifest.profile) as writer:
        while some := list(islice(entries, _ENTRIES_A_BATCH)):
            writer.add(make_batch(some, counter))
        return writer.finish()


def _stored_entries(release: Path) -> Iterator[Entry]:
    with (release / ENTRIES).open("rb") as heads, (release / PASSAGES).open("rb") as passages:
        for line in heads:
            record = orjson.loads(line)
            entry = Entry.from_record(record)
            for passage in islice(passages, record["passages"]):
                entry.pieces += map(Piece.from_record, orjson.loads(passage))
            yield entry
