"""The one way in which code is read: within limits, and on the record that tells when to read it again."""

import hashlib
import os
from collections.abc import Sequence
from pathlib import Path

from indexer.sources.tree_file import TreeFile
from search.errors import InputError
from search.files import read_bytes

MAX_FILE_BYTES = 5_000_000
# For one package, or for one page of a site.
MAX_BYTES = 50_000_000
MAX_OBJECTS = 30_000
_MOST_WARNINGS = 20


class CodeFiles:
    def __init__(self, file: TreeFile, within: Sequence[Path] | None = None) -> None:
        """`file` is what the code is read for. No link may lead out of the folders `within`."""
        self._file, self._within = file, within
        self._root = file.root.resolve()
        self._room = MAX_BYTES

    def exists(self, path: Path) -> bool:
        if os.path.isfile(path):  # noqa: PTH113 (an import may give any text as a path)
            return self._within is None or any(map(path.resolve().is_relative_to, self._within))
        self._file.consulted[os.path.relpath(path, self._root)] = ""
        return False

    def read(self, path: Path) -> bytes | None:
        """None, with a warning, for a file that is unreadable or past a limit."""
        if self._room < 0:
            return None
        try:
            data = read_bytes(path)
        except InputError as error:
            self.warn(f"left out: {error}")
            return None
        self._file.consulted[os.path.relpath(path, self._root)] = hashlib.sha256(data).hexdigest()
        if len(data) > MAX_FILE_BYTES:
            self.warn(f"larger than the limit of {MAX_FILE_BYTES // 10**6} MB for code; left out.", path)
            return None
        self._room -= len(data)
        if self._room < 0:
            self.warn_of_limit(f"past the limit of {MAX_BYTES // 10**6} MB of code", path.name)
            return None
        return data

    def warn_of_limit(self, limit: str, first_left_out: str) -> None:
        self._file.warn(
            f"{limit}; {first_left_out} and the deeper ones after it are left out. "
            "Narrow the source with include or exclude."
        )

    def warn(self, message: str, path: Path | None = None, line: int | None = None) -> None:
        """One fault in a package may show in each of its files."""
        if len(self._file.warnings) < _MOST_WARNINGS:
            self._file.warn(message, line, path and from_here(path))
        else:
            self._file.warn(f"its code has more faults than the {_MOST_WARNINGS} that are listed.")


def from_here(path: Path) -> Path:
    """As a message shows it: from the working folder, if it is inside that."""
    return path.relative_to(Path.cwd()) if path.is_relative_to(Path.cwd()) else path
