"""Assembling links: from a route, a file's own address, or a source's template."""

import re
from collections.abc import Mapping
from typing import Any
from urllib.parse import quote

from indexer.api.data import as_map, as_text, is_true
from indexer.config import PLACEHOLDER
from indexer.sites.routes import page_route
from indexer.source_file import PassedOver, SourceFile
from search.index.analysis import fold

# Letters of any script stay as they are: escaping them would multiply a link's tokens.
_UNSAFE = re.compile(r'[\s<>"`\\\x00-\x1f\x7f]')
_WEB_ADDRESS = re.compile(r"https?://\S+", re.IGNORECASE)


def escaped(url: str) -> str:
    return _UNSAFE.sub(lambda match: quote(match[0]), url)


def web_address(value: object) -> str:
    """`value` if it is an absolute http(s) URL, else empty."""
    return escaped(value.strip()) if isinstance(value, str) and _WEB_ADDRESS.fullmatch(value.strip()) else ""


def page_link(file: SourceFile, route: str | None = None) -> str:
    """Without a base URL no route would lead anywhere, so the link is then the file's path."""
    if route is None or not file.source.base_url:
        route = str(file.relative).replace("%", "%25")
    return escaped(file.source.base_url + route.replace("#", "%23").replace("?", "%3F"))


def with_anchor(url: str, anchor: str) -> str:
    return f"{url.partition('#')[0]}#{escaped(anchor).replace('#', '%23')}" if anchor else url


def slug(text: str) -> str:
    return "-".join(re.findall(r"[^\W_]+", re.sub("['’]", "", fold(text))))


def templated_link(file: SourceFile, **parts: str) -> str:
    """The source's link template, filled in. Empty if there is none, or it needs a part that is missing."""

    def value(name: str) -> str:
        text = parts.get(name.removesuffix("_slug"), "")
        return slug(text) if name.endswith("_slug") else quote(text, safe="/{}")

    template = file.source.link
    if not template or not all(map(value, PLACEHOLDER.findall(template))):
        return ""
    link = PLACEHOLDER.sub(lambda match: value(match[1]), template)
    base_url = file.source.base_url
    return escaped(link if "://" in template or not base_url else base_url + link.lstrip("/"))


def page_url(file: SourceFile, front: Mapping[str, Any]) -> str:
    """Raises `PassedOver` for a file that its site does not publish."""
    if is_true(front.get("draft")):
        raise PassedOver("a draft")
    return page_link(file, page_route(file, front))


def operation_page(
    file: SourceFile, method: str, path: str, tag: str, summary: str, fields: Mapping[str, Any]
) -> str:
    """The page that the site has for an operation, or empty."""
    folder = dict(file.site.api_folders).get(str(file.relative))
    if folder is None or not file.source.base_url:
        return ""
    stated = as_text(as_map(fields.get("x-mint")).get("href")).lstrip("/")
    return page_link(file, stated or "/".join(filter(None, (folder, slug(tag), slug(summary)))))
