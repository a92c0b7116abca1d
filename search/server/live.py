"""Follows an index, and moves to each new generation once that is known to be sound."""

import atexit
import logging
import threading
import time
import weakref
from pathlib import Path

from search.docsearch import Engine
from search.errors import DocBudgetError
from search.index.installed import outdated_packages
from search.index.manifest import REBUILD
from search.releases.location import Location
from search.server.logs import event, log
from search.server.metrics import Metrics

_POLL_SECONDS = 0.4
# A generation that failed may only have been half copied.
_RETRY_SECONDS = 1.0
_LONGEST_RETRY_SECONDS = 60.0
_EXIT_WAIT_SECONDS = 3
_PACKAGE_CHECK_SECONDS = 30


class LiveIndex:
    """A call reads `engine` once, so its whole answer comes from one generation."""

    def __init__(self, address: str, headroom: float, metrics: Metrics) -> None:
        self._location, self._headroom, self._metrics = Location(address), headroom, metrics
        self._stamp = self._location.stamp()
        self.engine = self._open()
        self._failed: str | None = None
        self._retry_at = self._delay = 0.0
        self._folder, self._outdated, self._check_at = Path(address), list[str](), 0.0
        # At exit Python removes the temporary folders in use. A reload must not be filling one just then.
        reloading = threading.Lock()
        atexit.register(reloading.acquire, timeout=_EXIT_WAIT_SECONDS)
        threading.Thread(
            target=_follow, args=(weakref.ref(self), reloading), name="docbudget-reload", daemon=True
        ).start()

    def refresh(self) -> None:
        stamp = ""
        try:
            stamp = self._location.stamp()
            if stamp == self._stamp or (stamp == self._failed and time.monotonic() < self._retry_at):
                return
            engine = self._open()
            if stamp == self._failed and self._location.stamp() != stamp:
                return  # a later generation took the failed one's place, and the next poll opens that
            self.engine, self._stamp, self._failed = engine, stamp, None
        except DocBudgetError as error:
            if stamp != self._failed:
                self._failed, self._delay = stamp, _RETRY_SECONDS
                self._metrics.reloads.labels("failed").inc()
                serving = self.engine.snapshot.manifest.id
                event("reload_failed", logging.ERROR, reason=error.cause, serving=serving)
            self._retry_at = time.monotonic() + self._delay
            self._delay = min(self._delay * 1.5, _LONGEST_RETRY_SECONDS)
        else:
            self._metrics.reloads.labels("ok").inc()
            event("reloaded", index=self.engine.snapshot.manifest.id)

    def check_packages(self) -> None:
        """Says once that packages were upgraded or removed after the index was built from them."""
        if time.monotonic() >= self._check_at:
            self._check_at = time.monotonic() + _PACKAGE_CHECK_SECONDS
            before, self._outdated = self._outdated, outdated_packages(self._folder)
            if set(self._outdated) - set(before):
                event("index_outdated", logging.WARNING, packages=self._outdated, remedy=REBUILD)

    def _open(self) -> Engine:
        return Engine(self._location.open(), self._headroom)


def _follow(reference: "weakref.ref[LiveIndex]", reloading: threading.Lock) -> None:
    """Ends with its index. A mounted app gets no start-up or shut-down call to tie this to."""
    while True:
        time.sleep(_POLL_SECONDS)
        if (index := reference()) is None:
            return
        try:
            with reloading:
                index.refresh()
                index.check_packages()
        except Exception:
            # A process on its way out starts no thread, and checking an index needs some.
            if not threading.main_thread().is_alive():
                return
            log.exception("reload_crashed")
        del index
