"""Finds what, in a sound index, would still hurt search."""

import posixpath
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import PurePosixPath
from urllib.parse import unquote, urljoin, urlsplit

from indexer.pieces import NO_DESCRIPTION
from search.index.model import Entry
from search.index.snapshot import Snapshot

_PAGE_SUFFIXES = (".md", ".mdx", ".markdown", ".html", ".htm")


@dataclass(frozen=True)
class Finding:
    check: str
    file: str
    message: str


def findings(snapshot: Snapshot) -> list[Finding]:
    entries = [snapshot.head(number) for number in range(len(snapshot.entries))]
    found = [
        *_private_links(entries),
        *_undescribed(entries),
        *_unknown_errors(entries),
        *_broken_links(entries),
    ]
    return list(dict.fromkeys(found))


def _private_links(entries: list[Entry]) -> Iterator[Finding]:
    for entry in entries:
        if not entry.url.lower().startswith(("http://", "https://")):
            yield Finding("no_public_link", entry.file, "its links are not web addresses; set base_url.")


def _undescribed(entries: list[Entry]) -> Iterator[Finding]:
    for entry in entries:
        if entry.operation and entry.operation.summary.endswith(NO_DESCRIPTION.text):
            yield Finding("no_description", entry.file, f"{entry.title} has no summary or description.")


def _unknown_errors(entries: list[Entry]) -> Iterator[Finding]:
    known = {name for entry in entries if entry.kind == "error" for name in (entry.name, *entry.aliases)}
    for entry in entries:
        for code in entry.operation.errors if entry.operation else ():
            if code not in known:
                yield Finding(
                    "unknown_error",
                    entry.file,
                    f"{entry.name} names the error {code}, which no catalogue has.",
                )


def _broken_links(entries: list[Entry]) -> Iterator[Finding]:
    """A link may be written as a URL or as a file's path, and is sound if either reading finds its target."""
    anchors: dict[str, set[str]] = defaultdict(set)
    for entry in entries:
        ids = {unquote(entry.url.partition("#")[2]), *entry.anchors, ""}
        for key in (_page_key(entry.page_url), _page_key("file:/" + entry.file)):
            anchors[key] |= ids
    # A generator gives ids of its own to the fields on an operation's page.
    generated = {_page_key(entry.page_url) for entry in entries if entry.operation}
    for entry in entries:
        for link in entry.links:
            path, _, anchor = link.partition("#")
            path = path.partition("?")[0]
            if PurePosixPath(path).suffix.lower() not in ("", *_PAGE_SUFFIXES):
                continue  # an image or a download
            pages = [key for key in _readings(entry, path) if key in anchors]
            if not pages:
                yield Finding("broken_link", entry.file, f"{link} leads to no page in the index.")
            elif not any(key in generated or unquote(anchor) in anchors[key] for key in pages):
                yield Finding("broken_link", entry.file, f"{link} leads to no such anchor.")


def _readings(entry: Entry, path: str) -> Iterator[str]:
    if not path:
        yield _page_key(entry.page_url)
        return
    yield _page_key("file:/" + posixpath.join(posixpath.dirname(entry.file), path).lstrip("/"))
    try:
        yield _page_key(urljoin(entry.page_url, path))
        # A site served under a folder writes its links from that folder.
        folders = urlsplit(entry.page_url).path.split("/")
        for depth in range(2, len(folders)) if path.startswith("/") else ():
            yield _page_key(urljoin(entry.page_url, "/".join(folders[:depth]) + path))
    except ValueError:
        return


def _page_key(url: str) -> str:
    path = posixpath.normpath(unquote(url))
    for ending in (*_PAGE_SUFFIXES, "/index", "/_index", "/README"):
        path = path.removesuffix(ending)
    return path
