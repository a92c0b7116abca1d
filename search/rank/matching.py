"""Counts a query's concepts in stored terms, and scores the counts."""

import numpy as np

from search import weights
from search.index.snapshot import Snapshot
from search.index.tables import Integers
from search.query.concepts import Concepts, idf, topicality
from search.rank.arrays import Floats

_SIEVE_SIZE = 1 << 13
# An identifier's parts lie between it and the next word.
_NEAR = 2
_FEW_CONCEPTS = 3
_RARE = 5


class Matcher:
    """Each concept has three columns, in three groups: for its exact terms, for its looser ones, and for
    the pair that it forms with the word typed before it."""

    def __init__(self, concepts: Concepts, snapshot: Snapshot) -> None:
        found, passages = concepts.found, snapshot.postings.size
        self._size = len(found)
        # A term, its column, how much an occurrence counts there, and if exact its word's place in the query.
        variants: list[tuple[int, int, float, int]] = []
        # For each term that finds candidates: tantivy's boost, that times its rarity, and its frequency.
        self.searched: dict[int, tuple[float, float, int]] = {}
        single = []
        # By its place in the query: each typed word's column and importance.
        self._typed: dict[int, tuple[int, float]] = {}
        for column, concept in enumerate(found):
            commonest = concept.frequency
            rarity = idf(commonest, passages)
            single.append(concept.weight * rarity * topicality(concept, snapshot))
            if concept.position > 0:
                self._typed[concept.position] = column, single[column]
            # In a longer query, the other words find the passages that a known word's relatives are in.
            needs_relatives = (
                self._size <= _FEW_CONCEPTS or commonest < _RARE or max(concept.variants.values())[0] < 1
            )
            for term, (share, frequency) in concept.variants.items():
                if share == 1:
                    variants.append((term, column, 1.0, concept.position))
                else:
                    variants.append((term, column + self._size, share / weights.SYNONYM, -1))
                if needs_relatives or share > weights.RELATIVE:
                    # tantivy weighs a term by its own rarity, which overrates a rare form of a common word.
                    own_rarity = rarity if frequency == commonest else idf(frequency, passages)
                    boost = concept.weight * share * (rarity / own_rarity if frequency < commonest else 1.0)
                    self.searched[term] = boost, boost * own_rarity, frequency
        terms, columns, counts, positions = (
            zip(*sorted(variants), strict=True) if variants else ((), (), (), ())
        )
        self._terms, self._columns = np.fromiter(terms, np.int64), np.fromiter(columns, np.int64)
        self._counts, self._positions = np.fromiter(counts, float), np.fromiter(positions, np.int64)
        self._sieve = np.zeros(_SIEVE_SIZE, bool)
        self._sieve[self._terms & (_SIEVE_SIZE - 1)] = True
        self._unknown_words = concepts.typed - len(self._typed)
        pairs = [0.0] * self._size
        for position, (column, own) in self._typed.items():
            if before := self._typed.get(position - 1):
                pairs[column] = weights.PAIR * min(own, before[1])
        self._importance = np.fromiter(single + pairs, float)
        self._bm25_importance = self._importance * (weights.K1 + 1)
        self.importance = sum(single)

    def find(self, terms: Integers, lengths: Integers) -> tuple[Integers, Integers, Floats]:
        """`terms` are runs of these `lengths`. For each match: its run, its column and its count."""
        places = self._sieve.take(terms & (_SIEVE_SIZE - 1)).nonzero()[0]
        sieved = terms[places]
        variants = self._terms[:-1].searchsorted(sieved)
        is_match = self._terms[variants] == sieved
        places, variants = places[is_match], variants[is_match]
        columns, positions = self._columns[variants], self._positions[variants]
        rows = np.add.accumulate(lengths).searchsorted(places, "right")
        # Only words as typed form pairs, and a derived word between two of them does not part them.
        typed = (positions > 0).nonzero()[0]
        # Spacing the runs out keeps one's last word from pairing with the next one's first.
        positions, places = positions[typed], (places + _NEAR * rows)[typed]
        seconds = typed[1:][(positions[1:] - positions[:-1] == 1) & (places[1:] - places[:-1] <= _NEAR)]
        return (
            np.concatenate((rows, rows[seconds])),
            np.concatenate((columns, columns[seconds] + 2 * self._size)),
            self._counts[np.concatenate((variants, variants[seconds]))],
        )

    def table(self, rows: Integers, columns: Integers, counts: Floats, size: int) -> Floats:
        """A concept's counts lie together, one for each of `size` rows, which is what numpy is fast on."""
        cells = np.bincount(columns * size + rows, counts, 3 * self._size * size)
        return cells.astype(np.float64, copy=False).reshape(3 * self._size, size)

    def saturated(self, counts: Floats) -> Floats:
        """Robertson's saturation of counts that are already normalised for length."""
        return self._merged(counts / (counts + weights.K1))

    def bm25(self, saturated: Floats) -> Floats:
        total: Floats = self._bm25_importance.dot(saturated)
        return total

    def coverage(self, counts: Floats) -> Floats:
        """The importance of the concepts that are present, however often. It overwrites `counts`."""
        total: Floats = self._importance.dot(self._merged(np.minimum(counts, 1.0, out=counts)))
        return total

    def focus(self, counts: list[float]) -> float:
        """The share of the typed words, by importance, that one passage's counts hold."""
        held, asked = 0.0, []
        for column, importance in self._typed.values():
            held += min(1.0, 2 * (counts[column] + counts[column + self._size])) * importance
            asked.append(importance)
        return held / (sum(asked) + self._unknown_words * max(asked)) if asked else 1.0

    def _merged(self, values: Floats) -> Floats:
        """Makes one group of the first two. However often a looser term occurs, it stays behind the exact."""
        loose = values[self._size : 2 * self._size]
        loose *= weights.SYNONYM
        np.maximum(values[: self._size], loose, out=loose)
        return values[self._size :]


def length_norm(lengths: Integers, mean: float) -> Floats:
    return 1 - weights.B + weights.B / mean * lengths
