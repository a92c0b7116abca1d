"""A map of the pages, from which an agent learns the words of a product that it does not know.

Where the pages do not all fit, a folder stands for them on one line, with the titles of the most linked.
"""

from collections import defaultdict
from dataclasses import dataclass
from itertools import accumulate

import numpy as np

from search.errors import NotFoundError
from search.index.model import Entry
from search.index.snapshot import Snapshot
from search.pack.cutting import most
from search.query.filters import is_same_version
from search.query.request import echo
from search.terminal import printable
from search.text.analysis import term_id
from search.tools.links import Link
from search.tools.pages import entries_of_source
from search.tools.parts import MOST_ITEMS, Reply, lines
from search.tools.tool import Call

# A folder's link ends in this, which tells it from that of the folder's own page.
ANY_PAGE = "*"
_FOLDERS = f"A link that ends in {ANY_PAGE} is a folder: read it for its pages."
_FEWEST_TITLES, _MOST_TITLES = 3, 300
_TITLE_CHARACTERS = 80
_DEEPEST = 8


@dataclass(frozen=True)
class _Page:
    url: str
    title: str
    # How many other pages link to it. Release notes and the like count as having none.
    standing: int


def read_map(call: Call, link: Link) -> Reply:
    snapshot = call.engine.snapshot
    products = _pages(snapshot, link)

    def fits(texts: list[str]) -> bool:
        return len(texts) <= MOST_ITEMS and snapshot.counter.count("\n".join(texts)) <= call.budget

    # Several products may get no more than a line each.
    shallowest = 0 if len(products) > 1 else 1
    # A map in several parts does not depend on the budget, which may change between them.
    texts = _lines(products, shallowest, _FEWEST_TITLES, by_standing=True)
    if fits(texts) and not call.text("cursor"):
        depth = shallowest
        while depth < _DEEPEST and fits(_lines(products, depth + 1, _FEWEST_TITLES)):
            depth += 1
        titles = most(_MOST_TITLES, lambda titles: fits(_lines(products, depth, titles)))
        texts = _lines(products, depth, titles)
    return call.part_of(lines(f"map {link}", texts))


def _pages(snapshot: Snapshot, link: Link) -> dict[str, list[_Page]]:
    """Those under the link, for each product, in the order of the build."""
    rows, own = snapshot.entries, entries_of_source(snapshot, link.source)
    numbers = np.flatnonzero(_is_in_version(snapshot, link.version))
    keys = rows["source"][numbers].astype(np.uint64) << 32 | rows["page"][numbers]
    _, firsts, sizes = np.unique(keys, return_index=True, return_counts=True)
    folder, products = link.address.removesuffix(ANY_PAGE), defaultdict(list)
    for number, size in sorted(zip(numbers[firsts].tolist(), sizes.tolist(), strict=True)):
        if number in own and (head := snapshot.head(number)).page_url.startswith(folder):
            standing = 0 if head.is_secondary else 1 + int(snapshot.inbound["pages_of_page"][number])
            title = printable(_title(head, size), "")
            products[head.source].append(_Page(head.page_url, title, standing))
    if not products:
        raise NotFoundError("No page is in that folder.", "Call again without url, for a map of all.")
    return products


def _is_in_version(snapshot: Snapshot, version: str) -> np.ndarray:
    stated = snapshot.manifest.versions
    if not version or not stated:
        return snapshot.entries["in_default_version"]
    if not (wanted := [each for each in stated if is_same_version(each, version)]):
        raise NotFoundError(f"No page is in version {echo(version)}.", f"Versions here: {', '.join(stated)}.")
    return np.isin(snapshot.entries["version"], [term_id(each) for each in (*wanted, "")])


def _title(first: Entry, entries: int) -> str:
    title = first.page_title
    if first.kind != "resource" and entries == 1:
        title = f"{first.name}, {first.operation.summary}" if first.operation else first.name
    title = title or (f"{entries} {first.kind}s, such as {first.name}" if entries > 1 else first.name)
    return title.rstrip(", ") if len(title) <= _TITLE_CHARACTERS else f"{title[:_TITLE_CHARACTERS]}…"


def _lines(
    products: dict[str, list[_Page]], depth: int, titles: int, *, by_standing: bool = False
) -> list[str]:
    """With `by_standing`, the largest folders come first, and then the most linked pages."""
    texts, has_folders = [], False
    for name, pages in products.items():
        groups = _folded(pages, depth)
        if by_standing:
            groups.sort(key=lambda group: (-len(group), -group[0].standing))
        has_folders = has_folders or len(groups) < len(pages)
        if len(products) > 1:
            texts.append(f"## source: {name or '(no name)'}")
        texts += (_line(group, titles) for group in groups)
    return [_FOLDERS, *texts] if has_folders else texts


def _folded(pages: list[_Page], depth: int) -> list[list[_Page]]:
    """The pages of each line, with folders opened `depth` levels down."""
    if depth == 0 or len(pages) == 1:
        return [pages]
    start, children = len(_folder(pages)), defaultdict(list)
    for page in pages:
        children[page.url[start:].partition("/")[:2]].append(page)
    return [group for child in children.values() for group in _folded(child, depth - 1)]


def _folder(pages: list[_Page]) -> str:
    urls = [page.url for page in pages]
    # What the first and the last in order share, all share.
    folders, last = min(urls).split("/")[:-1], max(urls)
    starts = accumulate((f"{each}/" for each in folders), initial="")
    return max(filter(last.startswith, starts), key=len)


def _line(pages: list[_Page], titles: int) -> str:
    if len(pages) == 1:
        return f"- {pages[0].title} {pages[0].url}"
    names = list(dict.fromkeys(page.title for page in sorted(pages, key=lambda page: -page.standing)))
    shown = [*names[:titles], "…"] if len(names) > titles else names
    return f"- {_folder(pages)}{ANY_PAGE} ({len(pages)} pages): {'; '.join(shown)}"
