"""The passages that are scored closely, with their entries, their pieces and their terms."""

from typing import NamedTuple, NewType

import numpy as np

from search.index.model import OPERATION, EntryNumber
from search.index.snapshot import Snapshot
from search.index.tables import Integers, TermRuns, spread, starts
from search.rank.arrays import runs

# An entry's place among the candidates of one search. `Candidates.entry` gives its number in the index.
Candidate = NewType("Candidate", int)


class Terms(NamedTuple):
    pieces: TermRuns
    # The others have a run for each entry.
    names: TermRuns
    contexts: TermRuns
    parent_headings: TermRuns
    keywords: TermRuns
    questions: TermRuns
    paths: TermRuns
    link_sentences: TermRuns


class Candidates:
    """Arrays run over its entries, passages or pieces, all in the index's order.

    `entries`, `passages` and `pieces` hold numbers in the index. Any other array that refers to one of
    those holds its place here: `piece_entry` is the `Candidate` that each piece belongs to.
    """

    def __init__(self, snapshot: Snapshot, passages: Integers) -> None:
        self.passages = passages
        owners = snapshot.entry_of_passage[passages]
        self.first_passage, self.passage_entry = runs(owners)
        self.entries = entries = owners[self.first_passage]
        self.entry_rows = snapshot.entries[entries]
        self.is_operation = self.entry_rows["kind"] == OPERATION

        counts = snapshot.passages["pieces"][passages]
        self.pieces = spread(snapshot.first_piece[passages], counts)
        self.piece_rows = snapshot.pieces[self.pieces]
        self.piece_passage = np.arange(len(passages)).repeat(counts)
        self.piece_entry = self.passage_entry[self.piece_passage]
        # The first piece of each passage, and of each entry.
        self.passage_starts = starts(counts)[:-1]
        self.entry_starts = self.passage_starts[self.first_passage]
        self.piece_costs = self.piece_rows["cost"]
        # How many pieces of its entry come before each piece.
        self.piece_places = self.piece_rows["pieces_before"]

        self.terms = Terms(
            pieces=snapshot.terms_of_pieces(passages, self.pieces),
            names=snapshot.terms_of_heads(entries, "name_terms"),
            contexts=snapshot.terms_of_heads(entries, "context_terms"),
            parent_headings=snapshot.terms_of_heads(entries, "heading_terms"),
            keywords=snapshot.terms_of_heads(entries, "keyword_terms"),
            questions=snapshot.terms_of_heads(entries, "question_terms"),
            paths=snapshot.terms_of_heads(entries, "path_terms"),
            link_sentences=snapshot.terms_of_links_to(entries),
        )

    def entry(self, candidate: Candidate) -> EntryNumber:
        return EntryNumber(int(self.entries[candidate]))

    def among(self, entries: list[EntryNumber]) -> list[Candidate]:
        """Each of these entries must be a candidate."""
        places: list[Candidate] = self.entries.searchsorted(entries).tolist()
        return places
