"""Near matches for a name that is unknown."""

from collections.abc import Iterable, Sequence

_LONGEST_NAME = 300


def closest(wrong: str, known: Iterable[str]) -> list[str]:
    from rapidfuzz import fuzz, process, utils

    matches = process.extract(
        wrong[:_LONGEST_NAME],
        list(dict.fromkeys(known)),
        scorer=fuzz.ratio,
        processor=utils.default_process,
        limit=3,
        score_cutoff=50,
    )
    return [match for match, _, _ in matches]


def offered(matches: Sequence[str]) -> str:
    """A sentence to append to a remedy, or nothing."""
    return f" Near matches: {', '.join(matches)}" if matches else ""


def near(wrong: str, known: Iterable[str]) -> str:
    return offered(closest(wrong, known))
