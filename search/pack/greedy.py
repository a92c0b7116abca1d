"""Chooses pieces greedily by value per token, on stored costs alone."""

from dataclasses import dataclass
from heapq import heappop, heappush

import numpy as np

from search import weights
from search.index.model import Form
from search.index.snapshot import Snapshot
from search.pack.formats import Format
from search.pack.headers import planned_headers
from search.rank.ranking import Ranking

_GAP_COST = 1
# A short line such as "Example:" may repeat; a longer one is only worth reading once.
_SHORTEST_REPEAT = 8
_LEADING = 0.95
_SMALLEST_USEFUL_ROOM = 6
_MOST_MISSES = 12
_LONGEST_LEAD_IN = 3
_TOKENS_AN_OFFER = 10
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
        self._inflation = form.inflation
        self.title_costs, self.has_anchor, header_costs = planned_headers(ranking, budget)
        # An excerpt starts as one gap, which its pieces then split or fill.
        self.header_costs = header_costs + (form.excerpt_cost + _GAP_COST)
        self.firsts: list[int] = snapshot.first_piece_of_entry[ranking.entries].tolist()
        self.stops: list[int] = snapshot.first_piece_of_entry[ranking.entries + 1].tolist()
        self._starts = [*ranking.entry_starts.tolist(), len(ranking.pieces)]
        self.steps: list[Step] = []
        # What was wanted when there was no room for it.
        self.missed: list[Step] = []
        self._taken: set[int] = set()
        self._digests: set[int] = set()
        # For each entry that is shown, its candidates' values per token.
        self._opened: dict[int, dict[int, float]] = {}
        self._offers = self._opening_offers()

    def run(self) -> list[Step]:
        """The first step may exceed the room: the best match is then cut rather than passed over."""
        for entry in self._ranking.pinned:
            self._consider(entry, self.firsts[entry])
        offers, taken, steps, missed = self._offers, self._taken, self.steps, self.missed
        # How many steps had been taken when each piece was last considered.
        considered: dict[int, int] = {}
        while offers and not (missed and (self._room < _SMALLEST_USEFUL_ROOM or len(missed) >= _MOST_MISSES)):
            _, piece, entry = heappop(offers)
            if piece not in taken and considered.get(piece) != len(steps):
                considered[piece] = len(steps)
                self._consider(entry, piece)
        return steps

    def _opening_offers(self) -> list[tuple[float, int, int]]:
        """Until its entry is shown, a piece also has to pay for a share of the header. Sorted, so a heap."""
        ranking = self._ranking
        best = np.maximum.reduceat(ranking.densities, ranking.entry_starts)
        values = np.add.reduceat(ranking.densities * ranking.costs, ranking.entry_starts)
        run = np.minimum(np.maximum(values / (best + 1e-300), weights.RUN_TOKENS / 2), weights.RUN_TOKENS)
        shares = run / (run + self.header_costs)
        # An answer always opens with the best match, whatever its header costs.
        shares[best.argmax()] = 1
        priorities = -ranking.densities * shares[ranking.piece_entry]
        order = priorities.argsort(kind="stable")[: 40 + self._room // _TOKENS_AN_OFFER]
        order = order[priorities[order] < 0]
        columns = (priorities, ranking.pieces, ranking.piece_entry)
        return list(zip(*(column[order].tolist() for column in columns), strict=True))

    def _consider(self, entry: int, piece: int) -> None:
        digest, needs, cost, _, _, form, leads_in = self._row(piece)
        densities, taken = self._opened.get(entry), self._taken
        if form == _FENCE or (digest in self._digests and not self._may_repeat(entry, form, cost)):
            return
        pieces, digests = [piece], [digest]
        if leads_in or (needs and piece - needs not in taken):
            pieces, digests, cost = self._bundle(piece)
        first, last = self.firsts[entry], self.stops[entry] - 1
        for each in pieces:
            joins_before = each == first or each - 1 in taken or each - 1 in pieces
            cost += _GAP_COST * (1 - joins_before - (each == last or each + 1 in taken))
        cost = round(cost * self._inflation) + (0 if densities else self.header_costs.item(entry))
        step = Step(entry, pieces, cost, piece)
        if cost > self._room and self.steps:
            self.missed.append(step)
            return
        self.steps.append(step)
        self._room -= cost
        taken.update(pieces)
        self._digests.update(digests)
        densities = densities or self._open(entry)
        for neighbour in (piece - 1, pieces[-1] + 1):
            if densities.get(neighbour) and neighbour not in taken:
                heappush(self._offers, (-densities[neighbour] * weights.CONTIGUITY, neighbour, entry))

    def _may_repeat(self, entry: int, form: int, cost: int) -> bool:
        if cost < _SHORTEST_REPEAT:
            return True
        if entry not in self._opened:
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

    def _open(self, entry: int) -> dict[int, float]:
        own = slice(self._starts[entry], self._starts[entry + 1])
        pieces, densities = self._ranking.pieces[own].tolist(), self._ranking.densities[own].tolist()
        self._opened[entry] = opened = dict(zip(pieces, densities, strict=True))
        for piece, density in opened.items():
            if density:
                heappush(self._offers, (-density, piece, entry))
        return opened
