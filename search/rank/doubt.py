"""Whether the documentation lacks what a question is about."""

from search import weights
from search.rank.ranking import Ranking

_FEWEST_FOR_A_TASK = 5


def absent_terms(ranking: Ranking) -> list[str]:
    """Those worth naming. Ordinary words are not, unless they make the answer doubtful."""
    query = ranking.query
    if query.mentions.pinned or not query.concepts.unknown or _has_values(ranking):
        return []
    absent = query.concepts.unknown
    weight = sum(weights.ABSENT_NAME if _is_a_name(each, query.text) else 1 for each in absent)
    if weight >= weights.ABSENT_SHARE * query.concepts.typed:
        return absent
    return [each for each in absent if not each.isalpha() or _is_a_name(each, query.text)]


def is_doubtful(ranking: Ranking) -> bool:
    query = ranking.query
    if query.mentions.unknown_route:
        return not query.mentions.pinned
    weight = sum(weights.ABSENT_NAME if _is_a_name(each, query.text) else 1 for each in absent_terms(ranking))
    return weight > 0 and weight >= weights.ABSENT_SHARE * query.concepts.typed


def _has_values(ranking: Ranking) -> bool:
    """A message holds the user's own names, and a task for an API holds the arguments of its calls."""
    is_a_task = ranking.lists_operations and len(ranking.order) >= _FEWEST_FOR_A_TASK
    return ranking.query.concepts.typed > 2 and (is_a_task or ranking.query.reports_a_failure)


def _is_a_name(word: str, query: str) -> bool:
    is_capitalised = not word[1:].islower() or (word[0].isupper() and not query.startswith(word))
    return is_capitalised and word.isalnum()
