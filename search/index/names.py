"""Exact look-up of entries by name, code or route."""

import glob
import re
from collections.abc import Container, Iterator
from dataclasses import dataclass, field
from fnmatch import fnmatchcase
from itertools import islice

from search.index.model import Entry, EntryNumber
from search.index.operation import Operation
from search.text.analysis import name_key
from search.text.routes import Segments, is_explained, literal_fit, path_segments, server_prefixes

NAMES = "names.json"
_MOST_DOTS = 10
_NEAREST = 3
_LEAST_LIKENESS = 60
_LONGEST_CHANNEL = 500
_PARAMETER = re.compile(r"\{[^{}]*\}")

# The method, the path and the entry.
Route = tuple[str, str, EntryNumber]


@dataclass
class NameTable:
    """Entry numbers, under each way to ask for them."""

    # By `name_key`: the name as it is written, and its entry.
    names: dict[str, list[tuple[str, EntryNumber]]] = field(default_factory=dict)
    routes: list[Route] = field(default_factory=list)
    operations: list[EntryNumber] = field(default_factory=list)
    errors: list[EntryNumber] = field(default_factory=list)
    skills: list[EntryNumber] = field(default_factory=list)
    # The paths of an operation's servers, by its number.
    bases: dict[str, list[str]] = field(default_factory=dict)
    # GraphQL fields, rpcs and messages, under their names exactly as they are written.
    calls: dict[str, list[EntryNumber]] = field(default_factory=dict)
    # The `lineage` of each class, by its number.
    lineages: dict[str, list[str]] = field(default_factory=dict)

    def add(self, number: EntryNumber, entry: Entry) -> None:
        names = [*entry.aliases, *entry.exact_names]
        if entry.lineage:
            self.lineages[str(number)] = entry.lineage
        if entry.skill:
            self.skills.append(number)
        if entry.kind != "resource":
            (self.operations if entry.kind == "operation" else self.errors).append(number)
            operation = entry.operation or Operation()
            if operation.path:
                self._add_routes(number, operation)
            if entry.name != operation.route:
                names.insert(0, entry.name)
            names += [operation.id, operation.tool, *operation.names]
            if operation.protocol:
                self._add_call(number, entry.name, names)
        for name in filter(name_key, dict.fromkeys(names)):
            self.names.setdefault(name_key(name), []).append((name, number))

    def _add_routes(self, number: EntryNumber, operation: Operation) -> None:
        self.routes.append((operation.method, operation.path, number))
        for method, _, path in (each.partition(" ") for each in operation.other_routes):
            self.routes.append((method, path, number))
        if prefixes := server_prefixes(operation.servers):
            self.bases[str(number)] = prefixes

    def _add_call(self, number: EntryNumber, own_name: str, names: list[str]) -> None:
        """A message or a channel may have the name of another operation, which then comes first."""
        for name in filter(None, dict.fromkeys(names)):
            found = self.calls.setdefault(name, [])
            found.insert(0 if name == own_name else len(found), number)

    def named(self, name: str) -> list[EntryNumber]:
        """The entries with this name in any spelling; those that spell it this way come first."""
        pairs = self.names.get(name_key(name), [])
        spelled = [number for each, number in pairs if each == name]
        return list(dict.fromkeys([*(spelled or self._members(name)), *(number for _, number in pairs)]))

    def _members(self, name: str) -> list[EntryNumber]:
        """A member is also found through each other name of its class, and through each heir of that."""
        owner, _, member = name.rpartition(".")
        if not (owner and self.lineages) or name.count(".") > _MOST_DOTS:
            return []
        found: list[EntryNumber] = []
        for number in self.named(owner):
            held = (f"{each}.{member}" for each in self.lineages.get(str(number), ()))
            pairs = ((each, pair) for each in held for pair in self.names.get(name_key(each), ()))
            found += islice((entry for wanted, (written, entry) in pairs if written == wanted), 1)
        return found

    def on_channel(self, address: str) -> list[EntryNumber]:
        """The operations whose channel is this once its parameters are filled in. The most literal wins."""
        if address.isalnum() or len(address) > _LONGEST_CHANNEL:
            return []
        fitting = {}
        for template in (each for each in self.calls if "{" in each):
            parts = _PARAMETER.split(template)
            is_alike = template.count("/") == address.count("/") and name_key("".join(parts))
            if is_alike and fnmatchcase(address, "?*".join(map(glob.escape, parts))):
                fitting[template] = sum(map(len, parts))
        return self.calls[max(fitting, key=fitting.__getitem__)] if fitting else []

    def with_route(self, text: str) -> list[EntryNumber]:
        """The operations whose `METHOD /path` is exactly this."""
        method, _, path = text.partition(" ")
        method, path = method.upper(), path.strip()
        return [number for each, template, number in self.routes if template == path and each == method]

    def routed(
        self, method: str, path: str, among: Container[EntryNumber] | None = None
    ) -> list[EntryNumber]:
        """The operations whose template best fits `path`, after a version or their server's own path."""
        fits: dict[tuple[int, ...], list[EntryNumber]] = {}
        for (each, template, number), prefix, literal in self._ending(path):
            is_wanted = method in ("", each) and (among is None or number in among)
            if is_wanted and is_explained(prefix, self.bases.get(str(number), ())):
                fits.setdefault((template == path, -len(prefix), literal), []).append(number)
        return fits[max(fits)] if fits else []

    def nearest_routes(
        self, method: str, path: str, among: Container[EntryNumber] | None = None
    ) -> list[str]:
        """For a route that no operation has: those with its path, its ending or most of its words."""
        from rapidfuzz import fuzz

        ends = {
            route[2]: len(prefix) for route, prefix, literal in self._ending(path) if literal or not prefix
        }
        segments = path_segments(path[:200])

        def likeness(route: Route) -> float:
            template = path_segments(route[1])
            # A parameter is as like the pasted value as can be.
            filled = (
                segments[at] if "{" in each and at < len(segments) else each
                for at, each in enumerate(template)
            )
            literals = [each for each in template if "{" not in each]
            shared = sum(each in segments for each in literals) / max(1, len(literals))
            spelling = fuzz.ratio("/".join(filled), "/".join(segments))
            score = spelling * 0.7 + shared * 30 + (10 if route[0] == method else 0)
            return score + (30 / (1 + ends[route[2]]) if route[2] in ends else 0)

        scored = [(likeness(route), route) for route in self.routes if among is None or route[2] in among]
        best = sorted((pair for pair in scored if pair[0] >= _LEAST_LIKENESS), key=lambda pair: -pair[0])
        return list(dict.fromkeys(f"{each} {template}" for _, (each, template, _) in best))[:_NEAREST]

    def has_ending(self, path: str) -> bool:
        """Whether some route, under any method, is the end of this path."""
        return any(literal for _, _, literal in self._ending(path))

    def _ending(self, path: str) -> Iterator[tuple[Route, Segments, int]]:
        """The routes that fit the end of a path, each with what is left before it and its literal fit."""
        segments = path_segments(path)
        for method, template, number in self.routes:
            expected = path_segments(template)
            skipped = len(segments) - len(expected)
            if skipped >= 0 and (literal := literal_fit(expected, segments[skipped:])) is not None:
                yield (method, template, number), segments[:skipped], literal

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
