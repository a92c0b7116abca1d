"""The part of an index that a search's filters leave."""

from dataclasses import dataclass

from search.index.analysis import term_id
from search.index.languages import language_code
from search.index.model import KINDS
from search.index.postings import facets
from search.index.snapshot import Snapshot
from search.query.request import Request


@dataclass
class Scope:
    # Each lists facets, of which an entry must have one.
    filters: list[list[str]]
    # Why nothing can match, when a filter names what the index does not hold.
    obstacle: str = ""

    @classmethod
    def of(cls, request: Request, snapshot: Snapshot) -> "Scope":
        manifest = snapshot.manifest
        filters = []
        if request.kind:
            filters.append(facets(KINDS.index(request.kind), None, None, False))
        if request.language:
            language = language_code(request.language)
            if language not in manifest.languages:
                return cls([], f"Languages here: {', '.join(manifest.languages)}.")
            filters.append(facets(None, term_id(language), None, False))
        if request.version and manifest.versions:
            versions = [each for each in manifest.versions if _bare(each) == _bare(request.version)]
            if not versions:
                return cls([], f"Versions here: {', '.join(manifest.versions)}.")
            # What belongs to no version holds for all of them.
            filters.append([facets(None, None, term_id(each), False)[0] for each in (*versions, "")])
        elif snapshot.has_other_versions:
            filters.append(facets(None, None, None, True))
        return cls(filters)

    def within(self, entries: list[int], snapshot: Snapshot) -> list[int]:
        def is_allowed(entry: int) -> bool:
            row = snapshot.entries[entry]
            held = set(facets(row["kind"], row["language"], row["version"], row["in_default_version"]))
            return all(held.intersection(any_of) for any_of in self.filters)

        return list(filter(is_allowed, entries)) if self.filters else entries


def _bare(version: str) -> str:
    return version.lower().removeprefix("v")
