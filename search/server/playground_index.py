"""What the playground offers before a query: the filters' choices, and examples from what they leave."""

from typing import Any

import numpy as np

from search.index.model import KINDS, EntryNumber
from search.index.snapshot import Snapshot
from search.query.filters import Filters, products_named
from search.query.request import Request
from search.rank.arrays import Flags
from search.text.analysis import term_id

# How many of each kind an empty page offers, and among how many entries they are sought.
_EXAMPLES = {"resource": 4, "operation": 2, "error": 2}
_EXAMPLE_CANDIDATES = 200
_LONGEST_EXAMPLE = 50


def choices(snapshot: Snapshot, source: str) -> dict[str, Any]:
    """With a product chosen, only its own kinds, languages and versions."""
    manifest, rows = snapshot.manifest, snapshot.entries
    products = list(map(term_id, products_named(source, manifest)))
    is_own = np.isin(rows["source"], products) if products else slice(None)
    kinds, languages, versions = (rows[each][is_own] for each in ("kind", "language", "version"))
    return {
        "name": manifest.profile.name,
        "choices": {
            "source": manifest.sources,
            "kind": [kind for number, kind in enumerate(KINDS) if number in kinds],
            "language": [each for each in manifest.languages if term_id(each) in languages],
            "version": [each for each in manifest.versions if term_id(each) in versions],
            "codeLanguage": sorted(snapshot.sample_languages),
        },
    }


def overview(snapshot: Snapshot, request: Request) -> dict[str, Any]:
    """Counts and examples of the entries that a search with these filters looks through."""
    passes = Filters.of(request, snapshot).passed(snapshot)
    of_kind = {kind: passes & (snapshot.entries["kind"] == KINDS.index(kind)) for kind in _EXAMPLES}
    held = {kind: flags for kind, flags in of_kind.items() if flags.any()}
    return {
        "counts": {kind: int(flags.sum()) for kind, flags in held.items()},
        "examples": {kind: _examples(snapshot, kind, flags) for kind, flags in held.items()},
    }


def _examples(snapshot: Snapshot, kind: str, passes: Flags) -> list[str]:
    """Names of entries from all over the index. Of the guides, those that other pages link to come first."""
    numbers, most = _spread(snapshot, kind, passes), _EXAMPLES[kind]
    links = {snapshot.head(each).name: int(snapshot.inbound["pages"][each]) for each in numbers}
    names = [name for name in links if 0 < len(name) <= _LONGEST_EXAMPLE]
    if kind == "resource":
        # A heading of one or two words, such as Overview, makes a poor question.
        names = [name for name in names if len(name.split()) > 2] or names
        names = sorted(names, key=lambda name: -links[name])[: 4 * most]
    return names[:: max(1, len(names) // most)][:most]


def _spread(snapshot: Snapshot, kind: str, passes: Flags) -> list[EntryNumber]:
    rows = snapshot.entries
    is_wanted = passes & ~rows["is_secondary"] & (rows["passages"] > 0)
    if kind == "resource":
        is_wanted &= ~rows["is_named"]
        in_languages = (
            is_wanted & (rows["language"] == term_id(each)) for each in snapshot.manifest.languages
        )
        is_wanted = next((each for each in in_languages if each.any()), is_wanted)
    numbers = snapshot.entries_where(is_wanted)
    return numbers[:: len(numbers) // _EXAMPLE_CANDIDATES + 1]
