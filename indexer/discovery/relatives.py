"""Finds the files that a file cannot be read without: the rest of its schema, and its overlays."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterator
from contextlib import suppress
from dataclasses import replace
from pathlib import Path, PurePosixPath
from urllib.parse import unquote, urlsplit

from indexer.data.loading import load_data
from indexer.data.overlays import is_overlay
from indexer.data.values import as_map, as_text
from indexer.discovery.walk import is_excluded
from indexer.readers.formats import format_of
from indexer.sites.source_file import SourceFile
from indexer.sources.peers import Peers
from search.errors import InputError
from search.files import decode, read_bytes, read_text

_DATA = (".json", ".yaml", ".yml")
_OVERLAY = re.compile(r"""(?:^|["'{])overlay["']?\s*:\s*["']?1(?:\.\d+)*["']?\s*(?:[,}#]|$)""", re.M)
_OVERLAY_NAME = re.compile(r"(?:^|[._-])overlay$", re.IGNORECASE)
_TARGET = re.compile(r"""\btarget["']?\s*:\s*["']?\$[.\[]""")
_SPEC = re.compile(r"""(?:^|["'{])(?:openapi|swagger|asyncapi)["']?\s*:\s*["']?\d""", re.M)


def assign_peers(files: list[SourceFile]) -> None:
    """Files that were named one by one, as a shell expands `*.proto`, belong together too."""
    groups: dict[tuple[object, ...], list[SourceFile]] = defaultdict(list)
    for file in files:
        if (found := format_of(file.relative.suffix)) and found.spans_files:
            folder = None if file.source.path == file.path else file.root
            groups[found, folder, file.source.name, file.version].append(file)
    for group in groups.values():
        peers = Peers.of(each.location for each in group)
        for file in group:
            file.peers = peers


def assign_overlays(files: list[SourceFile], passed_over: dict[str, str], warnings: list[str]) -> None:
    """Takes the overlays out of `files`, and gives each to its specs, in the order of their names."""
    data = {each.location: each for each in files if each.relative.suffix.lower() in _DATA}
    candidates = {each.location: each for file in data.values() for each in _neighbours(file)} | data
    for path, file in sorted(candidates.items()):
        if (extended := _extended_by(file)) is None:
            continue
        targets = _targets(path, extended, candidates)
        for target in targets:
            # An overlay that is named alone stands for its spec.
            if target not in data and path in data and file.source.path == file.path:
                data[target] = candidates[target]
                files.append(data[target])
            candidates[target].overlays.append(file.path)
        if path in data:
            files[:] = [each for each in files if each.location != path]
            passed_over[str(file.path)] = (
                "an overlay, read as part of its spec" if targets else "an overlay of no spec"
            )
            if not targets:
                wanted = (
                    f"{extended[:200]}, which it extends, is not" if extended else "no spec stands beside it"
                )
                warnings.append(f"{file.path}:1: the overlay is not applied: {wanted} in the source.")


def _neighbours(file: SourceFile) -> Iterator[SourceFile]:
    """Of a source that is one file."""
    for path in sorted(file.root.iterdir()) if file.source.path == file.path else ():
        is_data = path.suffix.lower() in _DATA and not path.name.startswith(".")
        if is_data and file.is_inside(path) and path.is_file() and not is_excluded(path.name, file.source):
            yield replace(file, relative=PurePosixPath(path.name), address="", overlays=[], warnings=[])


def _extended_by(file: SourceFile) -> str | None:
    """What its `extends` says, which may be nothing. None for a file that is no overlay."""
    is_named = _OVERLAY_NAME.search(file.relative.stem) is not None
    try:
        raw = read_bytes(file.path)
        # Most files are told from their bytes, in whichever encoding, with no time spent on decoding.
        if not is_named and b"overlay" not in raw.replace(b"\0", b""):
            return None
        text = decode(raw, file.path)
    except InputError:
        return None
    # One that is empty or has lost its version is still taken, since it may be meant to hide something.
    is_meant = is_named and (not text.strip() or _TARGET.search(text) is not None) and not _SPEC.search(text)
    if not is_meant and not (_OVERLAY.search(text) and "target" in text):
        return None
    data = load_data(text, file.path)
    return as_text(as_map(data).get("extends")) if is_meant or is_overlay(data) else None


def _targets(overlay: Path, extended: str, files: dict[Path, SourceFile]) -> list[Path]:
    if extended and "://" not in extended:
        stated = (overlay.parent / unquote(extended)).resolve()
        return [
            each for each in files if each.name == stated.name and each.resolve() == stated and _is_spec(each)
        ]
    fetched = [path for path, file in files.items() if extended and file.address == extended]
    return fetched or _specs_beside(overlay, extended, files)


def _specs_beside(overlay: Path, address: str, files: Collection[Path]) -> list[Path]:
    """The one that the address or the overlay is named after, else all of them."""
    # Overlays are also kept in a folder of their own, beside the spec.
    for folder in overlay.parents[:2]:
        if beside := [each for each in files if each.parent == folder and each != overlay and _is_spec(each)]:
            name = PurePosixPath(urlsplit(address).path).stem if address else overlay.name.partition(".")[0]
            return [each for each in beside if each.stem == re.sub(r"[-_]overlay$", "", name)] or beside
    return []


def _is_spec(path: Path) -> bool:
    with suppress(InputError):
        return _SPEC.search(read_text(path)) is not None
    return False
