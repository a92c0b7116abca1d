"""Takes each page in its best form: a Markdown twin, its part of `llms-full.txt`, or its HTML."""

import re
from collections.abc import AsyncIterator, Callable
from dataclasses import replace
from urllib.parse import unquote

from httpx2 import URL

from indexer.discovery.detection import site_without_config
from indexer.fetch.addresses import raw_path, stem, with_path
from indexer.fetch.downloads import AS_MARKDOWN, Downloads, in_parallel
from indexer.fetch.findings import Findings, Page
from indexer.fetch.html_page import HtmlPage
from indexer.fetch.listings import FullText
from indexer.fetch.markdown_page import MarkdownPage
from indexer.sites.generators import DEFAULTS, GENERATORS
from indexer.sources.fetched import SavedFile

Naming = Callable[[URL], URL]
# Where hosts put a page's Markdown.
_NAMINGS: tuple[Naming, ...] = (
    lambda page: with_path(page, re.sub(r"(?:\.html?|(?<=.)/)$", "", raw_path(page)) + ".md"),
    lambda page: with_path(page, re.sub(r"/(?:index\.html)?$", "", raw_path(page)) + "/index.md"),
    # As llmstxt.org proposes.
    lambda page: with_path(page, re.sub(r"/$", "/index.html", raw_path(page)) + ".md"),
)
_PAGES_TRIED = 5
# A theme adds a few words to a page, such as the titles of its notes.
_MOST_WORDS_MISSING = 8
# Markdown with this many further words holds what the HTML leaves to scripts, such as closed tabs.
_LEAST_WORDS_GAINED = 40


def _negotiated(page: URL) -> URL:
    return page.copy_with(fragment=AS_MARKDOWN)


class Forms:
    def __init__(self, downloads: Downloads, found: Findings, full_text: FullText, generator: str) -> None:
        self._downloads, self._found, self._full_text = downloads, found, full_text
        self._is_mdx = generator == "mintlify"
        self._anchors = site_without_config(GENERATORS.get(generator, DEFAULTS[0]), downloads.folder).anchors
        self._namings: list[Naming] = []

    async def of(self, pages: list[Page]) -> list[SavedFile | None]:
        """None for a page that has text in no form."""
        plain = [each for each in pages if each.html and not each.url.query]
        sample = plain[:: max(1, len(plain) // _PAGES_TRIED)][: _PAGES_TRIED + 1]
        self._namings = [each for each in _NAMINGS if await self._is_in_use(each, sample)]
        if not self._namings and await self._is_in_use(
            _negotiated, list(filter(self._may_negotiate, sample))
        ):
            self._namings = [_negotiated]
        return await in_parallel(self._best, pages)

    def of_text(self, saved: SavedFile) -> SavedFile:
        """For a page that is served only as Markdown or plain text."""
        if saved.suffix != ".md":
            return saved
        return self._kept(saved, MarkdownPage(self._downloads.text(saved)), URL(saved.url))

    def repeats_a_page(self, saved: SavedFile) -> bool:
        """A plugin may name a twin after its source file, and not after its page."""
        markdown = MarkdownPage(self._downloads.text(saved)).wording
        namesakes = [each for each in self._found.pages.values() if each.stated.title == markdown.title]
        pages = (HtmlPage(self._downloads.text(each.html), each.url) for each in namesakes if each.html)
        return any(len(markdown.words - page.all_words) <= _MOST_WORDS_MISSING for page in pages if page.text)

    async def _is_in_use(self, naming: Naming, sample: list[Page]) -> bool:
        for page in sample:
            if await self._twin(naming(page.url), page):
                return True
        return False

    def _may_negotiate(self, page: Page) -> bool:
        """Asking costs the page a second time, so one that declined in an earlier run is not asked."""
        had = self._downloads.old.had
        return had(_negotiated(page.url), (".md", ".mdx")) or not had(page.url, (".html",))

    async def _best(self, page: Page) -> SavedFile | None:
        async for source, markdown in self._markdown_forms(page):
            if page.html is None or page.flaw or self._is_as_good(markdown, page, page.html):
                return self._kept(source, markdown, page.url)
        return None if page.flaw else page.html

    async def _markdown_forms(self, page: Page) -> AsyncIterator[tuple[SavedFile, MarkdownPage]]:
        guessed = [naming(page.url) for naming in self._namings if page.html and not page.url.query]
        named = [page.twin, self._found.twins.get(stem(page.url))] if page.html else []
        for url in dict.fromkeys(filter(None, [*named, *guessed])):
            if twin := await self._twin(url, page):
                yield twin
                break
        part = self._full_text.parts.get(stem(page.url))
        if part and self._full_text.file:
            yield self._full_text.file, MarkdownPage(part.markdown)

    async def _twin(self, url: URL, page: Page) -> tuple[SavedFile, MarkdownPage] | None:
        as_of = page.html.listed_as_of if page.html else ""
        saved = await self._downloads.optional(url, (".md",), as_of)
        # Some hosts lead every unknown address to their first page.
        if saved is None or stem(URL(saved.url)) not in (stem(url), stem(page.url)):
            return None
        markdown = MarkdownPage(self._downloads.text(saved))
        is_real = markdown.text.strip() and not markdown.wording.is_like(self._found.unknown_markdown)
        return (saved, markdown) if is_real else None

    def _is_as_good(self, markdown: MarkdownPage, page: Page, saved: SavedFile) -> bool:
        """Whether it holds the page's text, under headings whose links lead to the page's own anchors."""
        # Plugins of Docusaurus publish the unreleased source at the addresses of the latest release.
        if page.stated.version not in ("", "current"):
            return False
        html = HtmlPage(self._downloads.text(saved), page.url)
        ours, theirs = markdown.wording, html.wording
        if not ours.is_form_of(theirs):
            return False
        missing, gained = len(theirs.words - ours.words), len(ours.words - html.all_words)
        if gained >= max(_LEAST_WORDS_GAINED, 2 * missing):
            return True
        return missing <= _MOST_WORDS_MISSING and self._has_its_anchors(markdown, html)

    def _has_its_anchors(self, markdown: MarkdownPage, html: HtmlPage) -> bool:
        ids = self._anchors.ids(markdown.headings)
        # The title's link is the page's own.
        linked = ids[1:] if markdown.headings and markdown.headings[0].level == 1 else ids
        return not html.names_its_headings or all(unquote(each) in html.ids for each in linked if each)

    def _kept(self, source: SavedFile, markdown: MarkdownPage, address: URL) -> SavedFile:
        suffix = ".mdx" if self._is_mdx or markdown.is_mdx else ".md"
        return self._downloads.derived(replace(source, address=str(address), suffix=suffix), markdown.text)
