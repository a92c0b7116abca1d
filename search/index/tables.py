"""The streams of an index folder, mapped into memory."""

import mmap
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from search.index import batch as streams

Integers = NDArray[np.int64]


@dataclass
class TermRuns:
    """The terms of several texts, end to end, and how many each text has."""

    terms: NDArray[np.uint32]
    lengths: Integers

    def places_of(self, wanted: NDArray[np.uint32]) -> Integers:
        """Where any of these ascending terms stands."""
        if not len(wanted):
            return np.zeros(0, np.int64)
        return np.flatnonzero(wanted.take(wanted.searchsorted(self.terms), mode="clip") == self.terms)

    def texts_at(self, places: Integers) -> Integers:
        """Which text each of these places is in."""
        return self.lengths.cumsum().searchsorted(places, "right")

    def holds_any(self, wanted: Iterable[int]) -> NDArray[np.bool_]:
        """For each text."""
        holds = np.zeros(len(self.lengths), bool)
        holds[self.texts_at(self.places_of(np.array(sorted(wanted), np.uint32)))] = True
        return holds


class Tables:
    """Entries, passages and pieces are each numbered from 0 across the whole index."""

    def __init__(self, folder: Path) -> None:
        self._files = {name: mapped(folder / name) for name in streams.STREAMS}
        self.entries = np.frombuffer(self._files[streams.ENTRY_TABLE], streams.ENTRY_ROW)
        self.passages = np.frombuffer(self._files[streams.PASSAGE_TABLE], streams.PASSAGE_ROW)
        self.pieces = np.frombuffer(self._files[streams.PIECE_TABLE], streams.PIECE_ROW)
        self.body_terms = np.frombuffer(self._files[streams.BODY_TERMS], streams.TERM)
        self.head_terms = np.frombuffer(self._files[streams.HEAD_TERMS], streams.TERM)
        self.first_passage = starts(self.entries["passages"])
        self.first_piece = starts(self.passages["pieces"])
        self.first_piece_of_entry = self.first_piece[self.first_passage]
        self.first_body_term = starts(self.passages["terms"])
        self.first_head_term = starts(np.sum([self.entries[each] for each in streams.HEAD_FIELDS], 0))


def mapped(path: Path) -> mmap.mmap | bytes:
    with path.open("rb") as file:
        # An empty file cannot be mapped.
        return mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) if path.stat().st_size else b""


def starts(counts: NDArray[Any]) -> Integers:
    """Where each run of `counts` items starts, and last where the final one ends."""
    return np.concatenate(([0], np.cumsum(counts, dtype=np.int64)))


def spread(firsts: Integers, counts: NDArray[Any]) -> Integers:
    """The numbers in each run of `counts` that starts at `firsts`, end to end."""
    bounds = starts(counts)
    return np.repeat(firsts - bounds[:-1], counts) + np.arange(bounds[-1])
