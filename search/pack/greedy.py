"""Chooses units greedily by value per token, on stored costs alone."""

import math
from collections.abc import Iterable
from dataclasses import dataclass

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
from search.rank.candidates import breadth
from search.rank.ranking import Ranking

_GAP_MARK_TOKENS = 1
_SMALLEST_USEFUL_ROOM = 6
_MOST_MISSES = 8
_REQUIRED = int(Role.REQUIRED)


@dataclass(slots=True)
class Step:
    """Pieces taken together, and the position in the ranking of the entry that they belong to."""

    entry: int
    pieces: list[int]
    cost: int
    # The unit that the others were taken for.
    unit: int


class Greedy:
    """A unit pays for its tokens, for its entry's header until that is shown, and for its gaps."""

    def __init__(
        self,
        snapshot: Snapshot,
        ranking: Ranking,
        densities: Floats,
        budget: int,
        form: Format,
        said: Iterable[int],
    ) -> None:
        self._snapshot, self._ranking, self._inflation = snapshot, ranking, form.inflation
        self._bundler = Bundler(snapshot, ranking, said)
        self.units = units = Units(ranking, densities, budget)
        self.headers = planned_headers(ranking, budget, snapshot)
        self.header_costs = [cost + form.excerpt_cost for cost, _, _, _ in self.headers]
        self.steps: list[Step] = []
        # What was wanted when there was no room for it.
        self.missed: list[Step] = []
        self.room = 0
        self._excerpts_left = math.inf
        self._run_tokens: float = weights.RUN_TOKENS
        if not ranking.lists_operations:
            self._excerpts_left = max(weights.FEWEST_EXCERPTS, breadth(budget) / weights.TOKENS_AN_EXCERPT)
            self._run_tokens = min(weights.RUN_TOKENS, weights.RUN_SHARE * budget)
        # For each entry that is shown: the tokens of its text.
        self._shown: dict[int, float] = {}
        self._is_taken = [False] * (len(units.costs) + 1)
        self._costs: list[float] = units.costs.tolist()
        self._densities: list[float] = units.densities.tolist()
        # An operation is read line by line, so what lies between its lines is not missed.
        gap_price = weights.GAP_SHARE * min(budget, weights.READING_BUDGET)
        self._gap_prices = gap_price * ~ranking.found.entry_rows["is_card"]
        prices = np.array(self.header_costs)[units.entries] + units.gaps * self._gap_prices[units.entries]
        expected = np.maximum(units.costs, self._run_tokens)
        self._priorities = units.densities * expected / (expected + prices * (units.densities < PINNED))

    @property
    def has_left_entries_out(self) -> bool:
        return bool(self.missed) or self._excerpts_left <= 0

    def run(self, room: int) -> list[Step]:
        """The first step may exceed the room: the best match is then cut rather than passed over."""
        self.room, units, priorities = room, self.units, self._priorities
        # An answer always opens with the named entries or the best match, whatever their headers cost.
        named = [units.entry_starts[each] for each in self._ranking.policy.pinned]
        for unit in named or [int(units.densities.argmax())]:
            self._consider(unit)
        while priorities.item(unit := int(priorities.argmax())):
            if self.missed and (self.room < _SMALLEST_USEFUL_ROOM or len(self.missed) >= _MOST_MISSES):
                break
            self._consider(unit)
        return self.steps

    def _consider(self, unit: int) -> None:
        units, entry, density = self.units, self.units.entries.item(unit), self._densities[unit]
        self._priorities[unit] = self._densities[unit] = 0
        header = 0 if entry in self._shown else self.header_costs[entry]
        cost = round(header + self._costs[unit])
        # Most of what is tried last cannot fit, and this spares working out what it would bring along.
        is_hopeless = cost > self.room and self.steps
        for first, last in () if is_hopeless else self._spans(unit, self._gap_prices.item(entry)):
            if (step := self._step(entry, units.pieces(first, last), unit)) is None:
                return
            if (cost := step.cost) <= self.room or (first == last and not self.steps):
                self._is_taken[first : last + 1] = [True] * (last + 1 - first)
                self._densities[first : last + 1] = [0] * (last + 1 - first)
                self._take(step)
                self._take_warnings_beside(step)
                self._reprice(entry, last + 1, density)
                return
        self.missed.append(Step(entry, [], cost, unit))
        if self._snapshot.piece.role[units.pieces(unit, unit)[0]] == _REQUIRED:
            # Whatever else fitted would pass for all that the call needs.
            self._priorities[units.entry_starts[entry] : units.entry_starts[entry + 1]] = 0

    def _spans(self, unit: int, gap_price: float) -> Iterable[tuple[int, int]]:
        """The first and last units to try: with the text that would close a gap on each side, then without."""
        before = self._bridged(unit, -1, self.units.opens_entry, gap_price)
        after = self._bridged(unit, 1, self.units.closes_entry, gap_price)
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
        whole, first, last = self._pieces_of(entry), pieces[0], pieces[-1]
        # An excerpt starts as one gap. Pieces split a gap in two, shorten one, or fill one.
        gaps = (not is_shown) + (last - first >= len(pieces)) + 1
        gaps -= (first == whole.start or first - 1 in taken) + (last + 1 == whole.stop or last + 1 in taken)
        text = sum(map(self._snapshot.piece.cost.__getitem__, pieces)) + gaps * _GAP_MARK_TOKENS
        header = 0 if is_shown else self.header_costs[entry]
        return Step(entry, pieces, header + round(text * self._inflation), unit)

    def _take(self, step: Step) -> None:
        self.steps.append(step)
        self.room -= step.cost
        self._bundler.take(step.pieces)
        if step.entry not in self._shown:
            self._shown[step.entry] = -self.header_costs[step.entry]
            self._count_excerpt(step.entry)
        self._shown[step.entry] += step.cost

    def _count_excerpt(self, entry: int) -> None:
        """Once there are enough, the room goes to making them fuller."""
        is_object = self._ranking.found.entry_rows["is_object"][entry]
        self._excerpts_left -= weights.OBJECT_EXCERPT if is_object else 1
        if self._excerpts_left <= 0:
            is_open = np.zeros(len(self.headers), bool)
            is_open[[*self._shown, *self._ranking.policy.pinned]] = True
            self._priorities *= is_open[self.units.entries]

    def _take_warnings_beside(self, step: Step) -> None:
        for pieces in self._bundler.warnings_beside(step.pieces, self._pieces_of(step.entry)):
            warning = self._step(step.entry, pieces, step.unit)
            if warning and warning.cost <= self.room:
                self._take(warning)
            else:
                self.room -= WARNING_MARK_TOKENS

    def _reprice(self, entry: int, following: int, density: float) -> None:
        """Its header is paid for, and the more it has said, the less its next unit adds.

        The unit `following` the text just taken, which had that `density`, goes on with its thought.
        """
        units, is_taken, densities = self.units, self._is_taken, self._densities
        price, adjoins = self._gap_prices.item(entry), units.adjoins_previous
        if price and adjoins[following] and 0 < densities[following] < weights.READING_ON * min(density, 1):
            densities[following] = weights.READING_ON * min(density, 1)
        start, stop = units.entry_starts[entry : entry + 2]
        satiety = (1 + max(0, self._shown[entry]) / weights.SATIETY_TOKENS) ** -weights.SATIETY
        priorities = densities[start:stop]
        for unit, own in enumerate(priorities, start):
            if 0 < own < PINNED:
                joins = units.opens_entry[unit] or (adjoins[unit] and is_taken[unit - 1])
                if not (joins or units.closes_entry[unit] or (adjoins[unit + 1] and is_taken[unit + 1])):
                    own /= 1 + price / max(self._costs[unit], self._run_tokens)
                priorities[unit - start] = own * satiety
        self._priorities[start:stop] = priorities

    def _pieces_of(self, entry: int) -> range:
        return self._snapshot.pieces_of(self._ranking.found.entries.item(entry))
