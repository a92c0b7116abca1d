"""Weighs the signals: a piece's score is the sum of its evidence, times its priors."""

import math
from typing import NamedTuple

import numpy as np

from search import weights
from search.rank import signals
from search.rank.arrays import Floats
from search.rank.candidates import Candidate
from search.rank.evidence import Evidence
from search.rank.standing import Standing

# An entry that is named outright may share no word with the query.
_LEAST_EVIDENCE = 1e-9


class Shares(NamedTuple):
    """Why an entry's best piece scored what it did."""

    # Each signal's share of the evidence, and each prior's factor. Those that made no difference are absent.
    evidence: dict[str, float]
    priors: dict[str, float]


class Scores:
    def __init__(self, evidence: Evidence, standing: Standing) -> None:
        self._found = found = evidence.found
        # Each signal's weighted value for each piece, by the signal's name.
        self._evidence = _weighted(signals.EVIDENCE, evidence)
        owners = found.entries[found.piece_entry]
        self._priors = {name: weights.SIGNALS[name] * values[owners] for name, values in standing.items()}
        self._priors |= _weighted(signals.PRIORS, evidence)
        total = _LEAST_EVIDENCE + sum(self._evidence.values())
        self.of_pieces: Floats = total * np.exp(sum(self._priors.values()))
        # An entry is as good as its best piece.
        self.of_entries: Floats = np.maximum.reduceat(self.of_pieces, found.entry_starts)

    @property
    def signals(self) -> list[str]:
        """Those that gave some candidate a number."""
        return [name for name, values in (self._evidence | self._priors).items() if values.any()]

    def best_piece(self, candidate: Candidate) -> int:
        """Its place among the candidates' pieces."""
        return int(np.where(self._found.piece_entry == candidate, self.of_pieces, 0).argmax())

    def shares(self, candidate: Candidate) -> Shares:
        piece = self.best_piece(candidate)
        terms = {name: float(values[piece]) for name, values in self._evidence.items() if values[piece]}
        total = sum(terms.values())
        return Shares(
            {name: terms[name] / total for name in sorted(terms, key=terms.__getitem__, reverse=True)},
            {name: math.exp(values[piece]) for name, values in self._priors.items() if values[piece]},
        )


def _weighted(listed: signals.Signals, evidence: Evidence) -> dict[str, Floats]:
    """A piece has the values of its entry and of its passage, beside its own."""
    found = evidence.found
    levels = (
        (listed.of_entries, found.piece_entry),
        (listed.of_passages, found.piece_passage),
        (listed.of_pieces, np.arange(len(found.pieces))),
    )
    return {
        signal.__name__: weights.SIGNALS[signal.__name__] * values[of_piece].astype(float)
        for level, of_piece in levels
        for signal in level
        if (values := signal(evidence)) is not None
    }
