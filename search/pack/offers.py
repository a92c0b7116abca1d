"""Which unit of an entry is the best buy next, given what the answer shows of it already."""

import numpy as np

from search import weights
from search.pack.material import Material
from search.pack.worth import NAMED
from search.rank.arrays import Floats


class Offers:
    def __init__(self, material: Material, header_cost: int, budget: int, *, is_listed: bool) -> None:
        """`is_listed` says that the answer is a list of operations, in which every excerpt is short."""
        self._material, self._header_cost = material, header_cost
        # An operation is read line by line, so what lies between its lines is not missed.
        self._gap_price = weights.GAP_SHARE * min(budget, weights.READING_BUDGET) if material.is_prose else 0
        run = weights.RUN_TOKENS if is_listed else min(weights.RUN_TOKENS, weights.RUN_SHARE * budget)
        self._run_tokens = np.maximum(material.costs, run)
        # For each unit: its worth, or 0 once it has been tried; and on how many sides it would leave a gap.
        self._worth = material.worth.copy()
        self._open_sides = np.full(len(material.costs), 2)
        self._open_sides[:1] -= 1
        self._open_sides[-1:] -= 1
        self._tokens_shown = 0

    def best(self) -> tuple[float, int]:
        """The offer, which is 0 once every unit has been tried, and its unit."""
        if not len(self._worth):
            return 0, 0
        offers = self._worth / (1 + self._overhead() / self._run_tokens) * self._satiety()
        # The lines of an entry that is named outright are shown whatever they cost.
        offers = np.where(self._worth >= NAMED, self._worth, offers)
        unit = int(offers.argmax())
        return float(offers[unit]), unit

    def close(self, unit: int | slice) -> None:
        self._worth[unit] = 0

    def note_taken(self, unit: int) -> None:
        """In prose, the text after a shown one goes on with its thought."""
        for neighbour in (unit - 1, unit + 1):
            if 0 <= neighbour < len(self._worth):
                self._open_sides[neighbour] -= 1
        if self._material.is_prose and unit + 1 < len(self._worth) and self._worth[unit + 1]:
            inherited = weights.READING_ON * min(self._worth[unit], 1)
            self._worth[unit + 1] = max(self._worth[unit + 1], inherited)
        self._tokens_shown += self._material.costs[unit]
        self.close(unit)

    def _overhead(self) -> Floats:
        """In tokens: the entry's header until that is shown, and the gaps that a unit would add."""
        if self._tokens_shown:
            # It stands in a gap already, and adds one only by parting that in two.
            return np.where(self._open_sides == 2, self._gap_price, 0.0)
        overhead: Floats = self._header_cost + self._gap_price * self._open_sides.astype(float)
        return overhead

    def _satiety(self) -> float:
        """The more an entry has said, the less the rest of it adds."""
        return float((1 + self._tokens_shown / weights.SATIETY_TOKENS) ** -weights.SATIETY)
