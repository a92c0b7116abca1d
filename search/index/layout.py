"""The index folder: immutable generations, and a pointer that names the current one.

CURRENT            the name of the generation being served, replaced atomically
release-<random>/  a complete index
docbudget.lock     held while a generation is written
"""

import os
import re
import secrets
import shutil
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from search.errors import IndexUnavailableError
from search.index.manifest import MANIFEST, Manifest, damaged

DEFAULT_INDEX = Path(".docbudget")
LOCK = "docbudget.lock"
_POINTER = "CURRENT"
_GENERATION = re.compile(r"release-[0-9a-f]{16}")
# tantivy raises ValueError for everything, so only the text tells a full disk from a bug.
_TANTIVY_IO_FAILURE = re.compile(r"[\w ]+(?= \(os error \d+\))|(?<=message: \")[^\"]+|io::Error")


def current_generation(index: Path) -> Path:
    try:
        name = (index / _POINTER).read_bytes().decode(errors="replace").strip()
    except OSError as error:
        raise IndexUnavailableError(
            f"{index}: no index here ({error.strerror}).",
            "Run `docbudget build` first, or name the index with --index.",
        ) from error
    if not _GENERATION.fullmatch(name):
        raise damaged(index / _POINTER, "it names no generation")
    return index / name


def is_built_index(folder: Path) -> bool:
    """Whether it is a build's folder, or lies in one of its generations."""
    inside = any(map(_GENERATION.fullmatch, folder.absolute().parts[-2:]))
    return inside or os.path.isfile(folder / _POINTER)  # noqa: PTH113 (never raises)


@contextmanager
def new_generation(index: Path) -> Iterator[Path]:
    """An empty folder that becomes the current generation if the block ends well, and is removed if not."""
    from filelock import FileLock

    try:
        _claim(index)
        with FileLock(index / LOCK):
            _remove_unused_generations(index)
            generation = index / f"release-{secrets.token_hex(8)}"
            generation.mkdir()
            try:
                yield generation
                _make_current(index, generation)
            finally:
                _remove_unused_generations(index)
    except OSError as error:
        raise unwritable(index, error.strerror or str(error)) from error
    except ValueError as error:
        if failure := _TANTIVY_IO_FAILURE.search(str(error)):
            raise unwritable(index, failure[0].strip().replace("io::Error", "a write failed")) from error
        raise


@contextmanager
def kept_generation(index: Path, manifest: Manifest) -> Iterator[Path | None]:
    """For a build that has nothing new: the current generation, unless another build has replaced it."""
    from filelock import FileLock

    try:
        with FileLock(index / LOCK):
            _remove_unused_generations(index)
            generation = current_generation(index)
            yield generation if Manifest.read(generation) == manifest else None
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
    generations = [index / name for name in names if _GENERATION.fullmatch(name)]
    # A damaged pointer is ours to replace only if a generation lies beside it.
    has_index = _pointed_at(index) or any((generation / MANIFEST).exists() for generation in generations)
    if has_index:
        return
    # A first build that was killed, or is still running, has left its lock.
    suspects = names & {_POINTER} if LOCK in names else names - {"lost+found"}
    if foreign := sorted(name for name in suspects if not name.startswith(".")):
        raise IndexUnavailableError(
            f"{index}: this folder holds other files ({foreign[0]}) and no index.",
            "Choose a new or empty folder with --out.",
        )


def _pointed_at(index: Path) -> Path | None:
    with suppress(IndexUnavailableError):
        return current_generation(index)
    return None


def _make_current(index: Path, generation: Path) -> None:
    # Prepared inside the generation, where it can replace nothing and a kill leaves no stray file.
    pointer = generation / _POINTER
    pointer.write_text(generation.name + "\n")
    # All must be on disk before the pointer moves, or a power cut could leave it naming half a generation.
    for path in [*generation.rglob("*"), generation, index]:
        sync(path)
    pointer.replace(index / _POINTER)
    sync(index)


def sync(path: Path) -> None:
    is_windows = sys.platform == "win32"
    # Windows opens no folder, and flushes only a file that is open for writing.
    if is_windows and path.is_dir():
        return
    descriptor = os.open(path, os.O_RDWR if is_windows else os.O_RDONLY)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)


def _remove_unused_generations(index: Path) -> None:
    """Servers that still answer from a removed generation keep its files mapped."""
    keep = _pointed_at(index)
    if keep is None and os.path.lexists(index / _POINTER):
        return  # any of them may be the one that an unreadable pointer names
    for path in index.iterdir():
        if _GENERATION.fullmatch(path.name) and path != keep:
            shutil.rmtree(path, ignore_errors=True)
