"""The pages that a site's sitemaps list under the prefix."""

import gzip
import io
import zlib
from xml.etree import ElementTree

from httpx2 import URL

from indexer.fetch.addresses import all_resolved, resolved
from indexer.fetch.downloads import Downloads
from indexer.fetch.limits import FetchError
from indexer.fetch.scope import CrawlScope

_MOST_SITEMAPS = 200
_USUAL_NAMES = ("sitemap.xml", "sitemap-index.xml")
# The limit of sitemaps.org.
_LARGEST_SITEMAP_BYTES = 50 * 1024 * 1024


def names_a_sitemap(url: URL) -> bool:
    return url.path.endswith((".xml", ".xml.gz"))


async def read_sitemaps(downloads: Downloads, scope: CrawlScope, linked: list[URL]) -> dict[URL, str]:
    """Each page with its date. The whole host's sitemaps are read only if the prefix's own give none."""
    if names_a_sitemap(scope.start):
        return await _read_all(downloads, scope, {scope.start: True})
    declared = [*linked, *all_resolved(downloads.robots.sitemaps, scope.start)]
    usual = [folder.join(name) for folder in scope.listing_folders for name in _USUAL_NAMES]
    sitemaps = dict.fromkeys([*usual, scope.prefix.join("/sitemap.xml")], False)
    sitemaps |= dict.fromkeys(filter(scope.is_on_host, declared), True)
    own = {url: is_declared for url, is_declared in sitemaps.items() if scope.holds(url)}
    wider = {url: is_declared for url, is_declared in sitemaps.items() if url not in own}
    return await _read_all(downloads, scope, own) or await _read_all(downloads, scope, wider)


async def _read_all(downloads: Downloads, scope: CrawlScope, sitemaps: dict[URL, bool]) -> dict[URL, str]:
    """Each sitemap comes with whether the site says that it exists."""
    dates: dict[URL, str] = {}
    waiting = list(sitemaps)
    for url in waiting:
        saved = await downloads.listing(url, (".xml", ".txt"), is_declared=sitemaps.get(url, True))
        if saved is None:
            continue
        try:
            pages, further = _entries(downloads.path(saved).read_bytes(), url)
        except (OSError, EOFError, zlib.error, ElementTree.ParseError, ValueError, LookupError):
            downloads.unread_listings[str(url)] = "it is not a whole sitemap"
            continue
        dates |= {page: date for page, date in pages.items() if scope.holds(page)}
        downloads.limits.check_pages(len([page for page in dates if not scope.reason_to_leave(page)]))
        waiting += [each for each in further[: _MOST_SITEMAPS + 1] if each not in waiting]
        if len(waiting) > _MOST_SITEMAPS + len(sitemaps):
            raise FetchError(f"{url} leads to over {_MOST_SITEMAPS} sitemaps.", "Pass --via links.")
    return dates


def _entries(content: bytes, url: URL) -> tuple[dict[URL, str], list[URL]]:
    """Its pages, each with its date; and the further sitemaps that it lists."""
    if content.startswith(b"\x1f\x8b"):
        content = gzip.GzipFile(fileobj=io.BytesIO(content)).read(_LARGEST_SITEMAP_BYTES)
    if content.startswith((b"http://", b"https://")):
        return dict.fromkeys(all_resolved(content.decode().split(), url), ""), []
    root = ElementTree.fromstring(content.lstrip())
    if not root.tag.endswith(("urlset", "sitemapindex")):
        raise ValueError(root.tag)
    listed = {
        address: entry.findtext("{*}lastmod", "").strip()
        for entry in root
        if (location := entry.findtext("{*}loc")) and (address := resolved(location, url))
    }
    return ({}, list(listed)) if root.tag.endswith("sitemapindex") else (listed, [])
