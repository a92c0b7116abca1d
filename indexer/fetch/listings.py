"""What a site says that it holds: its sitemaps, `llms.txt` and `llms-full.txt`."""

import re
from dataclasses import dataclass, field

from httpx2 import URL

from indexer.document.limits import LimitError
from indexer.fetch.addresses import raw_path, resolved, stem, with_path
from indexer.fetch.downloads import Downloads
from indexer.fetch.markdown_page import MarkdownPage, markdown_links
from indexer.fetch.media import TEXT
from indexer.fetch.order import Via
from indexer.fetch.scope import CrawlScope
from indexer.readers.llms_full import addressed_parts
from indexer.sources.fetched import SavedFile

# Many pages in one file. Starlight keeps such sets in a folder of their own.
_BUNDLE = re.compile(r"/llms[-_][^/]*\.txt$|/_llms-txt/")


@dataclass
class Part:
    """One page's share of `llms-full.txt`."""

    url: URL
    markdown: str


@dataclass
class FullText:
    file: SavedFile | None = None
    # By the stem of the address.
    parts: dict[str, Part] = field(default_factory=dict)


def names_a_bundle(url: URL) -> bool:
    return _BUNDLE.search(url.path) is not None


async def read_llms(downloads: Downloads, scope: CrawlScope) -> list[URL]:
    links = []
    for folder in scope.listing_folders:
        if saved := await downloads.listing(folder.join(Via.LLMS), TEXT):
            links += markdown_links(downloads.text(saved), URL(saved.url))
    return links


async def read_llms_full(downloads: Downloads, scope: CrawlScope) -> FullText:
    for folder in reversed(scope.listing_folders):
        if saved := await downloads.listing(folder.join(Via.LLMS_FULL), TEXT):
            return FullText(saved, _parts(downloads.text(saved), URL(saved.url), scope))
    return FullText()


def _parts(text: str, source: URL, scope: CrawlScope) -> dict[str, Part]:
    parts: dict[str, Part] = {}
    try:
        stated = addressed_parts(text)
    except LimitError:
        return {}
    for address, markdown in stated:
        if (url := resolved(address, source)) and scope.holds(url):
            # Some files give each section of a page an address of its own.
            parts.setdefault(stem(url), Part(url, "")).markdown += markdown
    return parts


def docsify_pages(page: MarkdownPage, folder: URL) -> list[URL]:
    """Docsify reads every link from the site's root, and adds `.md` or `README.md` to it."""
    links = markdown_links(re.sub(r"\]\(/(?!/)", "](./", page.text), folder)
    return [_docsify_file(each) for each in links if each.host == folder.host]


def _docsify_file(link: URL) -> URL:
    path = raw_path(link)
    name = path.rpartition("/")[2]
    return link if "." in name else with_path(link, f"{path}.md" if name else f"{path}README.md")
