"""Finds what, in a sound index, would still hurt search."""

from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import unquote, urljoin

from indexer.review.built_site import BuiltSite
from search.index.model import REFERENCE, Entry
from search.index.page_keys import PageKeys
from search.index.snapshot import Snapshot


@dataclass(frozen=True)
class Finding:
    check: str
    file: str
    message: str


def findings(snapshot: Snapshot, site_root: Path | None = None) -> list[Finding]:
    """`site_root` is the built site, which the entries' links are then held against."""
    entries = list(snapshot.all_entries())
    site = BuiltSite(site_root, (entry.page_url for entry in entries)) if site_root else None
    found = [
        *_private_links(entries),
        *_undescribed(entries),
        *_unknown_errors(entries),
        *_broken_links(entries, PageKeys(snapshot.manifest.profile.page_suffixes), site),
        *(_unpublished_links(entries, site) if site else ()),
    ]
    return list(dict.fromkeys(found))


def _private_links(entries: list[Entry]) -> Iterator[Finding]:
    for entry in entries:
        if not entry.url.lower().startswith(("http://", "https://")):
            yield Finding("no_public_link", entry.file, "its links are not web addresses; set base_url.")


def _undescribed(entries: list[Entry]) -> Iterator[Finding]:
    for entry in entries:
        if entry.operation and not entry.operation.is_described:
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


def _broken_links(entries: list[Entry], keys: PageKeys, site: BuiltSite | None) -> Iterator[Finding]:
    """A link may be written as a URL or as a file's path, and is sound if either reading finds its target."""
    anchors: dict[str, set[str]] = defaultdict(set)
    for entry in entries:
        ids = {unquote(entry.url.partition("#")[2]), *entry.anchors, ""}
        for key in (keys.of_url(entry.page_url), keys.of_file(entry.file)):
            anchors[key] |= ids
    # A generator gives ids of its own to the fields on an operation's page.
    generated = {keys.of_url(entry.page_url) for entry in entries if entry.operation}
    for entry in entries:
        for link in entry.all_links:
            path, _, anchor = link.partition("#")
            path = path.partition("?")[0]
            # A cross-reference may name an object of another project.
            if link.startswith(REFERENCE) or not keys.could_be_page(path):
                continue
            pages = [key for key in keys.meant_by(entry.page_url, entry.file, path) if key in anchors]
            is_sound = any(key in generated or unquote(anchor) in anchors[key] for key in pages)
            if not is_sound and not (site and _is_built(site, entry.page_url, path, anchor)):
                target = "no such anchor" if pages else "no page in the index"
                yield Finding("broken_link", entry.file, f"{link} leads to {target}.")


def _is_built(site: BuiltSite, page_url: str, path: str, anchor: str) -> bool:
    with suppress(ValueError):
        if page := site.page(urljoin(page_url, path)):
            return site.has_anchor(page, anchor)
    return False


def _unpublished_links(entries: list[Entry], site: BuiltSite) -> Iterator[Finding]:
    """Links to other hosts are not this site's to prove."""
    host = "/".join(site.address.split("/")[:3])
    for entry in entries:
        if not entry.url.startswith(host):
            continue
        if (page := site.page(entry.page_url)) is None:
            yield Finding("missing_page", entry.file, f"{entry.page_url} is not in the built site.")
        elif not site.has_anchor(page, entry.url.partition("#")[2]):
            yield Finding("missing_anchor", entry.file, f"{entry.url} names no anchor of the built page.")
