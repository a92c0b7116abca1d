"""Weighs the signals: a piece's score is the sum of its evidence, times its priors."""

import math
from typing import NamedTuple

import numpy as np

from search import weights
from search.rank import signals
from search.rank.arrays import Floats
from search.rank.evidence import Evidence
from search.rank.signals import Values
from search.rank.standing import STANDING

_LEVELS = (
    *(signals.OF_ENTRIES, signals.OF_PASSAGES, signals.OF_PIECES),
    *(signals.PRIORS_OF_ENTRIES, signals.PRIORS_OF_PIECES),
)
# An entry that is named outright may share no word with the query.
_LEAST_EVIDENCE = 1e-9


class Shares(NamedTuple):
    """Why an entry's best piece scored what it did."""

    # Each signal's share of the evidence, and each prior's factor. Those that made no difference are absent.
    evidence: dict[str, float]
    priors: dict[str, float]


class Scores:
    def __init__(self, evidence: Evidence, standing: Floats) -> None:
        self._found = found = evidence.found
        self._levels = of_entries, of_passages, of_pieces, entry_priors, piece_priors = [
            {each.__name__: values for each in level if (values := each(evidence)) is not None}
            for level in _LEVELS
        ]
        self._standing = standing.take(found.entries, 0)
        entries = _added(np.full(len(found.entries), _LEAST_EVIDENCE), of_entries)
        passages = _added(entries[found.passage_entry], of_passages)
        pieces = _added(passages[found.piece_passage], of_pieces)
        priors = _added(self._standing.dot(list(map(weights.SIGNALS.__getitem__, STANDING))), entry_priors)
        self.of_pieces: Floats = pieces * np.exp(_added(priors[found.piece_entry], piece_priors))
        self.of_entries: Floats = np.maximum.reduceat(self.of_pieces, found.entry_starts)

    @property
    def signals(self) -> list[str]:
        """Those that gave some candidate a number."""
        return [name for level in self._all_levels() for name, values in level.items() if values.any()]

    def shares(self, entry: int) -> Shares:
        found = self._found
        piece = int((self.of_pieces * (found.piece_entry == entry)).argmax())
        places = (entry, found.piece_passage[piece], piece, entry, piece, entry)
        of_entry, of_passage, of_piece, entry_priors, piece_priors, standing = map(
            _weighed_at, self._all_levels(), places
        )
        terms = of_entry | of_passage | of_piece
        total = sum(terms.values())
        return Shares(
            {name: terms[name] / total for name in sorted(terms, key=terms.__getitem__, reverse=True)},
            {name: math.exp(value) for name, value in (standing | entry_priors | piece_priors).items()},
        )

    def _all_levels(self) -> list[dict[str, Values]]:
        return [*self._levels, dict(zip(STANDING, self._standing.T, strict=True))]


def _weighed_at(level: dict[str, Values], at: int) -> dict[str, float]:
    terms = {name: weights.SIGNALS[name] * values.item(at) for name, values in level.items()}
    return {name: each for name, each in terms.items() if each}


def _added(total: Floats, level: dict[str, Values]) -> Floats:
    for name, values in level.items():
        total += weights.SIGNALS[name] * values
    return total
