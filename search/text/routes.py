"""Whether a path that someone pasted is an operation's."""

import re
from collections.abc import Iterable, Sequence
from functools import lru_cache

Segments = tuple[str, ...]

_VERSION = re.compile(r"v\d[\w.]*|\d+\.\d[\d.]*|20\d\d-\d\d(?:-\d\d)?")
_ORIGIN = re.compile(r"^(?:[^/]*//)?[^/]*")


@lru_cache(maxsize=8192)
def path_segments(path: str) -> Segments:
    return tuple(segment for segment in path.lower().split("/") if segment)


def server_prefixes(servers: Iterable[str]) -> list[str]:
    """The paths of these addresses, where they have one."""
    return list(dict.fromkeys(filter(None, (_ORIGIN.sub("", each).rstrip("/") for each in servers))))


def is_version(prefix: Segments) -> bool:
    """`/v2` or `/api/v2`."""
    return bool(prefix) and prefix[:-1] in ((), ("api",)) and _VERSION.fullmatch(prefix[-1]) is not None


def is_explained(prefix: Segments, bases: Sequence[str]) -> bool:
    """Whether these segments may stand before a route: none, a version, or a server's path."""
    if not prefix or is_version(prefix):
        return True
    for base in map(path_segments, bases):
        if prefix == base or (len(prefix) == len(base) and literal_fit(base, prefix)):
            return True
        if prefix[: len(base)] == base and is_version(prefix[len(base) :]):
            return True
    return False


def literal_fit(template: Segments, segments: Segments) -> int | None:
    """How many literal parts of a template these segments repeat, or None if they do not fit it."""
    literal = 0
    for expected, actual in zip(template, segments, strict=True):
        if "{" in expected:
            before, *_, after = re.split("[{}]", expected)
            if not (actual.startswith(before) and actual.endswith(after)):
                return None
            literal += bool(before or after)
        elif expected == actual:
            literal += 2
        else:
            return None
    return literal
