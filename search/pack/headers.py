"""How much of its title and link each excerpt can afford. The title shrinks first, then the anchor goes."""

from typing import NamedTuple

from search import weights
from search.index.model import TITLE_SEPARATOR, EntryNumber, Label
from search.index.snapshot import Snapshot
from search.rank.ranking import Ranking
from search.text.analysis import term_id
from search.text.tokens import TokenCounter

# `## ` and the line's end.
_TITLE_MARKS = 2
SHORTEST_TITLE = 5 + _TITLE_MARKS
# From these budgets on, a leading entry keeps its whole link and most titles.
_ROOM_FOR_A_NAMED_ENTRY = 50
_ROOM_FOR_THE_BEST = 250


class Costs(NamedTuple):
    """The stored costs of an entry's possible header lines."""

    title_cost: int
    short_title_cost: int
    page_url_cost: int
    url_cost: int


class Header(NamedTuple):
    title_cost: int
    has_anchor: bool

    def texts(self, label: Label, costs: Costs, counter: TokenCounter) -> tuple[str, str]:
        if self.title_cost >= costs.title_cost:
            title = label.title
        elif self.title_cost >= costs.short_title_cost:
            title = label.short_title
        else:
            title = counter.clip(label.short_title, max(1, self.title_cost - _TITLE_MARKS))
        return title, label.url if self.has_anchor else label.url.partition("#")[0]


# A header's cost, then the fields of its `Header` and of its `Costs`. Most candidates are never shown, and
# plain tuples are several times quicker to make.
Plan = tuple[int, int, bool, tuple[int, ...]]


def product_label(snapshot: Snapshot, entry: EntryNumber) -> Label:
    """Where an index has several products, each title opens with its own."""
    label = snapshot.label(entry)
    if not label.source or len(snapshot.manifest.sources) < 2:
        return label
    prefix = label.source + TITLE_SEPARATOR
    return label._replace(title=prefix + label.title, short_title=prefix + label.short_title)


def planned_headers(ranking: Ranking, entries: list[int], budget: int, snapshot: Snapshot) -> dict[int, Plan]:
    pinned = ranking.policy.pinned
    leaders = pinned or ranking.order[:1]
    if budget < len(leaders) * (_ROOM_FOR_A_NAMED_ENTRY if pinned else _ROOM_FOR_THE_BEST):
        leaders = []
    for_a_title, for_an_anchor = (
        max(SHORTEST_TITLE, int(budget * weights.TITLE_SHARE)),
        budget * weights.ANCHOR_SHARE,
    )
    rows, plans = ranking.found.entry_rows, {}
    columns = [rows[name].tolist() for name in Costs._fields]
    if len(products := snapshot.manifest.sources) > 1:
        extra = {term_id(each): snapshot.counter.count(f" {each} ›") for each in products}
        sources = rows["source"].tolist()
        columns[:2] = (
            [cost + extra.get(each, 0) for cost, each in zip(own, sources, strict=True)]
            for own in columns[:2]
        )
    stored = list(zip(*columns, strict=True))
    are_references = snapshot.is_reference[ranking.found.entries].tolist()
    for entry in entries:
        full, name, page_url, url = costs = stored[entry]
        is_reference = are_references[entry]
        if entry in leaders:
            has_anchor, allowance = True, max(for_a_title, budget // (4 * len(leaders)) * is_reference)
        else:
            # In a data file the fragment opens nothing, and only repeats the name.
            opens_nothing = is_reference and rows["links_to_data_file"][entry]
            has_anchor, allowance = url - page_url <= for_an_anchor and not opens_nothing, for_a_title
        longest = allowance if has_anchor else SHORTEST_TITLE
        if full <= allowance and (has_anchor or url == page_url):
            title = full
        else:
            # An operation's or an error's name is the answer itself.
            title = name if is_reference or name < longest else longest
        plans[entry] = title + (url if has_anchor else page_url), title, has_anchor, costs
    return plans
