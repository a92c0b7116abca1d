"""Finds the files of each source, and the version that each belongs to."""

import os
import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path, PurePosixPath

from wcmatch import glob

from indexer.config import Source
from indexer.sites.site import detect_site
from indexer.source_file import SourceFile
from search.errors import InputError, did_you_mean

_GLOB_FLAGS = glob.GLOBSTAR | glob.BRACE | glob.DOTGLOB | glob.MATCHBASE
_SKIPPED_FOLDERS = ("node_modules", "__pycache__")
# A bare number is not enough: `2024/` and `01/` are years and chapters.
VERSION_FOLDER = re.compile(r"(?:v|version-)\d+(?:\.(?:\d+|x))*|\d+(?:\.(?:\d+|x))+|latest|stable|next")


@dataclass
class Discovery:
    files: list[SourceFile] = field(default_factory=list)
    passed_over: dict[str, str] = field(default_factory=dict)
    warnings: list[str] = field(default_factory=list)


def discover(sources: list[Source], default_version: str, out: Path) -> Discovery:
    found = Discovery()
    families: dict[object, list[SourceFile]] = defaultdict(list)
    for source in sources:
        is_folder = source.path.is_dir()
        root = source.path if is_folder else source.path.parent
        site = detect_site(root, source.site)
        paths = list(_walk(source, out, found)) if is_folder else [PurePosixPath(source.path.name)]
        folder_versions = _folder_versions(paths)
        for relative in paths:
            file = SourceFile(source, site, root, relative, required=not is_folder)
            found.files.append(file)
            if source.version:
                file.version = str(source.version)
                families["configured"].append(file)
            elif relative in folder_versions:
                parent, file.version = folder_versions[relative]
                families[root / parent].append(file)
    _choose_default_versions(list(families.values()), default_version)
    return found


def _walk(source: Source, out: Path, found: Discovery) -> Iterator[PurePosixPath]:
    tree, index = source.path.resolve(), out.resolve()

    def reason_to_skip(item: os.DirEntry[str], relative: str) -> str:
        if item.name.startswith(".") or item.name in _SKIPPED_FOLDERS:
            return "hidden or generated"
        if not item.name.isprintable():
            return "its name is not printable text"
        if source.exclude and glob.globmatch(relative, _without_slashes(source.exclude), flags=_GLOB_FLAGS):
            return "excluded by the config"
        if item.is_symlink():
            target = Path(os.path.realpath(item))
            if not target.is_relative_to(tree):
                found.warnings.append(f"{item.path}:1: links to outside the source; not read.")
                return "a link to outside the source"
            if not target.is_file():
                return "a link to a folder of the source, or to nothing"
        if item.is_dir():
            return "the index itself" if Path(item).resolve() == index else ""
        if source.include and not glob.globmatch(relative, source.include, flags=_GLOB_FLAGS):
            return "not included by the config"
        return "" if item.is_file() else "not a regular file"

    folders = [PurePosixPath()]
    while folders:
        folder = folders.pop()
        try:
            items = sorted(os.scandir(source.path / folder), key=lambda item: item.name)
        except OSError as error:
            found.warnings.append(f"{source.path / folder}:1: {error.strerror}; not read.")
            continue
        below = []
        for item in items:
            relative = folder / item.name
            if reason := reason_to_skip(item, str(relative)):
                found.passed_over[item.path.encode(errors="replace").decode()] = reason
            elif item.is_dir():
                below.append(relative)
            else:
                yield relative
        folders += reversed(below)


def _without_slashes(patterns: tuple[str, ...]) -> list[str]:
    return [pattern.rstrip("/") for pattern in patterns]


def _folder_versions(paths: list[PurePosixPath]) -> dict[PurePosixPath, tuple[str, str]]:
    """For files under sibling folders named as versions: the folders' parent, and the version."""
    candidates: dict[PurePosixPath, tuple[str, str]] = {}
    is_docusaurus = any(path.parts[0] == "versioned_docs" for path in paths)
    for path in paths:
        if is_docusaurus and path.parts[0] == "docs":
            candidates[path] = "versioned_docs", "next"
            continue
        for depth, name in enumerate(path.parts[:-1]):
            if VERSION_FOLDER.fullmatch(name):
                candidates[path] = "/".join(path.parts[:depth]), name.removeprefix("version-")
                break
    siblings: dict[str, set[str]] = defaultdict(set)
    for parent, version in candidates.values():
        siblings[parent].add(version)
    return {path: pair for path, pair in candidates.items() if len(siblings[pair[0]]) > 1}


def _choose_default_versions(families: list[list[SourceFile]], configured: str) -> None:
    known = {file.version for family in families for file in family}
    if configured and configured not in known:
        remedy = did_you_mean(configured, known) if known else "Remove it, or give the sources versions."
        raise InputError(f"default_version is '{configured}', which no source has.", remedy)
    for family in families:
        versions = sorted({file.version for file in family})
        default = configured if configured in versions else max(versions, key=_version_order)
        for file in family:
            file.in_default_version = file.version == default


def _version_order(version: str) -> tuple[bool, list[int]]:
    return version in ("latest", "stable", "current"), [int(number) for number in re.findall(r"\d+", version)]
