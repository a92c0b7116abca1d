"""Spreads the reading of files over processes, when there is enough of it."""

import multiprocessing
import os
import sys
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import BrokenExecutor, ProcessPoolExecutor
from contextlib import ExitStack
from functools import partial
from itertools import chain
from multiprocessing.context import SpawnContext, SpawnProcess
from types import ModuleType
from typing import TypeVar

from indexer.building.processes import start_worker
from indexer.building.reading import batches_of, read_files
from indexer.joining import join_entries
from indexer.readers.outcome import Outcome
from indexer.sites.source_file import SourceFile
from search.errors import DocBudgetError

# Below this, starting a process and loading its vocabulary costs more than it saves.
_BYTES_A_WORKER = 1_000_000
_MOST_WORKERS = 8
# Larger groups of files are quicker to read, and smaller ones keep all workers busy to the end.
_GROUPS_A_WORKER, _LARGEST_GROUP = 32, 40

Task = TypeVar("Task")
Result = TypeVar("Result")


class _Worker(SpawnProcess):
    def start(self) -> None:
        """Python would run the caller's script again in the worker, which needs nothing of it.

        That fails for a script on standard input, and repeats all that an unguarded one does.
        """
        script = sys.modules["__main__"]
        sys.modules["__main__"] = ModuleType("__main__")
        try:
            super().start()
        finally:
            sys.modules["__main__"] = script


class _Spawning(SpawnContext):
    """Spawn works on every platform, and is safe beside the progress bar's thread."""

    Process = _Worker


class Workers(ExitStack):
    def __init__(self, files: Sequence[SourceFile], encoding: str) -> None:
        super().__init__()
        self._files = files
        self._encoding = encoding
        cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
        self._count = min(
            cores, _MOST_WORKERS, len(files), sum(each.size for each in files) // _BYTES_A_WORKER
        )
        self._pool = None
        # A daemon, such as a task queue's worker, may start no process.
        if self._count > 1 and not multiprocessing.current_process().daemon:
            self._pool = ProcessPoolExecutor(self._count, _Spawning(), start_worker)
            # The index is written while they exit.
            self.callback(self._pool.shutdown, wait=False, cancel_futures=True)

    def read(self) -> Iterator[Outcome]:
        return self._map(partial(read_files, encoding=self._encoding), self._files)

    def join_and_batch(self, read: Sequence[tuple[SourceFile, Outcome]]) -> None:
        waiting = [outcome for _, outcome in read if outcome.entries]
        join_entries(read)
        batches = self._map(partial(batches_of, encoding=self._encoding), [each.entries for each in waiting])
        for outcome, batch in zip(waiting, batches, strict=True):
            outcome.batch = batch

    def _map(
        self, function: Callable[[Sequence[Task]], list[Result]], tasks: Sequence[Task]
    ) -> Iterator[Result]:
        size = min(_LARGEST_GROUP, 1 + len(tasks) // (max(1, self._count) * _GROUPS_A_WORKER))
        groups = (tasks[at : at + size] for at in range(0, len(tasks), size))
        try:
            yield from chain.from_iterable((self._pool.map if self._pool else map)(function, groups))
        except BrokenExecutor as error:
            raise DocBudgetError(
                "A build worker crashed or was killed.",
                "Build again. If it printed no error above, check the memory that is free.",
            ) from error
