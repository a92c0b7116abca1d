"""How close a query is to the questions that an owner has listed for an entry."""

from collections import defaultdict
from functools import cached_property
from itertools import product
from typing import NamedTuple

from search import weights
from search.index.model import EntryNumber
from search.index.snapshot import Snapshot
from search.text.analysis import analyzer, tokenize


class _Question(NamedTuple):
    entry: EntryNumber
    terms: frozenset[int]
    is_pinned: bool


class ListedQuestions:
    def __init__(self, snapshot: Snapshot) -> None:
        self._snapshot = snapshot

    def closeness(self, *readings: str) -> tuple[dict[EntryNumber, float], list[EntryNumber]]:
        """By entry, the share of words that a query and its closest question have in common; and the pins."""
        shares: dict[EntryNumber, float] = {}
        pins: dict[EntryNumber, float] = {}
        for (language, questions), query in product(self._by_language.items(), dict.fromkeys(readings)):
            asked = _terms(query, language)
            for entry, terms, is_pinned in (each for each in questions if not asked.isdisjoint(each.terms)):
                share = len(asked & terms) / len(asked | terms)
                shares[entry] = max(share, shares.get(entry, 0))
                if is_pinned and share >= weights.PINNED_QUESTION:
                    pins[entry] = max(share, pins.get(entry, 0))
        return shares, sorted(pins, key=lambda each: -pins[each])

    @cached_property
    def _by_language(self) -> dict[str, list[_Question]]:
        """A question is analysed in its entry's language, as it is in the index."""
        snapshot = self._snapshot
        found: dict[str, list[_Question]] = defaultdict(list)
        has_text = snapshot.entries["passages"] > 0
        for number in snapshot.entries_where(has_text & (snapshot.entries["question_terms"] > 0)):
            entry = snapshot.head(number)
            found[entry.language] += (
                _Question(number, _terms(each, entry.language), each in entry.pinned_for)
                for each in entry.questions
            )
        return found


def _terms(text: str, language: str) -> frozenset[int]:
    return frozenset(analyzer(language).term_ids(tokenize(text)))
