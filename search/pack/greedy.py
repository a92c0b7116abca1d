"""Chooses pieces greedily by value per token, on stored costs alone."""

from dataclasses import dataclass

from search.index.model import Form
from search.index.snapshot import Snapshot
from search.pack.formats import Format
from search.pack.headers import planned_headers
from search.pack.offers import Offers
from search.rank.ranking import Ranking

_GAP_COST = 1
# A short line such as "Example:" may repeat; a longer one is only worth reading once.
_SHORTEST_REPEAT = 8
_LEADING = 0.95
_SMALLEST_USEFUL_ROOM = 6
_MOST_MISSES = 12
_LONGEST_LEAD_IN = 3
_FENCE = int(Form.FENCE)


@dataclass(slots=True)
class Step:
    """Pieces taken together, and the position in the ranking of the entry that they belong to."""

    entry: int
    pieces: list[int]
    cost: int
    # The piece that the others were taken for.
    wanted: int


class Greedy:
    def __init__(self, snapshot: Snapshot, ranking: Ranking, room: int, budget: int, form: Format) -> None:
        self._row, self._ranking, self._room = snapshot.piece_row, ranking, room
        self._pieces_of, self._inflation = snapshot.pieces_of, form.inflation
        self.headers = planned_headers(ranking, budget)
        # An excerpt starts as one gap, which its pieces then split or fill.
        overhead = form.excerpt_cost + _GAP_COST
        self.header_costs = [cost + overhead for cost, _, _, _ in self.headers]
        # For each entry that is shown: the numbers of all its pieces.
        self._shown: dict[int, range] = {}
        self.steps: list[Step] = []
        # What was wanted when there was no room for it.
        self.missed: list[Step] = []
        self._taken: set[int] = set()
        self._digests: set[int] = set()
        self._pieces = ranking.pieces.data
        self._offers = Offers(ranking, self.header_costs)

    def run(self) -> list[Step]:
        """The first step may exceed the room: the best match is then cut rather than passed over."""
        for entry in self._ranking.pinned:
            self._consider(entry, self._ranking.entry_starts.item(entry))
        steps, missed = self.steps, self.missed
        # How many steps had been taken when each candidate was last considered.
        considered: dict[int, int] = {}
        for entry, candidate in self._offers:
            if missed and (self._room < _SMALLEST_USEFUL_ROOM or len(missed) >= _MOST_MISSES):
                break
            if considered.get(candidate) != len(steps):
                considered[candidate] = len(steps)
                self._consider(entry, candidate)
        return steps

    def _consider(self, entry: int, candidate: int) -> None:
        piece, taken = self._pieces[candidate], self._taken
        digest, needs, cost, _, _, form, leads_in = self._row(piece)
        if piece in taken or form == _FENCE:
            return
        if digest in self._digests and not self._may_repeat(entry, form, cost):
            return
        is_shown = entry in self._shown
        whole = self._shown[entry] if is_shown else self._pieces_of(self._ranking.entries.item(entry))
        pieces, digests = [piece], [digest]
        if leads_in or (needs and piece - needs not in taken):
            pieces, digests, cost = self._bundle(piece)
        for each in pieces:
            # It splits a gap in two, shortens one, or fills one.
            if each - 1 in taken or each - 1 in pieces or each == whole.start:
                cost -= _GAP_COST
            if each + 1 not in taken and each + 1 != whole.stop:
                cost += _GAP_COST
        cost = round(cost * self._inflation)
        step = Step(entry, pieces, cost if is_shown else cost + self.header_costs[entry], piece)
        if step.cost > self._room and self.steps:
            self.missed.append(step)
            return
        self.steps.append(step)
        self._room -= step.cost
        self._shown[entry] = whole
        taken.update(pieces)
        self._digests.update(digests)
        self._offers.accept(entry, candidate, pieces[-1] - piece)

    def _may_repeat(self, entry: int, form: int, cost: int) -> bool:
        if cost < _SHORTEST_REPEAT:
            return True
        if entry not in self._shown:
            # Two operations with the same summary are still two operations.
            return bool(self._ranking.rows["is_named"][entry])
        # Without a step or a parameter that it shares with another, a leading entry would mislead.
        return form == Form.ITEM and self._ranking.relevance.item(entry) >= _LEADING

    def _bundle(self, piece: int) -> tuple[list[int], list[int], int]:
        """A piece with what it announces and what it cannot be read without; their digests; their cost."""
        row, taken = self._row, self._taken
        last = piece
        while last + 1 not in taken:
            *_, form, leads_in = row(last)
            if not leads_in or (last - piece >= _LONGEST_LEAD_IN and form != _FENCE):
                break
            last += 1
        digests: dict[int, int] = {}
        total = 0
        for each in range(piece, last + 1):
            while each not in taken and each not in digests:
                digests[each], needs, cost, *_ = row(each)
                total += cost
                each -= needs
        return sorted(digests), list(digests.values()), total
