"""Where an index is served from: a build's folder, or a place that releases are published to."""

import os
from pathlib import Path

from search.index.layout import current_generation
from search.index.snapshot import Snapshot


class Location:
    def __init__(self, address: str | os.PathLike[str]) -> None:
        self._address = os.fspath(address)
        self._store = None
        if is_published(self._address):
            from search.releases.store import Store

            self._store = Store(self._address)

    def stamp(self) -> str:
        """A cheap look at what is current. The value changes when that does."""
        return self._store.current().sha256 if self._store else current_generation(Path(self._address)).name

    def open(self) -> Snapshot:
        if self._store is None:
            return Snapshot.open(Path(self._address))
        with self._store.unpacked(self._store.current()) as generation:
            return Snapshot.open_generation(generation)


def is_published(address: str) -> bool:
    has_pointer = os.path.isfile(Path(address, "current.json"))  # noqa: PTH113 (never raises)
    return "://" in address or (has_pointer and not os.path.isfile(Path(address, "CURRENT")))  # noqa: PTH113
