"""Counts a query's concepts in stored terms, and scores the counts."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from search import weights
from search.index.snapshot import Snapshot
from search.index.tables import Integers, TermRuns
from search.query.concepts import Concepts, importance
from search.query.variants import Kinship
from search.rank.arrays import Floats

# Two words are a pair up to this many terms apart, since an identifier's parts lie between it and the next.
_NEAR = 2


@dataclass(frozen=True)
class Counts:
    """Each table has a row for each text, and a column for each concept."""

    exact: Floats
    # Synonyms and relatives. The better of those two counts 1.
    loose: Floats
    # How often the concept directly follows the word that was typed before it.
    pair: Floats

    def each(self, change: Callable[[Floats], Floats]) -> "Counts":
        return Counts(change(self.exact), change(self.loose), change(self.pair))

    def times(self, factors: Floats | float) -> "Counts":
        """One factor for each text, or one for all."""
        column = np.reshape(factors, (-1, 1))
        return self.each(lambda table: table * column)

    def __add__(self, other: "Counts") -> "Counts":
        return Counts(self.exact + other.exact, self.loose + other.loose, self.pair + other.pair)


class Matcher:
    def __init__(self, concepts: Concepts, snapshot: Snapshot) -> None:
        found = concepts.found
        self._importance = np.array([importance(each, snapshot) for each in found])
        self.total_importance = float(self._importance.sum())
        # The column of each typed word, by its place in the query.
        typed = {each.position: column for column, each in enumerate(found) if each.position}
        self._typed_columns, self._unknown_words = list(typed.values()), concepts.typed - len(typed)
        self._pair_importance = np.zeros(len(found))
        for position, column in typed.items():
            if position - 1 in typed:
                lesser = min(self._importance[column], self._importance[typed[position - 1]])
                self._pair_importance[column] = weights.PAIR * lesser
        self._loose_weight = max(Kinship.SYNONYM.weight, Kinship.RELATIVE.weight)

        # These arrays run over the query's terms, in ascending order.
        owners = {term: column for column, each in enumerate(found) for term in each.variants}
        self._terms = np.array(sorted(owners), np.uint32)
        self._column = np.array([owners[term] for term in sorted(owners)], np.int64)
        kinships = [found[owners[term]].variants[term].kinship for term in sorted(owners)]
        self._is_exact = np.array([each is Kinship.EXACT for each in kinships], bool)
        self._weight = np.array([each.weight for each in kinships])
        # Only words as typed form pairs, and the others have position 0.
        positions = np.array([each.position or 0 for each in found], np.int64)
        self._position = np.where(self._is_exact, positions[self._column], 0)

    def count(self, texts: TermRuns) -> Counts:
        places = texts.places_of(self._terms)
        variants = self._terms.searchsorted(texts.terms[places])
        rows = texts.texts_at(places)
        shape = len(texts.lengths), len(self._importance)
        cells, weight = rows * shape[1] + self._column[variants], self._weight[variants]

        def table(chosen: Integers, counts: Floats) -> Floats:
            return np.bincount(cells[chosen], counts, shape[0] * shape[1]).astype(float).reshape(shape)

        exact, loose = np.flatnonzero(self._is_exact[variants]), np.flatnonzero(~self._is_exact[variants])
        seconds = _seconds_of_pairs(self._position[variants], places, rows)
        return Counts(
            exact=table(exact, weight[exact]),
            loose=table(loose, weight[loose] / self._loose_weight),
            pair=table(seconds, weight[seconds]),
        )

    def coverage(self, counts: Counts) -> Floats:
        """For each text, the importance of the concepts that it holds, however often."""
        return self._worth(counts.each(lambda table: np.minimum(table, 1.0)))

    def bm25(self, counts: Counts) -> Floats:
        """Robertson's saturation, of counts that are already normalised for length."""
        return (weights.K1 + 1) * self._worth(counts.each(lambda table: table / (table + weights.K1)))

    def focus(self, counts: Counts, text: int) -> float:
        """The share of the typed words, by importance, that one text holds."""
        if not self._typed_columns:
            return 1.0
        occurrences = (counts.exact[text] + counts.loose[text])[self._typed_columns]
        held, asked = (
            np.minimum(occurrences / weights.COVERING_COUNT, 1),
            self._importance[self._typed_columns],
        )
        return float(held @ asked / (asked.sum() + self._unknown_words * asked.max()))

    def _worth(self, held: Counts) -> Floats:
        """However often a looser term occurs, it stays behind the exact one."""
        words = np.maximum(held.exact, self._loose_weight * held.loose)
        total: Floats = words @ self._importance + held.pair @ self._pair_importance
        return total


def _seconds_of_pairs(positions: Integers, places: Integers, rows: Integers) -> Integers:
    """Which matches closely follow, in one text, the word typed before them."""
    typed = np.flatnonzero(positions)
    first, second = typed[:-1], typed[1:]
    is_pair = (
        (positions[second] == positions[first] + 1)
        & (places[second] - places[first] <= _NEAR)
        & (rows[second] == rows[first])
    )
    seconds: Integers = second[is_pair]
    return seconds


def length_norm(lengths: Integers, mean: float) -> Floats:
    """BM25's: 1 for a text of the mean length, and more for a longer one."""
    return 1 - weights.B + weights.B / mean * lengths
