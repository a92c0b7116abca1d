"""Joins internal links with their targets, once all of an index's entries are known."""

from collections import defaultdict
from dataclasses import dataclass, field
from typing import Any, NamedTuple
from urllib.parse import unquote

import numpy as np
from numpy.typing import NDArray

from search.index.model import REFERENCE, Entry
from search.index.page_keys import PageKeys

LINKS, INBOUND_TABLE, INBOUND_TERMS = "links.table", "inbound.table", "inbound.terms"
# `piece` is the sentence that holds the link.
LINK_ROW = np.dtype([(name, "<u4") for name in ("piece", "source", "target")])
# The terms of the sentences that link to an entry, and how many other pages link to it and to its page.
INBOUND_ROW = np.dtype([(name, "<u4") for name in ("terms", "pages", "pages_of_page")])


class _Page(NamedTuple):
    """Links stay within one version of one site."""

    site: tuple[str, str, str]
    url: str
    file: str
    language: str


@dataclass
class LinkResolver:
    keys: PageKeys
    # For each page, by its address and by its file: the entry of each anchor, and under "" its first.
    _anchors: dict[tuple[object, str], dict[str, int]] = field(default_factory=dict)
    _of_page: dict[_Page, dict[str, int]] = field(default_factory=dict)
    # The same for cross-references, which name no page.
    _labels: dict[tuple[object, str, str], int] = field(default_factory=dict)
    _links: dict[_Page, list[tuple[int, int, str]]] = field(default_factory=lambda: defaultdict(list))
    _page: _Page | None = None
    # The anchors of headings with no text of their own, which lead to the text after them.
    _waiting: list[str] = field(default_factory=list)

    def add(self, number: int, entry: Entry, has_text: bool, links: list[tuple[int, str]]) -> None:
        """Call for each entry in order. `links` pairs the number of a piece with a target in it."""
        page = _Page((entry.source, entry.site, entry.version), entry.page_url, entry.file, entry.language)
        if page != self._page:
            self._page, self._waiting = page, [""]
        self._waiting += [entry.anchor, *entry.anchors]
        if not has_text:
            return
        anchors = self._anchors_of(page)
        for anchor in self._waiting:
            anchors.setdefault(anchor, number)
            self._labels.setdefault((page.site, page.language, anchor), number)
        for name in _short_names(entry):
            self._labels.setdefault((page.site, page.language, f".{name}"), number)
        self._waiting = []
        self._links[page] += ((piece, number, target) for piece, target in links)

    def resolved(self) -> NDArray[Any]:
        """A `LINK_ROW` for each link that leads to another entry."""
        rows = []
        for page, links in self._links.items():
            targets = {link: self._target(page, link) for link in {link for _, _, link in links}}
            rows += [
                (at, entry, targets[link]) for at, entry, link in links if targets[link] not in (None, entry)
            ]
        return np.array(rows, LINK_ROW)

    def _anchors_of(self, page: _Page) -> dict[str, int]:
        if page not in self._of_page:
            anchors = self._anchors.setdefault((page.site, self.keys.of_url(page.url)), {})
            self._anchors.setdefault((page.site, self.keys.of_file(page.file)), anchors)
            self._of_page[page] = anchors
        return self._of_page[page]

    def _target(self, page: _Page, link: str) -> int | None:
        if link.startswith(REFERENCE):
            labels = ((page.site, page.language, each) for each in link.removeprefix(REFERENCE).split())
            return next((self._labels[each] for each in labels if each in self._labels), None)
        path, _, anchor = link.partition("#")
        for key in self.keys.meant_by(page.url, page.file, path.partition("?")[0]):
            if anchors := self._anchors.get((page.site, key)):
                return anchors.get(unquote(anchor), anchors.get(""))
        return None


def _short_names(entry: Entry) -> list[str]:
    """A reference that starts with a dot leads to an object by any of its names, or by the end of its own."""
    parts = entry.name.split(".") if entry.object_kind else []
    return [*(".".join(parts[at:]) for at in range(len(parts))), *entry.exact_names]
