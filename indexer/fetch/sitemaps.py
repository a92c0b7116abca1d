"""The pages that a site's sitemaps list under the prefix."""

import gzip
import io
import zlib
from xml.etree import ElementTree

from httpx2 import URL

from indexer.fetch.downloads import Downloads
from indexer.fetch.limits import FetchError, Limits
from indexer.fetch.scope import CrawlScope, page_key, resolved

_MOST_SITEMAPS = 200
# The limit of sitemaps.org.
_LARGEST_SITEMAP_BYTES = 50 * 1024 * 1024


def names_a_sitemap(url: URL) -> bool:
    return url.path.endswith((".xml", ".xml.gz"))


async def sitemap_pages(downloads: Downloads, scope: CrawlScope, limits: Limits) -> dict[URL, str]:
    """Each page with its date, from the nearest sitemap that covers the prefix."""
    named = [scope.start] if names_a_sitemap(scope.start) else []
    declared = [url for each in downloads.robots.sitemaps if (url := resolved(each, scope.start))]
    usual = [scope.prefix.join(name) for name in ("sitemap.xml", "sitemap-index.xml", "/sitemap.xml")]
    for sitemaps in (named, usual[:1], declared, usual[1:]):
        dates: dict[URL, str] = {}
        for url in sitemaps:
            if saved := await downloads.optional(url, (".xml", ".txt"), anywhere_on_host=True):
                pages, further = _entries(downloads.path(saved).read_bytes(), url)
                dates |= {page: date for page, date in pages.items() if scope.holds(page)}
                limits.check_pages(len(dates))
                sitemaps.extend([each for each in further[: _MOST_SITEMAPS + 1] if each not in sitemaps])
            if len(sitemaps) > _MOST_SITEMAPS:
                raise FetchError(f"{url} leads to over {_MOST_SITEMAPS} sitemaps.", "Pass --via links.")
        # Read the Docs lists only each version's front page, which says nothing of the others.
        if set(map(page_key, dates)) - {page_key(scope.prefix)}:
            return dates
    return {}


def _entries(content: bytes, url: URL) -> tuple[dict[URL, str], list[URL]]:
    """Its pages, each with its date; and the further sitemaps that it lists."""
    try:
        if content.startswith(b"\x1f\x8b"):
            content = gzip.GzipFile(fileobj=io.BytesIO(content)).read(_LARGEST_SITEMAP_BYTES)
        root = ElementTree.fromstring(content.lstrip())
    except (OSError, EOFError, zlib.error, ElementTree.ParseError, ValueError, LookupError):
        return {}, []
    listed = {
        address: entry.findtext("{*}lastmod", "").strip()
        for entry in root
        if (location := entry.findtext("{*}loc")) and (address := resolved(location, url))
    }
    return ({}, list(listed)) if root.tag.endswith("sitemapindex") else (listed, [])
