"""Which file of declarations an import means, as TypeScript finds it."""

import os
import re
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

from indexer.data.loading import load_data
from indexer.data.values import as_list, as_map, as_text
from search.files import read_text

Exists = Callable[[Path], bool]

MANIFEST = "package.json"
_SCRIPT = re.compile(r"\.([mc]?)[jt]sx?$")
_TYPED = (".ts", ".mts", ".cts", ".tsx")
_CONDITIONS = ("types", "import", "node", "default", "require", "module", "browser")
_PACKAGE = re.compile(r"((?:@[^/]+/)?[^/]+)(.*)")


def manifest_of(folder: Path) -> dict[str, Any]:
    path = folder / MANIFEST
    return as_map(load_data(read_text(path), path)) if path.is_file() else {}


def types_name(name: str) -> str:
    return f"@types/{name.removeprefix('@').replace('/', '__')}"


def package_folder(name: str, start: Path, exists: Exists = Path.is_file) -> Path | None:
    """In the nearest `node_modules` that has it. It may be a link."""
    folders = (each / "node_modules" / name for each in (start, *start.parents))
    return next((each for each in folders if exists(each / MANIFEST)), None)


def imported_file(specifier: str, importer: Path, exists: Exists) -> Path | None:
    if specifier.startswith("."):
        return declarations(importer.parent, specifier, exists)
    if not (found := _PACKAGE.fullmatch(specifier)):
        return None
    for name in (found[1], types_name(found[1])):
        if folder := package_folder(name, importer.parent, exists):
            # pnpm keeps a package's own dependencies beside the folder that its link leads to.
            folder, subpath = folder.resolve(), f".{found[2]}"
            if path := entry_points(folder, exists).get(subpath) or declarations(folder, subpath, exists):
                return path
    return None


def declarations(folder: Path, written: str, exists: Exists) -> Path | None:
    """The declarations for a path that may name a script, a folder, or neither's suffix."""
    stem, flavour = (
        (written[: found.start()], found[1]) if (found := _SCRIPT.search(written)) else (written, "")
    )
    endings = (f".d.{flavour}ts", ".d.ts", f".{flavour}ts", ".tsx", "/index.d.ts", "/index.ts")
    names = [written] if written.endswith(_TYPED) else []
    names += (stem + each for each in endings if each.startswith("/") or not stem.endswith((".", "/")))
    return next(filter(exists, (Path(os.path.normpath(folder / each)) for each in names)), None)


def entry_points(folder: Path, exists: Exists = os.path.isfile) -> dict[str, Path]:
    """The file for each subpath that may be imported. The package itself is `.`, and comes first."""
    manifest = manifest_of(folder)
    exports = manifest.get("exports")
    subpaths = exports if any(each.startswith(".") for each in as_map(exports)) else {".": exports}
    main = [as_text(manifest.get(key)) for key in ("types", "typings", "main")]
    stated = {".": [*_targets(as_map(subpaths).get(".")), *filter(None, main), "index"]}
    for subpath, value in as_map(subpaths).items():
        for each, targets in _expanded(folder, subpath, list(_targets(value))).items():
            stated.setdefault(each, targets)
    found = {}
    for subpath, targets in stated.items():
        paths = (declarations(folder, each, exists) for each in targets)
        if path := next((each for each in paths if each and each.is_relative_to(folder)), None):
            found[subpath] = path
    return found


def _targets(value: object) -> Iterator[str]:
    """The files of an export, under whichever conditions, the likeliest to have types first."""
    if isinstance(value, str):
        yield value
    for each in [*as_list(value), *map(as_map(value).get, _CONDITIONS)]:
        if each:
            yield from _targets(each)


def _expanded(folder: Path, subpath: str, targets: list[str]) -> dict[str, list[str]]:
    """A `*` stands for the files that fit. Where it opens every file of the package, it singles out none."""
    if "*" not in subpath:
        return {subpath: targets}
    before, star, after = next(iter(targets), "").partition("*")
    if not star or before == "./" or ".." in before or not before.startswith("./"):
        return {}
    ending = re.sub(r"(?:\.d)?\.[mc]?[jt]sx?$", "", after)
    pattern = re.compile(rf"{re.escape(before[2:])}(.+){re.escape(ending)}(?:\.d)?\.[mc]?tsx?")
    paths = sorted(
        each.relative_to(folder).as_posix() for each in (folder / before.rpartition("/")[0]).rglob("*ts")
    )
    names = (found[1].removesuffix(".d") for each in paths if (found := pattern.fullmatch(each)))
    return {subpath.replace("*", name): [each.replace("*", name) for each in targets] for name in names}
