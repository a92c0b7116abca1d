"""Polite HTTP: robots.txt, back-off, bounded redirects, and no download of what the old copy holds."""

import asyncio
import hashlib
import time
from collections.abc import Awaitable, Callable, Collection, Sequence
from contextlib import suppress
from dataclasses import replace
from datetime import UTC, datetime
from email.utils import parsedate_to_datetime
from pathlib import Path
from typing import TypeVar

from httpx2 import URL, AsyncClient, HTTPError, InvalidURL, Response
from protego import Protego
from socksio import SOCKSError
from tenacity import AsyncRetrying, retry_if_exception_type, stop_after_attempt, wait_exponential

from indexer.fetch.addresses import resolved
from indexer.fetch.client import AGENT
from indexer.fetch.limits import FetchError, Limits
from indexer.fetch.media import self_describing, suffix_of
from indexer.fetch.old_copy import CACHE, OldCopy
from indexer.fetch.scope import CrawlScope
from indexer.sources.fetched import SavedFile
from search.files import MAX_FILE_BYTES

# A URL with this fragment is asked for with `Accept: text/markdown`, and is kept apart from its HTML.
AS_MARKDOWN = "as-markdown"
_AT_ONCE = 4
_MOST_REDIRECTS = 5
_ATTEMPTS = 3
_MOST_REFUSALS = 8

Item = TypeVar("Item")
Result = TypeVar("Result")


class AbsentError(Exception):
    """There is nothing to take at this URL. The argument says why."""


class WithheldError(AbsentError):
    """There is a page, but it is not to be taken."""


class FailedError(AbsentError):
    """There may be a page, but the server did not give it."""


class RefusedError(FailedError):
    """The server wants credentials, or other ones."""


class _PassingError(FailedError):
    """Worth another attempt."""


class Downloads:
    def __init__(
        self,
        client: AsyncClient,
        scope: CrawlScope,
        limits: Limits,
        old: OldCopy,
        folder: Path,
    ) -> None:
        self._client, self._scope, self.old = client, scope, old
        self.limits, self.folder = limits, folder
        self._deadline = time.monotonic() + limits.seconds
        self._size = 0
        self._paused_until = self._next_turn = 0.0
        self.robots = Protego.parse("")
        self.done: dict[str, SavedFile] = {}
        # Each with the reason.
        self.unread_listings: dict[str, str] = {}
        # As a storage bucket does, where 403 then means no more than 404.
        self.forbids_what_is_absent = False
        (folder / CACHE).mkdir()

    def path(self, saved: SavedFile) -> Path:
        return self.folder / CACHE / saved.sha256

    def derived(self, source: SavedFile, text: str) -> SavedFile:
        """A file that holds `text`, which was made from the download `source`."""
        if text == self.text(source):
            return source
        saved = replace(source, sha256=hashlib.sha256(text.encode()).hexdigest())
        self.path(saved).write_bytes(text.encode())
        return saved

    def text(self, saved: SavedFile) -> str:
        """Good enough to find links in. The build decodes the file with more care."""
        return self.path(saved).read_text("utf-8-sig", errors="replace")

    async def read_robots(self) -> None:
        """RFC 9309: a missing file allows everything, and a failing one nothing."""
        url = self._scope.start.copy_with(raw_path=b"/robots.txt")
        try:
            saved = await self._followed(url, (".txt", ".md"), self._scope.is_on_host, "")
            self.robots = Protego.parse(self.text(saved))
        except _PassingError as error:
            raise FetchError(f"{url}: {error}.", "Check the address, or try later.") from error
        except AbsentError:
            pass

    async def get(self, url: URL, suffixes: Collection[str], as_of: str = "") -> SavedFile:
        """Raises `AbsentError`; or `FetchError`, when going on would lose a file of the old copy."""
        return await self._followed(url, suffixes, self._scope.holds, as_of)

    async def optional(self, url: URL, suffixes: Collection[str], as_of: str = "") -> SavedFile | None:
        with suppress(AbsentError):
            return await self.get(url, suffixes, as_of)
        return None

    async def listing(
        self, url: URL, suffixes: Collection[str], *, is_declared: bool = False
    ) -> SavedFile | None:
        """Notes one that should be there, and is not."""
        try:
            return await self._followed(url, suffixes, self._scope.is_on_host, "")
        except AbsentError as error:
            if is_declared or isinstance(error, _PassingError) or self.old.had(url, suffixes):
                self.unread_listings[str(url)] = str(error)
            return None

    async def _followed(
        self, url: URL, suffixes: Collection[str], may_visit: Callable[[URL], bool], as_of: str
    ) -> SavedFile:
        for _ in range(_MOST_REDIRECTS + 1):
            if not may_visit(url):
                raise AbsentError(f"it leads to {url}, outside {self._scope.prefix}")
            if not self.robots.can_fetch(str(url), AGENT):
                raise WithheldError("robots.txt forbids it")
            result = self.done.get(str(url)) or await self._retried(url, suffixes, as_of)
            if isinstance(result, SavedFile):
                result = self.done.setdefault(result.url, result)
                if result.suffix not in suffixes:
                    raise AbsentError("it is not documentation")
                return result
            url = result.copy_with(fragment=url.fragment or None)
        raise AbsentError(f"it redirects more than {_MOST_REDIRECTS} times")

    async def _retried(self, url: URL, suffixes: Collection[str], as_of: str) -> SavedFile | URL:
        retrying = AsyncRetrying(
            retry=retry_if_exception_type(_PassingError),
            stop=stop_after_attempt(_ATTEMPTS),
            wait=wait_exponential(0.25),
            reraise=True,
        )
        try:
            return await retrying(self._request, url, suffixes, as_of)
        except FailedError as error:
            if self.old.needs(url):
                raise FetchError(f"{url}: {error}.", "Try again later.") from error
            raise

    async def _request(self, url: URL, suffixes: Collection[str], as_of: str) -> SavedFile | URL:
        old = self.old.intact(url)
        conditions = _conditions(old) if old else {}
        if old and not conditions and as_of and as_of == old.listed_as_of:
            return self._reused(old)
        accepted = {"Accept": "text/markdown"} if url.fragment == AS_MARKDOWN else {}
        return await self._answer(url, conditions | accepted, old, suffixes, as_of)

    async def _answer(
        self, url: URL, headers: dict[str, str], old: SavedFile | None, suffixes: Collection[str], as_of: str
    ) -> SavedFile | URL:
        for refusals in range(_MOST_REFUSALS):
            await self._take_turn()
            try:
                async with self._client.stream("GET", url, headers=headers) as response:
                    status, wait = response.status_code, response.headers.get("Retry-After", "")
                    if status == 429 or (status == 503 and wait):
                        self._pause(max(_seconds(wait), 0.5 * 2**refusals))
                    elif status == 304 and old:
                        return self._reused(old)
                    elif response.has_redirect_location:
                        return _target(url, response)
                    else:
                        return replace(await self._saved(url, response, suffixes), listed_as_of=as_of)
            except InvalidURL as error:
                raise AbsentError("it redirects to no valid address") from error
            except (HTTPError, SOCKSError) as error:
                raise _PassingError(str(error).rstrip(".") or "the server did not answer in time") from error
        raise FetchError(f"{url}: the server still asks for fewer requests.", "Try again later.")

    async def _saved(self, url: URL, response: Response, suffixes: Collection[str]) -> SavedFile:
        status, headers = response.status_code, response.headers
        if status != 200:
            raise self._error_for(status)
        content_type = headers.get("Content-Type", "")
        if "noindex" in headers.get("X-Robots-Tag", "") and "html" in content_type:
            raise WithheldError("it is marked noindex")
        if (suffix := suffix_of(content_type, url.path)) not in suffixes:
            raise AbsentError("it is not documentation")
        content = await self._body(response)
        if suffix != ".xml":
            content = self_describing(content, response.charset_encoding)
        # Many sites answer every unknown address with a page of theirs.
        if suffix != ".html" and content[:200].lstrip().lower().startswith((b"<!doctype html", b"<html")):
            suffix = ".html"
        checksum = hashlib.sha256(content).hexdigest()
        saved = SavedFile(
            str(url), str(url), checksum, suffix, headers.get("ETag", ""), headers.get("Last-Modified", "")
        )
        self.path(saved).write_bytes(content)
        return saved

    def _error_for(self, status: int) -> AbsentError:
        if status >= 500 or status == 408:
            return _PassingError(f"HTTP {status}")
        is_refusal = status == 401 or (status == 403 and not self.forbids_what_is_absent)
        return RefusedError(f"HTTP {status}") if is_refusal else AbsentError(f"HTTP {status}")

    async def _body(self, response: Response) -> bytes:
        content = bytearray()
        async for chunk in response.aiter_bytes():
            content += chunk
            self._count(len(chunk))
            if len(content) > MAX_FILE_BYTES:
                raise FailedError("it is larger than the limit of 128 MB")
        return bytes(content)

    def _reused(self, old: SavedFile) -> SavedFile:
        self._count(self.old.copy(old, self.path(old)))
        return old

    def _count(self, size: int) -> None:
        self._size += size
        self.limits.check_size(self._size)

    def _pause(self, seconds: float) -> None:
        """Holds back every request, not only the one that was refused."""
        self._paused_until = max(self._paused_until, time.monotonic() + seconds)
        if self._paused_until > self._deadline:
            raise FetchError(
                f"The server asks to wait {seconds:,.0f} seconds, which passes the time limit.",
                "Try later, or raise --max-seconds.",
            )

    async def _take_turn(self) -> None:
        while (wait := max(self._paused_until, self._next_turn) - time.monotonic()) > 0:
            await asyncio.sleep(wait)
        self._next_turn = time.monotonic() + (self.robots.crawl_delay(AGENT) or 0)


async def in_parallel(work: Callable[[Item], Awaitable[Result]], items: Sequence[Item]) -> list[Result]:
    """The results in the order of the items, of which a few are worked on at a time."""
    results: dict[int, Result] = {}
    waiting = enumerate(items)

    async def worker() -> None:
        for number, item in waiting:
            results[number] = await work(item)

    try:
        async with asyncio.TaskGroup() as workers:
            for _ in range(_AT_ONCE):
                workers.create_task(worker())
    except ExceptionGroup as group:
        raise group.exceptions[0] from None
    return [results[number] for number in range(len(items))]


def _conditions(old: SavedFile) -> dict[str, str]:
    stated = {"If-None-Match": old.etag, "If-Modified-Since": old.last_modified}
    return {name: value for name, value in stated.items() if value and value.isascii()}


def _target(url: URL, response: Response) -> URL:
    if (target := resolved(response.headers["Location"], url)) is None:
        raise AbsentError("it redirects to no valid address")
    return target


def _seconds(retry_after: str) -> float:
    with suppress(ValueError, TypeError):
        if retry_after.isdecimal():
            return float(retry_after)
        return (parsedate_to_datetime(retry_after) - datetime.now(UTC)).total_seconds()
    return 0
