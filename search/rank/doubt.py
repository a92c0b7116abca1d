"""Whether the documentation lacks what a question is about."""

from statistics import fmean

from search import weights
from search.query.interpretation import Interpretation
from search.rank.ranking import Ranking

_FEWEST_OPERATIONS = 5
_WORDS_OF_A_TASK = 6
_FEWEST_PHRASINGS = 3


def absent_terms(ranking: Ranking) -> list[str]:
    """Those worth naming: all if they are much of the query, else names and identifiers."""
    query = ranking.query
    absent = [] if query.mentions.pinned else query.concepts.unknown
    if not absent or (query.concepts.typed >= _WORDS_OF_A_TASK and _offers_calls(ranking)):
        return []
    if _lacks_much(query) and not _is_found_in_other_words(ranking):
        return absent
    return [each for each in absent if not each.isalpha() or _is_a_name(each, query.text)]


def is_doubtful(ranking: Ranking) -> bool:
    query = ranking.query
    if query.mentions.pinned or query.mentions.unknown_route:
        return not query.mentions.pinned
    if finds_nothing_close(ranking):
        return True
    if not query.concepts.unknown or not _lacks_much(query) or _is_found_in_other_words(ranking):
        return False
    # A message holds the user's own names, and a task for an API holds the arguments of its calls.
    return query.concepts.typed <= 2 or not (query.reports_a_failure or _offers_calls(ranking))


def finds_nothing_close(ranking: Ranking) -> bool:
    """One phrasing may miss by its choice of words. When several do, the docs likely lack the subject."""
    focuses = [each.evidence.focus for each in ranking.phrasings]
    if len(focuses) < _FEWEST_PHRASINGS or ranking.pinned or _offers_calls(ranking):
        return False
    return focuses[0] < weights.CLOSE and fmean(focuses) < weights.NOTHING_CLOSE


def _is_found_in_other_words(ranking: Ranking) -> bool:
    """The words that the docs lack are then only the caller's own."""
    guesses = [each.evidence.focus for each in ranking.phrasings[1:]]
    return bool(guesses) and fmean(guesses) >= weights.CLOSE


def _lacks_much(query: Interpretation) -> bool:
    words = sum(weights.ABSENT_NAME if _is_a_name(each, query.text) else 1 for each in query.concepts.unknown)
    return words >= weights.ABSENT_SHARE * query.concepts.typed


def _offers_calls(ranking: Ranking) -> bool:
    return ranking.lists_operations and len(ranking.order) >= _FEWEST_OPERATIONS


def _is_a_name(word: str, query: str) -> bool:
    is_capitalised = not word[1:].islower() or (word[0].isupper() and not query.startswith(word))
    return is_capitalised and word.isalnum()
