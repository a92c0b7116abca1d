"""One release, open for reading. It never changes, and outlives the removal of its files."""

import mmap
import tempfile
from bisect import bisect_right
from collections.abc import Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
import orjson
from numpy.typing import NDArray

from search.errors import IndexUnavailableError
from search.index import batch as streams
from search.index import postings
from search.index.analysis import term_id
from search.index.batch import PIECE_STRUCT
from search.index.layout import current_release
from search.index.manifest import DERIVED_VERSION, Manifest, damaged
from search.index.model import Entry, Label, Piece
from search.index.names import NAMES, NameTable
from search.index.tokens import token_counter
from search.index.vocabulary import VOCABULARY, Vocabulary

Integers = NDArray[np.int64]


class Snapshot:
    """Entries, passages and pieces are each numbered from 0 across the whole index."""

    def __init__(self, folder: Path, manifest: Manifest) -> None:
        self.manifest = manifest
        self.counter = token_counter(manifest.profile.encoding)
        self.postings = postings.Postings(folder / postings.FOLDER)
        self._files = {name: _mapped(folder / name) for name in (*streams.STREAMS, VOCABULARY, NAMES)}
        self.entries = np.frombuffer(self._files[streams.ENTRY_TABLE], streams.ENTRY_ROW)
        self.passages = np.frombuffer(self._files[streams.PASSAGE_TABLE], streams.PASSAGE_ROW)
        self.pieces = np.frombuffer(self._files[streams.PIECE_TABLE], streams.PIECE_ROW)

        self.first_passage = _starts(self.entries["passages"])
        self.first_piece = _starts(self.passages["pieces"])
        self.first_piece_of_entry = self.first_piece[self.first_passage]
        self.entry_of_passage = np.repeat(np.arange(len(self.entries)), self.entries["passages"])
        self.place_on_page = _places(self.entries["page"]) * (self.entries["is_named"] == 0)
        self.mean_passage_terms = max(1.0, int(self.passages["terms"].sum()) / len(self.passages))
        self.has_other_versions = not self.entries["in_default_version"].all()
        head_terms = self.entries["name_terms"] + self.entries["context_terms"]
        # Python reads single numbers faster through a memoryview than through numpy.
        self._first_piece, self._first_piece_of_entry = self.first_piece.data, self.first_piece_of_entry.data
        self._piece_table = self._files[streams.PIECE_TABLE]
        self._offsets = {
            streams.ENTRIES: _starts(self.entries["bytes"]).data,
            streams.LABELS: _starts(self.entries["label_bytes"]).data,
            streams.PASSAGES: _starts(self.passages["bytes"]).data,
            streams.HEAD_TERMS: _starts(head_terms * streams.TERM.itemsize).data,
            streams.BODY_TERMS: _starts(self.passages["terms"] * streams.TERM.itemsize).data,
        }

    @classmethod
    def open(cls, index: Path) -> "Snapshot":
        while True:
            release = current_release(index)
            try:
                return cls.open_release(release)
            except IndexUnavailableError:
                # A build may have replaced the release between reading its name and opening it.
                if current_release(index) == release:
                    raise

    @classmethod
    def open_release(cls, release: Path) -> "Snapshot":
        manifest = Manifest.read(release)
        try:
            # The check is partly hidden behind the loading of the vocabulary.
            with ThreadPoolExecutor(1) as pool:
                verified = pool.submit(manifest.verify, release)
                token_counter(manifest.profile.encoding)
                verified.result()
            if manifest.derived == DERIVED_VERSION and postings.is_readable(release / postings.FOLDER):
                return cls(release, manifest)
            from search.index.migration import derive_again

            with tempfile.TemporaryDirectory(prefix="docbudget-") as scratch:
                return cls(Path(scratch), derive_again(release, manifest, Path(scratch)))
        except (OSError, ValueError) as error:
            raise damaged(release, str(error)) from error

    @cached_property
    def vocabulary(self) -> Vocabulary:
        return Vocabulary(**orjson.loads(self._files[VOCABULARY][:]))

    @cached_property
    def names(self) -> NameTable:
        return NameTable(**orjson.loads(self._files[NAMES][:]))

    @cached_property
    def page_urls(self) -> list[str]:
        _, firsts = np.unique(self.entries["page"], return_index=True)
        return [self.head(entry).page_url for entry in sorted(firsts.tolist())]

    def head(self, entry: int) -> Entry:
        """An entry without its pieces."""
        return Entry.from_record(self._record(streams.ENTRIES, entry))

    def label(self, entry: int) -> Label:
        return Label._make(self._record(streams.LABELS, entry))

    def entry(self, entry: int) -> Entry:
        whole = self.head(entry)
        whole.pieces = [piece for passage in self.passages_of(entry) for piece in self.passage(passage)]
        return whole

    def all_entries(self) -> Iterator[Entry]:
        return map(self.entry, range(len(self.entries)))

    def passage(self, passage: int) -> list[Piece]:
        return list(map(Piece.from_record, self._record(streams.PASSAGES, passage)))

    def passages_of(self, entry: int) -> range:
        return range(self.first_passage.item(entry), self.first_passage.item(entry + 1))

    def pieces_of(self, entry: int) -> range:
        return range(self._first_piece_of_entry[entry], self._first_piece_of_entry[entry + 1])

    def passage_of_piece(self, piece: int) -> int:
        return bisect_right(self._first_piece, piece) - 1

    def piece_row(self, piece: int) -> tuple[int, ...]:
        return _unpack_piece(self._piece_table, piece * _PIECE_BYTES)

    def read_pieces(self, numbers: Iterable[int]) -> dict[int, Piece]:
        """The pieces with these ascending numbers, reading only the passages that hold them."""
        pieces = {}
        start = stop = 0
        record: list[Any] = []
        for number in numbers:
            if number >= stop:
                passage = self.passage_of_piece(number)
                record = self._record(streams.PASSAGES, passage)
                start = self._first_piece[passage]
                stop = start + len(record)
            pieces[number] = Piece.from_record(record[number - start])
        return pieces

    def terms(self, passages: Integers, entries: Integers) -> Integers:
        """Those of each passage, then those of each entry's name and context."""
        parts = []
        for stream, numbers in ((streams.BODY_TERMS, passages), (streams.HEAD_TERMS, entries)):
            data, offsets = self._files[stream], self._offsets[stream]
            parts += [data[offsets[each] : offsets[each + 1]] for each in numbers.tolist()]
        return np.frombuffer(b"".join(parts), streams.TERM).astype(np.int64)

    def on_page(self, page_url: str) -> dict[int, Entry]:
        """The heads of a page's entries, in reading order."""
        numbers = np.flatnonzero(self.entries["page"] == term_id(page_url)).tolist()
        return {number: head for number in numbers if (head := self.head(number)).page_url == page_url}

    def _record(self, stream: str, number: int) -> Any:
        offsets = self._offsets[stream]
        return orjson.loads(self._files[stream][offsets[number] : offsets[number + 1]])


_unpack_piece, _PIECE_BYTES = PIECE_STRUCT.unpack_from, PIECE_STRUCT.size


def _mapped(path: Path) -> mmap.mmap | bytes:
    with path.open("rb") as file:
        # An empty file cannot be mapped.
        return mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) if path.stat().st_size else b""


def _places(values: NDArray[Any]) -> Integers:
    """How many equal values come straight before each one."""
    numbers = np.arange(len(values))
    is_first = np.concatenate(([True], values[1:] != values[:-1]))
    return numbers - np.maximum.accumulate(numbers * is_first)


def _starts(counts: NDArray[Any]) -> Integers:
    """Where each run of `counts` items starts, and last where the final one ends."""
    return np.concatenate(([0], np.cumsum(counts, dtype=np.int64)))
