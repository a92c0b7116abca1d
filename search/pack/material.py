"""What one entry can give an answer: the pieces that may be shown, in units that are taken whole."""

from itertools import takewhile
from typing import Any

import numpy as np
from numpy.typing import NDArray

from search import weights
from search.index.model import Form, Role
from search.index.snapshot import Snapshot
from search.index.tables import Integers
from search.pack.samples import choose_samples
from search.pack.worth import Scored, worth_of_pieces
from search.rank.arrays import Flags, Floats
from search.rank.candidates import Candidate
from search.rank.ranking import Ranking


class Material:
    """Pieces go by their places in the entry, from 0."""

    def __init__(
        self, snapshot: Snapshot, ranking: Ranking, candidate: Candidate, budget: int, longest_sample: int
    ) -> None:
        """A sample past `longest_sample` could not fit in the answer even alone."""
        self.candidate, self.entry = candidate, ranking.found.entry(candidate)
        self.is_prose = not snapshot.entries["is_card"][self.entry]
        self.numbers = snapshot.pieces_of(self.entry)
        self.rows = rows = snapshot.pieces[self.numbers.start : self.numbers.stop]
        self.is_too_long = _in_a_sample_past(rows, longest_sample)
        pieces = Scored(candidate, rows, *ranking.of_all_pieces(self.numbers), self.is_too_long)
        self.worth_of_pieces = worth_of_pieces(ranking, pieces)
        self.samples = choose_samples(ranking, rows, pieces.match)
        # Only a read gives the long list of the operations that raise an error.
        self.hides: Flags = self.samples.hides | (rows["role"] == Role.MORE_RAISERS)
        self._shown = np.flatnonzero(~self.hides)
        starts = np.flatnonzero(self._opens_a_unit(budget)[self._shown])
        self._bounds: list[int] = [*starts.tolist(), len(self._shown)]
        # These two run over the units. A unit is worth as much as its best piece.
        self.costs: Integers = np.add.reduceat(rows["cost"][self._shown].astype(np.int64), starts)
        self.worth: Floats = np.maximum.reduceat(self.worth_of_pieces[self._shown], starts)

    @property
    def units_by_worth(self) -> list[int]:
        units: list[int] = (-self.worth).argsort(kind="stable").tolist()
        return units

    def unit(self, at: int) -> list[int]:
        pieces: list[int] = self._shown[self._bounds[at] : self._bounds[at + 1]].tolist()
        return pieces

    def best_of(self, pieces: list[int]) -> int:
        return pieces[int(self.worth_of_pieces[pieces].argmax())]

    def code_after(self, fence: int) -> list[int]:
        """All of a sample or, of one that is too long for the answer, the part that matches best."""
        following = range(fence + 1, len(self.rows))
        code = list(takewhile(lambda each: self.rows["form"][each] == Form.CODE, following))
        return [self.best_of(code)] if code and self.is_too_long[fence] else code

    def _opens_a_unit(self, budget: int) -> Flags:
        """The larger the budget, the more of a paragraph or a list stays whole. A sample always does."""
        largest = max(weights.SMALL_WHOLE, weights.WHOLE_SHARE * min(budget, weights.READING_BUDGET))
        is_code = self.rows["form"] == Form.CODE
        opens: Flags = np.where(is_code, self.is_too_long, self.rows["tie"] > largest)
        opens[self._shown[:1]] = True
        return opens


def _in_a_sample_past(rows: NDArray[Any], tokens: int) -> Flags:
    forms = rows["form"]
    # A fence and its code share a number.
    block = np.cumsum(forms != Form.CODE)
    is_sample = (forms == Form.FENCE) | (forms == Form.CODE)
    is_past: Flags = is_sample & (np.bincount(block, rows["cost"])[block] > tokens)
    return is_past
