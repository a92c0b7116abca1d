"""Visits the pages that listings name and those that links reach, and notes why any is left out."""

import asyncio
import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace

from httpx2 import URL

from indexer.fetch import media
from indexer.fetch.addresses import all_resolved, digest, names_a_source, page_key, pages_of, stem
from indexer.fetch.downloads import (
    AbsentError,
    Downloads,
    FailedError,
    RefusedError,
    WithheldError,
    in_parallel,
)
from indexer.fetch.findings import NO_TEXT, SHELL, Findings, Page, Stated
from indexer.fetch.html_page import HtmlPage
from indexer.fetch.limits import FetchError
from indexer.fetch.listings import docsify_pages, names_a_bundle
from indexer.fetch.markdown_page import MarkdownPage, markdown_links
from indexer.fetch.order import Via
from indexer.fetch.scope import NOT_INCLUDED, CrawlScope
from indexer.sources.fetched import SavedFile

_MOST_FAILURES = 10
# A calendar or a search never runs out of such links.
_MOST_QUERIES_IN_A_ROW = 20
_DOCUMENTS = (".html", *media.TEXT, *media.DATA)
_DOWNLOAD = re.compile(
    r"\.(?:png|jpe?g|gif|svg|webp|avif|ico|css|pdf|epub|zip|t?gz|whl|mp4|webm|woff2?|xml|txt|rst|py|ipynb"
    r"|json|ya?ml)$|/_(?:sources|downloads)/",
    re.IGNORECASE,
)
# These say where a reader came from, or what to mark on the page.
_NO_PART_OF_ADDRESS = re.compile(r"(?:utm_\w+|highlight|[gf]b?clid)=")


@dataclass(frozen=True)
class Lead:
    """An address to visit."""

    url: URL
    via: Via
    # The sitemap's date.
    as_of: str = ""
    # Nothing says that it exists, so its absence is no news.
    is_guess: bool = False
    # A spec needs it, whatever it is.
    is_needed: bool = False
    queries_in_a_row: int = 0


class Crawl:
    def __init__(
        self, downloads: Downloads, scope: CrawlScope, found: Findings, progress: Callable[[int, int], None]
    ) -> None:
        self._downloads, self._scope, self._found, self._progress = downloads, scope, found, progress
        self._seen: set[str] = set()
        self._guessed: set[str] = set()
        self._seen_links: set[str] = set()
        self._texts: set[tuple[str, str]] = set()
        self._visited = self._planned = self._failures = 0
        self.follows_links = True
        # Without a sitemap, the way to the pages that `--include` names may lead through others.
        self.passes_through = True
        self.docsify_folder: URL | None = None
        self.has_failures = False

    async def follow(self, leads: list[Lead]) -> None:
        """In waves, so that the result does not depend on which answer comes first."""
        sources: list[Lead] = []
        while leads or sources:
            # A twin waits for the pages, since it most often belongs to one of them.
            sources += filter(_is_source, leads)
            wave = self._new(each for each in leads if not _is_source(each))
            if not wave:
                wave, sources = self._new(self._without_a_page(sources)), []
            self._planned += len(wave)
            self._downloads.limits.check_pages(self._planned)
            leads = []
            for lead, saved in zip(wave, await in_parallel(self._download, wave), strict=True):
                leads += self._take(lead, saved) if saved else []
                await asyncio.sleep(0)  # lets the time limit or a signal end the run
        self._progress(self._visited, self._planned)

    def _new(self, leads: Iterable[Lead]) -> list[Lead]:
        new = []
        # A page comes before its views, such as `?tab=npm`, which may turn out to repeat it.
        for lead in sorted(leads, key=lambda each: (bool(each.url.query), each.is_guess)):
            # A guess that fails must not keep a later link to the same address from being reported.
            key, seen = page_key(lead.url), self._guessed if lead.is_guess else self._seen
            if key in seen or key in self._seen or names_a_bundle(lead.url):
                continue
            if not self._scope.holds(lead.url):
                if lead.is_needed or (lead.via is Via.LLMS and lead.url.path.endswith((*media.DATA, ".yml"))):
                    self._found.leave_out(lead.url, f"it lies outside {self._scope.prefix}")
                continue
            seen.add(key)
            if not (reason := self._reason_not_to_visit(lead)):
                new.append(lead)
            elif not lead.is_guess:
                self._found.withhold(lead.url, reason)
        return new

    def _reason_not_to_visit(self, lead: Lead) -> str:
        if lead.queries_in_a_row > _MOST_QUERIES_IN_A_ROW:
            return f"it lies past {_MOST_QUERIES_IN_A_ROW} links in a row that differ in their query"
        is_way_in = lead.url == self._scope.start or lead.url.path.endswith(f"/{Via.LLMS}")
        if lead.is_needed or is_way_in:
            return ""
        reason = self._scope.reason_to_leave(lead.url)
        may_lead_on = _is_source(lead) or (self.follows_links and self.passes_through)
        return "" if reason == NOT_INCLUDED and may_lead_on else reason

    def _without_a_page(self, sources: list[Lead]) -> list[Lead]:
        for lead in sources:
            if self._scope.holds(lead.url) and lead.url.path.endswith((".md", ".mdx")):
                self._found.twins.setdefault(stem(lead.url), lead.url)
        known = self._found.stems()
        named = {page.twin for page in self._found.pages.values()}
        return [each for each in sources if stem(each.url) not in known and each.url not in named]

    async def _download(self, lead: Lead) -> SavedFile | None:
        saved = None
        try:
            page = await self._page_of(lead.url) if _is_source(lead) and not self.docsify_folder else None
            # A schema that a page links to is as likely a sample as the API.
            wanted = (*_DOCUMENTS, *media.SCHEMAS) if lead.is_needed else _DOCUMENTS
            saved = page or await self._downloads.get(lead.url, wanted, lead.as_of)
        except WithheldError as error:
            self._found.withhold(lead.url, str(error))
        except AbsentError as error:
            self._note_absence(lead, error)
        self._visited += 1
        # The end of a wave is not the end of the crawl.
        if self._visited < self._planned:
            self._progress(self._visited, self._planned)
        return saved

    def _note_absence(self, lead: Lead, error: AbsentError) -> None:
        if lead.is_guess:
            return
        self._found.leave_out(lead.url, str(error))
        if not isinstance(error, FailedError):
            return
        self.has_failures = True
        # Docs may well link to pages that need an account.
        if lead.via is not Via.LINKS or not isinstance(error, RefusedError):
            self._failures += 1
        if self._failures > _MOST_FAILURES:
            cause = f"More than {_MOST_FAILURES} pages failed, such as {lead.url}: {error}."
            raise FetchError(cause, "Try again later.") from error

    async def _page_of(self, source: URL) -> SavedFile | None:
        """The page that readers see, if the site has one for this twin."""
        for url in pages_of(source):
            reason = self._scope.reason_to_leave(url)
            if reason and reason != NOT_INCLUDED:
                raise WithheldError(reason)
            saved = await self._downloads.optional(url, (".html",))
            if saved and stem(URL(saved.url)) == stem(source):
                page = HtmlPage(self._downloads.text(saved), url)
                if page.is_shell or not self._found.is_catch_all(page):
                    return saved
        return None

    def _take(self, lead: Lead, saved: SavedFile) -> list[Lead]:
        """Notes what was downloaded, and gives the addresses that it leads to."""
        url = URL(saved.url)
        self._seen.add(page_key(url))
        if page_key(url) in self._found.pages or page_key(url) in self._found.files:
            return []
        if saved.suffix == ".html" and not lead.is_needed:
            return self._take_page(lead, saved, HtmlPage(self._downloads.text(saved), url))
        if saved.suffix in media.TEXT and not lead.is_needed:
            return self._take_text(lead, saved, MarkdownPage(self._downloads.text(saved)))
        if saved.suffix == ".html":
            self._found.leave_out(url, "it is a web page, and no part of a spec")
        elif reason := "" if lead.is_needed else self._scope.reason_to_leave(url):
            self._found.withhold(url, reason)
        else:
            self._found.add_file(saved, lead.via)
            needed = media.references(self._downloads.text(saved), saved.suffix, url)
            return [Lead(each, lead.via, is_needed=True) for each in needed]
        return []

    def _take_page(self, lead: Lead, saved: SavedFile, page: HtmlPage) -> list[Lead]:
        url = page.url
        if page.redirect:
            if not self._scope.holds(page.redirect):
                self._found.withhold(url, f"it leads to {page.redirect}, outside {self._scope.prefix}")
            return [replace(lead, url=page.redirect, as_of="")]
        # One text may be served as `guide`, `guide.html` and `guide?tab=npm`.
        text = (stem(url.copy_with(query=None)), digest(page.text))
        if text in self._texts:
            return self._links(lead, page) if not url.query else []
        self._texts.add(text)
        if not page.is_shell and self._found.is_catch_all(page) and url != self._found.front:
            self._note_absence(lead, AbsentError("the site gives its page for unknown addresses"))
            return []
        if reason := self._scope.reason_to_leave(url) or (
            "" if page.is_indexable else "it is marked noindex"
        ):
            self._found.withhold(url, reason)
        else:
            flaw = SHELL if page.is_shell else "" if page.text else NO_TEXT
            self._found.pages[page_key(url)] = Page(url, lead.via, saved, page.twin, Stated.by(page), flaw)
        return self._links(lead, page) if page.is_indexable or not url.query else []

    def _links(self, lead: Lead, page: HtmlPage) -> list[Lead]:
        new = [each for each in page.links if each not in self._seen_links] if self.follows_links else []
        self._seen_links.update(new)
        leads = []
        for url in filter(_may_be_documentation, filter(self._scope.holds, all_resolved(new, page.url))):
            query = [each for each in url.query.decode().split("&") if not _NO_PART_OF_ADDRESS.match(each)]
            plain = url.copy_with(query=None)
            if any(query):
                in_a_row = lead.queries_in_a_row + 1 if url.path == page.url.path else 0
                view = url.copy_with(query="&".join(query).encode())
                leads += [
                    Lead(plain, Via.LINKS, is_guess=True),
                    Lead(view, Via.LINKS, queries_in_a_row=in_a_row),
                ]
            else:
                leads.append(Lead(plain, Via.LINKS))
        return leads

    def _take_text(self, lead: Lead, saved: SavedFile, page: MarkdownPage) -> list[Lead]:
        """Markdown or plain text with no HTML page: an index of pages, or a page that is served as it is."""
        url = URL(saved.url)
        if page.wording.is_like(self._found.unknown_markdown):
            self._note_absence(lead, AbsentError("the site gives its page for unknown addresses"))
            return []
        is_named_index = re.search(r"/(?:llms\.txt|_sidebar\.md|_navbar\.md)$|/_llms/", url.path) is not None
        links = markdown_links(page.text, url)
        is_index = is_named_index or (lead.via is Via.LLMS and page.is_index and self._are_mostly_ours(links))
        if not is_index and (reason := self._scope.reason_to_leave(url)):
            self._found.withhold(url, reason)
        elif not is_index:
            self._found.add_file(saved, lead.via, is_page=True)
        if self.docsify_folder:
            return [Lead(each, Via.LINKS) for each in docsify_pages(page, self.docsify_folder)]
        if is_index:
            return [Lead(each, lead.via) for each in links]
        return [Lead(each, Via.LINKS) for each in links if self.follows_links and _may_be_documentation(each)]

    def _are_mostly_ours(self, links: list[URL]) -> bool:
        return 2 * len(list(filter(self._scope.holds, links))) > len(links)


def _is_source(lead: Lead) -> bool:
    return names_a_source(lead.url) and not lead.is_needed


def _may_be_documentation(link: URL) -> bool:
    return bool(media.SPEC_NAME.search(link.path)) or not _DOWNLOAD.search(link.path)
