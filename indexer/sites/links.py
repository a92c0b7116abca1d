"""Assembling links: from a route, a file's own address, or a source's template."""

import re
from collections.abc import Mapping
from typing import Any
from urllib.parse import quote

from indexer.sites.site import SpecOperation, as_folder
from indexer.sites.source_file import SourceFile
from indexer.sources.audience import RESTRICTED
from indexer.sources.place import Place
from indexer.sources.tree_file import PassedOver
from search.index.urls import HASH_ROUTE, join_anchor
from search.text.analysis import fold

PLACEHOLDER = re.compile(r"\{([^{}]*)\}")
# Letters of any script stay as they are: escaping them would multiply a link's tokens.
_UNSAFE = re.compile(r'[\s<>"`\\\x00-\x1f\x7f]')
_FRAGMENT_OR_QUERY = re.compile("[#?%]")
_WEB_ADDRESS = re.compile(r"https?://\S+", re.IGNORECASE)


def escaped(url: str) -> str:
    return _UNSAFE.sub(lambda match: quote(match[0]), url)


def web_address(value: object) -> str:
    """`value` if it is an absolute http(s) URL, else empty."""
    return escaped(value.strip()) if isinstance(value, str) and _WEB_ADDRESS.fullmatch(value.strip()) else ""


def page_url(file: SourceFile, front: Mapping[str, Any]) -> str:
    """A page's link. Raises `PassedOver` if its front matter, under lower-case keys, keeps it unpublished."""
    if file.place is None:
        return page_link(file)
    if not file.admits("page", file.site.restrictions(file, front)):
        raise PassedOver(RESTRICTED)
    if reason := file.site.withholding(file, front):
        raise PassedOver(reason)
    if file.source.page_link and not file.address:
        return _templated_page_link(file, file.place)
    return page_link(file, file.site.route(file, file.place, front))


def _templated_page_link(file: SourceFile, place: Place) -> str:
    template, path = file.source.page_link, place.path.with_suffix("")
    # Where each page is a folder, a folder's index page is that folder.
    if "{path}/" in template and path.name.lower() in ("index", "_index", "readme"):
        template, text = (
            template.replace("{path}/", "{path}"),
            as_folder(place.mount.prefix, str(path.parent)),
        )
    else:
        text = f"{place.mount.prefix}{path}"
    link = template.replace("{path}", _FRAGMENT_OR_QUERY.sub(lambda match: quote(match[0]), text))
    is_whole = "://" in template or not file.source.base_url
    return escaped(link if is_whole else file.source.base_url + link.lstrip("/"))


def page_link(file: SourceFile, route: str | None = None) -> str:
    """Without a base URL no route would lead anywhere, so the link is then the file's path."""
    if file.address:
        return escaped(file.address)
    if route is None or not file.source.base_url:
        return _below_base(file, str(file.relative).replace("%", "%25"))
    return route_link(file, route)


def route_link(file: SourceFile, route: str) -> str:
    """The link of a route of the file's site."""
    if file.place and file.place.mount.address:
        return escaped(file.place.mount.address + route)
    if route.startswith(HASH_ROUTE):
        return escaped(file.source.base_url + route)
    start = file.site.route_of_source
    return _below_base(file, "" if f"{route}/" == start else route.removeprefix(start))


def operation_page(file: SourceFile, operation: SpecOperation) -> str:
    """The page that the site generates for an operation, or empty."""
    route = file.site.operation_route(operation)
    return route_link(file, route) if route and file.source.base_url else ""


def _below_base(file: SourceFile, route: str) -> str:
    return escaped(file.source.base_url + route.replace("#", "%23").replace("?", "%3F"))


def with_anchor(url: str, anchor: str) -> str:
    return join_anchor(url, escaped(anchor).replace("#", "%23")) if anchor else url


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
