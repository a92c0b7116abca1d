"""A generator's project folder, and its settings as parsed from files. No config is ever run."""

import os
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from pathlib import Path, PurePosixPath
from typing import Any

from indexer.data.loading import load_data
from indexer.data.values import as_list, as_map, as_text
from indexer.sources.front_matter import split_front_matter
from indexer.sources.tree_file import TreeFile
from search.errors import InputError
from search.files import read_text, read_toml

SCRIPT_SUFFIXES = (".ts", ".mts", ".js", ".mjs", ".cjs", ".cts", ".tsx", ".jsx")


@dataclass(frozen=True)
class Computed:
    """A value that only running the config would give."""

    path: Path
    line: int
    # What it is with no environment variable set, if `is_guessed`.
    guess: Any = None
    is_guessed: bool = False


@dataclass
class Project:
    folder: Path
    # None when the generator was named, and its config is not there.
    config: Path | None
    # The source's folder, and the repository around it. Nothing is read outside that and the project.
    root: Path
    repository: Path
    has_base_url: bool = False
    warnings: list[str] = field(default_factory=list)

    def path(self, *names: str) -> Path:
        return Path(os.path.normpath(self.folder.joinpath(*names)))

    def holds(self, path: Path) -> bool:
        """Whether it is a file that may be read."""
        if not os.path.isfile(path):  # noqa: PTH113 (a config may give any text as a path)
            return False
        return any(path.resolve().is_relative_to(each) for each in (self.folder, self.repository))

    def first(self, *names: str) -> Path | None:
        return next(filter(self.holds, map(self.path, names)), None)

    def text(self, path: Path | None) -> str:
        try:
            return read_text(path) if path and self.holds(path) else ""
        except InputError as error:
            self.warnings.append(str(error))
            return ""

    def data(self, path: Path | None, *, restricting: tuple[str, ...] = ()) -> Any:
        """A TOML, YAML or JSON file's values. None if it is absent or, with a warning, invalid.

        An invalid file that has one of the `restricting` words fails the build, which would otherwise leak.
        """
        if path is None or not self.holds(path):
            return None
        try:
            return read_toml(path) if path.suffix == ".toml" else load_data(read_text(path), path)
        except InputError as error:
            if any(word in self.text(path) for word in restricting):
                raise InputError(error.cause, f"{error.remedy} It may restrict what is indexed.") from None
            self.warnings.append(f"{error} Until then, the site's defaults are assumed.")
            return None

    def front_matter(self, path: Path) -> dict[str, Any]:
        """What is wrong with it is reported when the page is read."""
        page = TreeFile(root=path.parent, relative=PurePosixPath(path.name))
        return split_front_matter(replace(self, warnings=[]).text(path), page, path)[0]

    def files(self, folders: Iterable[Path], suffixes: tuple[str, ...]) -> list[Path]:
        found: set[Path] = set()
        for folder in filter(lambda each: each.is_relative_to(self.repository), folders):
            for parent, below, names in os.walk(folder):
                below[:] = (each for each in below if each[0] != "." and each != "node_modules")
                found.update(Path(parent, name) for name in names if name.endswith(suffixes))
        return sorted(found)

    def warn(self, message: str) -> None:
        self.warnings.append(f"{self.config or self.folder}:1: {message}")

    def warn_of_unfollowed(self, what: str) -> None:
        self.warn(f"the index lacks {what}. To have it, index the built site, or fetch the live one.")

    def dependency(self, package: str) -> str:
        """The range of versions that `package.json` asks for, or empty."""
        manifest = as_map(replace(self, warnings=[]).data(self.path("package.json")))
        listed = as_map(manifest.get("devDependencies")) | as_map(manifest.get("dependencies"))
        return as_text(listed.get(package))

    def settings(self, value: Any, name: str = "the config") -> "Setting":
        return Setting(self, name, value)


@dataclass(frozen=True)
class Setting:
    """A value of any shape. Asking for one that is computed gives a warning, and the best guess."""

    project: Project
    name: str
    value: Any

    def __getitem__(self, key: str) -> "Setting":
        return Setting(self.project, key, as_map(self._known()).get(key))

    def __bool__(self) -> bool:
        return self.value is not None

    def __iter__(self) -> Iterator["Setting"]:
        return (Setting(self.project, self.name, each) for each in as_list(self._known()))

    def entries(self) -> list[tuple[str, "Setting"]]:
        return [(str(key), Setting(self.project, key, each)) for key, each in as_map(self._known()).items()]

    def text(self, default: str = "") -> str:
        value = self._known()
        return str(value) if isinstance(value, str | int | float) and not isinstance(value, bool) else default

    def texts(self, *default: str) -> tuple[str, ...]:
        value = self._known()
        if isinstance(value, list):
            return tuple(filter(None, (each.text() for each in self)))
        return (value,) if isinstance(value, str) else default

    def flag(self, default: bool = False) -> bool:
        value = self._known()
        return value if isinstance(value, bool) else default

    def address(self) -> str:
        """A part of the site's address, which does not matter once a base URL is given."""
        if isinstance(self.value, Computed) and not self.project.has_base_url:
            self._warn("Give the site's address with --base-url.")
        value = self.quietly().value
        return value.strip() if isinstance(value, str) else ""

    def quietly(self) -> "Setting":
        """Its guess, for a setting that most likely changes no link."""
        return Setting(self.project, self.name, guessed(self.value))

    def _known(self) -> Any:
        if isinstance(self.value, Computed):
            self._warn("If links are wrong, name the folder of pages as the source, and give --base-url.")
        return guessed(self.value)

    def _warn(self, remedy: str) -> None:
        guess = self.value.guess
        taken = repr(guess) if isinstance(guess, str | bool) else "its default"
        self.project.warnings.append(
            f"{self.value.path}:{self.value.line}: {self.name} is computed, and configs are never run; "
            f"{taken} is assumed. {remedy}"
        )


def guessed(value: Any) -> Any:
    return value.guess if isinstance(value, Computed) else value


def merged(base: Any, override: Any) -> Any:
    """Maps are merged at every level. Any other value replaces the one below it."""
    if not isinstance(base, dict) or not isinstance(override, dict):
        return base if override is None else override
    return base | {key: merged(base.get(key), value) for key, value in override.items()}


def scripts(*stems: str) -> tuple[str, ...]:
    return tuple(stem + suffix for stem in stems for suffix in SCRIPT_SUFFIXES)
