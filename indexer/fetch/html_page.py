"""What an HTML page says about itself, and where it leads."""

import re
from contextlib import suppress
from urllib.parse import urljoin

from httpx2 import URL
from selectolax.lexbor import LexborDocumentOptions, LexborHTMLParser

from indexer.fetch.addresses import all_resolved, page_key
from indexer.fetch.media import SPEC_NAME
from indexer.fetch.wording import Wording
from indexer.markup.html.furniture import main_content
from indexer.sites.generators import GENERATORS

# "Loading…" is no text.
_LEAST_CHARACTERS = 12
_TEXT = "p, li, pre, td, th, dt, dd, h1, h2, h3, h4, h5, h6"
_QUOTED_DATA_FILE = re.compile(r"""["']([^"'\s<>]{1,500}\.(?:json|ya?ml))["']""")


class HtmlPage:
    def __init__(self, text: str, url: URL) -> None:
        self.url = url
        self._document = document = LexborHTMLParser(text, options=LexborDocumentOptions.WO_EVENTS)
        self._base = next(iter(all_resolved(self._values("base", "href"), url)), url)
        robots = self.meta("robots").lower()
        self.is_indexable = "noindex" not in robots
        self.redirect = self._redirect()
        self.twin = next(iter(self._addresses('link[rel=alternate][type="text/markdown"]')), None)
        self.sitemaps = self._addresses("link[rel=sitemap]")
        self.ids = {*self._values("[id]", "id"), *self._values("a[name]", "name")}
        self.names_its_headings = document.css_first(":is(h1, h2, h3, h4, section)[id]") is not None
        self.is_docsify = "$docsify" in text and document.css_first("h1") is None
        self._links = [] if "nofollow" in robots else self._written_links()
        has_script = document.css_first("script") is not None
        # Finding the main content takes the menus out of the document, so it comes last.
        self._main = main_content(document.body) if document.body else None
        self.text = " ".join(self._main.text(separator=" ").split()) if self._main else ""
        is_bare = len(self.text) < _LEAST_CHARACTERS and not (self._main and self._main.css_first(_TEXT))
        self.is_shell = has_script and (is_bare or not self.text)
        if self.is_shell:
            # Swagger UI and Redoc draw the spec that the shell names.
            self._links += filter(SPEC_NAME.search, _QUOTED_DATA_FILE.findall(text))

    def meta(self, name: str) -> str:
        return " ".join(self._values(f'meta[name="{name}" i]', "content"))

    @property
    def generator(self) -> str:
        return next((name for name in GENERATORS if name in self.meta("generator").lower()), "")

    @property
    def links(self) -> list[str]:
        """Absolute, but not parsed: most are a menu's, which every page repeats."""
        links, base = [], str(self._base)
        for link in dict.fromkeys(each.partition("#")[0].strip() for each in self._links):
            with suppress(ValueError):
                links += [urljoin(base, link)] if link else []
        return links

    @property
    def title(self) -> str:
        heading = (self._main and self._main.css_first("h1")) or self._document.css_first("title")
        return Wording.of(heading.text() if heading else "", "").title

    @property
    def wording(self) -> Wording:
        """Without the captions of buttons and pagers, which are in no paragraph."""
        blocks = self._main.css(_TEXT) if self._main else []
        text = " ".join(each.text(separator=" ") for each in blocks) or self.text
        return Wording.of(self.title, text)

    @property
    def all_words(self) -> frozenset[str]:
        return Wording.of("", self.text).words

    def _values(self, selector: str, name: str) -> list[str]:
        return [value for node in self._document.css(selector) if (value := node.attributes.get(name))]

    def _addresses(self, selector: str) -> list[URL]:
        return all_resolved(self._values(selector, "href"), self._base)

    def _written_links(self) -> list[str]:
        # A wiki marks the endless views of a page so.
        links = self._values('a:not([rel~=nofollow][href*="?"]), area', "href")
        links += self._values("link:is([rel=next], [rel=prev], [rel=index], [rel=search])", "href")
        return links + self._values("frame, iframe", "src")

    def _redirect(self) -> URL | None:
        # A page with a heading sends only the readers who have no scripts elsewhere.
        place = ":not(noscript) > " if self._document.css_first("h1") else ""
        stated = self._values(f"{place}meta[http-equiv=refresh i]", "content")
        targets = all_resolved(
            filter(None, (each.partition("=")[2].strip("'\" ") for each in stated)), self._base
        )
        return next((each for each in targets if page_key(each) != page_key(self.url)), None)
