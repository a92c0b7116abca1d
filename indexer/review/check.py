"""Finds what, in a sound index, would still hurt search."""

import re
from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple
from urllib.parse import unquote, urljoin

from indexer.code.languages import LANGUAGES
from indexer.review.built_site import BuiltSite
from search.index.model import REFERENCE, Entry, Form
from search.index.page_keys import PageKeys
from search.index.snapshot import Snapshot

_CODE_SPAN = re.compile(r"(`++).*?(?<!`)\1(?!`)", re.DOTALL)
# `{{name}}` alone is as often a product's own placeholder, which its documentation is about.
_STATEMENTS = r"\{\{(?:[<%# ]|site\.|page\.)[^{}]{1,80}\}\}|\{%[^{}]{0,80}%\}"
_TEMPLATE_SYNTAX = re.compile(
    rf"{_STATEMENTS}|\{{:? ?[#.][a-z][\w-]*[^{{}}]{{0,60}}\}}|\{{:[^{{}}]{{1,60}}\}}"
    r"|(?<!\S):{3,}\S*|^::[a-z]\S*|<?xref:[\w.]+|\[!(?i:include|code)\b|^[!?]{3} \w+",
    re.MULTILINE,
)
# A title has lost its backticks, so only what follows a heading as markup counts there.
_IN_A_TITLE = re.compile(rf"(?:{_STATEMENTS})|\\?\{{:? ?[#.][^{{}}]+\}}$|\[#[\w-]+\]$")
_FEWEST_FAILING = 3


@dataclass(frozen=True)
class Finding:
    check: str
    file: str
    message: str


def findings(snapshot: Snapshot, site_root: Path | None = None) -> list[Finding]:
    """`site_root` is the built site, which the entries' links are then held against."""
    entries = list(snapshot.all_entries())
    site = BuiltSite(site_root, (entry.page_url for entry in entries)) if site_root else None
    own = [each for each in entries if not _is_installed(each)]
    links = list(_internal_links(own, PageKeys(snapshot.manifest.profile.page_suffixes), site))
    found = [
        *_private_links(entries),
        *_undescribed(entries),
        *_unknown_errors(entries),
        *_template_syntax(entries),
        *_failing_anchors(links),
        *_broken_links(links),
        *(_unpublished_links(entries, site) if site else ()),
    ]
    return list(dict.fromkeys(found))


def _private_links(entries: list[Entry]) -> Iterator[Finding]:
    for entry in entries:
        if not entry.url.lower().startswith(("http://", "https://")) and not _is_installed(entry):
            yield Finding("no_public_link", entry.file, "its links are not web addresses; set base_url.")


def _is_installed(entry: Entry) -> bool:
    """A dependency has no address, and its links are not the user's to mend."""
    return entry.url.partition(":")[0] in LANGUAGES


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


def _template_syntax(entries: list[Entry]) -> Iterator[Finding]:
    """In code it is taken to be meant."""
    by_file: dict[str, list[str]] = defaultdict(list)
    for entry in filter(lambda each: each.is_section and not each.links_to_data_file, entries):
        prose = (each.text for each in entry.pieces if each.form not in (Form.FENCE, Form.CODE))
        text = _CODE_SPAN.sub("", "\n".join(prose))
        by_file[entry.file] += _IN_A_TITLE.findall(entry.name) + _TEMPLATE_SYNTAX.findall(text)
    for file, found in by_file.items():
        if found:
            more = f", and {len(found) - 1:,} more like it," if found[1:] else ""
            yield Finding(
                "template_syntax", file, f"{found[0]}{more} is left in its text; index the built site."
            )


class _Link(NamedTuple):
    entry: Entry
    target: str
    has_page: bool
    is_sound: bool


def _internal_links(entries: list[Entry], keys: PageKeys, site: BuiltSite | None) -> Iterator[_Link]:
    """A link may be written as a URL or as a file's path, and is sound if either reading finds its target."""
    anchors: dict[str, set[str]] = defaultdict(set)
    for entry in entries:
        for key in (keys.of_url(entry.page_url), keys.of_file(entry.file)):
            anchors[key] |= {entry.anchor, *entry.anchors, ""}
    # A generator gives ids of its own to the fields on an operation's page.
    generated = {keys.of_url(entry.page_url) for entry in entries if entry.operation}
    for entry in entries:
        # A cross-reference may name an object of another project.
        for link in (each for each in entry.all_links if not each.startswith(REFERENCE)):
            path, _, anchor = link.partition("#")
            path = path.partition("?")[0]
            pages = [key for key in keys.meant_by(entry.page_url, entry.file, path) if key in anchors]
            if pages or keys.could_be_page(path):
                is_known = any(key in generated or unquote(anchor) in anchors[key] for key in pages)
                is_built = not is_known and site is not None and _is_built(site, entry.page_url, path, anchor)
                yield _Link(entry, link, bool(pages), is_known or is_built)


def _broken_links(links: list[_Link]) -> Iterator[Finding]:
    for link in links:
        if not link.is_sound:
            target = "no such anchor" if link.has_page else "no page in the index"
            yield Finding("broken_link", link.entry.file, f"{link.target} leads to {target}.")


def _failing_anchors(links: list[_Link]) -> Iterator[Finding]:
    """Authors break a few links. When most fail, it is the anchors in the index that are wrong."""
    by_site: dict[str, list[_Link]] = defaultdict(list)
    for link in links:
        if link.has_page and link.target.partition("#")[2]:
            by_site[link.entry.site].append(link)
    for anchored in by_site.values():
        failing = [each for each in anchored if not each.is_sound]
        if len(failing) >= _FEWEST_FAILING and 2 * len(failing) >= len(anchored):
            yield Finding(
                "failing_anchors",
                failing[0].entry.file,
                f"{len(failing):,} of the site's {len(anchored):,} links to a section fail, such as "
                f"{failing[0].target}, so the anchors in answers may be wrong too. Check the generator that "
                "the build names, or index the built site.",
            )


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
        elif not site.has_anchor(page, entry.anchor):
            yield Finding("missing_anchor", entry.file, f"{entry.url} names no anchor of the built page.")
