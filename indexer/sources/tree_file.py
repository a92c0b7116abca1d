"""One file of a source's tree, with guarded access to its neighbours."""

import hashlib
import os
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path, PurePosixPath

from indexer.sources.audience import Restricted, Viewers, first_unmet
from indexer.sources.place import Place
from search.errors import InputError
from search.files import decode, read_bytes


class PassedOver(Exception):  # noqa: N818 (an outcome, not a failure)
    """The file holds nothing to index. The argument says why."""


@dataclass(kw_only=True)
class TreeFile:
    root: Path  # the source's tree; nothing outside it is read
    relative: PurePosixPath
    # None for a file that its site does not turn into a page.
    place: Place | None = None
    # The groups that the index is built for, and what of this file they may not read.
    audience: tuple[str, ...] = ()
    restricted: list[Restricted] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)
    # The fingerprint of each file that the result depends on, absent ones too, by its path in the tree.
    consulted: dict[str, str] = field(default_factory=dict)
    included: set[str] = field(default_factory=set)
    quoted: set[str] = field(default_factory=set)
    _warned: set[str] = field(default_factory=set)

    @cached_property
    def path(self) -> Path:
        return self.root / self.relative

    @cached_property
    def text(self) -> str:
        return self._read(self.path)

    @property
    def location(self) -> Path:
        """Its absolute path, as sites state their folders."""
        return self.root.resolve() / self.relative

    @property
    def folders_above(self) -> list[Path]:
        """The nearest first, as far as its mount or the source reaches."""
        depth = len(self.location.parts) - len(self.place.mount.folder.parts) if self.place else 0
        return [self.root / parent for parent in self.relative.parents[:depth]]

    def neighbour(self, location: Path) -> Path:
        """An absolute path, as `has_neighbour` and `include` take it."""
        return self.root / os.path.relpath(location, self.root.resolve())

    def link_to(self, location: Path) -> str:
        return Path(os.path.relpath(location, self.location.parent)).as_posix()

    def admits(self, kind: str, restrictions: Iterable[Viewers], name: str = "") -> bool:
        """Whether the audience may read a page, a block or an operation. One that it may not is counted."""
        if (viewers := first_unmet(restrictions, self.audience)) is not None:
            self.restricted.append(Restricted(kind, viewers, name))
        return viewers is None

    def warn(self, message: str, line: int | None = None, path: Path | None = None) -> None:
        warning = f"{os.path.normpath(path or self.path)}:{line or 1}: {message}"
        if warning not in self._warned:
            self._warned.add(warning)
            self.warnings.append(warning)

    def is_inside(self, path: Path) -> bool:
        return "\0" not in str(path) and Path(os.path.realpath(path)).is_relative_to(self.root.resolve())

    def has_neighbour(self, path: Path) -> bool:
        name = self._name(path)
        # Most that are asked about are absent, which is much quicker to tell than where they lead.
        if (name.startswith("..") or os.path.lexists(path)) and not self.is_inside(path):
            return False
        self.consulted[name] = found = fingerprint(path)
        return bool(found)

    def include(self, path: Path, *, is_quoted: bool = False) -> str:
        """The text of a neighbour that `has_neighbour` found. It is quoted if shown in part or as code."""
        (self.quoted if is_quoted else self.included).add(self._name(path))
        return self._read(path)

    def _name(self, path: Path) -> str:
        return os.path.relpath(path, self.root)

    def _read(self, path: Path) -> str:
        data = read_bytes(path)
        self.consulted[self._name(path)] = hashlib.sha256(data).hexdigest()
        return decode(data, path)


def fingerprint(path: Path) -> str:
    """Empty for what is no readable file."""
    try:
        return hashlib.sha256(read_bytes(path)).hexdigest() if path.is_file() else ""
    except (OSError, InputError):
        return ""
