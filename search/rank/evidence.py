"""Where the query's concepts occur among the candidates. Signals are worked out from this alone."""

import numpy as np

from search import weights
from search.index.snapshot import Snapshot
from search.query.interpretation import Interpretation
from search.rank.arrays import Floats
from search.rank.candidates import Candidates
from search.rank.matching import Counts, Matcher, length_norm
from search.text.code_languages import CODE_LANGUAGES, kindred


class Evidence:
    """A match is the importance of the concepts that a text holds."""

    def __init__(
        self, snapshot: Snapshot, query: Interpretation, found: Candidates, quoted: list[int]
    ) -> None:
        self.snapshot, self.query, self.found = snapshot, query, found
        # The numbers of the pieces that hold a quoted phrase.
        self.quoted = quoted
        self.matcher = matcher = Matcher(query.concepts, snapshot)
        self.sample_languages = _sample_languages(snapshot, query)

        self.in_names = matcher.count(found.terms.names)
        self.in_contexts = matcher.count(found.terms.contexts)
        self.in_parent_headings = matcher.count(found.terms.parent_headings)
        self.in_keywords = matcher.count(found.terms.keywords)
        self.in_paths = matcher.count(found.terms.paths)
        self.in_link_sentences = matcher.count(found.terms.link_sentences)
        self.in_pieces = matcher.count(found.terms.pieces).times(_weights_of_pieces(found))
        self.in_passages = self._in_passage_bodies() + self._in_heads().each(
            lambda table: table[found.passage_entry]
        )

        self.name_match = matcher.coverage(self.in_names)
        self.piece_match = matcher.coverage(self.in_pieces)
        self.passage_bm25 = matcher.bm25(self.in_passages)
        # The share of the query that the best passage covers.
        self.focus = matcher.focus(self.in_passages, int(self.passage_bm25.argmax()))
        if query.mentions.listed:
            self.focus = max(self.focus, *query.mentions.listed.values())

    def _in_passage_bodies(self) -> Counts:
        """BM25F normalises each field for its own length."""
        found, snapshot = self.found, self.snapshot
        norms = length_norm(snapshot.passages["terms"][found.passages], snapshot.mean_passage_terms)
        return self.in_pieces.each(lambda table: np.add.reduceat(table, found.passage_starts)).times(
            1 / norms
        )

    def _in_heads(self) -> Counts:
        """An entry's path and the sentences that link to it only count in signals of their own."""
        names = self.in_names.times(weights.NAME_FIELD)
        return names + self.in_contexts + self.in_parent_headings + self.in_keywords


def _weights_of_pieces(found: Candidates) -> Floats:
    """An operation is about its summary. The rest of its card lists whatever it takes and returns."""
    is_detail = found.is_operation[found.piece_entry] & (found.piece_places > 0)
    return np.where(is_detail, weights.DETAIL_FIELD, 1.0)


def _sample_languages(snapshot: Snapshot, query: Interpretation) -> list[int]:
    """By number, the best first: the languages that samples are wanted in, if the index has any."""
    held = (each for each in kindred(query.code_language) if each in snapshot.sample_languages)
    return list(map(CODE_LANGUAGES.index, held))
