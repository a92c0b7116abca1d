"""Follows `$ref` into other files of the same source, and warns of those that lead nowhere."""

import os
import re
from pathlib import Path
from urllib.parse import unquote

from indexer.api.schema.pointers import DataFile, Node, Resolver
from indexer.data.loading import load_data
from indexer.sites.source_file import SourceFile

_WRITTEN = re.compile(r"""\$ref["']?\s*:\s*["']?([^\s"',}]+)|\n""")
_LONGEST_QUOTED = 200


class FileResolver(Resolver):
    def __init__(self, file: SourceFile, root: DataFile | None = None) -> None:
        super().__init__()
        self._file = file
        self._files: dict[Path, DataFile | None] = {Path(os.path.normpath(file.path)): root} if root else {}
        self._texts: dict[Path, str] = {}
        self._lines: dict[Path, dict[str, int]] = {}

    def _start(self, address: str, reference: str, origin: DataFile) -> Node | None:
        is_remote = re.match(r"[a-z][a-z0-9+.-]*:|//", address, re.IGNORECASE)
        if not is_remote and (found := self._neighbour(origin.path.parent / unquote(address))):
            return Node(found.root, found)
        if identified := super()._start(address, reference, origin):
            return identified
        problem = "is remote, and is not fetched" if is_remote else "is not a file inside the source"
        self._report(reference, origin, problem)
        return None

    def _neighbour(self, path: Path) -> DataFile | None:
        path = Path(os.path.normpath(path))
        if path not in self._files:
            self._files[path] = None
            if self._file.has_neighbour(path):
                text = self._texts[path] = self._file.include(path)
                self._files[path] = DataFile(text if path.suffix == ".md" else load_data(text, path), path)
        return self._files[path]

    def _report(self, reference: str, origin: DataFile, problem: str) -> None:
        if origin.path not in self._lines:
            self._lines[origin.path] = _first_lines(self._texts.get(origin.path, self._file.text))
        line = self._lines[origin.path].get(reference)
        self._file.warn(f"$ref {reference[:_LONGEST_QUOTED]} {problem}.", line, origin.path)


def _first_lines(text: str) -> dict[str, int]:
    lines: dict[str, int] = {}
    line = 1
    for match in _WRITTEN.finditer(text):
        if match[1]:
            lines.setdefault(match[1], line)
        line += match[0].count("\n")
    return lines
