"""Counts a query's concepts in stored terms, and scores the counts."""

import numpy as np
from numpy.typing import NDArray

from search import weights
from search.index.snapshot import Integers
from search.query.concepts import Concepts, idf
from search.rank.arrays import Floats

_SIEVE_SIZE = 1 << 12
# An identifier's parts lie between it and the next word.
_NEAR = 2


class Matcher:
    """A table of counts has three groups of columns, each with one column for a concept: its exact terms,
    its looser ones, and the pair that it forms with the word typed before it."""

    def __init__(self, concepts: Concepts, passages: int) -> None:
        found = concepts.found
        self._size = len(found)
        self._unknown_words = concepts.typed - sum(concept.position > 0 for concept in found)
        # By term: its column, how much an occurrence counts there, and its word's place in the query.
        variants: dict[int, tuple[int, float, int]] = {}
        self.boosts: dict[int, float] = {}
        single = []
        for column, concept in enumerate(found):
            rarity = idf(concept.frequency, passages)
            single.append(concept.weight * rarity)
            for term, (share, frequency) in concept.variants.items():
                loose = column + self._size, share / weights.SYNONYM, concept.position
                variants[term] = (column, 1.0, concept.position) if share == 1 else loose
                # tantivy weighs a term by its own rarity, which would overrate a rare form of a common word.
                self.boosts[term] = concept.weight * share * min(1.0, rarity / idf(frequency, passages))
        terms = sorted(variants)
        self._terms = np.array(terms, np.uint32)
        self._columns = np.array([variants[term][0] for term in terms], np.int64)
        self._counts = np.array([variants[term][1] for term in terms])
        self._positions = np.array([variants[term][2] for term in terms], np.int64)
        self._sieve = np.zeros(_SIEVE_SIZE, bool)
        self._sieve[self._terms % _SIEVE_SIZE] = True
        typed = {concept.position: each for concept, each in zip(found, single, strict=True)}
        pairs = [
            min(each, typed.get(concept.position - 1, 0)) for concept, each in zip(found, single, strict=True)
        ]
        self._single, self._pairs = np.array(single), weights.PAIR * np.array(pairs)
        self._typed = self._single * [concept.position > 0 for concept in found]

    def count(self, terms: NDArray[np.uint32], lengths: Integers) -> Floats:
        """A row of counts for each run of `lengths` terms."""
        places = self._sieve.take(terms & (_SIEVE_SIZE - 1)).nonzero()[0]
        sieved = terms[places]
        variants = self._terms[:-1].searchsorted(sieved)
        is_match = self._terms[variants] == sieved
        places, variants = places[is_match], variants[is_match]
        columns, counts, positions = (
            self._columns[variants],
            self._counts[variants],
            self._positions[variants],
        )
        rows = lengths.cumsum().searchsorted(places, "right") * (3 * self._size)
        # Only typed words form pairs, and a derived word between two of them does not part them.
        typed = (positions > 0).nonzero()[0]
        positions, places = positions[typed], places[typed]
        seconds = typed[1:][(positions[1:] - positions[:-1] == 1) & (places[1:] - places[:-1] <= _NEAR)]
        cells = np.concatenate(
            (rows + columns, rows[seconds] + columns[seconds] % self._size + 2 * self._size)
        )
        are_loose = (columns[seconds] >= self._size) | (columns[seconds - 1] >= self._size)
        amounts = np.concatenate((counts, np.where(are_loose, weights.SYNONYM / 2, 1.0)))
        table = np.bincount(cells, amounts, len(lengths) * 3 * self._size)
        return table.astype(np.float64, copy=False).reshape(len(lengths), -1)

    def bm25(self, counts: Floats) -> Floats:
        """Robertson's saturation of counts that are already normalised for length."""
        return self._total(counts / (counts + weights.K1)) * (weights.K1 + 1)

    def coverage(self, counts: Floats) -> Floats:
        """The importance of the concepts that are present, however often."""
        return self._total(np.minimum(counts, 1))

    def focus(self, row: Floats) -> float:
        """The share of the typed words, by importance, that one row of counts holds."""
        present = np.minimum(2 * (row[: self._size] + row[self._size : 2 * self._size]), 1)
        asked = self._typed.sum() + self._unknown_words * self._typed.max()
        return float(present @ self._typed / asked) if asked else 1.0

    def _total(self, values: Floats) -> Floats:
        """However often a looser term occurs, it stays behind the exact one."""
        size = self._size
        best = np.maximum(values[:, :size], weights.SYNONYM * values[:, size : 2 * size])
        total: Floats = best @ self._single + values[:, 2 * size :] @ self._pairs
        return total


def length_norm(lengths: Integers, mean: float) -> Floats:
    return 1 - weights.B + weights.B / mean * lengths
