"""Picks the passages that are worth scoring closely."""

from typing import NamedTuple

import numpy as np

from search import weights
from search.index.model import OPERATION, EntryNumber
from search.index.snapshot import Snapshot
from search.index.tables import Integers
from search.query.concepts import Concepts, idf
from search.query.interpretation import Interpretation
from search.query.variants import Kinship

_TOKENS_A_BRIEF = 40
_FEWEST_HITS = 16
_TOKENS_A_HIT = 60
_PASSAGES_A_PIN = 12
# A term in fewer passages than this is quick to search for.
_COMMON = 400
_FEW_CONCEPTS = 3
_RARE = 5


class _Searched(NamedTuple):
    boost: float
    frequency: int


def breadth(budget: int) -> float:
    """A caller who gives more than it takes to read one answer wants more matches, not longer ones."""
    return budget + weights.SURVEY * max(0, budget - weights.READING_BUDGET)


def find_passages(snapshot: Snapshot, query: Interpretation, budget: int, quoted: list[int]) -> Integers:
    # Operations are short, so more of them fit in an answer.
    fewest = _FEWEST_HITS * (2 if snapshot.manifest.counts["operation"] else 1)
    hits = _hits(snapshot, query, fewest + int(breadth(budget) / _TOKENS_A_HIT))
    chosen = {*hits, *quoted}
    # The best hit brings the passages around it, so that its excerpt can run on.
    for hit in hits[:1]:
        chosen.update(
            each for each in (hit - 1, hit + 1) if each in snapshot.passages_of(snapshot.entry_of(hit))
        )
    for entry in (*query.mentions.pinned, *query.mentions.boosted):
        chosen.update(snapshot.passages_of(entry)[:_PASSAGES_A_PIN])
    # An operation, an error or an API object is shown from its first line.
    entries = snapshot.entry_of_passage[list(chosen)]
    chosen.update(snapshot.first_passage[entries[snapshot.is_reference[entries]]].tolist())
    return np.array(sorted(chosen), np.int64)


def _hits(snapshot: Snapshot, query: Interpretation, limit: int) -> list[int]:
    """Very common terms take most of tantivy's time, so they only find candidates when the others find too
    few. They still count when candidates are scored."""
    postings, searched = snapshot.postings, _searched_terms(query.concepts, snapshot.postings.size)
    if not searched:
        return []
    worth = {term: boost * idf(frequency, postings.size) for term, (boost, frequency) in searched.items()}
    floor = weights.COMMON_TERM * max(worth.values())
    telling = {
        term: each.boost
        for term, each in searched.items()
        if worth[term] >= floor or each.frequency < _COMMON
    }
    hits = postings.best(telling, query.filters.facets, limit)
    if len(hits) == limit or len(telling) == len(searched):
        return hits
    return postings.best({term: each.boost for term, each in searched.items()}, query.filters.facets, limit)


def _searched_terms(concepts: Concepts, passages: int) -> dict[int, _Searched]:
    searched = {}
    for concept in concepts.found:
        commonest = concept.frequency
        # In a longer query, the other words find the passages that a known word's relatives are in.
        needs_relatives = (
            len(concepts.found) <= _FEW_CONCEPTS or commonest < _RARE or Kinship.EXACT not in concept.kinships
        )
        for term, (kinship, frequency) in concept.variants.items():
            if needs_relatives or kinship is not Kinship.RELATIVE:
                # tantivy weighs a term by its own rarity, which overrates a rare form of a common word.
                discount = min(1.0, idf(commonest, passages) / idf(frequency, passages))
                searched[term] = _Searched(concept.weight * kinship.weight * discount, frequency)
    return searched


def neighbouring_operations(
    snapshot: Snapshot, query: Interpretation, entry: EntryNumber, budget: int, found: int
) -> list[int]:
    """When few operations share a word with a task, those that stand near the best one in its file."""
    room, rows = budget // _TOKENS_A_BRIEF, snapshot.entries
    if room <= found or rows["kind"][entry] != OPERATION:
        return []
    others = np.array(snapshot.names.operations)
    others = others[rows["translation"][others] == rows["translation"][entry]]
    nearest = others[abs(others - entry).argsort(kind="stable")[:room]].tolist()
    return [int(snapshot.first_passage[each]) for each in query.filters.within(nearest, snapshot)]
