"""How much of its title and link each excerpt can afford. The title shrinks first, then the anchor goes."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from search import weights
from search.index.model import Label
from search.index.snapshot import Integers
from search.index.tokens import TokenCounter
from search.rank.candidates import RESOURCE
from search.rank.ranking import Ranking

# `## ` and the line's end.
_TITLE_MARKS = 2
SHORTEST_TITLE = 5 + _TITLE_MARKS
# From these budgets on, a leading entry keeps its whole link and most titles.
_ROOM_FOR_A_NAMED_ENTRY = 50
_ROOM_FOR_THE_BEST = 250


class Costs(NamedTuple):
    """The stored costs of an entry's possible header lines."""

    title_cost: int
    name_cost: int
    page_url_cost: int
    url_cost: int


class Header(NamedTuple):
    title_cost: int
    has_anchor: bool

    def texts(self, label: Label, costs: Costs, counter: TokenCounter) -> tuple[str, str]:
        if self.title_cost >= costs.title_cost:
            title = label.title
        elif self.title_cost >= costs.name_cost:
            title = label.name
        else:
            title = counter.clip(label.name, max(1, self.title_cost - _TITLE_MARKS))
        return title, label.url if self.has_anchor else label.url.partition("#")[0]

    def cost(self, costs: Costs) -> int:
        return self.title_cost + (costs.url_cost if self.has_anchor else costs.page_url_cost)


def planned_headers(ranking: Ranking, budget: int) -> tuple[Integers, NDArray[np.bool_], Integers]:
    """For each entry: its title's cost, whether its link keeps the anchor, and the header's cost."""
    rows = ranking.rows
    full, name = rows["title_cost"].astype(np.int64), rows["name_cost"].astype(np.int64)
    url, page_url = rows["url_cost"].astype(np.int64), rows["page_url_cost"].astype(np.int64)
    is_reference = rows["kind"] != RESOURCE
    allowance = max(SHORTEST_TITLE, int(budget * weights.TITLE_SHARE))
    allowances = np.full(len(rows), min(allowance, weights.LONGEST_TITLE))
    # In a data file the fragment opens nothing, and only repeats the name.
    has_anchor = (url - page_url <= budget * weights.ANCHOR_SHARE) & ~(
        is_reference & (rows["links_to_data_file"] > 0)
    )
    leaders = ranking.pinned or [int(ranking.relevance.argmax())]
    for each in leaders:
        if budget >= len(leaders) * (_ROOM_FOR_A_NAMED_ENTRY if ranking.pinned else _ROOM_FOR_THE_BEST):
            has_anchor[each] = True
            allowances[each] = max(allowance, budget // (4 * len(leaders)) * is_reference[each])
    # An operation's or an error's name is the answer itself.
    shrunk = np.where(is_reference, name, np.minimum(name, np.where(has_anchor, allowances, SHORTEST_TITLE)))
    titles = np.where((has_anchor | (url == page_url)) & (full <= allowances), full, shrunk)
    return titles, has_anchor, titles + np.where(has_anchor, url, page_url)
