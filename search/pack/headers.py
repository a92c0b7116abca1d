"""How much of its title and link each excerpt can afford. The title shrinks first, then the anchor goes."""

from dataclasses import dataclass, replace

from search import weights
from search.index.model import TITLE_SEPARATOR, EntryNumber, Label
from search.index.snapshot import Snapshot
from search.index.urls import split_anchor
from search.rank.candidates import Candidate
from search.rank.ranking import Ranking
from search.text.tokens import TokenCounter

# `## ` and the line's end.
_TITLE_MARKS = 2
SHORTEST_TITLE = 5 + _TITLE_MARKS
# From these budgets on, a leading entry keeps its whole link and most titles.
_ROOM_FOR_A_NAMED_ENTRY = 50
_ROOM_FOR_THE_BEST = 250


@dataclass(frozen=True)
class Header:
    label: Label
    # What each of its possible lines costs.
    full_title_cost: int
    short_title_cost: int
    page_url_cost: int
    url_cost: int
    # What is shown of them.
    title_cost: int
    has_anchor: bool

    @classmethod
    def whole(cls, snapshot: Snapshot, entry: EntryNumber) -> "Header":
        label, row = snapshot.label(entry), snapshot.entries[entry]
        prefix = _title_prefix(snapshot, label)
        extra = snapshot.counter.count(f" {prefix.rstrip()}") if prefix else 0
        title_cost = int(row["title_cost"]) + extra
        return cls(
            label._replace(title=prefix + label.title, short_title=prefix + label.short_title),
            full_title_cost=title_cost,
            short_title_cost=int(row["short_title_cost"]) + extra,
            page_url_cost=int(row["page_url_cost"]),
            url_cost=int(row["url_cost"]),
            title_cost=title_cost,
            has_anchor=True,
        )

    @property
    def cost(self) -> int:
        return self.title_cost + (self.url_cost if self.has_anchor else self.page_url_cost)

    def showing(self, title_cost: int, *, has_anchor: bool) -> "Header":
        return replace(self, title_cost=title_cost, has_anchor=has_anchor)

    def texts(self, counter: TokenCounter) -> tuple[str, str]:
        label = self.label
        if self.title_cost >= self.full_title_cost:
            title = label.title
        elif self.title_cost >= self.short_title_cost:
            title = label.short_title
        else:
            title = counter.clip(label.short_title, max(1, self.title_cost - _TITLE_MARKS))
        return title, label.url if self.has_anchor else split_anchor(label.url)[0]


def _title_prefix(snapshot: Snapshot, label: Label) -> str:
    """A title opens with its product, if there are several, and what tells its page from a namesake."""
    product = label.source if len(snapshot.manifest.sources) > 1 else ""
    qualifier = snapshot.qualifiers.get(split_anchor(label.url)[0], "")
    return "".join(each + TITLE_SEPARATOR for each in (product, qualifier) if each)


def planned_header(snapshot: Snapshot, ranking: Ranking, candidate: Candidate, budget: int) -> Header:
    entry = ranking.found.entry(candidate)
    whole, is_reference = Header.whole(snapshot, entry), snapshot.is_reference[entry]
    allowance = max(SHORTEST_TITLE, int(budget * weights.TITLE_SHARE))
    if candidate in (leaders := _leaders(ranking, budget)):
        has_anchor = True
        allowance = max(allowance, budget // (4 * len(leaders))) if is_reference else allowance
    else:
        # In a data file the fragment opens nothing, and only repeats the name.
        opens_nothing = is_reference and snapshot.entries["links_to_data_file"][entry]
        has_anchor = (
            whole.url_cost - whole.page_url_cost <= budget * weights.ANCHOR_SHARE and not opens_nothing
        )
    if whole.full_title_cost <= allowance and (has_anchor or whole.url_cost == whole.page_url_cost):
        return whole
    # An operation's or an error's name is the answer itself.
    longest = whole.short_title_cost if is_reference else allowance if has_anchor else SHORTEST_TITLE
    return whole.showing(min(whole.short_title_cost, longest), has_anchor=has_anchor)


def _leaders(ranking: Ranking, budget: int) -> list[Candidate]:
    if ranking.pinned:
        return ranking.pinned if budget >= len(ranking.pinned) * _ROOM_FOR_A_NAMED_ENTRY else []
    return ranking.order[:1] if budget >= _ROOM_FOR_THE_BEST else []
