"""Whether the documentation lacks what a question is about."""

from search import weights
from search.rank.ranking import Ranking


def absent_terms(ranking: Ranking) -> list[str]:
    query = ranking.query
    return [] if query.mentions.pinned else query.concepts.unknown


def is_doubtful(ranking: Ranking) -> bool:
    query = ranking.query
    if query.mentions.unknown_route:
        return not query.mentions.pinned
    return len(absent_terms(ranking)) > weights.ABSENT_SHARE * query.concepts.typed
