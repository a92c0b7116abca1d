"""Whether the documentation lacks what a question is about."""

from search import weights
from search.rank.ranking import Ranking

_LEADERS = 5


def absent_terms(ranking: Ranking) -> list[str]:
    query = ranking.query
    return [] if query.mentions.pinned else query.concepts.unknown


def is_doubtful(ranking: Ranking) -> bool:
    query = ranking.query
    if query.mentions.unknown_route:
        return not query.mentions.pinned
    if not (absent := absent_terms(ranking)):
        return False
    typed = query.concepts.typed
    if typed > 2 and _has_values(ranking):
        return False
    return sum(_importance(each, query.text) for each in absent) >= weights.ABSENT_SHARE * typed


def _has_values(ranking: Ranking) -> bool:
    """A message holds the user's own names, and a task for an API holds the arguments of its calls."""
    are_cards = ranking.found.entry_rows["is_card"][ranking.order[:_LEADERS]]
    return ranking.query.reports_a_failure or (len(are_cards) == _LEADERS and bool(are_cards.all()))


def _importance(word: str, query: str) -> float:
    is_capitalised = not word[1:].islower() or (word[0].isupper() and not query.startswith(word))
    return weights.ABSENT_NAME if is_capitalised and word.isalnum() else 1.0
