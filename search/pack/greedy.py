"""Chooses units greedily by value per token, on stored costs alone."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from search import weights
from search.index.model import RESOURCE, Role
from search.index.snapshot import Snapshot
from search.pack.bundling import Bundler
from search.pack.excerpt import WARNING_MARK_TOKENS
from search.pack.formats import Format
from search.pack.headers import planned_headers
from search.pack.units import Units
from search.pack.values import PINNED
from search.rank.arrays import Floats
from search.rank.ranking import Ranking

_GAP_MARK_TOKENS = 1
_SMALLEST_USEFUL_ROOM = 6
_MOST_MISSES = 8


@dataclass(slots=True)
class Step:
    """Pieces taken together, and the position in the ranking of the entry that they belong to."""

    entry: int
    pieces: list[int]
    cost: int
    # The piece that the others were taken for.
    wanted: int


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
        self._ranking, self._pieces_of, self._inflation = ranking, snapshot.pieces_of, form.inflation
        self._bundler = Bundler(snapshot, ranking, said)
        self._units = units = Units(ranking, densities, budget)
        self.headers = planned_headers(ranking, budget, snapshot)
        self.header_costs = [cost + form.excerpt_cost for cost, _, _, _ in self.headers]
        self.steps: list[Step] = []
        # What was wanted when there was no room for it.
        self.missed: list[Step] = []
        self.room = 0
        # For each entry that is shown: the tokens of its text.
        self._shown: dict[int, float] = {}
        self._is_taken = [False] * (len(units.costs) + 1)
        self._costs: list[float] = units.costs.tolist()
        self._densities: list[float] = units.densities.tolist()
        # An operation is read line by line, so what lies between its lines is not missed.
        rows = ranking.found.entry_rows
        self._gap_prices = weights.GAP_SHARE * min(budget, weights.READING_BUDGET) * ~rows["is_card"]
        closes_entry = (
            units.last_pieces + 1 == snapshot.first_piece_of_entry[ranking.found.entries + 1][units.entries]
        )
        self._opens_entry, self._closes_entry = units.opens_entry.tolist(), closes_entry.tolist()
        gaps = 2.0 - units.opens_entry - closes_entry
        prices = np.array(self.header_costs)[units.entries] + gaps * self._gap_prices[units.entries]
        self._run_tokens = weights.RUN_TOKENS
        if not rows["is_card"][ranking.order[0]]:
            self._run_tokens = min(weights.RUN_TOKENS, weights.RUN_SHARE * budget)
        self._is_section = (rows["kind"] == RESOURCE) & ~rows["is_named"]
        self._most_sections = max(weights.FEWEST_SECTIONS, budget / weights.TOKENS_A_SECTION)
        expected = np.maximum(units.costs, self._run_tokens)
        self._priorities = units.densities * np.where(
            units.densities < PINNED, expected / (expected + prices), 1
        )

    def run(self, room: int) -> list[Step]:
        """The first step may exceed the room: the best match is then cut rather than passed over."""
        self.room, units, priorities = room, self._units, self._priorities
        # An answer always opens with the named entries or the best match, whatever their headers cost.
        for unit in [units.entry_starts[each] for each in self._ranking.policy.pinned] or [
            int(units.densities.argmax())
        ]:
            if unit < len(priorities):
                self._consider(unit)
        while priorities.item(unit := int(priorities.argmax())):
            if self.missed and (self.room < _SMALLEST_USEFUL_ROOM or len(self.missed) >= _MOST_MISSES):
                break
            self._consider(unit)
        return self.steps

    def _consider(self, unit: int) -> None:
        units, entry = self._units, self._units.entries.item(unit)
        density = self._densities[unit]
        self._priorities[unit] = self._densities[unit] = 0
        price = self._gap_prices.item(entry)
        before, after = self._bridged(unit, -1, price), self._bridged(unit, 1, price)
        step = None
        for first, last in dict.fromkeys([(before, after), (before, unit), (unit, after), (unit, unit)]):
            if (step := self._step(entry, units.pieces(first, last), units.best_piece(unit))) is None:
                return
            if step.cost <= self.room or (first == last and not self.steps):
                self._is_taken[first : last + 1] = [True] * (last + 1 - first)
                self._densities[first : last + 1] = [0] * (last + 1 - first)
                if units.adjoins_previous[last + 1] and self._densities[last + 1] and price and density < PINNED:
                    self._densities[last + 1] = max(self._densities[last + 1], weights.READING_ON * density)
                is_new = entry not in self._shown
                self._take(step)
                self._take_warnings_beside(step)
                if is_new and len(self._shown) >= self._most_sections and self._run_tokens:
                    is_open = np.zeros(len(self._is_section), bool)
                    is_open[list(self._shown)] = True
                    self._priorities[(~is_open & ~self._ranking.found.entry_rows["is_card"])[units.entries]] *= weights.CROWDING
                self._reprice(entry)
                return
        assert step
        self.missed.append(step)
        if self._bundler.row(step.wanted).role == Role.REQUIRED:
            # Whatever else fitted would pass for all that the call needs.
            self._priorities[units.entry_starts[entry] : units.entry_starts[entry + 1]] = 0

    def _bridged(self, unit: int, direction: int, price: float) -> int:
        """The last unit on the way to shown text or the entry's edge, if that way is cheap."""
        adjoins, is_edge = (
            self._units.adjoins_previous,
            self._closes_entry if direction > 0 else self._opens_entry,
        )
        at = unit
        while not is_edge[at]:
            if not adjoins[max(at, at + direction)]:
                return unit
            if self._is_taken[at + direction]:
                break
            at += direction
            if (price := price - self._costs[at]) < 0:
                return unit
        return at

    def _step(self, entry: int, wanted: list[int], best: int) -> Step | None:
        is_shown, taken, row = entry in self._shown, self._bundler.taken, self._bundler.row
        pieces = self._bundler.bundle(wanted, entry, is_shown=is_shown)
        if not pieces:
            return None
        whole, own = self._pieces_of(self._ranking.found.entries.item(entry)), set(pieces)
        # An excerpt starts as one gap. Each piece splits a gap in two, shortens one, or fills one.
        gaps, cost = int(not is_shown), 0
        for each in pieces:
            cost += row(each).cost
            gaps += each + 1 not in taken and each + 1 != whole.stop
            gaps -= each - 1 in taken or each - 1 in own or each == whole.start
        cost = round((cost + gaps * _GAP_MARK_TOKENS) * self._inflation)
        return Step(
            entry,
            pieces,
            cost if is_shown else cost + self.header_costs[entry],
            best if best in own else pieces[0],
        )

    def _take(self, step: Step) -> None:
        self.steps.append(step)
        self.room -= step.cost
        before = self._shown.get(step.entry, -self.header_costs[step.entry])
        self._shown[step.entry] = before + step.cost
        self._bundler.take(step.pieces)

    def _take_warnings_beside(self, step: Step) -> None:
        whole = self._pieces_of(self._ranking.found.entries.item(step.entry))
        for pieces in self._bundler.warnings_beside(step.pieces, whole):
            warning = self._step(step.entry, pieces, pieces[0])
            if warning and warning.cost <= self.room:
                self._take(warning)
            else:
                self.room -= WARNING_MARK_TOKENS

    def _reprice(self, entry: int) -> None:
        """Its header is paid for, and the more it has said, the less its next unit adds."""
        start, stop = self._units.entry_starts[entry : entry + 2]
        satiety = (1 + max(0, self._shown[entry]) / weights.SATIETY_TOKENS) ** -weights.SATIETY
        price, adjoins, is_taken = self._gap_prices.item(entry), self._units.adjoins_previous, self._is_taken
        priorities = self._densities[start:stop]
        for unit, density in enumerate(priorities, start):
            if 0 < density < PINNED:
                joins = self._opens_entry[unit] or (adjoins[unit] and is_taken[unit - 1])
                is_joined = self._closes_entry[unit] or (adjoins[unit + 1] and is_taken[unit + 1])
                expected = max(self._costs[unit], self._run_tokens)
                paid = expected if joins or is_joined else expected + price
                priorities[unit - start] = density * satiety * expected / paid
        self._priorities[start:stop] = priorities
