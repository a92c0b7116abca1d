"""Reads partials and included files into the page that uses them."""

import re
from functools import cache
from pathlib import Path

from indexer.markup.flatten import flatten
from indexer.markup.front_matter import split_front_matter
from indexer.source_file import SourceFile
from search.errors import InputError

MAX_INCLUDE_DEPTH = 10
MAX_INCLUDES = 2000
MAX_INCLUDED_CHARACTERS = 32_000_000
_MARKDOWN_SUFFIXES = (".md", ".mdx", ".markdown", ".txt", "")


def flatten_page(file: SourceFile, body: str, first_line: int) -> str:
    return _Includer(file).flatten(body, first_line, (file.path,))


def is_mdx(file: SourceFile) -> bool:
    return file.path.suffix.lower() == ".mdx" or file.site.generator in ("docusaurus", "mintlify")


class _Includer:
    def __init__(self, file: SourceFile) -> None:
        self._file = file
        self._count = self._characters = 0
        # A page often includes one file many times.
        self._locate, self._read = cache(self._find), cache(file.include)

    def flatten(self, body: str, first_line: int, chain: tuple[Path, ...]) -> str:
        def include(target: str, is_code: bool, line: int) -> str:
            return self._include(target, is_code, first_line + line - 1, chain)

        return flatten(body, is_mdx=is_mdx(self._file), include=include)

    def _include(self, target: str, is_code: bool, line: int, chain: tuple[Path, ...]) -> str:
        file = self._file
        path = self._locate(re.split("[#:]", target)[0], chain[-1])
        if path is None:
            file.warn(f"the included file {target} is not inside the source; left out.", line, chain[-1])
            return ""
        if path.resolve() in map(Path.resolve, chain):
            file.warn(f"{target} includes itself; left out.", line, chain[-1])
            return ""
        text = self._read(path)
        self._count += 1
        self._characters += len(text)
        if (
            len(chain) > MAX_INCLUDE_DEPTH
            or self._count > MAX_INCLUDES
            or self._characters > MAX_INCLUDED_CHARACTERS
        ):
            raise InputError(
                f"{chain[-1]}:{line}: includes pass the limit of {MAX_INCLUDE_DEPTH} levels, "
                f"{MAX_INCLUDES:,} files or {MAX_INCLUDED_CHARACTERS:,} characters.",
                "Include less in one page.",
            )
        if is_code or path.suffix.lower() not in _MARKDOWN_SUFFIXES:
            return f"`````{path.suffix[1:]}\n{text.rstrip()}\n`````"
        _, body, first_line = split_front_matter(text, file, path)
        return self.flatten(body, first_line, (*chain, path))

    def _find(self, target: str, includer: Path) -> Path | None:
        """Generators look beside the page, then in the folders above it and their folders of partials."""
        root = self._file.root
        from_root = re.match(r"@site/|@/|~/|/", target)
        if from_root:
            name = target[from_root.end() :]
            # The site's root may be the folder just above the source.
            candidates = [root / name, root / self._file.site.pages_folder / name, root / ".." / name]
        else:
            folders = [
                includer.parent,
                *(root / parent for parent in self._file.relative.parents),
                root / "..",
            ]
            candidates = [
                folder / below / target for folder in folders for below in ("", "_includes", "snippets")
            ]
        return next(filter(self._file.has_neighbour, candidates), None)
