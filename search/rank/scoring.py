"""Scores each piece of the candidate passages, on the evidence of sentence, passage, section and page."""

import numpy as np

from search import weights
from search.index.snapshot import Integers, Snapshot
from search.rank.arrays import Floats, runs
from search.rank.candidates import OPERATION, RESOURCE
from search.rank.matching import Matcher, length_norm

_MEAN_NAME_TERMS = 4
_MEAN_SENTENCE_TERMS = 12
# What a match is divided by, for each length in terms. A longer text counts as the last.
_NAME_NORMS = length_norm(np.arange(1024), _MEAN_NAME_TERMS) ** 0.75
_SENTENCE_NORMS = length_norm(np.arange(1024), _MEAN_SENTENCE_TERMS) ** 0.25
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
        # Most of what follows from an entry's kind can be skipped when all are sections of guides.
        self.has_names = np.count_nonzero(self.entry_rows["is_named"]) > 0
        self.is_operation = self.entry_rows["kind"] == OPERATION
        self.has_operations = self.has_names and np.count_nonzero(self.is_operation) > 0

        first_pieces = snapshot.first_piece[passages]
        counts = snapshot.first_piece[1:][passages] - first_pieces
        self.piece_passage = np.arange(len(passages)).repeat(counts)
        self.piece_entry = self._passage_entry[self.piece_passage]
        self.passage_starts = np.add.accumulate(counts) - counts
        self.entry_starts = self.passage_starts[self._first_passage]
        # What is added to the position of a passage's piece here to give its number in the index.
        self._shifts = first_pieces - self.passage_starts
        self.pieces = self._shifts[self.piece_passage] + np.arange(len(self.piece_passage))
        self.piece_rows = rows = snapshot.pieces.take(self.pieces)
        self.piece_costs, self._piece_lengths = (
            rows["cost"].astype(np.float64),
            rows["terms"].astype(np.int64),
        )
        self._first_pieces = snapshot.first_piece_of_entry[self.entries]
        self.piece_scores, self.focus = (
            self._score() if matcher.searched else (np.ones(len(self.pieces)), 1.0)
        )

    def piece_places(self) -> Integers:
        """How many pieces of its entry come before each piece."""
        places: Integers = self.pieces - self._first_pieces[self.piece_entry]
        return places

    def _score(self) -> tuple[Floats, float]:
        matcher, pieces = self._matcher, len(self.pieces)
        in_runs, in_passages = self._counts()
        saturated = matcher.saturated(in_passages)
        in_entries = np.maximum.reduceat(saturated, self._first_passage, 1)
        coverage = matcher.coverage(in_runs)
        sentence, name, context = coverage[:pieces], coverage[pieces::2], coverage[pieces + 1 :: 2]

        heading = name / _NAME_NORMS.take(self.entry_rows["name_terms"], mode="clip")
        page_title = context / (1 + self._snapshot.place_on_page[self.entries] / _OPENING_SECTIONS)
        entry = weights.HEADING * heading + weights.PAGE_TITLE * page_title
        entry += weights.SECTION * matcher.bm25(in_entries)
        if self.has_operations:
            entry += weights.SAME_API * self._api_scores(in_entries)
        passage = matcher.bm25(saturated) + entry[self._passage_entry]

        sentence /= _SENTENCE_NORMS.take(self._piece_lengths, mode="clip")
        scores = passage[self.piece_passage] + weights.SENTENCE * self._spread(sentence)
        scores += self._at_opening(weights.OPENING * heading)
        return scores, matcher.focus(in_passages[:, passage.argmax()].tolist())

    def _counts(self) -> tuple[Floats, Floats]:
        """In each piece, then each entry's name and context; and in each passage, as BM25F weighs them."""
        matcher, snapshot, passages = self._matcher, self._snapshot, len(self._passages)
        heads = np.empty(2 * len(self.entries), np.int64)
        heads[::2], heads[1::2] = self.entry_rows["name_terms"], self.entry_rows["context_terms"]
        lengths = np.concatenate((self._piece_lengths, heads))
        # One pass over bodies and heads: at this size numpy's time goes by calls, not by items.
        rows, columns, counts = matcher.find(snapshot.terms(self._passages, self.entries), lengths)
        if self.has_operations:
            is_detail = np.zeros(len(lengths), bool)
            is_detail[: len(self.pieces)] = self.is_operation[self.piece_entry] & (self.piece_places() > 0)
            counts[is_detail[rows]] *= weights.DETAIL_FIELD
        fields = np.concatenate((self.piece_passage, np.arange(passages, passages + len(heads))))
        in_fields = matcher.table(fields[rows], columns, counts, passages + len(heads))
        norms = length_norm(snapshot.passages["terms"][self._passages], snapshot.mean_passage_terms)
        in_heads = weights.NAME_FIELD * np.minimum(in_fields[:, passages::2], 1)
        in_heads += in_fields[:, passages + 1 :: 2]
        in_passages = in_fields[:, :passages] / norms + in_heads.take(self._passage_entry, 1)
        return matcher.table(rows, columns, counts, len(lengths)), in_passages

    def _api_scores(self, in_entries: Floats) -> Floats:
        """How well each operation's whole file matches. That tells one API from another, so guides and
        errors get what the best one gets."""
        file_starts, file_of = runs(self.entry_rows["translation"])
        scores = self._matcher.bm25(np.maximum.reduceat(in_entries, file_starts, 1))[file_of]
        is_schema = self.entry_rows["is_named"] & (self.entry_rows["kind"] == RESOURCE)
        return np.where(self.is_operation, scores, scores[self.is_operation].max() * ~is_schema)

    def _at_opening(self, bonus: Floats) -> Floats:
        """Each entry's bonus, fading along the pieces that run unbroken from its start."""
        is_from_start = self._shifts == (self._first_pieces - self.entry_starts)[self._passage_entry]
        at_start = np.where(is_from_start, bonus[self._passage_entry], 0.0) * _OPENING_TOKENS
        before = np.add.accumulate(self.piece_costs) - self.piece_costs
        before -= (before[self.entry_starts] - _OPENING_TOKENS)[self.piece_entry]
        faded: Floats = at_start[self.piece_passage] / before
        return faded

    def _spread(self, sentence: Floats) -> Floats:
        """A match lends some of its score to the pieces around it, which makes excerpts contiguous."""
        # Adding the entry's position leaves a gap between one entry's last piece and the next one's first.
        places = self.pieces + self.piece_entry
        adjoins = (places[1:] - places[:-1] == 1).astype(np.float64)
        forward, spread = adjoins * weights.FORWARD, sentence.copy()
        earlier, later = spread[:-1], spread[1:]
        for _ in range(_REACH):
            np.maximum(later, earlier * forward, out=later)
        np.maximum(earlier, sentence[1:] * adjoins * weights.BACKWARD, out=earlier)
        return spread
