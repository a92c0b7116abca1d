"""Candidates, then signals, then policy."""

from collections.abc import Collection
from dataclasses import dataclass

import numpy as np

from search import weights
from search.index.model import EntryNumber
from search.index.snapshot import Snapshot
from search.query.interpretation import Interpretation
from search.rank.arrays import Floats
from search.rank.candidates import Candidate, Candidates
from search.rank.evidence import Evidence
from search.rank.policy import Policy, decide
from search.rank.quotations import find_quotations
from search.rank.retrieval import find_passages, neighbouring_operations
from search.rank.scoring import Scores
from search.rank.standing import Standing
from search.text.code_languages import CODE_LANGUAGES, kindred

_LEADERS = 3
_LEADERS_OF_A_LIST = 5


@dataclass
class Ranking:
    query: Interpretation
    found: Candidates
    scores: Scores
    policy: Policy
    # For each entry: its share of the best score, or 0 if it may not be shown.
    relevance: Floats
    # For each piece: the share of the query that its own words hold.
    piece_match: Floats
    focus: float
    has_quotation: bool

    def __post_init__(self) -> None:
        by_score = (-self.relevance).argsort(kind="stable")[: np.count_nonzero(self.relevance)].tolist()
        # Those that may be shown: those named outright, then the best first.
        self.order: list[Candidate] = list(dict.fromkeys([*self.policy.pinned, *by_score]))
        # Whether the answer is a list of operations to choose from, rather than text to read.
        self.lists_operations = all(self.found.entry_rows["is_card"][self.order[:_LEADERS_OF_A_LIST]])

    def leads_with_a_sample_in(self, language: str) -> bool:
        found = self.found
        written_in = found.piece_rows["language"][np.isin(found.piece_entry, self.order[:_LEADERS])]
        return any(CODE_LANGUAGES.index(each) in written_in for each in kindred(language))


def rank(
    snapshot: Snapshot,
    standing: Standing,
    query: Interpretation,
    budget: int,
    already_shown: Collection[EntryNumber],
) -> Ranking | None:
    quotations = find_quotations(snapshot, query)
    passages = find_passages(snapshot, query, budget, list(quotations))
    if not len(passages):
        return None
    quoted = [piece for pieces in quotations.values() for piece in pieces]
    evidence = Evidence(snapshot, query, Candidates(snapshot, passages), quoted)
    scores = Scores(evidence, standing)
    if (
        evidence.focus < weights.BROAD
        and query.concepts.typed > 2
        and not query.mentions.pinned
        and not quoted
    ):
        entries = evidence.found.entries
        best = evidence.found.entry(Candidate(int(scores.of_entries.argmax())))
        if neighbours := neighbouring_operations(snapshot, query, best, budget, len(entries)):
            wider = Candidates(snapshot, np.union1d(passages, neighbours))
            evidence = Evidence(snapshot, query, wider, quoted)
            scores = Scores(evidence, standing)
    policy = decide(evidence, scores.of_entries, already_shown)
    if not policy.best:
        return None
    relevance = np.where(policy.allows_entry, scores.of_entries / policy.best, 0)
    return Ranking(
        query, evidence.found, scores, policy, relevance, evidence.piece_match, evidence.focus, bool(quoted)
    )
