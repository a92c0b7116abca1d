"""Chooses what to take from a site: what it offers agents, else its sitemap, else what its links reach."""

import asyncio
import re
from collections import deque
from collections.abc import Awaitable, Callable, Iterable
from dataclasses import replace

from httpx2 import URL

from indexer.fetch import media
from indexer.fetch.downloads import AbsentError, Downloads, FailedError
from indexer.fetch.limits import FetchError, Limits
from indexer.fetch.order import Via
from indexer.fetch.scope import CrawlScope, page_key, resolved
from indexer.fetch.sitemaps import names_a_sitemap, sitemap_pages
from indexer.fetch.twins import PAGES_TRIED, Twins
from indexer.sources.fetched import SavedFile

_AT_ONCE = 4
_MOST_FAILURES = 10
_PAGE = (".html", ".md", *media.DATA)
_TEXT = (".txt", ".md")
# Followed from a page only if they look like a spec: the rest are downloads, or sources of the pages.
_NOT_A_PAGE = re.compile(
    r"\.(?:png|jpe?g|gif|svg|webp|ico|css|pdf|zip|t?gz|whl|mp4|woff2?|xml|txt|mdx?|rst|py|ipynb|json|ya?ml)$",
    re.I,
)
_SPEC = re.compile(r"(?:openapi|swagger)[^/]*\.(?:json|ya?ml)$", re.I)


class SiteCopier:
    def __init__(
        self, downloads: Downloads, scope: CrawlScope, limits: Limits, progress: Callable[[int, int], None]
    ) -> None:
        self._downloads, self._scope, self._limits, self._progress = downloads, scope, limits, progress
        self._seen: set[str] = set()
        self._visited = self._failures = 0
        self._twins = Twins(downloads)
        self.pages: dict[str, SavedFile] = {}
        self.skipped: dict[str, str] = {}
        self.generator = ""

    async def copy(self, only: Via | None) -> str:
        """Fills `pages`, and says how they were found."""
        start = self._scope.start
        named = start.path.rpartition("/")[2]
        if named in (Via.LLMS_FULL, Via.LLMS):
            only = Via(named)
        elif names_a_sitemap(start):
            only = Via.SITEMAP
        elif await self._copy_file():
            return "its URL"
        ways: dict[Via, Callable[[], Awaitable[None]]] = {
            Via.LLMS_FULL: lambda: self._copy_llms_full(needs_addresses=not only),
            Via.LLMS: self._copy_llms,
            Via.SITEMAP: self._copy_sitemap,
            Via.LINKS: lambda: self._visit_all([start], self._crawled),
        }
        for via in [only] if only else Via:
            self._seen.clear()
            self._visited = 0
            await ways[via]()
            if self.pages:
                return via
        if not only:
            await self._copy_llms_full(needs_addresses=False)
        if self.pages:
            return Via.LLMS_FULL
        cause = self.skipped.get(str(start)) or f"it has no {only or 'page'} to take"
        raise FetchError(f"{start}: {cause}.", "Give the address at which the documentation opens.")

    async def _copy_file(self) -> bool:
        """A spec with the files that it refers to, or one Markdown page. Any other URL opens a site."""
        saved = await self._downloads.optional(self._scope.start, (*_PAGE, ".txt"))
        if saved and saved.suffix == ".html":
            self.generator = media.html_facts(self._downloads.text(saved), URL(saved.url)).generator
        elif saved and saved.suffix in media.DATA:
            await self._visit_all([URL(saved.url)], self._listed)
        elif saved and self._scope.names_a_file:
            self._keep(saved, saved.url)
        return bool(self.pages)

    async def _copy_llms_full(self, *, needs_addresses: bool) -> None:
        saved = await self._downloads.optional(self._scope.prefix.join(Via.LLMS_FULL), _TEXT)
        # Without its pages' addresses, every answer would link to the one huge file.
        if saved and (not needs_addresses or media.states_addresses(self._downloads.text(saved))):
            self._keep(replace(saved, suffix=".txt"), saved.url)

    async def _copy_llms(self) -> None:
        await self._visit_all(await self._llms_links(self._scope.prefix.join(Via.LLMS)), self._listed)

    async def _llms_links(self, url: URL) -> list[URL]:
        saved = await self._downloads.optional(url, _TEXT)
        return media.markdown_links(self._downloads.text(saved), URL(saved.url)) if saved else []

    async def _copy_sitemap(self) -> None:
        dates = await sitemap_pages(self._downloads, self._scope, self._limits)
        await self._visit_all(dates, lambda url: self._listed(url, dates.get(url, "")))

    async def _visit_all(self, urls: Iterable[URL], visit: Callable[[URL], Awaitable[list[URL]]]) -> None:
        """Visits each URL, then those that the visits return."""
        waiting = deque(self._new(urls))

        async def work() -> None:
            while waiting:
                waiting.extend(await self._visited_once(waiting.popleft(), visit))

        # Alone at first, so that what is learnt about twins is the same on every run.
        while waiting and self._visited < PAGES_TRIED:
            waiting.extend(await self._visited_once(waiting.popleft(), visit))
        try:
            async with asyncio.TaskGroup() as workers:
                for _ in range(_AT_ONCE):
                    workers.create_task(work())
        except ExceptionGroup as group:
            raise group.exceptions[0] from None

    async def _visited_once(self, url: URL, visit: Callable[[URL], Awaitable[list[URL]]]) -> list[URL]:
        found = []
        try:
            found = self._new(await visit(url))
        except AbsentError as error:
            self.skipped[str(url)] = str(error)
            self._failures += isinstance(error, FailedError)
            if self._failures > _MOST_FAILURES:
                cause = f"More than {_MOST_FAILURES} pages failed, such as {url}: {error}."
                raise FetchError(cause, "Try again later.") from error
        self._visited += 1
        self._progress(self._visited, len(self._seen))
        return found

    def _new(self, urls: Iterable[URL]) -> list[URL]:
        new = []
        for url in urls:
            if (key := page_key(url)) not in self._seen and self._scope.holds(url):
                self._seen.add(key)
                new.append(url)
        self._limits.check_pages(len(self._seen))
        return new

    async def _listed(self, url: URL, as_of: str = "") -> list[URL]:
        if url.path.endswith(f"/{Via.LLMS}"):
            return await self._llms_links(url)
        if url.path.endswith(f"/{Via.LLMS_FULL}"):
            return []
        if twin := await self._twins.of(url, as_of):
            self._keep(twin, str(url))
            return []
        return await self._page(url, as_of, follows_links=False)

    async def _crawled(self, url: URL) -> list[URL]:
        return await self._page(url, "", follows_links=True)

    async def _page(self, url: URL, as_of: str, *, follows_links: bool) -> list[URL]:
        saved = await self._downloads.get(url, _PAGE if follows_links else (*_PAGE, ".txt"), as_of)
        url = URL(saved.url)
        if saved.suffix != ".html":
            self._keep(saved, await self._twins.page_of(url) if saved.suffix == ".md" else saved.url)
            return media.references(self._downloads.text(saved), url) if saved.suffix in media.DATA else []
        facts = media.html_facts(self._downloads.text(saved), url)
        if facts.redirect and page_key(facts.redirect) != page_key(url):
            self.skipped[saved.url] = f"it leads to {facts.redirect}"
            return [facts.redirect]
        if facts.is_indexable:
            twin = facts.twin and await self._downloads.optional(facts.twin, (".md",))
            self._keep(twin or await self._twins.of(url, as_of) or saved, saved.url)
        else:
            self.skipped[saved.url] = "it is marked noindex"
        return self._pages_linked(facts) if follows_links else []

    def _pages_linked(self, facts: media.HtmlFacts) -> list[URL]:
        links = (resolved(each, facts.base) for each in facts.links)
        return [url for url in links if url and (_SPEC.search(url.path) or not _NOT_A_PAGE.search(url.path))]

    def _keep(self, saved: SavedFile, address: str) -> None:
        self.pages.setdefault(page_key(URL(address)), replace(saved, address=address))
