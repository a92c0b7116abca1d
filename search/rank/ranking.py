"""Candidates, then signals for each phrasing, then their fusion, then policy."""

from collections.abc import Collection
from dataclasses import dataclass
from functools import cached_property
from statistics import fmean

import numpy as np

from search import weights
from search.index.model import EntryNumber
from search.index.snapshot import Snapshot
from search.index.tables import Integers
from search.query.interpretation import Interpretation
from search.rank.arrays import Floats
from search.rank.candidates import Candidate, Candidates
from search.rank.evidence import Evidence
from search.rank.fusion import Phrasing, fused_scores
from search.rank.policy import decide
from search.rank.quotations import find_quotations
from search.rank.retrieval import find_passages, neighbouring_operations
from search.rank.scoring import Scores, Shares
from search.rank.standing import Standing
from search.text.code_languages import CODE_LANGUAGES, kindred

_LEADERS = 3
_LEADERS_OF_A_LIST = 5
_WORDS_OF_A_TASK = 3


@dataclass
class Ranking:
    """It does not depend on the budget."""

    # The query first, then those of its alternatives that the index has any word of.
    phrasings: list[Phrasing]
    # These are answered first, in this order.
    pinned: list[Candidate]
    # For each candidate, and each of their pieces: its share of the best score, or 0 if it may not be shown.
    relevance: Floats
    piece_relevance: Floats

    @property
    def query(self) -> Interpretation:
        return self.phrasings[0].evidence.query

    @property
    def found(self) -> Candidates:
        return self.phrasings[0].evidence.found

    @property
    def focus(self) -> float:
        """The query's own: high for a look-up, and low for a whole task."""
        return self.phrasings[0].evidence.focus

    @cached_property
    def order(self) -> list[Candidate]:
        """Those that may be shown: the ones named outright, then the best first."""
        by_score = (-self.relevance).argsort(kind="stable")[: np.count_nonzero(self.relevance)].tolist()
        return list(dict.fromkeys([*self.pinned, *by_score]))

    @cached_property
    def lists_operations(self) -> bool:
        """Whether the answer is a list of operations to choose from, rather than text to read."""
        return all(self.found.entry_rows["is_card"][self.order[:_LEADERS_OF_A_LIST]])

    @cached_property
    def piece_match(self) -> Floats:
        """For each piece: the largest share of a phrasing that its own words hold."""
        evidence = (each.evidence for each in self.phrasings)
        matches: Floats = np.max(
            [each.piece_match / (each.matcher.total_importance or 1) for each in evidence], 0
        )
        return matches

    def sureness(self, among: list[Candidate]) -> Floats:
        """For each of these, from 0 to 1: its odds of being the answer, against itself and those after it.

        A clear lead in score makes the ranking sure, and so do phrasings that agree on their best match.
        """
        logarithms = weights.SURE_LEAD * (self.relevance[among] - 1)
        if len(self.phrasings) > 1:
            logarithms += weights.SURE_AGREEMENT * np.mean(
                [each.votes[among] == 1 for each in self.phrasings], axis=0
            )
        odds = np.exp(logarithms)
        shares: Floats = odds / odds[::-1].cumsum()[::-1]
        return shares

    def of_all_pieces(self, numbers: range) -> tuple[Floats, Floats]:
        """The relevance and the match of each of an entry's pieces, with 0 for those that were not scored."""
        own = slice(*self.found.pieces.searchsorted((numbers.start, numbers.stop)))
        places = self.found.pieces[own] - numbers.start
        relevance, match = np.zeros((2, len(numbers)))
        relevance[places], match[places] = self.piece_relevance[own], self.piece_match[own]
        return relevance, match

    def finder(self, candidate: Candidate) -> Phrasing:
        """The phrasing that did most for it."""
        return max(self.phrasings, key=lambda each: each.say * each.votes[candidate])

    def shares(self, candidate: Candidate) -> Shares:
        return self.finder(candidate).scores.shares(candidate)

    def leads_with_a_sample_in(self, language: str) -> bool:
        found = self.found
        written_in = found.piece_rows["language"][np.isin(found.piece_entry, self.order[:_LEADERS])]
        return any(CODE_LANGUAGES.index(each) in written_in for each in kindred(language))


class Ranker:
    def __init__(self, snapshot: Snapshot, standing: Standing) -> None:
        self._snapshot, self._standing = snapshot, standing

    def rank(
        self, query: Interpretation, guesses: list[Interpretation], already_shown: Collection[EntryNumber]
    ) -> Ranking | None:
        asked = [query, *(each for each in guesses if each.concepts.found or each.mentions.pinned)]
        quotations = [find_quotations(self._snapshot, each) for each in asked]
        passages = find_passages(self._snapshot, asked, quotations, len(already_shown))
        if not len(passages):
            return None
        phrasings = self._scored(asked, quotations, passages)
        if neighbours := self._neighbours(phrasings[0]):
            phrasings = self._scored(asked, quotations, np.union1d(passages, neighbours))
        evidence, scores = phrasings[0].evidence, fused_scores(phrasings)
        found, focus = evidence.found, fmean(each.evidence.focus for each in phrasings)
        of_entries = np.maximum.reduceat(scores, found.entry_starts)
        policy = decide(evidence, of_entries, focus, already_shown)
        if not policy.allows.any():
            return None
        best = of_entries[policy.allows].max()
        return Ranking(
            phrasings,
            policy.pinned,
            np.where(policy.allows, of_entries / best, 0),
            np.where(policy.allows[found.piece_entry], scores / best, 0),
        )

    def _scored(
        self, asked: list[Interpretation], quotations: list[dict[int, list[int]]], passages: Integers
    ) -> list[Phrasing]:
        """Every phrasing scores the candidates of all."""
        found, phrasings = Candidates(self._snapshot, passages), []
        for each, quoted in zip(asked, quotations, strict=True):
            evidence = Evidence(
                self._snapshot, each, found, [piece for own in quoted.values() for piece in own]
            )
            phrasings.append(
                Phrasing(evidence, Scores(evidence, self._standing), is_guess=each is not asked[0])
            )
        return phrasings

    def _neighbours(self, own: Phrasing) -> list[int]:
        """A whole task needs several calls, some of which share no word with it."""
        evidence, query = own.evidence, own.evidence.query
        is_a_task = evidence.focus < weights.BROAD and query.concepts.typed >= _WORDS_OF_A_TASK
        if not is_a_task or query.mentions.pinned or evidence.quoted:
            return []
        best = evidence.found.entry(Candidate(int(own.scores.of_entries.argmax())))
        return neighbouring_operations(self._snapshot, query, best, len(evidence.found.entries))
