"""Copies a site: listings and links together say which pages exist, and each is taken in its best form."""

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, field, replace

from httpx2 import URL

from indexer.fetch import media
from indexer.fetch.addresses import all_resolved, page_key, stem
from indexer.fetch.crawl import Crawl, Lead
from indexer.fetch.downloads import AbsentError, Downloads, RefusedError
from indexer.fetch.findings import SHELL, Findings, Page
from indexer.fetch.forms import Forms
from indexer.fetch.html_page import HtmlPage
from indexer.fetch.limits import FetchError
from indexer.fetch.listings import FullText, read_llms, read_llms_full
from indexer.fetch.markdown_page import MarkdownPage
from indexer.fetch.order import Via
from indexer.fetch.scope import CrawlScope
from indexer.fetch.sitemaps import names_a_sitemap, read_sitemaps
from indexer.fetch.versions import page_versions
from indexer.sources.fetched import SavedFile

ITS_URL = "its URL"
_NO_SUCH_PAGE = "docbudget-no-such-page"
_DOCSIFY_FILES = ("README.md", "_sidebar.md", "_navbar.md")


@dataclass
class SiteCopy:
    files: list[SavedFile] = field(default_factory=list)
    # The first way, in the order of `Via`, that gave a page.
    via: str = ITS_URL
    generator: str = ""
    left_out: dict[str, str] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)
    # Whether the site gave one page, and the same at any address.
    is_catch_all: bool = False


class SiteCopier:
    def __init__(self, downloads: Downloads, scope: CrawlScope, progress: Callable[[int, int], None]) -> None:
        self._downloads, self._scope = downloads, scope
        self._found, self._copy = Findings(), SiteCopy()
        self._crawl = Crawl(downloads, scope, self._found, progress)
        self._front: HtmlPage | None = None
        self._full_text = FullText()

    async def copy(self, only: Via | None, old_addresses: list[URL]) -> SiteCopy:
        start = self._scope.start
        only = _way_named_by(start) or only
        opened = await self._open()
        if opened and opened.suffix != ".html" and not _way_named_by(start):
            await self._crawl.follow([Lead(URL(opened.url), Via.LINKS, is_needed=True)])
            self._copy.files = [each.saved for each in self._found.files.values()]
        elif only is Via.LLMS_FULL:
            self._full_text = await read_llms_full(self._downloads, self._scope)
            self._take_full_text()
        else:
            await self._find_pages(only, old_addresses)
            await self._take_pages()
            self._weigh_full_text()
            self._note_pages_outside()
        if not self._copy.files:
            raise self._nothing_found(only)
        saved = {page_key(URL(each.address)) for each in self._copy.files}
        left_out = sorted(self._found.left_out.items())
        self._copy.left_out = {url: reason for url, reason in left_out if page_key(URL(url)) not in saved}
        return self._copy

    async def _open(self) -> SavedFile | None:
        """What the URL gives, if that is a page or a file. Where it leads settles the scope."""
        scope = self._scope
        wanted = (".html", *media.DATA, *media.SCHEMAS, *(media.TEXT if scope.names_a_file else ()))
        url = scope.prefix if _way_named_by(scope.start) else scope.start
        opened = await self._downloads.optional(url, wanted)
        if opened is None or opened.suffix != ".html":
            return opened
        front = HtmlPage(self._downloads.text(opened), URL(opened.url))
        if front.redirect and (target := await self._downloads.optional(front.redirect, (".html",))):
            front = HtmlPage(self._downloads.text(target), URL(target.url))
        self._front, self._found.front = front, front.url
        self._copy.generator = front.generator
        scope.keep_to_version(front.url, front.meta("readthedocs-version-slug"))
        scope.widen_from_leaf(front.url, all_resolved(front.links, front.url))
        return opened

    async def _find_pages(self, only: Via | None, old_addresses: list[URL]) -> None:
        await self._ask_for_no_page()
        leads = await self._listed(only)
        self._crawl.follows_links = only in (None, Via.LINKS)
        if self._crawl.follows_links:
            # The front page goes first, so that it is not taken under another spelling of its address.
            leads.insert(0, next((each for each in leads if each.url == self._scope.start), self._start()))
            leads += self._docsify_leads()
        await self._crawl.follow(leads)
        if self._downloads.unread_listings or self._crawl.has_failures:
            # What could not be read may have been the only way to some pages.
            await self._crawl.follow([Lead(each, only or Via.LINKS) for each in old_addresses])
        for url, reason in self._downloads.unread_listings.items():
            self._copy.notes.append(f"{url} could not be read ({reason}), so new pages may be missing.")
        known = self._found.stems()
        for key, part in self._full_text.parts.items():
            is_absent = key not in known and str(part.url) in self._found.left_out
            if is_absent and not self._scope.reason_to_leave(part.url):
                self._found.pages[page_key(part.url)] = Page(part.url, Via.LLMS_FULL)

    def _start(self) -> Lead:
        return Lead(self._scope.start, Via.LINKS)

    async def _ask_for_no_page(self) -> None:
        """Many sites answer 200 at any address, which only a made-up one shows."""
        folder = self._scope.listing_folders[-1]
        for name, suffix in ((_NO_SUCH_PAGE, ".html"), (f"{_NO_SUCH_PAGE}.md", ".md")):
            try:
                saved = await self._downloads.get(folder.join(name), (suffix,))
            except AbsentError as error:
                # Unless the first page opened, the credentials may be at fault.
                self._downloads.forbids_what_is_absent |= bool(self._front) and isinstance(
                    error, RefusedError
                )
                continue
            if _NO_SUCH_PAGE not in saved.url:
                continue
            text = self._downloads.text(saved).replace(_NO_SUCH_PAGE, "")
            if suffix == ".md":
                self._found.unknown_markdown = MarkdownPage(text).wording
            else:
                self._found.unknown_html = HtmlPage(text, folder).wording

    async def _listed(self, only: Via | None) -> list[Lead]:
        downloads, scope = self._downloads, self._scope
        dates: dict[URL, str] = {}
        if only in (None, Via.SITEMAP):
            dates = await read_sitemaps(downloads, scope, self._front.sitemaps if self._front else [])
        # Read the Docs lists only each version's front page.
        self._crawl.passes_through = all(scope.reason_to_leave(each) for each in dates)
        if only is None:
            self._full_text = await read_llms_full(downloads, scope)
        listed = {
            Via.LLMS_FULL: [part.url for part in self._full_text.parts.values()],
            Via.LLMS: await read_llms(downloads, scope) if only in (None, Via.LLMS) else [],
            Via.SITEMAP: list(dates),
        }
        return [Lead(url, via, dates.get(url, "")) for via, urls in listed.items() for url in urls]

    def _docsify_leads(self) -> list[Lead]:
        """Docsify's shell draws Markdown files, which are there for anyone to read."""
        if not (self._front and self._front.is_docsify):
            return []
        folder = self._crawl.docsify_folder = self._front.url.join(".")
        return [Lead(folder.join(name), Via.LINKS, is_guess=True) for name in _DOCSIFY_FILES]

    async def _take_pages(self) -> None:
        pages = sorted(self._found.pages.values(), key=lambda each: str(each.url))
        generators = Counter(each.stated.generator for each in pages if each.stated.generator)
        self._copy.generator = max(generators, key=generators.__getitem__, default=self._copy.generator)
        forms = Forms(self._downloads, self._found, self._full_text, self._copy.generator)
        versions, ways = page_versions(pages), set()
        for page, saved in zip(pages, await forms.of(pages), strict=True):
            if saved:
                self._copy.files.append(replace(saved, version=versions.get(str(page.url))))
                ways |= {page.via, *([Via.LLMS] if stem(page.url) in self._found.twins else [])}
            else:
                self._found.leave_out(page.url, page.flaw)
        for file in self._found.files.values():
            if file.is_page and forms.repeats_a_page(file.saved):
                continue
            self._copy.files.append(forms.of_text(file.saved) if file.is_page else file.saved)
            ways.add(file.via)
        self._copy.via = next((each for each in Via if each in ways), ITS_URL)
        is_alone = len(self._copy.files) == 1
        self._copy.is_catch_all = bool(is_alone and self._front and self._found.is_catch_all(self._front))

    def _weigh_full_text(self) -> None:
        """One that states no addresses is the last resort: every answer would link to the one huge file."""
        file, scope = self._full_text.file, self._scope
        if file is None or self._full_text.parts or scope.include or scope.exclude:
            return
        shells = [url for url, reason in self._found.left_out.items() if reason == SHELL]
        if not self._copy.files or len(shells) > len(self._copy.files):
            self._take_full_text()
        elif len(self._copy.files) == 1:
            self._copy.notes.append(
                f"{file.url} may hold more than this page. --via {Via.LLMS_FULL} takes it."
            )

    def _take_full_text(self) -> None:
        if self._scope.include or self._scope.exclude:
            raise FetchError(f"--via {Via.LLMS_FULL} takes one file, whole.", "Leave it out to choose pages.")
        if self._full_text.file:
            self._copy.files.append(replace(self._full_text.file, suffix=".txt"))
            self._copy.via = Via.LLMS_FULL

    def _note_pages_outside(self) -> None:
        """For a URL that turns out to be a small part of what its page's menu lists."""
        scope = self._scope
        links = all_resolved(self._front.links, self._front.url) if self._front else []
        outside = {each.path for each in links if scope.is_on_host(each) and not scope.holds(each)}
        around = scope.prefix
        while len(outside) >= len(self._copy.files) and around.path != "/":
            around = around.join("..")
            if any(each.startswith(around.path) for each in outside):
                remedy = f"To take the pages beside it, fetch {around}"
                self._copy.notes.append(f"The first page links to pages outside {scope.prefix}. {remedy}")
                return

    def _nothing_found(self, only: Via | None) -> FetchError:
        start, left_out = self._scope.start, self._found.left_out
        if self._scope.include or self._scope.exclude:
            return FetchError(
                f"{start}: no page is left.", "A glob is held against the whole path: '/docs/*'."
            )
        cause = left_out.get(str(start)) or left_out.get(str(self._found.front))
        cause = cause or f"it has no {only or 'page'} to take"
        return FetchError(f"{start}: {cause}.", "Give the address at which the documentation opens.")


def _way_named_by(url: URL) -> Via | None:
    name = url.path.rpartition("/")[2]
    if name in (Via.LLMS_FULL, Via.LLMS):
        return Via(name)
    return Via.SITEMAP if names_a_sitemap(url) else None
