"""Where the query's concepts occur among the candidates. Signals are worked out from this alone."""

from functools import lru_cache

import numpy as np

from search import weights
from search.index.batch import HEAD_FIELDS
from search.index.snapshot import Snapshot
from search.index.tables import Integers
from search.query.interpretation import Interpretation
from search.rank.arrays import Floats
from search.rank.candidates import Candidates
from search.rank.matching import Matcher, length_norm
from search.text.code_languages import CODE_LANGUAGES, kindred

_MEAN_NAME_TERMS = 4
_MEAN_SENTENCE_TERMS = 12
# What a match is divided by, for each length in terms. A longer text counts as the last.
_NAME_NORMS = length_norm(np.arange(1024), _MEAN_NAME_TERMS) ** 0.75
_SENTENCE_NORMS = length_norm(np.arange(1024), _MEAN_SENTENCE_TERMS) ** 0.25
_NEARNESS_TO_START = 1 / (1 + np.arange(4096) / weights.OPENING_TOKENS)


class Evidence:
    """A table has a row for each of the matcher's columns. A match is the importance of the concepts held."""

    def __init__(
        self,
        snapshot: Snapshot,
        query: Interpretation,
        matcher: Matcher,
        found: Candidates,
        quoted: list[int],
    ) -> None:
        self.snapshot, self.query, self.matcher = snapshot, query, matcher
        self.found, self.quoted = found, quoted
        # By number, the best first: the languages that samples are wanted in, if the index has any.
        held = (each for each in kindred(query.code_language) if each in snapshot.sample_languages)
        self.sample_languages = list(map(CODE_LANGUAGES.index, held))
        pieces, passages, entries = len(found.pieces), len(found.passages), len(found.entries)
        about = snapshot.terms_about_entry.take(found.entries, 0)
        lengths = np.concatenate((found.piece_rows["terms"], about.ravel()), dtype=np.int64)
        # One pass over all the text: at this size numpy's time goes by calls, not by items.
        runs, columns, counts = matcher.find(snapshot.terms(found.passages, found.entries), lengths)
        if found.has_operations:
            is_detail = np.zeros(len(lengths), bool)
            is_detail[:pieces] = found.is_operation[found.piece_entry] & (found.piece_places > 0)
            counts[is_detail[runs]] *= weights.DETAIL_FIELD

        matches = matcher.coverage(matcher.table(runs, columns, counts, len(lengths)))
        self.piece_match = matches[:pieces]
        self.sentence_match = self.piece_match / _SENTENCE_NORMS.take(lengths[:pieces], mode="clip")
        (
            self.whole_name_match,
            self.context_match,
            self.parents_match,
            self.keywords_match,
            self.links_match,
        ) = matches[pieces:].reshape(about.shape).T
        self.name_match: Floats = self.whole_name_match / _NAME_NORMS.take(about[:, 0], mode="clip")

        # The same counts, weighed by field (BM25F): in each passage, then in each entry's head.
        head_owners, head_weights = _head_fields(entries)
        owners = np.concatenate((found.piece_passage, passages + head_owners))
        norms = length_norm(snapshot.passages["terms"][found.passages], snapshot.mean_passage_terms)
        counts *= np.concatenate(((1 / norms)[found.piece_passage], head_weights))[runs]
        table = matcher.table(owners[runs], columns, counts, passages + entries)
        in_passages = table[:, :passages] + table.take(passages + found.passage_entry, 1)
        self.in_passages = matcher.saturated(in_passages)
        self.passage_bm25 = matcher.bm25(self.in_passages)
        # 1 for an entry's first piece, fading with the tokens before each later one.
        self.nearness_to_start = _NEARNESS_TO_START.take(found.piece_rows["tokens_before"], mode="clip")
        # The share of the query that the best passage covers.
        self.focus = matcher.focus(in_passages[:, self.passage_bm25.argmax()].tolist())


@lru_cache(maxsize=256)
def _head_fields(entries: int) -> tuple[Integers, Floats]:
    """The entry and the weight of each run of terms about these entries. Links have a signal of their own."""
    fields = [weights.NAME_FIELD, *[1] * (len(HEAD_FIELDS) - 1), 0]
    return np.arange(entries).repeat(len(fields)), np.tile(fields, entries)
