"""Near matches for a name that is unknown."""

from collections.abc import Iterable

_LONGEST_NAME = 300


def near(wrong: str, known: Iterable[str]) -> str:
    """A sentence to append to a remedy, or nothing."""
    from rapidfuzz import fuzz, process, utils

    matches = process.extract(
        wrong[:_LONGEST_NAME],
        list(dict.fromkeys(known)),
        scorer=fuzz.ratio,
        processor=utils.default_process,
        limit=3,
        score_cutoff=50,
    )
    return f" Near matches: {', '.join(match for match, _, _ in matches)}" if matches else ""
