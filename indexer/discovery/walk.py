"""Lists a source's files, without those that are hidden, excluded or ignored by git."""

import os
import subprocess
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path, PurePosixPath

from pathspec import GitIgnoreSpec
from wcmatch import glob

from indexer.sources.fetched import RECORD, FetchedPage, enclosing_copy, fetched_pages
from indexer.sources.patterns import ignore_rules
from indexer.sources.source import Source
from search.errors import InputError
from search.files import read_text

_GLOB_FLAGS = glob.GLOBSTAR | glob.BRACE | glob.DOTGLOB | glob.MATCHBASE
_SKIPPED_FOLDERS = ("node_modules", "__pycache__", "site-packages")
_REPOSITORY_MARKS = frozenset({".git", ".github", "package.json", "pyproject.toml", "Cargo.toml", "go.mod"})
# What Sphinx copies into a built site, beside its pages.
_BUILD_LEFTOVERS = ("_sources", "_modules", "_downloads")

# Each `.gitignore` that applies, the nearest last, with the path of its folder.
IgnoreFiles = tuple[tuple[str, GitIgnoreSpec], ...]


@dataclass
class FileListing:
    files: list[PurePosixPath] = field(default_factory=list)
    # The names in each folder, hidden and excluded ones too.
    folders: dict[PurePosixPath, set[str]] = field(default_factory=dict)
    fetched: dict[PurePosixPath, FetchedPage] = field(default_factory=dict)
    passed_over: dict[str, str] = field(default_factory=dict)
    warnings: list[str] = field(default_factory=list)

    @property
    def is_repository(self) -> bool:
        """One that holds a built site at its root is read as that site."""
        names = self.folders.get(PurePosixPath(), set())
        return bool(names & _REPOSITORY_MARKS) and "index.html" not in names


def list_files(source: Source, out: Path) -> FileListing:
    if source.path.is_dir():
        return _Walk(source, out).listing()
    name, top = PurePosixPath(source.path.name), PurePosixPath()
    page = fetched_pages(source.path.parent).get(name.name)
    names = {each.name for each in source.path.parent.glob("*")}
    return FileListing([name], {top: names}, {name: page} if page else {})


def is_excluded(relative: str, source: Source) -> bool:
    patterns = [each.rstrip("/") for each in source.exclude]
    return bool(patterns) and glob.globmatch(relative, patterns, flags=_GLOB_FLAGS)


def is_chosen(source: Source, path: str) -> bool:
    """By the source's `include` and `exclude`, for a file that is not found by a walk."""
    excluded = [pattern.rstrip("/") for pattern in source.exclude]
    around = (path, *map(str, PurePosixPath(path).parents[:-1]))
    if excluded and any(glob.globmatch(each, excluded, flags=_GLOB_FLAGS) for each in around):
        return False
    return not source.include or glob.globmatch(path, source.include, flags=_GLOB_FLAGS)


def repository_root(folder: Path) -> Path | None:
    return next((each for each in (folder, *folder.parents) if (each / ".git").exists()), None)


class _Walk:
    def __init__(self, source: Source, out: Path) -> None:
        self._source = source
        self._tree, self._index = source.path.resolve(), out.resolve()
        self._found = FileListing()
        # All of a fetched copy was published or committed, so no rule of git's applies to it.
        self._copies = [each for each in [enclosing_copy(self._tree)] if each]

    def listing(self) -> FileListing:
        pending = [(PurePosixPath(), self._ignore_files_above())]
        while pending:
            pending += reversed(self._visit(*pending.pop()))
        return self._found

    def _visit(self, folder: PurePosixPath, ignored: IgnoreFiles) -> list[tuple[PurePosixPath, IgnoreFiles]]:
        found, path = self._found, self._source.path / folder
        try:
            items = sorted(os.scandir(path), key=lambda item: item.name)
        except OSError as error:
            found.warnings.append(f"{path}:1: {error.strerror}; not read.")
            return []
        names = found.folders[folder] = {item.name for item in items}
        if RECORD in names:
            found.fetched |= {folder / name: page for name, page in fetched_pages(path).items()}
            self._copies.append(self._tree / folder)
        if any(map((self._tree / folder).is_relative_to, self._copies)):
            ignored = ()
        elif ".gitignore" in names:
            ignored += self._ignore_file(self._tree / folder, ".gitignore")
        below = []
        for item in items:
            relative = folder / item.name
            if reason := self._reason_to_skip(item, str(relative), ignored):
                found.passed_over[item.path.encode(errors="replace").decode()] = reason
            elif item.is_dir():
                below.append((relative, ignored))
            else:
                found.files.append(relative)
        return below

    def _reason_to_skip(self, item: os.DirEntry[str], relative: str, ignored: IgnoreFiles) -> str:
        if item.name.startswith(".") or item.name in _SKIPPED_FOLDERS or item.name in _BUILD_LEFTOVERS:
            return "hidden or generated"
        if not item.name.isprintable():
            return "its name is not printable text"
        if is_excluded(relative, self._source):
            return "excluded by the config"
        path = f"{self._tree.as_posix()}/{relative}{'/' * item.is_dir(follow_symlinks=False)}"
        if ignored and _is_ignored(path, ignored) and relative not in self._tracked:
            return "ignored by git"
        if item.is_symlink():
            target = Path(os.path.realpath(item))
            if not target.is_relative_to(self._tree):
                self._found.warnings.append(f"{item.path}:1: links to outside the source; not read.")
                return "a link to outside the source"
            if not target.is_file():
                return "a link to a folder of the source, or to nothing"
        if item.is_dir():
            return "the index itself" if Path(item).resolve() == self._index else ""
        if self._source.include and not glob.globmatch(relative, self._source.include, flags=_GLOB_FLAGS):
            return "not included by the config"
        return "" if item.is_file() else "not a regular file"

    @cached_property
    def _tracked(self) -> set[str]:
        """The committed files and their folders, which git does not ignore whatever its patterns say."""
        # A repository's config may name a program as its file monitor.
        command = ["git", "-c", "core.fsmonitor=", "ls-files", "-z"]
        try:
            listed = subprocess.run(command, cwd=self._tree, capture_output=True, check=False).stdout
        except OSError:
            return set()  # git is not installed
        files = map(PurePosixPath, os.fsdecode(listed).split("\0"))
        return {str(each) for file in files for each in (file, *file.parents)}

    def _ignore_files_above(self) -> IgnoreFiles:
        """None apply to a source that is itself ignored, such as a built site: it was asked for by name."""
        top = repository_root(self._tree)
        if top is None:
            return ()
        ignored = self._ignore_file(top, ".git/info/exclude")
        for folder in reversed(self._tree.parents):
            if folder.is_relative_to(top):
                ignored += self._ignore_file(folder, ".gitignore")
        # `site/*` ignores all that is in the folder, and not the folder.
        return () if _is_ignored(f"{self._tree.as_posix()}/index", ignored) else ignored

    def _ignore_file(self, folder: Path, name: str) -> IgnoreFiles:
        path = folder / name
        try:
            is_there = path.is_file() and not path.is_symlink()
            return ((folder.as_posix().rstrip("/") + "/", ignore_rules(read_text(path))),) if is_there else ()
        except InputError as error:
            self._found.warnings.append(str(error))
            return ()


def _is_ignored(path: str, ignored: IgnoreFiles) -> bool:
    verdicts = (rules.check_file(path.removeprefix(folder)).include for folder, rules in reversed(ignored))
    return next((each for each in verdicts if each is not None), False)
