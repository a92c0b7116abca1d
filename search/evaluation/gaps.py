"""What logged searches say about the docs: the subjects that they lack, and the words."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from search.evaluation.logged import Search
from search.text.analysis import analyzer, tokenize

# Two questions are alike with this share of their words in common.
_ALIKE = 0.6
_WORDS_OF_A_SYNONYM = 2


@dataclass
class Gap:
    """Like questions that found nothing, or only something doubtful."""

    # The commonest first.
    questions: list[str]
    count: int
    callers: int
    not_found: list[str]
    # The page that was most often first in their answers, and the one that callers most often read next.
    nearest: str
    read_next: str
    # Those of the commonest question.
    filters: dict[str, str]
    alternatives: list[str]


@dataclass
class Wording:
    """An entry that callers ask for in words that it lacks, and found only through an alternative."""

    url: str
    questions: list[str]
    count: int
    callers: int
    words: list[str]
    alternatives: list[str]
    # Where a question and its alternative differ in one term: the docs' term, and the callers'.
    synonyms: dict[str, list[str]]
    filters: dict[str, str]


class _Subject(NamedTuple):
    source: str
    words: frozenset[int]
    not_found: frozenset[int]

    @classmethod
    def of(cls, search: Search) -> "_Subject":
        source = search.filters.get("source", "")
        return cls(source, _terms(search.wording), _terms(" ".join(search.not_found)))

    def is_like(self, other: "_Subject") -> bool:
        """What two questions lack says more than the words around it."""
        if self.source != other.source:
            return False
        if self.not_found and other.not_found:
            fewest = min(len(self.not_found), len(other.not_found))
            return len(self.not_found & other.not_found) > fewest / 2
        return len(self.words & other.words) >= _ALIKE * len(self.words | other.words)


def gaps(searches: Iterable[Search]) -> list[Gap]:
    """The one that most callers met comes first."""
    missed = [each for each in searches if not each.matched or each.doubtful]
    found = [
        Gap(
            _commonest(each.wording for each in group),
            len(group),
            _callers(group),
            _commonest(word for each in group for word in each.not_found),
            next(iter(_commonest(link for each in group for link in each.links[:1])), ""),
            next(iter(_commonest(link for each in group for link in each.reads)), ""),
            group[0].filters,
            group[0].alternatives,
        )
        for group in _alike(missed)
    ]
    return sorted(found, key=lambda each: (-each.callers, -each.count))


def wordings(searches: Iterable[Search]) -> list[Wording]:
    by_entry: dict[str, list[Search]] = defaultdict(list)
    for search in searches:
        if search.rescue:
            by_entry[search.rescue.url].append(search)
    found = []
    for url, group in by_entry.items():
        rescues = [each.rescue for each in group if each.rescue]
        found.append(
            Wording(
                url,
                _commonest(each.wording for each in group),
                len(group),
                _callers(group),
                _commonest(word for each in rescues for word in each.words),
                _commonest(each.alternative for each in rescues),
                _synonyms(group),
                group[0].filters,
            )
        )
    return sorted(found, key=lambda each: (-each.callers, -each.count))


def _alike(searches: Sequence[Search]) -> list[list[Search]]:
    """The commonest questions lead the groups, and any other joins the first leader that it is like."""
    repeats: dict[tuple[str, str], list[Search]] = defaultdict(list)
    for search in searches:
        repeats[search.wording.lower(), search.filters.get("source", "")].append(search)
    groups: list[tuple[_Subject, list[Search]]] = []
    groups_with: dict[int, list[int]] = defaultdict(list)
    for same in sorted(repeats.values(), key=len, reverse=True):
        subject = _Subject.of(same[-1])
        near = (groups[at] for at in sorted({at for word in subject.words for at in groups_with[word]}))
        if group := next((members for leader, members in near if subject.is_like(leader)), None):
            group += same
            continue
        for word in subject.words:
            groups_with[word].append(len(groups))
        groups.append((subject, same))
    return [members for _, members in groups]


def _synonyms(group: Sequence[Search]) -> dict[str, list[str]]:
    found: dict[str, list[str]] = defaultdict(list)
    for search in group:
        assert search.rescue
        asked, lacking = _terms(search.wording), search.rescue.words
        theirs = [each for each in tokenize(search.rescue.alternative.lower()) if not _terms(each) <= asked]
        if 0 < len(theirs) <= _WORDS_OF_A_SYNONYM and len(lacking) == 1:
            found[" ".join(theirs)].append(lacking[0].lower())
    return {term: _commonest(words) for term, words in found.items()}


def _callers(group: Sequence[Search]) -> int:
    """An earlier release logged no caller, so each of its searches counts as one."""
    return len({each.caller or id(each) for each in group})


def _commonest(values: Iterable[str]) -> list[str]:
    """Each once, as it was first written: a capital can change how a query is read."""
    listed = list(values)
    firsts = {each.lower(): each for each in reversed(listed)}
    return [firsts[each] for each, _ in Counter(map(str.lower, listed)).most_common()]


def _terms(text: str) -> frozenset[int]:
    return frozenset(analyzer("en").term_ids(tokenize(text.lower())))
