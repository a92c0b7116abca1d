"""Chooses units greedily by value per token, on stored costs alone."""

import math
from collections.abc import Iterable
from dataclasses import dataclass
from heapq import heappop, heapreplace

import numpy as np

from search import weights
from search.index.model import Role
from search.index.snapshot import Snapshot
from search.pack.bundling import Bundler
from search.pack.excerpt import WARNING_MARK_TOKENS
from search.pack.formats import Format
from search.pack.headers import planned_headers
from search.pack.units import Units
from search.pack.values import PINNED
from search.rank.arrays import Floats
from search.rank.ranking import Ranking
from search.rank.retrieval import breadth

_GAP_MARK_TOKENS = 1
_SMALLEST_USEFUL_ROOM = 6
_MOST_MISSES = 6
_REQUIRED = int(Role.REQUIRED)


@dataclass(slots=True)
class Step:
    """Pieces taken together, and the position in the ranking of the entry that they belong to."""

    entry: int
    pieces: list[int]
    cost: int
    # The unit that the others were taken for.
    unit: int


def most_excerpts(ranking: Ranking, budget: int) -> float:
    if ranking.lists_operations:
        return math.inf
    return max(weights.FEWEST_EXCERPTS, breadth(budget) / weights.TOKENS_AN_EXCERPT)


class Greedy:
    """A unit pays for its tokens, for its entry's header until that is shown, and for its gaps."""

    def __init__(
        self,
        snapshot: Snapshot,
        ranking: Ranking,
        entries: list[int],
        densities: Floats,
        budget: int,
        answer_format: Format,
        said: Iterable[int],
    ) -> None:
        self._snapshot, self._ranking, self._inflation = snapshot, ranking, answer_format.inflation
        self._entries, self._pinned = entries, [each for each in ranking.policy.pinned if each in entries]
        self._bundler = Bundler(snapshot, ranking, said)
        self.units = units = Units(ranking, entries, densities, budget)
        self.headers = planned_headers(ranking, entries, budget, snapshot)
        self.header_costs = [0] * len(ranking.found.entries)
        for entry, plan in self.headers.items():
            self.header_costs[entry] = plan[0] + answer_format.excerpt_cost
        self.steps: list[Step] = []
        # What was wanted when there was no room for it.
        self.missed: list[Step] = []
        self.room = 0
        self._scrap = max(_SMALLEST_USEFUL_ROOM, weights.SCRAP_SHARE * min(budget, weights.READING_BUDGET))
        self._excerpts_left = most_excerpts(ranking, budget)
        run_tokens: float = weights.RUN_TOKENS
        if not ranking.lists_operations:
            run_tokens = min(run_tokens, weights.RUN_SHARE * budget)
        # For each entry that is shown: the tokens of its text.
        self._shown: dict[int, float] = {}
        self._is_taken = [False] * (len(units.costs) + 1)
        self._costs: list[int] = units.costs.tolist()
        # An operation is read line by line, so what lies between its lines is not missed.
        gap_price = weights.GAP_SHARE * min(budget, weights.READING_BUDGET)
        gap_prices = gap_price * ~ranking.found.entry_rows["is_card"]
        self._gap_prices: list[float] = gap_prices.tolist()
        per_token = (units.densities < PINNED) / np.maximum(units.costs, run_tokens)
        gap, header = gap_prices[units.entries], np.fromiter(self.header_costs, float)[units.entries]
        # What each unit is worth as the first of its excerpt, and once its entry's header is paid for.
        # One that has been tried is worth 0.
        as_first = units.densities / (1 + (header + units.gaps * gap) * per_token)
        self._worth_as_first: list[float] = as_first.tolist()
        self._worth: list[float] = (units.densities / (1 + (units.gaps == 2) * gap * per_token)).tolist()

    @property
    def has_left_entries_out(self) -> bool:
        return bool(self.missed) or self._excerpts_left <= 0

    @property
    def wants_more_entries(self) -> bool:
        return self._excerpts_left > 0 and not self._is_full()

    def run(self, room: int) -> list[Step]:
        """The first step may exceed the room: the best match is then cut rather than passed over."""
        self.room, units, pinned = room, self.units, self._pinned
        # An answer always opens with the named entries or the best match, whatever their headers cost.
        for unit in [units.entry_starts[each] for each in pinned] or [int(units.densities.argmax())]:
            self._consider(units.entries.item(unit), unit)
        offers = sorted(map(self._offer, self._entries))
        while offers and offers[0][0] and not self._is_full():
            _, entry, unit = offers[0]
            # Once there are enough excerpts, the room goes to making them fuller.
            if self._excerpts_left > 0 or entry in self._shown or entry in pinned:
                self._consider(entry, unit)
                heapreplace(offers, self._offer(entry))
            else:
                heappop(offers)
        return self.steps

    def _is_full(self) -> bool:
        return bool(self.missed) and (self.room < self._scrap or len(self.missed) >= _MOST_MISSES)

    def _offer(self, entry: int) -> tuple[float, int, int]:
        """The worth of its best unit, negated for the heap; the entry; and that unit."""
        start, said = self.units.entry_starts[entry], self._shown.get(entry)
        all_worths = self._worth_as_first if said is None else self._worth
        worths = all_worths[start : self.units.entry_starts[entry + 1]] or [0]
        best = max(worths)
        unit = start + worths.index(best)
        if said and entry not in self._pinned:
            # The more an entry has said, the less the rest adds.
            best *= (1 + said / weights.SATIETY_TOKENS) ** -weights.SATIETY
        return -best, entry, unit

    def _consider(self, entry: int, unit: int) -> None:
        units, density = self.units, self._worth[unit]
        self._worth_as_first[unit] = self._worth[unit] = 0
        header = 0 if entry in self._shown else self.header_costs[entry]
        cost = header + self._costs[unit]
        # Most of what is tried last cannot fit, and this spares working out what it would bring along.
        is_hopeless = cost > self.room and self.steps
        for first, last in () if is_hopeless else self._spans(unit, self._gap_prices[entry]):
            if (step := self._step(entry, units.pieces(first, last), unit)) is None:
                return
            if (cost := step.cost) <= self.room or (first == last and not self.steps):
                self._take(step)
                self._take_warnings_beside(step)
                self._reprice(entry, first, last, density)
                return
        self.missed.append(Step(entry, [], cost, unit))
        if self._snapshot.piece.role[units.pieces(unit, unit)[0]] == _REQUIRED:
            # Whatever else fitted would pass for all that the call needs.
            for each in range(*units.entry_starts[entry : entry + 2]):
                self._worth_as_first[each] = self._worth[each] = 0

    def _spans(self, unit: int, gap_price: float) -> Iterable[tuple[int, int]]:
        """The first and last units to try: with the text that closes a gap on each side, then without."""
        before = self._bridged(unit, -1, self.units.opens_entry, gap_price)
        after = self._bridged(unit, 1, self.units.closes_entry, gap_price)
        if before == after:
            return [(unit, unit)]
        return dict.fromkeys([(before, after), (before, unit), (unit, after), (unit, unit)])

    def _bridged(self, unit: int, direction: int, is_edge: list[bool], price: float) -> int:
        """The last unit on the way to shown text or the entry's edge, if that way is cheap."""
        at, adjoins = unit, self.units.adjoins_previous
        while not is_edge[at]:
            if not adjoins[at + (direction > 0)]:
                return unit
            if self._is_taken[at + direction]:
                break
            at += direction
            if (price := price - self._costs[at]) < 0:
                return unit
        return at

    def _step(self, entry: int, wanted: list[int], unit: int) -> Step | None:
        is_shown, taken = entry in self._shown, self._bundler.taken
        if not (pieces := self._bundler.bundle(wanted, entry, is_shown=is_shown)):
            return None
        first, last, piece = pieces[0], pieces[-1], self._snapshot.piece
        closes_entry = piece.closes_entry
        # An excerpt starts as one gap. Pieces split a gap in two, shorten one, or fill one.
        # The piece before an entry's first closes another entry.
        gaps = (not is_shown) + (last - first >= len(pieces)) + 1
        gaps -= (closes_entry[first - 1] or first - 1 in taken) + (closes_entry[last] or last + 1 in taken)
        text = gaps * _GAP_MARK_TOKENS
        for each in pieces:
            text += piece.cost[each]
        header = 0 if is_shown else self.header_costs[entry]
        return Step(entry, pieces, header + round(text * self._inflation), unit)

    def _take(self, step: Step) -> None:
        self.steps.append(step)
        self.room -= step.cost
        self._bundler.take(step.pieces)
        if step.entry not in self._shown:
            self._shown[step.entry] = -self.header_costs[step.entry]
            is_object = self._ranking.found.entry_rows["is_object"].item(step.entry)
            self._excerpts_left -= weights.OBJECT_EXCERPT if is_object else 1
        self._shown[step.entry] += step.cost

    def _take_warnings_beside(self, step: Step) -> None:
        for pieces in self._bundler.warnings_beside(step.pieces):
            warning = self._step(step.entry, pieces, step.unit)
            if warning and warning.cost <= self.room:
                self._take(warning)
            else:
                self.room -= WARNING_MARK_TOKENS

    def _reprice(self, entry: int, first: int, last: int, density: float) -> None:
        """After units of that `density` are taken."""
        units, worth = self.units, self._worth
        for unit in range(first, last + 1):
            self._is_taken[unit], worth[unit] = True, 0
        # Their neighbours now open no gap, and in prose they belong to the same thought.
        share = min(density, 1) if self._gap_prices[entry] else 0
        if units.adjoins_previous[first] and worth[first - 1]:
            worth[first - 1] = max(units.densities.item(first - 1), weights.READING_BACK * share)
        if units.adjoins_previous[last + 1] and worth[last + 1]:
            worth[last + 1] = max(units.densities.item(last + 1), weights.READING_ON * share)
