"""The distributions that a project requires directly."""

import re
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

from indexer.code.package import Dependencies
from indexer.data.values import as_list, as_map, as_text
from search.files import read_text, read_toml

_REQUIREMENT = re.compile(r"([A-Za-z0-9](?:[\w.-]*\w)?)\s*(?:$|[\[(<>=!~;@#\\]|--)", re.ASCII)
_EGG = re.compile(r"[#&]egg=([\w.-]+)")
_INCLUDE = re.compile(r"(?:-r|--requirement)[ =]*(\S+)")
# pip-compile and uv say below each requirement what brought it in.
_VIA = re.compile(r"#\s*via\b")
_VIA_PROJECT = re.compile(r"-r |\((?:pyproject\.toml|setup\.\w+)\)")


def canonical(name: str) -> str:
    return re.sub(r"[-_.]+", "-", name).lower()


def dependencies(folder: Path) -> Dependencies:
    """A `requirements.txt` beside stated dependencies is mostly a lock file, and is then not read."""
    own = _manifest(folder)
    members = as_list(_table(own, "tool", "uv", "workspace").get("members"))
    manifests = [own, *(_manifest(each) for pattern in members for each in _folders(folder, pattern))]
    runtime = [name for each in manifests for name in _runtime(each)]
    runtime = runtime or _first_file(folder, "requirements.in", "requirements.txt", "requirements/base.txt")
    development = [name for each in manifests for name in _development(each)]
    development += _first_file(folder, "requirements-dev.txt", "dev-requirements.txt", "requirements/dev.txt")
    others = {"python", canonical(as_text(_table(own, "project").get("name")))}
    return Dependencies(
        _distinct(runtime, others), _distinct(development, {*others, *map(canonical, runtime)})
    )


def _manifest(folder: Path) -> dict[str, Any]:
    return read_toml(folder / "pyproject.toml") if (folder / "pyproject.toml").is_file() else {}


def _folders(folder: Path, pattern: object) -> list[Path]:
    is_usable = isinstance(pattern, str) and pattern.strip("./") and not Path(pattern).is_absolute()
    return sorted(folder.glob(str(pattern))) if is_usable else []


def _table(table: dict[str, Any], *keys: str) -> dict[str, Any]:
    for key in keys:
        table = as_map(table.get(key))
    return table


def _runtime(manifest: dict[str, Any]) -> list[str]:
    stated = _names(as_list(_table(manifest, "project").get("dependencies")))
    return [*stated, *_table(manifest, "tool", "poetry", "dependencies")]


def _development(manifest: dict[str, Any]) -> list[str]:
    groups = [
        *_table(manifest, "project", "optional-dependencies").values(),
        *_table(manifest, "dependency-groups").values(),
        _table(manifest, "tool", "uv").get("dev-dependencies"),
    ]
    poetry = _table(manifest, "tool", "poetry")
    return [
        *_names(each for group in groups for each in as_list(group)),
        *_table(poetry, "dev-dependencies"),
        *(
            name
            for group in _table(poetry, "group")
            for name in _table(poetry, "group", group, "dependencies")
        ),
    ]


def _names(requirements: Iterable[object]) -> list[str]:
    lines = (each.strip() for each in requirements if isinstance(each, str))
    return [found[1] for line in lines if (found := _EGG.search(line) or _REQUIREMENT.match(line))]


def _first_file(folder: Path, *names: str) -> list[str]:
    path = next((folder / each for each in names if (folder / each).is_file()), None)
    return list(_listed(path, set())) if path else []


def _listed(path: Path, seen: set[Path]) -> Iterator[str]:
    if path.resolve() in seen:
        return
    seen.add(path.resolve())
    # Each part is a requirement with the hashes and comments below it.
    for part in re.split(r"\n(?=[ \t]*(?!--hash)[^\s#])", read_text(path)):
        line = part.strip().partition("\n")[0]
        if included := _INCLUDE.match(line):
            yield from _listed(path.parent / included[1], seen) if "://" not in line else ()
        elif not line.startswith("#") and (not _VIA.search(part) or _VIA_PROJECT.search(part)):
            yield from _names([line])


def _distinct(names: list[str], others: set[str]) -> list[str]:
    return [each for each in dict.fromkeys(map(canonical, names)) if each not in others]
