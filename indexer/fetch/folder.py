"""Replaces a fetched folder only once its new copy is complete."""

import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from filelock import FileLock, Timeout

from indexer.fetch.limits import FetchError
from indexer.sources.fetched import RECORD


@contextmanager
def new_copy(folder: Path) -> Iterator[Path]:
    """An empty folder, which takes the place of `folder` if the block leaves a record in it."""
    folder = folder.resolve()
    try:
        with _workshop(folder) as workshop:
            if folder.exists() and not (folder / RECORD).is_file() and any(folder.iterdir()):
                raise FetchError(f"{folder} holds files that were not fetched.", "Choose another --out.")
            new = workshop / "new"
            new.mkdir()
            yield new
            if (new / RECORD).is_file():
                if folder.exists():
                    folder.rename(workshop / "old")
                new.rename(folder)
    except Timeout as error:
        raise FetchError(f"Another fetch is writing {folder}.", "Wait for it to end.") from error
    except OSError as error:
        cause = f"{error.filename or folder}: {error.strerror}."
        raise FetchError(cause, "Check --out, and the free space.") from error


@contextmanager
def _workshop(folder: Path) -> Iterator[Path]:
    """A hidden folder beside it, so on the same file system, that one run at a time holds."""
    workshop = folder.parent / f".{folder.name}.partial"
    created = [each for each in workshop.parents if not each.exists()]
    workshop.mkdir(parents=True, exist_ok=True)
    lock = FileLock(workshop / "lock", blocking=False)
    lock.acquire()
    try:
        _recover(folder, workshop)
        yield workshop
    finally:
        _recover(folder, workshop)
        lock.release()
        with suppress(OSError):
            (workshop / "lock").unlink(missing_ok=True)
            for each in (workshop, *created):
                each.rmdir()


def _recover(folder: Path, workshop: Path) -> None:
    """Puts back a copy that a run had moved aside when it stopped, and removes the rest of its work."""
    if (workshop / "old").exists() and not folder.exists():
        (workshop / "old").rename(folder)
    for path in filter(Path.is_dir, workshop.iterdir()):
        shutil.rmtree(path, ignore_errors=True)
