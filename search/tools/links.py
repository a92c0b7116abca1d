"""The entries that a link stands for. Several can share one, and a title, a source or a version picks."""

from collections.abc import Container
from dataclasses import dataclass
from itertools import chain
from urllib.parse import unquote

from search.errors import NotFoundError
from search.index.model import TITLE_SEPARATOR, Entry, EntryNumber
from search.index.snapshot import Snapshot
from search.index.urls import split_anchor
from search.query.filters import is_same_version
from search.query.request import echo
from search.text.tokens import GAP
from search.tools.pages import entries_of_source, in_default_version, reading_from, section_size
from search.tools.suggestions import closest, near, offered

Heads = dict[EntryNumber, Entry]


@dataclass(frozen=True)
class Link:
    url: str
    title: str = ""
    source: str = ""
    version: str = ""

    @property
    def address(self) -> str:
        return split_anchor(self.url.strip("<> "))[0]

    @property
    def anchor(self) -> str:
        return unquote(split_anchor(self.url.strip("<> "))[1])


def entries_at(snapshot: Snapshot, url: str, search_tool: str = "documentation_search") -> list[EntryNumber]:
    return read_from(snapshot, Link(url), entries_meant(snapshot, Link(url), search_tool))


def read_from(snapshot: Snapshot, link: Link, meant: Heads) -> list[EntryNumber]:
    """What a read goes through: the entries that are meant, and then the rest of their page."""
    if not link.anchor and not link.title:
        return list(meant)
    readings = [reading_from(snapshot, each) for each in meant]
    sections = [each[: section_size(snapshot, each)] for each in readings]
    return list(dict.fromkeys(chain(*sections, *readings)))


def entries_meant(snapshot: Snapshot, link: Link, search_tool: str = "documentation_search") -> Heads:
    """Those with its anchor and its title, or else its whole page, in one version of each product."""
    return _in_version(snapshot, in_any_version(snapshot, link, search_tool), link.version)


def in_any_version(snapshot: Snapshot, link: Link, search_tool: str = "documentation_search") -> Heads:
    own = entries_of_source(snapshot, link.source)
    found = {number: head for number, head in _page(snapshot, link.address).items() if number in own}
    if not found:
        return _named(snapshot, link, own, search_tool)
    anchored = _anchored(found, link.anchor) if link.anchor else found
    if not link.title:
        return anchored
    # A heading that a cut read names lies further down the page than the anchor that was read.
    if titled := _titled(anchored, link.title) or _titled(found, link.title):
        return titled
    raise NotFoundError(
        f"Nothing at that link has the title {echo(link.title)}.",
        f"Call again without it.{near(link.title, (head.name for head in found.values()))}",
    )


def _named(snapshot: Snapshot, link: Link, own: Container[EntryNumber], search_tool: str) -> Heads:
    names = snapshot.names
    named = names.with_route(link.url) or names.named(link.url)
    if heads := {each: snapshot.head(each) for each in named if each in own}:
        return _first_of_each_version(_titled(heads, link.title) or heads)
    close = _near_pages(snapshot, link.address) if "/" in link.address else ""
    raise NotFoundError(
        "No page has that link, and no operation or error that name.",
        f"Call {search_tool} for a link.{close or offered(names.near(link.url))}",
    )


def _anchored(page: Heads, anchor: str) -> Heads:
    anchors = {number: unquote(split_anchor(head.url)[1]) for number, head in page.items()}
    found = {number: head for number, head in page.items() if anchors[number] == anchor}
    found = found or {number: head for number, head in page.items() if anchor in head.anchors}
    if not found:
        raise NotFoundError(
            f"That page has no anchor {echo(anchor)}.",
            f"Call again without it.{near(anchor, filter(None, anchors.values()))}",
        )
    return found


def _titled(heads: Heads, title: str) -> Heads:
    """What is left of a title that an answer cut short may fit many entries, or tell none apart."""
    is_cut = title.endswith(GAP)
    shown = title.removesuffix(GAP).lstrip("#- ").rstrip(TITLE_SEPARATOR).casefold()
    fits = {number: _fit(head, shown, is_cut=is_cut) for number, head in heads.items()}
    best = max(fits.values())
    is_named, *_ = best
    return (
        {number: head for number, head in heads.items() if fits[number] == best} if is_named or is_cut else {}
    )


def _fit(entry: Entry, shown: str, *, is_cut: bool) -> tuple[bool, int, bool]:
    """An answer may put the product or a folder before a title, and drop its parents."""
    parts = shown.split(TITLE_SEPARATOR)
    above = [each.casefold() for each in (entry.source, *entry.title_parts[:-1])]
    names = [each.casefold() for each in (entry.name, entry.title_parts[-1], *entry.aliases)]

    def ends_with(text: str) -> bool:
        return (TITLE_SEPARATOR + shown).endswith(TITLE_SEPARATOR + text)

    is_named = any(each.startswith(parts[-1]) if is_cut else ends_with(each) for each in names)
    return is_named, sum(each in above for each in parts), ends_with(entry.title.casefold())


def _first_of_each_version(heads: Heads) -> Heads:
    """A name stands for one entry: the one that spells it most closely."""
    firsts = {head.version: number for number, head in reversed(heads.items())}
    return {number: head for number, head in heads.items() if firsts[head.version] == number}


def _in_version(snapshot: Snapshot, heads: Heads, version: str) -> Heads:
    if version:
        # What belongs to no version holds for all of them.
        found = {at: head for at, head in heads.items() if is_same_version(head.version, version)}
        if found := found or {at: head for at, head in heads.items() if not head.version}:
            return found
        stated = ", ".join(dict.fromkeys(head.version for head in heads.values()))
        raise NotFoundError(f"That is not in version {echo(version)}.", f"It is in: {stated}.")
    default = [heads[each] for each in in_default_version(snapshot, list(heads))]
    chosen = {head.source: head.version for head in reversed(default)}
    return {number: head for number, head in heads.items() if chosen.get(head.source) == head.version}


def _page(snapshot: Snapshot, address: str) -> Heads:
    if page := snapshot.on_page(address):
        return page
    # Clients and people escape letters, add a query, and add or drop a last slash.
    wanted = _plain(address.partition("?")[0])
    found = [url for url in snapshot.page_urls if _plain(url) in (_plain(address), wanted)]
    if not found and wanted.startswith("/"):
        # A page's own links start at the root of its site, which may lie below that of its host.
        found = pages_ending(snapshot, address)
        found = found if len(found) == 1 else []
    return snapshot.on_page(found[0]) if found else {}


def pages_ending(snapshot: Snapshot, address: str) -> list[str]:
    """The links of the pages that have this one, or whose last folders and name it gives."""
    ending = f"/{_plain(address.partition('?')[0]).lstrip('/')}"
    return [url for url in snapshot.page_urls if f"/{_plain(url)}".endswith(ending)]


def _plain(address: str) -> str:
    return unquote(address).rstrip("/")


def _near_pages(snapshot: Snapshot, address: str) -> str:
    """Compares only what tells the pages apart: by their host, all are near."""
    shared, last = min(snapshot.page_urls).rpartition("/")[0], max(snapshot.page_urls)
    while not last.startswith(shared):
        shared = shared.rpartition("/")[0]
    pages = {url.removeprefix(shared): url for url in snapshot.page_urls}
    return offered([pages[each] for each in closest(address.removeprefix(shared), pages)])
