"""How much of its title and link each excerpt can afford. The title shrinks first, then the anchor goes."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from search import weights
from search.index.model import KINDS, Entry
from search.index.snapshot import Integers
from search.index.tokens import TokenCounter

# `## ` and the line's end.
_TITLE_MARKS = 2
SHORTEST_TITLE = 5 + _TITLE_MARKS
_RESOURCE = KINDS.index("resource")


@dataclass
class Header:
    title_cost: int
    has_anchor: bool

    def texts(self, entry: Entry, row: Any, counter: TokenCounter) -> tuple[str, str]:
        if self.title_cost >= row["title_cost"]:
            title = entry.title
        elif self.title_cost >= row["name_cost"]:
            title = entry.name
        else:
            title = counter.clip(entry.name, max(1, self.title_cost - _TITLE_MARKS))
        return title, entry.url if self.has_anchor else entry.page_url

    def cost(self, row: Any) -> int:
        return self.title_cost + int(row["url_cost" if self.has_anchor else "page_url_cost"])


def planned_headers(rows: NDArray[Any], budget: int, pinned: list[int], best: int) -> tuple[Integers, NDArray[np.bool_], Integers]:
    """For each entry: its title's cost, whether its link keeps the anchor, and the header's cost."""
    full, name = rows["title_cost"].astype(np.int64), rows["name_cost"].astype(np.int64)
    url, page_url = rows["url_cost"].astype(np.int64), rows["page_url_cost"].astype(np.int64)
    is_reference = rows["kind"] != _RESOURCE
    allowance = max(SHORTEST_TITLE, int(min(weights.TCAP, budget * weights.TITLE_SHARE)))
    # In a data file the fragment opens nothing, and only repeats the name.
    has_anchor = (url - page_url <= budget * weights.ANCHOR_SHARE) & ~(is_reference & (rows["links_to_data_file"] > 0))
    allowance = np.full(len(rows), allowance); allowance[best] = max(SHORTEST_TITLE, budget * weights.TITLE_SHARE)
    has_anchor[pinned] |= len(pinned) == 1 or rows["links_to_data_file"][pinned] == 0
    # An operation's or an error's name is the answer itself.
    shrunk = np.where(is_reference, name, np.minimum(name, np.where(has_anchor, allowance, SHORTEST_TITLE)))
    titles = np.where((has_anchor | (url == page_url)) & (full <= allowance), full, shrunk)
    return titles, has_anchor, titles + np.where(has_anchor, url, page_url)
