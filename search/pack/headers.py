"""How much of its title and link each excerpt can afford. The title shrinks first, then the anchor goes."""

from typing import NamedTuple

from search import weights
from search.index.model import Label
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


# A header's cost, then the fields of its `Header` and of its `Costs`. Most candidates are never shown, and
# plain tuples are several times quicker to make.
Plan = tuple[int, int, bool, tuple[int, ...]]


def planned_headers(ranking: Ranking, budget: int) -> list[Plan]:
    leaders = ranking.pinned or [int(ranking.relevance.argmax())]
    if budget < len(leaders) * (_ROOM_FOR_A_NAMED_ENTRY if ranking.pinned else _ROOM_FOR_THE_BEST):
        leaders = []
    for_a_leader = max(SHORTEST_TITLE, int(budget * weights.TITLE_SHARE))
    for_others, for_an_anchor = min(for_a_leader, weights.LONGEST_TITLE), budget * weights.ANCHOR_SHARE
    rows, plans = ranking.rows, []
    stored = zip(*[rows[name].tolist() for name in Costs._fields], strict=True)
    kinds, links_to_data_file = rows["kind"].tolist(), rows["links_to_data_file"].tolist()
    for entry, costs in enumerate(stored):
        full, name, page_url, url = costs
        is_reference = kinds[entry] != RESOURCE
        if entry in leaders:
            has_anchor, allowance = True, max(for_a_leader, budget // (4 * len(leaders)) * is_reference)
        else:
            # In a data file the fragment opens nothing, and only repeats the name.
            has_anchor = url - page_url <= for_an_anchor and not (is_reference and links_to_data_file[entry])
            allowance = for_others
        longest = allowance if has_anchor else SHORTEST_TITLE
        if full <= allowance and (has_anchor or url == page_url):
            title = full
        else:
            # An operation's or an error's name is the answer itself.
            title = name if is_reference or name < longest else longest
        plans.append((title + (url if has_anchor else page_url), title, has_anchor, costs))
    return plans
