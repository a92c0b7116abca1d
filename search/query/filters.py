"""The part of an index that a search's filters leave."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from search.index.manifest import Manifest
from search.index.model import KINDS, EntryNumber
from search.index.postings import FACETS, facets
from search.index.snapshot import Snapshot
from search.query.request import Request
from search.text.analysis import name_key, term_id
from search.text.languages import language_code


@dataclass
class Filters:
    # Each lists facets, of which an entry must have one.
    facets: list[list[str]]
    # Why nothing can match, when a filter names what the index does not hold.
    obstacle: str = ""

    @classmethod
    def of(cls, request: Request, snapshot: Snapshot, products: Sequence[str] = ()) -> "Filters":
        """`products` are those that the query names, for a request with no `source`."""
        manifest = snapshot.manifest
        filters = []
        if request.kind:
            filters.append(facets(kind=KINDS.index(request.kind)))
        if request.source and not (products := products_named(request.source, manifest)):
            return cls([], sources_here(manifest))
        if products:
            filters.append([facets(source=term_id(each))[0] for each in products])
        if request.language:
            language = language_code(request.language)
            if language not in manifest.languages:
                return cls([], f"Languages here: {', '.join(manifest.languages)}.")
            filters.append(facets(language=term_id(language)))
        if request.version and manifest.versions:
            versions = [each for each in manifest.versions if is_same_version(each, request.version)]
            if not versions:
                return cls([], f"Versions here: {', '.join(manifest.versions)}.")
            # What belongs to no version holds for all of them.
            filters.append([facets(version=term_id(each))[0] for each in (*versions, "")])
        elif snapshot.has_other_versions:
            filters.append(facets(in_default_version=True))
        return cls(filters)

    def within(self, entries: list[EntryNumber], snapshot: Snapshot) -> list[EntryNumber]:
        def is_allowed(entry: EntryNumber) -> bool:
            row = snapshot.entries[entry]
            held = set(facets(**{name: row[name] for name in FACETS}))
            return all(held.intersection(any_of) for any_of in self.facets)

        return list(filter(is_allowed, entries)) if self.facets else entries

    def passed(self, snapshot: Snapshot) -> NDArray[np.bool_]:
        """For every entry of the index. Entries with the same facets pass or fail together."""
        rows = np.stack([snapshot.entries[name] for name in FACETS], axis=1)
        _, firsts, alike = np.unique(rows, return_index=True, return_inverse=True, axis=0)
        passing = [] if self.obstacle else self.within(firsts.tolist(), snapshot)
        return np.isin(firsts[alike.ravel()], passing)


def products_named(name: str, manifest: Manifest) -> list[str]:
    return [each for each in manifest.sources if name_key(each) == name_key(name)]


def sources_here(manifest: Manifest) -> str:
    return f"Sources here: {', '.join(manifest.sources) or 'one, with no name'}."


def is_same_version(one: str, other: str) -> bool:
    return one.lower().removeprefix("v") == other.lower().removeprefix("v")
