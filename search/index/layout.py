"""The index folder: immutable releases, and a pointer that names the current one.

CURRENT            the name of the release being served, replaced atomically
release-<random>/  a complete index
docbudget.lock     held while a release is written
"""

import os
import re
import secrets
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from search.errors import IndexUnavailableError
from search.index.manifest import damaged

DEFAULT_INDEX = Path(".docbudget")
LOCK = "docbudget.lock"
_POINTER = "CURRENT"
_NEXT_POINTER = "CURRENT.next"
_RELEASE = re.compile(r"release-[0-9a-f]{16}")


def current_release(index: Path) -> Path:
    try:
        name = (index / _POINTER).read_bytes().decode(errors="replace").strip()
    except OSError as error:
        raise IndexUnavailableError(
            f"{index}: no index here ({error.strerror}).",
            "Run `python -m indexer build` first, or name the index with --index.",
        ) from error
    if not _RELEASE.fullmatch(name):
        raise damaged(index / _POINTER, "it names no release")
    return index / name


@contextmanager
def new_release(index: Path) -> Iterator[Path]:
    """An empty folder that becomes the current release if the block ends well, and is removed if not."""
    from filelock import FileLock

    try:
        _claim(index)
        with FileLock(index / LOCK):
            _remove_unused_releases(index)
            release = index / f"release-{secrets.token_hex(8)}"
            release.mkdir()
            try:
                yield release
                _make_current(index, release)
            finally:
                _remove_unused_releases(index)
    except OSError as error:
        raise unwritable(index, error.strerror or str(error)) from error


def unwritable(index: Path, reason: str) -> IndexUnavailableError:
    return IndexUnavailableError(
        f"{index}: cannot write the index: {reason}.",
        "Free some space or choose another folder. The previous index is unchanged.",
    )


def _claim(index: Path) -> None:
    """Refuse a folder that holds other files and no index, so that nothing of the user's is replaced."""
    index.mkdir(parents=True, exist_ok=True)
    names = {path.name for path in index.iterdir()}
    is_ours = LOCK in names or any(map(_RELEASE.fullmatch, names))
    foreign = sorted(name for name in names if not name.startswith(".") and name != "lost+found")
    if foreign and not is_ours:
        raise IndexUnavailableError(
            f"{index}: this folder holds other files ({foreign[0]}) and no index.",
            "Choose a new or empty folder with --out.",
        )


def _make_current(index: Path, release: Path) -> None:
    (index / _NEXT_POINTER).write_text(release.name + "\n")
    # All must be on disk before the pointer moves, or a power cut could leave it naming half a release.
    for path in [*release.rglob("*"), release, index / _NEXT_POINTER]:
        sync(path)
    (index / _NEXT_POINTER).replace(index / _POINTER)
    sync(index)


def sync(path: Path) -> None:
    descriptor = os.open(path, os.O_RDONLY)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)


def _remove_unused_releases(index: Path) -> None:
    """Servers that still answer from a removed release keep its files mapped."""
    try:
        keep = current_release(index)
    except IndexUnavailableError:
        keep = None
    for path in index.iterdir():
        if _RELEASE.fullmatch(path.name) and path != keep:
            shutil.rmtree(path, ignore_errors=True)
