"""Near matches for a name that is unknown."""

from collections.abc import Iterable, Sequence

from search.index.names import most_similar

_LONGEST_NAME = 300


def closest(wrong: str, known: Iterable[str]) -> list[str]:
    return most_similar(wrong[:_LONGEST_NAME], list(dict.fromkeys(known)), 3, least_score=50)


def offered(matches: Sequence[str]) -> str:
    """A sentence to append to a remedy, or nothing."""
    return f" Near matches: {', '.join(matches)}" if matches else ""


def near(wrong: str, known: Iterable[str]) -> str:
    return offered(closest(wrong, known))
