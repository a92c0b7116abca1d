"""Weighs the signals: a piece's score is the sum of its evidence, times its priors."""

import math
from typing import NamedTuple

import numpy as np

from search import weights
from search.rank import signals
from search.rank.arrays import Floats
from search.rank.evidence import Evidence

_LEVELS = (
    *(signals.OF_ENTRIES, signals.OF_PASSAGES, signals.OF_PIECES),
    *(signals.PRIORS_OF_ENTRIES, signals.PRIORS_OF_PIECES),
)


class Shares(NamedTuple):
    """Why an entry's best piece scored what it did."""

    # Each signal's share of the evidence, and each prior's factor. Those that made no difference are absent.
    evidence: dict[str, float]
    priors: dict[str, float]


class Scores:
    def __init__(self, evidence: Evidence) -> None:
        self._found = found = evidence.found
        self._terms = of_entries, of_passages, of_pieces, entry_priors, piece_priors = [
            _weighed(level, evidence) for level in _LEVELS
        ]
        # An entry that is named outright may share no word with the query.
        nothing = np.full(len(found.entries), 1e-9)
        passages = sum(of_passages.values(), sum(of_entries.values(), nothing)[found.passage_entry])
        priors = sum(piece_priors.values(), sum(entry_priors.values(), nothing)[found.piece_entry])
        self.of_pieces: Floats = sum(of_pieces.values(), passages[found.piece_passage]) * np.exp(priors)
        self.of_entries: Floats = np.maximum.reduceat(self.of_pieces, found.entry_starts)

    @property
    def signals(self) -> list[str]:
        """Those that gave some candidate a number."""
        return [name for level in self._terms for name, values in level.items() if values.any()]

    def shares(self, entry: int) -> Shares:
        found = self._found
        piece = int((self.of_pieces * (found.piece_entry == entry)).argmax())
        places = (entry, found.piece_passage[piece], piece, entry, piece)
        of_entry, of_passage, of_piece, entry_priors, piece_priors = (
            {name: values.item(at) for name, values in level.items() if values[at]}
            for level, at in zip(self._terms, places, strict=True)
        )
        terms = of_entry | of_passage | of_piece
        total = sum(terms.values())
        return Shares(
            {name: terms[name] / total for name in sorted(terms, key=terms.__getitem__, reverse=True)},
            {name: math.exp(value) for name, value in (entry_priors | piece_priors).items()},
        )


def _weighed(level: tuple[signals.Signal, ...], evidence: Evidence) -> dict[str, Floats]:
    return {
        signal.__name__: weight * values
        for signal in level
        if (weight := weights.SIGNALS[signal.__name__]) and (values := signal(evidence)) is not None
    }
