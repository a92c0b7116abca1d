"""Opens an index whose derived files were made by another analysis or another tantivy.

Each format only added fields to the one before it, so this is also the migration from those.
"""

from collections.abc import Iterator
from itertools import islice
from pathlib import Path

from search.index import format_one, format_two
from search.index.batch import ENTRIES, PASSAGES, make_batches, stored_entries
from search.index.manifest import Manifest
from search.index.model import Entry
from search.index.writer import IndexWriter
from search.text.tokens import token_counter

_ENTRIES_A_BATCH = 200


def derive_again(generation: Path, manifest: Manifest, scratch: Path) -> Manifest:
    """Write a current index into `scratch` from the generation's stored text. The generation is only read."""
    entries = _stored_entries(generation, manifest.format)
    counter = token_counter(manifest.profile.encoding)
    with IndexWriter(scratch, manifest.profile) as writer:
        while some := list(islice(entries, _ENTRIES_A_BATCH)):
            writer.add(next(make_batches([some], counter)))
        return writer.finish()


def _stored_entries(generation: Path, stored_format: int) -> Iterator[Entry]:
    with (generation / ENTRIES).open("rb") as heads, (generation / PASSAGES).open("rb") as passages:
        entries = stored_entries(heads, passages)
        if stored_format <= 1:
            entries = map(format_one.completed, entries)
        if stored_format <= 2:
            entries = map(format_two.completed, entries)
        yield from entries
