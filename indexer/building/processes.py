"""How a build's processes are set up. It imports no reader, so as to take effect before they are loaded."""

import atexit
import gc
import multiprocessing
import os
import signal
import threading
from collections.abc import Iterator
from contextlib import contextmanager

# Parsing makes millions of short-lived objects, and hardly any cycles.
_OBJECTS_A_COLLECTION = 100_000


@contextmanager
def rare_collections(objects_between: int = _OBJECTS_A_COLLECTION) -> Iterator[None]:
    """With 0, Python does not look for cycles at all."""
    usual = gc.get_threshold()
    gc.set_threshold(objects_between)
    try:
        yield
    finally:
        gc.set_threshold(*usual)


def start_worker() -> None:
    gc.set_threshold(_OBJECTS_A_COLLECTION)
    # On its way out Python would look through all its caches for cycles, while the writer needs the core.
    atexit.register(gc.freeze)
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=_end_with_parent, daemon=True).start()


def _end_with_parent() -> None:
    """A killed build must leave no worker behind."""
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)
