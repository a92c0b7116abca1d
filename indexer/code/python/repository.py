"""Where a site's own code may be: beside it, in the same repository, or where its source says."""

from collections.abc import Sequence
from pathlib import Path

from indexer.code.files import CodeFiles
from indexer.code.python.installed import sites_of
from indexer.code.python.library import Library
from indexer.sources.tree_file import TreeFile

_PROJECT_FILES = ("pyproject.toml", "setup.py", "setup.cfg", ".git")
_LEVELS_ABOVE = 3
_CODE_FOLDERS = (".", "src", "lib", "python")
# A repository of several packages.
_MEMBERS = ("*", "packages/*", "libs/*")


def site_library(
    file: TreeFile, site_folder: Path, named: Sequence[Path], stated: Sequence[Path] = ()
) -> Library:
    """`named` are the source's folders of code. Those `stated` by the site must be in its repository."""
    top = _top(file.root.resolve(), site_folder)
    named = [each.resolve() for each in named]
    # A package's own folder may be named, in place of the one that holds it.
    named = [each.parent if (each / "__init__.py").is_file() else each for each in named]
    around = [each for each in (site_folder, *site_folder.parents) if each.is_relative_to(top)]
    members = [each for pattern in _MEMBERS for each in sorted(top.glob(pattern)) if _is_project(each)]
    folders = [*stated, *(each / name for each in (*named, *around, *members) for name in _CODE_FOLDERS)]
    usable = [each for each in dict.fromkeys(folders) if each.is_dir()]
    # A folder with an `__init__.py` is a package, whose modules must not pass for those of others.
    usable.sort(key=lambda each: (not any(map(each.is_relative_to, named)), (each / "__init__.py").exists()))
    # Classes inherit from those of other packages, which the project has in its own environment.
    return Library([*usable, *sites_of(top / ".venv")], CodeFiles(file, within=[top, *named]))


def _top(root: Path, site_folder: Path) -> Path:
    """The repository, or without one the nearest project around the source and its site."""
    start = site_folder if root.is_relative_to(site_folder) else root
    folders = [start, *start.parents]
    repository = (each for each in folders if (each / ".git").exists())
    return next(repository, None) or next(filter(_is_project, folders[: _LEVELS_ABOVE + 1]), start)


def _is_project(folder: Path) -> bool:
    return any((folder / each).exists() for each in _PROJECT_FILES)
