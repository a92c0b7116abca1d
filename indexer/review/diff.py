"""What changed between two indexes."""

import hashlib
from collections import defaultdict
from collections.abc import Container, Iterator
from dataclasses import asdict, dataclass
from typing import Any

import orjson

from indexer.api.schema.required import required_paths
from search.index.model import Entry
from search.index.snapshot import Snapshot

GROUPS = {"operation": "operations", "error": "errors", "resource": "pages"}
_INPUTS = {"gained": "gains the required input", "lost": "loses the required input"}


@dataclass
class Changes:
    added: list[str]
    removed: list[str]
    changed: list[str]


@dataclass
class Comparison:
    groups: dict[str, Changes]
    # By operation: the required inputs that it gained, and those that it lost.
    required: dict[str, dict[str, list[str]]]

    @classmethod
    def of(cls, old: Snapshot, new: Snapshot) -> "Comparison":
        shared = _shared_names(old) | _shared_names(new)
        return cls(_differences(old, new, shared), _required_inputs(old, new, shared))

    @property
    def removed(self) -> int:
        return sum(len(changes.removed) for changes in self.groups.values())

    def record(self) -> dict[str, Any]:
        found = {group: asdict(changes) for group, changes in self.groups.items()}
        if self.required:
            found["operations"]["required"] = self.required
        return found

    def lines(self) -> Iterator[str]:
        for group, changes in self.groups.items():
            yield f"{group}: " + ", ".join(f"{len(names)} {how}" for how, names in vars(changes).items())
            for how, names in vars(changes).items():
                yield from (f"  {how} {name}{self._inputs(name)}" for name in names)

    def _inputs(self, name: str) -> str:
        said = [
            f"{_INPUTS[how]} {', '.join(inputs)}"
            for how, inputs in self.required.get(name, {}).items()
            if inputs
        ]
        return f": {'; '.join(said)}" if said else ""


def _shared_names(snapshot: Snapshot) -> set[str]:
    """Those that several products have, so that one could lose its entry and the name stay."""
    products: dict[str, set[str]] = defaultdict(set)
    for entry in map(snapshot.head, snapshot.entry_numbers()) if snapshot.manifest.sources else ():
        products[_name(entry)].add(entry.source)
    return {name for name, each in products.items() if len(each) > 1}


def _differences(old: Snapshot, new: Snapshot, shared: Container[str]) -> dict[str, Changes]:
    before, after = _digests(old, shared), _digests(new, shared)
    return {
        group: Changes(
            sorted(after[group].keys() - before[group].keys()),
            sorted(before[group].keys() - after[group].keys()),
            sorted(
                name for name, digests in after[group].items() if before[group].get(name, digests) != digests
            ),
        )
        for group in GROUPS.values()
    }


def _required_inputs(old: Snapshot, new: Snapshot, shared: Container[str]) -> dict[str, dict[str, list[str]]]:
    before, after = _required(old, shared), _required(new, shared)
    found = {}
    for name in sorted(before.keys() & after.keys()):
        pairs = [(before[name][way], after[name][way]) for way in before[name].keys() & after[name].keys()]
        gained = sorted({each for earlier, later in pairs for each in later - earlier})
        lost = sorted({each for earlier, later in pairs for each in earlier - later})
        if gained or lost:
            found[name] = {"gained": gained, "lost": lost}
    return found


def _required(snapshot: Snapshot, shared: Container[str]) -> dict[str, dict[str, set[str]]]:
    """By operation, and by way to call it: one that is paired with a tool has two."""
    found: dict[str, dict[str, set[str]]] = defaultdict(lambda: defaultdict(set))
    for entry in map(snapshot.head, snapshot.names.operations):
        assert entry.operation
        ways = found[_name(entry, shared)]
        ways["schema"] |= required_paths(entry.operation.input_schema)
        if entry.operation.required_by_spec is not None:
            ways["spec"].update(entry.operation.required_by_spec)
    return found


def _digests(snapshot: Snapshot, shared: Container[str]) -> dict[str, dict[str, list[bytes]]]:
    groups: dict[str, dict[str, list[bytes]]] = {group: defaultdict(list) for group in GROUPS.values()}
    for entry in snapshot.all_entries():
        required = sorted(required_paths(entry.operation.input_schema)) if entry.operation else []
        content = [entry.title, entry.url, required, *(piece.text for piece in entry.pieces)]
        digest = hashlib.sha256(orjson.dumps(content)).digest()
        groups[GROUPS[entry.kind]][_name(entry, shared)].append(digest)
    return groups


def _name(entry: Entry, shared: Container[str] = ()) -> str:
    """A schema counts as a page of its own. A name that is `shared` opens with its product's."""
    name = entry.page_url if entry.is_section else entry.url if entry.kind == "resource" else entry.name
    name = f"{name} ({entry.version})" if entry.version else name
    return f"{entry.source}: {name}" if entry.source and name in shared else name
