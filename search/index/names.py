"""Exact look-up of entries by name, code or route."""

import re
from dataclasses import dataclass, field
from functools import lru_cache

from search.index.analysis import name_key
from search.index.model import Entry

NAMES = "names.json"


@dataclass
class NameTable:
    """Entry numbers, under each way to ask for them."""

    # By `name_key`: the name as it is written, and its entry.
    names: dict[str, list[tuple[str, int]]] = field(default_factory=dict)
    routes: list[tuple[str, str, int]] = field(default_factory=list)
    operations: list[int] = field(default_factory=list)
    errors: list[int] = field(default_factory=list)
    skills: list[int] = field(default_factory=list)

    def add(self, number: int, entry: Entry) -> None:
        names = list(entry.aliases)
        if entry.skill:
            self.skills.append(number)
        if entry.kind != "resource":
            (self.operations if entry.kind == "operation" else self.errors).append(number)
            if entry.operation and entry.operation.path:
                self.routes.append((entry.operation.method, entry.operation.path, number))
                names += [entry.operation.id, entry.operation.tool]
            else:
                names.insert(0, entry.name)
        for name in filter(name_key, dict.fromkeys(names)):
            self.names.setdefault(name_key(name), []).append((name, number))

    def named(self, name: str) -> list[int]:
        """The entries with this name in any spelling; those that spell it this way come first."""
        pairs = self.names.get(name_key(name))
        if not pairs:
            return []
        found = sorted(pairs, key=lambda pair: pair[0] != name)
        return list(dict.fromkeys(number for _, number in found))

    def with_route(self, text: str) -> list[int]:
        """The operations whose `METHOD /path` is exactly this."""
        method, _, path = text.partition(" ")
        method, path = method.upper(), path.strip()
        return [number for each, template, number in self.routes if template == path and each == method]

    def routed(self, method: str, path: str) -> list[int]:
        """The operations whose template best fits `path`, which may begin with a server's base path."""
        segments = _segments(path)
        fits: dict[tuple[int, ...], list[int]] = {}
        for route_method, template, number in self.routes:
            if method in ("", route_method) and (fit := _fit(_segments(template), segments)):
                fits.setdefault((template == path, *fit), []).append(number)
        return fits[max(fits)] if fits else []

    def near(self, name: str, limit: int = 3) -> list[str]:
        known = [pairs[0][0] for pairs in self.names.values()]
        known += dict.fromkeys(f"{method} {path}" for method, path, _ in self.routes)
        return most_similar(name[:200], known, limit, least_score=60)


def most_similar(wrong: str, known: list[str], limit: int, *, least_score: int) -> list[str]:
    """Scores run from 0 to 100, case and punctuation aside."""
    from rapidfuzz import fuzz, process, utils

    matches = process.extract(
        wrong,
        known,
        scorer=fuzz.ratio,
        processor=utils.default_process,
        limit=limit,
        score_cutoff=least_score,
    )
    return [match for match, _, _ in matches]


@lru_cache(maxsize=8192)
def _segments(path: str) -> tuple[str, ...]:
    return tuple(segment for segment in path.lower().split("/") if segment)


def _fit(template: tuple[str, ...], segments: tuple[str, ...]) -> tuple[int, int] | None:
    """How well a template fits the end of a path: by its length, then by its literal segments."""
    skipped = len(segments) - len(template)
    if skipped < 0:
        return None
    literal = 0
    for expected, actual in zip(template, segments[skipped:], strict=True):
        if "{" in expected:
            before, *_, after = re.split("[{}]", expected)
            if not (actual.startswith(before) and actual.endswith(after)):
                return None
        elif expected == actual:
            literal += 1
        else:
            return None
    # With nothing literal, a template would fit the end of every path.
    return (len(template), literal) if literal or not skipped else None
