"""Scores candidate passages, and each piece in them, on the evidence of sentence, passage, heading and page."""

import numpy as np

from search import weights
from search.index.snapshot import Integers, Snapshot
from search.rank.arrays import Floats, ranges, runs
from search.rank.matching import Matcher, length_norm

_MEAN_NAME_TERMS = 4
_MEAN_SENTENCE_TERMS = 12
# How many pieces away a match is still felt.
_REACH = 3
_OPENING_TOKENS = 60


class Scores:
    """Arrays run over the candidates: `entry_*` over their entries, `piece_*` over their pieces."""

    def __init__(self, snapshot: Snapshot, matcher: Matcher, passages: Integers) -> None:
        self._snapshot, self._matcher, self._passages = snapshot, matcher, passages
        owners = snapshot.entry_of_passage[passages]
        self.first_passage, self.passage_entry = runs(owners)
        self.entries = owners[self.first_passage]
        self.entry_rows = snapshot.entries.take(self.entries)

        first_pieces = snapshot.first_piece[passages]
        self.piece_counts = snapshot.first_piece[passages + 1] - first_pieces
        self.pieces = ranges(first_pieces, self.piece_counts)
        self.piece_rows = snapshot.pieces.take(self.pieces)
        self.piece_entry = self.passage_entry.repeat(self.piece_counts)
        self._passage_starts = self.piece_counts.cumsum() - self.piece_counts
        self.entry_starts = self._passage_starts[self.first_passage]
        # How many pieces of its entry come before each piece.
        self.piece_place = self.pieces - snapshot.first_piece[snapshot.first_passage[self.entries]][self.piece_entry]
        self.passage_scores, self.piece_bonus = self._score() if matcher.boosts else self._level()

    def _level(self) -> tuple[Floats, Floats]:
        self.focus = 1.0
        return np.ones(len(self._passages)), np.zeros(len(self.pieces))

    def _score(self) -> tuple[Floats, Floats]:
        matcher, piece_lengths = self._matcher, self.piece_rows["terms"].astype(np.int64)
        starts, ends = (self._snapshot.first_body_term[self._passages + step] for step in (0, 1))
        body = self._snapshot.body_terms
        terms = np.concatenate([body[start:end] for start, end in zip(starts.tolist(), ends.tolist(), strict=True)])
        in_pieces = matcher.count(terms, piece_lengths)
        in_passages = np.add.reduceat(in_pieces, self._passage_starts)
        in_names, in_context = self._head_counts()

        in_head = weights.NAME_FIELD * in_names + weights.CONTEXT_FIELD * in_context
        norms = length_norm(ends - starts, self._snapshot.mean_passage_terms)
        fielded = in_passages / norms[:, None] + in_head[self.passage_entry]
        heading = matcher.coverage(in_names) / length_norm(self.entry_rows["name_terms"], _MEAN_NAME_TERMS) ** weights.HLEN
        page_starts, page_of = runs(self.entry_rows["page"][self.passage_entry] + self._own_page())
        page = matcher.bm25(np.maximum.reduceat(fielded, page_starts))[page_of]
        sentence = matcher.coverage(in_pieces * (1 - weights.SB * np.minimum(in_names + in_context, 1))[self.piece_entry]) / length_norm(piece_lengths, _MEAN_SENTENCE_TERMS) ** weights.SLEN
        passage = (
            matcher.bm25(fielded)
            + weights.HEADING * heading[self.passage_entry]
            + weights.PAGE * page
            + weights.BEST_SENTENCE * np.maximum.reduceat(sentence, self._passage_starts)
        )
        is_op = (self.entry_rows["kind"] == 0)[self.passage_entry]
        if is_op.any():
            ps, po = runs(self.entry_rows["translation"][self.passage_entry])
            passage += is_op * weights.OPAGE * matcher.bm25(np.maximum.reduceat(fielded, ps))[po]
        passage += weights.SECTION * matcher.bm25(np.maximum.reduceat(fielded, self.first_passage))[self.passage_entry]
        ps, po = runs(self._snapshot.entries["page"])
        place = (self.entries - ps[po[self.entries]]) * (1 - self.entry_rows["is_named"])
        passage += weights.PTITLE * (matcher.coverage(in_context) / (1 + place / weights.PT))[self.passage_entry]
        n = len(matcher.importance) // 2
        typed = matcher._positions > 0
        imp = matcher.importance[:n] * typed
        self.focus = (np.minimum(fielded[passage.argmax(), :n] * 2, 1) @ imp) / (imp.sum() + matcher.unknown * imp.max() + 1e-9)
        opening = heading[self.piece_entry] * self._nearness_to_opening()
        return passage, weights.SENTENCE * self._spread(sentence) + weights.OPENING * opening

    def _head_counts(self) -> tuple[Floats, Floats]:
        lengths = np.empty((len(self.entries), 2), np.int64)
        lengths[:, 0], lengths[:, 1] = self.entry_rows["name_terms"], self.entry_rows["context_terms"]
        terms = self._snapshot.head_terms[ranges(self._snapshot.first_head_term[self.entries], lengths.sum(1))]
        counts = self._matcher.count(terms, lengths.ravel())
        return counts[::2], counts[1::2]

    def _own_page(self) -> Integers:
        """Entries that only share a catalogue or a spec say nothing about one another."""
        return (self.entries * self.entry_rows["is_named"] * int(weights.OWN))[self.passage_entry]

    def _nearness_to_opening(self) -> Floats:
        costs = self.piece_rows["cost"].astype(np.int64)
        before = costs.cumsum() - costs
        before -= before[self.entry_starts][self.piece_entry]
        is_from_start = self.piece_place == np.arange(len(costs)) - self.entry_starts[self.piece_entry]
        nearness: Floats = is_from_start / (1 + before / weights.OPT)
        return nearness

    def _spread(self, sentence: Floats) -> Floats:
        """A match lends some of its score to the pieces around it, which makes excerpts contiguous."""
        adjoins = (self.pieces[1:] - self.pieces[:-1] == 1) & (self.piece_place[1:] > 0)
        forward, backward = adjoins * weights.FORWARD, adjoins * weights.BACKWARD
        spread = sentence.copy()
        for _ in range(_REACH):
            np.maximum(spread[1:], spread[:-1] * forward, out=spread[1:])
        np.maximum(spread[:-1], sentence[1:] * backward, out=spread[:-1])
        return spread
