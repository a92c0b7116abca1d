"""One generation, open for reading. It never changes, and outlives the removal of its files."""

import tempfile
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
from search.index.layout import current_generation
from search.index.links import INBOUND_ROW, INBOUND_TABLE, INBOUND_TERMS, LINK_ROW, LINKS
from search.index.manifest import DERIVED_VERSION, Manifest, damaged
from search.index.model import RESOURCE, Entry, EntryNumber, Label, Piece, PieceRecord
from search.index.names import NAMES, NameTable
from search.index.namesakes import QUALIFIERS
from search.index.tables import Integers, Tables, TermRuns, mapped, spread, starts
from search.index.vocabulary import VOCABULARY, Vocabulary
from search.text.analysis import term_id
from search.text.code_languages import CODE_LANGUAGES
from search.text.tokens import token_counter


class Snapshot(Tables):
    def __init__(self, folder: Path, manifest: Manifest) -> None:
        super().__init__(folder)
        self.manifest = manifest
        self.counter = token_counter(manifest.profile.encoding)
        self.postings = postings.Postings(folder / postings.FOLDER)
        self._files |= {
            name: mapped(folder / name)
            for name in (VOCABULARY, NAMES, QUALIFIERS, LINKS, INBOUND_TABLE, INBOUND_TERMS)
        }
        self.links = np.frombuffer(self._files[LINKS], LINK_ROW)
        self.inbound = np.frombuffer(self._files[INBOUND_TABLE], INBOUND_ROW)
        self.entry_of_passage = np.repeat(np.arange(len(self.entries)), self.entries["passages"])
        self._inbound_terms = np.frombuffer(self._files[INBOUND_TERMS], streams.TERM)
        self._first_inbound_term = starts(self.inbound["terms"])
        self.is_reference = (self.entries["kind"] != RESOURCE) | self.entries["is_object"]
        self.mean_passage_terms = max(1.0, len(self.body_terms) / len(self.passages))
        self.has_other_versions = not self.entries["in_default_version"].all()
        self._offsets = {
            streams.ENTRIES: starts(self.entries["bytes"]),
            streams.LABELS: starts(self.entries["label_bytes"]),
            streams.PASSAGES: starts(self.passages["bytes"]),
        }

    @classmethod
    def open(cls, index: Path) -> "Snapshot":
        while True:
            generation = current_generation(index)
            try:
                return cls.open_generation(generation)
            except IndexUnavailableError:
                # A build may have replaced the generation between reading its name and opening it.
                if current_generation(index) == generation:
                    raise

    @classmethod
    def open_generation(cls, generation: Path) -> "Snapshot":
        manifest = Manifest.read(generation)
        try:
            # The check is partly hidden behind the loading of the vocabulary.
            with ThreadPoolExecutor(1) as pool:
                verified = pool.submit(manifest.verify, generation)
                token_counter(manifest.profile.encoding)
                verified.result()
            if manifest.derived == DERIVED_VERSION and postings.is_readable(generation / postings.FOLDER):
                return cls(generation, manifest)
            from search.index.migration import derive_again

            # Windows cannot remove a file that is mapped.
            with tempfile.TemporaryDirectory(prefix="docbudget-", ignore_cleanup_errors=True) as scratch:
                return cls(Path(scratch), derive_again(generation, manifest, Path(scratch)))
        except (OSError, ValueError) as error:
            raise damaged(generation, str(error)) from error

    @cached_property
    def vocabulary(self) -> Vocabulary:
        return Vocabulary(**orjson.loads(self._files[VOCABULARY][:]))

    @cached_property
    def names(self) -> NameTable:
        return NameTable(**orjson.loads(self._files[NAMES][:]))

    @cached_property
    def qualifiers(self) -> dict[str, str]:
        """By a page's link: what tells it from others with its title."""
        return dict(orjson.loads(self._files[QUALIFIERS][:]))

    @cached_property
    def versions_by_source(self) -> dict[str, list[str]]:
        """The versions that each product states. A product with no name stands under the empty one."""
        held = {
            name: self.entries["version"][self.entries["source"] == term_id(name)]
            for name in ("", *self.manifest.sources)
        }
        return {
            name: [each for each in self.manifest.versions if term_id(each) in own]
            for name, own in held.items()
        }

    @cached_property
    def sample_languages(self) -> frozenset[str]:
        held = np.zeros(len(CODE_LANGUAGES), bool)
        held[self.pieces["language"]] = True
        return frozenset(CODE_LANGUAGES[each] for each in held.nonzero()[0] if each)

    @cached_property
    def headings_with(self) -> dict[int, int]:
        """How many headings and names hold each term."""
        names = self.terms_of_heads(np.arange(len(self.entries)), "name_terms")
        terms, counts = np.unique(names.terms, return_counts=True)
        return dict(zip(terms.tolist(), counts.tolist(), strict=True))

    @cached_property
    def page_urls(self) -> list[str]:
        _, firsts = np.unique(self.entries["page"], return_index=True)
        return [self.head(entry).page_url for entry in sorted(firsts.tolist())]

    def head(self, entry: EntryNumber) -> Entry:
        """An entry without its pieces."""
        return Entry.from_record(self._record(streams.ENTRIES, entry))

    def label(self, entry: EntryNumber) -> Label:
        return Label._make(self._record(streams.LABELS, entry))

    def entry(self, entry: EntryNumber) -> Entry:
        whole = self.head(entry)
        whole.pieces = [piece for passage in self.passages_of(entry) for piece in self.passage(passage)]
        return whole

    def entry_numbers(self) -> Iterator[EntryNumber]:
        return map(EntryNumber, range(len(self.entries)))

    def entries_where(self, is_wanted: NDArray[np.bool_]) -> list[EntryNumber]:
        return list(map(EntryNumber, np.flatnonzero(is_wanted).tolist()))

    def all_entries(self) -> Iterator[Entry]:
        return map(self.entry, self.entry_numbers())

    def passage(self, passage: int) -> list[Piece]:
        return list(map(Piece.from_record, self._record(streams.PASSAGES, passage)))

    def entry_of(self, passage: int) -> EntryNumber:
        return EntryNumber(int(self.entry_of_passage[passage]))

    def passages_of(self, entry: EntryNumber) -> range:
        return range(self.first_passage[entry], self.first_passage[entry + 1])

    def pieces_of(self, entry: EntryNumber) -> range:
        return range(self.first_piece_of_entry[entry], self.first_piece_of_entry[entry + 1])

    def passage_of_piece(self, piece: int) -> int:
        return int(self.first_piece.searchsorted(piece, "right")) - 1

    def read_pieces(self, numbers: Iterable[int]) -> dict[int, PieceRecord]:
        """The pieces with these ascending numbers, reading only the passages that hold them."""
        pieces = {}
        start = stop = 0
        record: list[Any] = []
        for number in numbers:
            if number >= stop:
                passage = self.passage_of_piece(number)
                record = self._record(streams.PASSAGES, passage)
                start = int(self.first_piece[passage])
                stop = start + len(record)
            pieces[number] = record[number - start]
        return pieces

    def terms_of_pieces(self, passages: Integers, pieces: Integers) -> TermRuns:
        """`pieces` are all those of the passages."""
        terms = self.body_terms[spread(self.first_body_term[passages], self.passages["terms"][passages])]
        return TermRuns(terms, self.pieces["terms"][pieces].astype(np.int64))

    def terms_of_heads(self, entries: Integers, field: str) -> TermRuns:
        """The field is one of HEAD_FIELDS."""
        earlier = streams.HEAD_FIELDS[: streams.HEAD_FIELDS.index(field)]
        firsts = self.first_head_term[entries] + sum(self.entries[each][entries] for each in earlier)
        lengths = self.entries[field][entries].astype(np.int64)
        return TermRuns(self.head_terms[spread(firsts, lengths)], lengths)

    def terms_of_links_to(self, entries: Integers) -> TermRuns:
        lengths = self.inbound["terms"][entries].astype(np.int64)
        return TermRuns(self._inbound_terms[spread(self._first_inbound_term[entries], lengths)], lengths)

    def on_page(self, page_url: str) -> dict[EntryNumber, Entry]:
        """The heads of a page's entries, in reading order."""
        numbers = self.entries_where(self.entries["page"] == term_id(page_url))
        return {number: head for number in numbers if (head := self.head(number)).page_url == page_url}

    def _record(self, stream: str, number: int) -> Any:
        offsets = self._offsets[stream]
        return orjson.loads(self._files[stream][offsets[number] : offsets[number + 1]])
