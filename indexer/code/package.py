"""An installed package, and what each language has to tell about one."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import NamedTuple, Protocol

from indexer.code.files import CodeFiles
from indexer.document.tree import Node


@dataclass(frozen=True, kw_only=True)
class Package:
    """Holds plain values only, since it is sent to workers."""

    registry: str
    name: str
    version: str = ""
    # The paths below are relative to it.
    folder: Path
    # The files that its API is read from, and any docs that it ships.
    code: tuple[str, ...]
    pages: tuple[str, ...] = ()
    # What each of those files of code is imported as, where its path does not tell.
    import_paths: tuple[str, ...] = ()
    # Its other files of code, and why each is not read for itself.
    left_out: dict[str, str] = field(default_factory=dict)
    # A file that holds the README after a block of headers, and the suffix of that README's format.
    description: tuple[str, str] | None = None
    # Where the packages that it imports are.
    search_folders: tuple[Path, ...] = ()
    # The file that changes or goes when the package is upgraded.
    record: Path | None = None
    docs_url: str = ""
    # Why it has no code to read, and what to do about it.
    obstacle: str = ""

    @property
    def id(self) -> str:
        return f"{self.registry}:{self.name}"

    def without(self, paths: set[str]) -> "Package":
        imported = zip(self.code, self.import_paths, strict=False)
        return replace(
            self,
            code=tuple(each for each in self.code if each not in paths),
            pages=tuple(each for each in self.pages if each not in paths),
            import_paths=tuple(name for path, name in imported if path not in paths),
        )

    def link(self, path: str) -> str:
        """`pypi:kiln@2.7/oven.py`. Code that is not installed is linked by its path."""
        if not self.version:
            return path
        own_folder = f"{self.name.lower().replace('-', '_')}/"
        return f"{self.id}@{self.version}/{path.removeprefix(own_folder)}"


class Markup(Protocol):
    """Parses the prose in comments. The parsers are a layer above this one."""

    def markdown(self, text: str) -> list[Node]: ...

    def rst(self, text: str) -> list[Node]: ...


class CodePage(NamedTuple):
    """What one file of code documents."""

    link: str
    title: str
    nodes: list[Node]


class Dependencies(NamedTuple):
    runtime: list[str]
    development: list[str]


@dataclass(frozen=True, kw_only=True)
class Language:
    # As in `pypi:NAME`.
    registry: str
    suffixes: tuple[str, ...]
    # Those that the project in a folder states directly.
    dependencies: Callable[[Path], Dependencies]
    # From a name, the project's folder and the environment that the user named. Raises `NotInstalledError`.
    installed: Callable[[str, Path, Path | None], Package]
    # The package that a file stands for when it is named as a source.
    package_at: Callable[[Path], Package]
    read: Callable[[Package, CodeFiles, Markup], Iterator[CodePage]]


class NotInstalledError(Exception):
    """The argument says where the package was looked for."""
