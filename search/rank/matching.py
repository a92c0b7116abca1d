"""Counts a query's concepts in stored terms."""

import numpy as np
from numpy.typing import NDArray

from search import weights
from search.index.snapshot import Integers
from search.query.concepts import Concept, idf
from search.rank.arrays import Floats

_SIEVE_SIZE = 1 << 12
# An identifier's parts lie between it and the next word.
_NEAR = 2


class Matcher:
    """Its columns are the concepts, then the pair that each forms with the word typed before it."""

    def __init__(self, concepts: list[Concept], passages: int) -> None:
        rarities = [idf(concept.frequency, passages) for concept in concepts]
        variants = sorted(
            (term, column, share, frequency)
            for column, concept in enumerate(concepts)
            for term, (share, frequency) in concept.variants.items()
        )
        # tantivy weighs each term by its own rarity, which would overrate a rare relative of a common word.
        self.boosts = {
            term: concepts[column].weight * share * min(1.0, rarities[column] / idf(frequency, passages))
            for term, column, share, frequency in variants
        }
        self._terms = np.array([each[0] for each in variants], np.uint32)
        self._columns = np.array([each[1] for each in variants], np.int64)
        self._shares = np.array([each[2] for each in variants])
        self._positions = np.array([concept.position for concept in concepts], np.int64)
        self._sieve = np.zeros(_SIEVE_SIZE, bool)
        self._sieve[self._terms % _SIEVE_SIZE] = True
        single = [concept.weight * rarity for concept, rarity in zip(concepts, rarities, strict=True)]
        by_position = {concept.position: each for concept, each in zip(concepts, single, strict=True)}
        pairs = [min(each, by_position.get(concept.position - 1, 0)) for concept, each in zip(concepts, single, strict=True)]
        self.importance = np.array([*single, *(weights.PAIR * each for each in pairs)])

    def count(self, terms: NDArray[np.uint32], lengths: Integers) -> Floats:
        """A row of term frequencies for each run of `lengths` terms."""
        places = self._sieve.take(terms & (_SIEVE_SIZE - 1)).nonzero()[0]
        sieved = terms[places]
        variants = self._terms[:-1].searchsorted(sieved)
        is_match = self._terms[variants] == sieved
        places, variants = places[is_match], variants[is_match]
        columns, shares = self._columns[variants], self._shares[variants]
        width = len(self.importance)
        cells = lengths.cumsum().searchsorted(places, "right") * width + columns
        # Only typed words form pairs, and a derived word between two of them does not part them.
        typed = (self._positions[columns] > 0).nonzero()[0]
        positions, typed_places = self._positions[columns[typed]], places[typed]
        is_pair = (positions[1:] - positions[:-1] == 1) & (typed_places[1:] - typed_places[:-1] <= _NEAR)
        seconds = typed[1:][is_pair]
        cells = np.concatenate((cells, cells[seconds] + width // 2))
        counts = np.bincount(cells, np.concatenate((shares, shares[seconds])), len(lengths) * width)
        return counts.astype(np.float64, copy=False).reshape(-1, width)

    def bm25(self, frequencies: Floats) -> Floats:
        """Robertson's saturation of frequencies that are already normalised for length."""
        return (frequencies / (frequencies + weights.K1)) @ self.importance * (weights.K1 + 1)

    def coverage(self, frequencies: Floats) -> Floats:
        """The importance of the concepts that are present, however often."""
        return np.minimum(frequencies, 1) @ self.importance


def length_norm(lengths: Integers, mean: float) -> Floats:
    return 1 - weights.B + weights.B / mean * lengths
