"""What a crawl has learnt about a site."""

from dataclasses import dataclass, field

from httpx2 import URL

from indexer.fetch.addresses import page_key, stem
from indexer.fetch.html_page import HtmlPage
from indexer.fetch.order import Via
from indexer.fetch.wording import Wording
from indexer.sources.fetched import SavedFile

SHELL = "a script draws it, so it has no text without a browser"
NO_TEXT = "it has no text"


@dataclass(frozen=True)
class Stated:
    """What a page says of itself."""

    title: str = ""
    generator: str = ""
    # Docusaurus gives each page of its docs a version, and a tag of the form `docs-COLLECTION-VERSION`.
    version: str = ""
    collection: str = ""

    @classmethod
    def by(cls, page: HtmlPage) -> "Stated":
        version = page.meta("docusaurus_version")
        collection = page.meta("docusaurus_tag").removesuffix(f"-{version}")
        return cls(page.title, page.generator, version, collection)


@dataclass
class Page:
    """One that readers open in a browser."""

    url: URL
    via: Via
    # None if only `llms-full.txt` gives it.
    html: SavedFile | None = None
    twin: URL | None = None
    stated: Stated = field(default_factory=Stated)
    # Why its HTML is not worth saving.
    flaw: str = ""


@dataclass
class PlainFile:
    """A spec, or a text that no HTML page goes with."""

    saved: SavedFile
    via: Via
    is_page: bool


@dataclass
class Findings:
    # Both by `page_key`.
    pages: dict[str, Page] = field(default_factory=dict)
    files: dict[str, PlainFile] = field(default_factory=dict)
    # The Markdown that listings and links name, by the stem of its address.
    twins: dict[str, URL] = field(default_factory=dict)
    # Each address with the reason.
    left_out: dict[str, str] = field(default_factory=dict)
    # Where the URL led, and what the site answers at an address that it cannot have.
    front: URL | None = None
    unknown_html: Wording | None = None
    unknown_markdown: Wording | None = None
    _withheld: set[str] = field(default_factory=set)

    def add_file(self, saved: SavedFile, via: Via, *, is_page: bool = False) -> None:
        self.files[page_key(URL(saved.url))] = PlainFile(saved, via, is_page)

    def leave_out(self, url: URL, reason: str) -> None:
        self.left_out[str(url)] = reason

    def withhold(self, url: URL, reason: str) -> None:
        """Leaves the page out in all of its forms."""
        self.leave_out(url, reason)
        self._withheld.add(stem(url))

    def stems(self) -> set[str]:
        """Those of the pages that are settled, whether taken or withheld."""
        files = (stem(URL(each.saved.url)) for each in self.files.values())
        return {*self._withheld, *files, *(stem(each.url) for each in self.pages.values())}

    def is_catch_all(self, page: HtmlPage) -> bool:
        return self.unknown_html is not None and page.wording.is_like(self.unknown_html)
