"""Changes a file that is the user's: a config of ours, or another program's."""

import os
import secrets
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from search.errors import InputError, as_input_error

_LOCK_WAIT_SECONDS = 30


@contextmanager
def editing(path: Path) -> Iterator[str]:
    """Gives the saved text, and makes another command that edits this file wait for the block's end."""
    from filelock import SoftFileLock, Timeout

    target = Path(os.path.realpath(path))
    # The soft lock leaves no file behind in the user's folder.
    lock = SoftFileLock(target.with_name(f".{target.name}.lock"), timeout=_LOCK_WAIT_SECONDS)
    with as_input_error(path):
        try:
            lock.acquire()
        except Timeout as error:
            raise InputError(
                f"{path}: another command is changing it.", f"If none is running, delete {lock.lock_file}."
            ) from error
    try:
        yield saved_text(path)
    finally:
        lock.release()


def saved_text(path: Path) -> str:
    """The exact text, so that it can be written back; empty if there is no such file."""
    try:
        with as_input_error(path), suppress(FileNotFoundError):
            return path.read_bytes().decode()
    except UnicodeDecodeError as error:
        raise InputError(f"{path}: not UTF-8 text, so it was left alone.", "Save it as UTF-8.") from error
    return ""


def save_text(path: Path, text: str, *, private: bool = False) -> None:
    """Atomic. A link stays a link, and the file keeps its mode unless it now holds a secret."""
    target = Path(os.path.realpath(path))
    partial = target.with_name(f".{target.name}.{secrets.token_hex(4)}")
    with as_input_error(path):
        target.parent.mkdir(parents=True, exist_ok=True)
        partial.touch(0o600 if private or target.exists() else 0o666, exist_ok=False)
        try:
            partial.write_bytes(text.encode())
            if target.exists() and not private:
                shutil.copymode(target, partial)
            partial.replace(target)
        finally:
            partial.unlink(missing_ok=True)
