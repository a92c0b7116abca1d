"""Scores each piece of the candidate passages, on the evidence of sentence, passage, section and page."""

import numpy as np

from search import weights
from search.index.snapshot import Integers, Snapshot
from search.rank.arrays import Floats, ranges, runs
from search.rank.candidates import OPERATION, RESOURCE
from search.rank.matching import Matcher, length_norm

_MEAN_NAME_TERMS = 4
_MEAN_SENTENCE_TERMS = 12
# How many pieces after a match still feel it.
_REACH = 3
# What counts as the opening of a section, and of a page.
_OPENING_TOKENS = 60
_OPENING_SECTIONS = 3


class Scores:
    """Arrays run over the candidates' entries, passages or pieces, as their names say."""

    def __init__(self, snapshot: Snapshot, matcher: Matcher, passages: Integers) -> None:
        self._snapshot, self._matcher, self._passages = snapshot, matcher, passages
        owners = snapshot.entry_of_passage[passages]
        self._first_passage, self._passage_entry = runs(owners)
        self.entries = owners[self._first_passage]
        self.entry_rows = snapshot.entries.take(self.entries)
        self.is_operation = self.entry_rows["kind"] == OPERATION

        first_pieces = snapshot.first_piece[passages]
        counts = snapshot.first_piece[passages + 1] - first_pieces
        self.pieces = ranges(first_pieces, counts)
        rows = snapshot.pieces.take(self.pieces)
        self.piece_costs, self._piece_lengths = rows["cost"].astype(np.int64), rows["terms"].astype(np.int64)
        self.piece_passage = np.arange(len(passages)).repeat(counts)
        self.piece_entry = self._passage_entry[self.piece_passage]
        self.passage_starts = counts.cumsum() - counts
        self.entry_starts = self.passage_starts[self._first_passage]
        # How many pieces of its entry come before each piece.
        self.piece_place = (
            self.pieces - snapshot.first_piece[snapshot.first_passage[self.entries]][self.piece_entry]
        )
        self.piece_scores, self.focus = self._score() if matcher.boosts else (np.ones(len(self.pieces)), 1.0)

    def _score(self) -> tuple[Floats, float]:
        matcher, snapshot = self._matcher, self._snapshot
        starts, ends = snapshot.first_body_term[self._passages], snapshot.first_body_term[self._passages + 1]
        spans = map(slice, starts.tolist(), ends.tolist())
        in_pieces = matcher.count(
            np.concatenate([snapshot.body_terms[span] for span in spans]), self._piece_lengths
        )
        in_pieces *= np.where(
            self.is_operation[self.piece_entry] & (self.piece_place > 0), weights.DETAIL_FIELD, 1
        )[:, None]
        in_names, in_context = self._head_counts()
        norms = length_norm(ends - starts, snapshot.mean_passage_terms)
        in_passages = np.add.reduceat(in_pieces, self.passage_starts) / norms[:, None]
        in_passages += (weights.NAME_FIELD * np.minimum(in_names, 1) + in_context)[self._passage_entry]
        in_entries = np.maximum.reduceat(in_passages, self._first_passage)

        heading = (
            matcher.coverage(in_names) / length_norm(self.entry_rows["name_terms"], _MEAN_NAME_TERMS) ** 0.75
        )
        page_title = matcher.coverage(in_context) / (
            1 + snapshot.place_on_page[self.entries] / _OPENING_SECTIONS
        )
        entry = (
            weights.HEADING * heading
            + weights.SECTION * matcher.bm25(in_entries)
            + weights.PAGE_TITLE * page_title
        )
        if self.is_operation.any():
            file_starts, file_of = runs(self.entry_rows["translation"])
            same_api = matcher.bm25(np.maximum.reduceat(in_entries, file_starts))[file_of]
            # This tells one API from another, so guides and errors get what the best one gets.
            is_schema = (self.entry_rows["is_named"] > 0) & (self.entry_rows["kind"] == RESOURCE)
            entry += weights.SAME_API * np.where(
                self.is_operation, same_api, same_api[self.is_operation].max() * ~is_schema
            )
        passage = matcher.bm25(in_passages) + entry[self._passage_entry]

        sentence = (
            matcher.coverage(in_pieces) / length_norm(self._piece_lengths, _MEAN_SENTENCE_TERMS) ** 0.25
        )
        opening = heading[self.piece_entry] * self._nearness_to_opening()
        pieces = (
            passage[self.piece_passage]
            + weights.SENTENCE * self._spread(sentence)
            + weights.OPENING * opening
        )
        return pieces, matcher.focus(in_passages[passage.argmax()])

    def _head_counts(self) -> tuple[Floats, Floats]:
        lengths = np.empty(2 * len(self.entries), np.int64)
        lengths[::2], lengths[1::2] = self.entry_rows["name_terms"], self.entry_rows["context_terms"]
        places = ranges(self._snapshot.first_head_term[self.entries], lengths[::2] + lengths[1::2])
        counts = self._matcher.count(self._snapshot.head_terms[places], lengths)
        return counts[::2], counts[1::2]

    def _nearness_to_opening(self) -> Floats:
        before = self.piece_costs.cumsum() - self.piece_costs
        own_start = self.entry_starts[self.piece_entry]
        is_from_start = self.piece_place == np.arange(len(before)) - own_start
        nearness: Floats = is_from_start / (1 + (before - before[own_start]) / _OPENING_TOKENS)
        return nearness

    def _spread(self, sentence: Floats) -> Floats:
        """A match lends some of its score to the pieces around it, which makes excerpts contiguous."""
        adjoins = (self.pieces[1:] - self.pieces[:-1] == 1) & (self.piece_place[1:] > 0)
        forward, spread = adjoins * weights.FORWARD, sentence.copy()
        for _ in range(_REACH):
            np.maximum(spread[1:], spread[:-1] * forward, out=spread[1:])
        np.maximum(spread[:-1], sentence[1:] * adjoins * weights.BACKWARD, out=spread[:-1])
        return spread
