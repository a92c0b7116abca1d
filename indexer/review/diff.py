"""What changed between two indexes."""

import hashlib
from collections import defaultdict
from dataclasses import dataclass

import orjson

from search.index.model import Entry
from search.index.snapshot import Snapshot

GROUPS = {"operation": "operations", "error": "errors", "resource": "pages"}


@dataclass
class Changes:
    added: list[str]
    removed: list[str]
    changed: list[str]


def differences(old: Snapshot, new: Snapshot) -> dict[str, Changes]:
    before, after = _digests(old), _digests(new)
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


def _digests(snapshot: Snapshot) -> dict[str, dict[str, list[bytes]]]:
    groups: dict[str, dict[str, list[bytes]]] = {group: defaultdict(list) for group in GROUPS.values()}
    for entry in snapshot.all_entries():
        content = [entry.title, entry.url, *(piece.text for piece in entry.pieces)]
        groups[GROUPS[entry.kind]][_name(entry)].append(hashlib.sha256(orjson.dumps(content)).digest())
    return groups


def _name(entry: Entry) -> str:
    """A schema counts as a page of its own."""
    name = entry.page_url if entry.is_section else entry.url if entry.kind == "resource" else entry.name
    return f"{name} ({entry.version})" if entry.version else name
