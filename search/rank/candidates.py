"""The passages worth scoring closely."""

import numpy as np

from search import weights
from search.index.model import OPERATION
from search.index.snapshot import Snapshot
from search.index.tables import Integers
from search.query.interpretation import Interpretation
from search.rank.arrays import runs
from search.rank.matching import Matcher

_TOKENS_A_BRIEF = 40
_FEWEST_HITS = 16
_TOKENS_A_HIT = 60
_PASSAGES_A_PIN = 12
# A term in fewer passages than this is quick to search for.
_COMMON = 400


class Candidates:
    """Arrays run over its entries, passages or pieces, as their names say, and all in the index's order."""

    def __init__(self, snapshot: Snapshot, passages: Integers) -> None:
        self.passages = passages
        owners = snapshot.entry_of_passage[passages]
        self.first_passage, self.passage_entry = runs(owners)
        self.entries = owners[self.first_passage]
        self.entry_rows = snapshot.entries.take(self.entries)
        self.is_operation = self.entry_rows["kind"] == OPERATION
        self.has_operations = np.count_nonzero(self.is_operation) > 0

        first_pieces = snapshot.first_piece[passages]
        counts = snapshot.first_piece[1:][passages] - first_pieces
        self.piece_passage = np.arange(len(passages)).repeat(counts)
        self.piece_entry = self.passage_entry[self.piece_passage]
        passage_starts = np.add.accumulate(counts) - counts
        self.entry_starts = passage_starts[self.first_passage]
        self.pieces = (first_pieces - passage_starts)[self.piece_passage] + np.arange(len(self.piece_passage))
        self.piece_rows = snapshot.pieces.take(self.pieces)
        self.piece_costs = self.piece_rows["cost"]
        # How many pieces of its entry come before each piece.
        self.piece_places = self.piece_rows["pieces_before"]

    def positions(self, entries: list[int]) -> list[int]:
        found: list[int] = self.entries.searchsorted(entries).tolist() if entries else []
        return found


def breadth(budget: int) -> float:
    """A caller who gives more than it takes to read one answer wants more matches, not longer ones."""
    return budget + weights.SURVEY * max(0, budget - weights.READING_BUDGET)


def find_passages(
    snapshot: Snapshot, query: Interpretation, matcher: Matcher, budget: int, quoted: list[int]
) -> Integers:
    # Operations are short, so more of them fit in an answer.
    limit = _FEWEST_HITS * (2 if snapshot.manifest.counts["operation"] else 1) + int(
        breadth(budget) / _TOKENS_A_HIT
    )
    hits = _hits(snapshot, matcher, query.scope.filters, limit) if matcher.searched else []
    chosen = {*hits, *quoted}
    # The best hit brings the passages around it, so that its excerpt can run on.
    for hit in hits[:1]:
        siblings = snapshot.passages_of(snapshot.entry_of_passage.item(hit))
        chosen.update(each for each in (hit - 1, hit + 1) if each in siblings)
    for entry in (*query.mentions.pinned, *query.mentions.boosted):
        chosen.update(snapshot.passages_of(entry)[:_PASSAGES_A_PIN])
    # An operation, an error or an API object is shown from its first line.
    entries = snapshot.entry_of_passage[np.fromiter(chosen, np.int64)]
    chosen.update(snapshot.first_passage[entries[snapshot.is_reference[entries]]].tolist())
    return np.fromiter(sorted(chosen), np.int64)


def _hits(snapshot: Snapshot, matcher: Matcher, filters: list[list[str]], limit: int) -> list[int]:
    """Very common terms take most of tantivy's time, so they only find candidates when the others find too
    few. They still count when candidates are scored."""
    postings, searched = snapshot.postings, matcher.searched
    floor = weights.COMMON_TERM * max([worth for _, worth, _ in searched.values()])
    telling = {
        term: boost
        for term, (boost, worth, frequency) in searched.items()
        if worth >= floor or frequency < _COMMON
    }
    hits = postings.best(telling, filters, limit)
    if len(hits) == limit or len(telling) == len(searched):
        return hits
    return postings.best({term: boost for term, (boost, _, _) in searched.items()}, filters, limit)


def neighbouring_operations(
    snapshot: Snapshot, query: Interpretation, entry: int, budget: int, found: int
) -> list[int]:
    """When few operations share a word with a task, those that stand near the best one in its file."""
    room, rows = budget // _TOKENS_A_BRIEF, snapshot.entries
    if room <= found or rows["kind"][entry] != OPERATION:
        return []
    others = np.array(snapshot.names.operations)
    others = others[rows["translation"][others] == rows["translation"][entry]]
    nearest = others[abs(others - entry).argsort(kind="stable")[:room]].tolist()
    return [snapshot.first_passage.item(each) for each in query.scope.within(nearest, snapshot)]
