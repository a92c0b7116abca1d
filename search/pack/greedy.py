"""Chooses pieces greedily by value per token, on stored costs alone."""

import heapq
from dataclasses import dataclass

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
_SMALLEST_USEFUL_ROOM = 6
_MOST_MISSES = 12
_LONGEST_LEAD_IN = 3
_TOKENS_AN_OFFER = 6


@dataclass
class Step:
    """Pieces taken together, and the position in the ranking of the entry that they belong to."""

    entry: int
    pieces: list[int]
    cost: int
    # The piece that the others were taken for.
    wanted: int


class Greedy:
    def __init__(self, snapshot: Snapshot, ranking: Ranking, room: int, budget: int, form: Format) -> None:
        self._table, self._ranking, self._room, self._format = snapshot.pieces, ranking, room, form
        self.rows = snapshot.entries.take(ranking.entries)
        self.title_costs, self.has_anchor, header_costs = planned_headers(self.rows, budget, ranking.pinned, int(ranking.relevance.argmax()))
        self.header_costs = header_costs + form.excerpt_cost + _GAP_COST
        self.steps: list[Step] = []
        # What was wanted next when the room ran out.
        self.missed: list[Step] = []
        self._taken: set[int] = set()
        self._digests: set[int] = set()
        self._densities: dict[int, float] = {}
        self._opened: set[int] = set()
        self._offers = self._opening_offers()

    def run(self) -> list[Step]:
        """The first step may exceed the room: the best match is then cut rather than passed over."""
        ranking = self._ranking
        for entry in ranking.pinned:
            self._consider(entry, ranking.pieces.item(ranking.entry_starts.item(entry)))
        while self._offers and self._room >= _SMALLEST_USEFUL_ROOM and len(self.missed) < _MOST_MISSES:
            _, piece, entry = heapq.heappop(self._offers)
            if piece not in self._taken:
                self._consider(entry, piece)
        if self._offers and not self.missed:
            self.missed = [Step(entry, [piece], self._table.item(piece)[2], piece) for _, piece, entry in self._offers[:1] if piece not in self._taken]
        return self.steps

    def _opening_offers(self) -> list[tuple[float, int, int]]:
        """Until its entry is shown, a piece also has to pay for a share of the header. Sorted, so a heap."""
        ranking = self._ranking
        best = np.maximum.reduceat(ranking.densities, ranking.entry_starts)
        values = np.add.reduceat(ranking.densities * ranking.costs, ranking.entry_starts)
        run = np.clip(values / np.maximum(best, 1e-300), weights.RUN_TOKENS / 2, weights.RUN_TOKENS)
        priorities = -ranking.densities * (run / (run + self.header_costs))[ranking.piece_entry]
        order = priorities.argsort(kind="stable")[: 40 + self._room // _TOKENS_AN_OFFER]
        order = order[priorities[order] < 0]
        columns = (priorities, ranking.pieces, ranking.piece_entry)
        return list(zip(*(column[order].tolist() for column in columns), strict=True))

    def _consider(self, entry: int, piece: int) -> None:
        digest, _, own_cost, _, form, _ = self._table.item(piece)
        is_open = entry in self._opened
        is_repeat = digest in self._digests and own_cost >= _SHORTEST_REPEAT
        # Two operations with the same summary are still two operations.
        if form == Form.FENCE or (is_repeat and (is_open or not self.rows["is_named"][entry])):
            return
        pieces, cost = self._bundle(piece)
        cost = round(cost * self._format.inflation) + (0 if is_open else self.header_costs.item(entry))
        step = Step(entry, pieces, cost, piece)
        if cost > self._room and self.steps:
            self.missed.append(step)
            return
        self.steps.append(step)
        self._room -= cost
        self._taken.update(pieces)
        self._digests.update([self._table.item(each)[0] for each in pieces])
        if not is_open:
            self._open(entry)
        for neighbour in (min(piece, pieces[-1]) - 1, pieces[-1] + 1):
            if neighbour not in self._taken and (offer := self._densities.get(neighbour)) and self._owns(entry, neighbour):
                heapq.heappush(self._offers, (-offer * weights.CONTIGUITY, neighbour, entry))

    def _bundle(self, piece: int) -> tuple[list[int], int]:
        """A piece with what it cannot be read without, and with what it announces."""
        row, taken = self._table.item, self._taken
        last = piece
        while row(last)[5] and last - piece < _LONGEST_LEAD_IN + (row(last)[4] == Form.FENCE) and last + 1 not in taken:
            last += 1
        bundle: dict[int, int] = {}
        for each in range(piece, last + 1):
            while each not in taken and each not in bundle:
                _, needs, bundle[each], *_ = row(each)
                each -= needs
        pieces = sorted(bundle)
        gaps = 0
        for each in pieces:
            # A piece between two gaps adds a mark, and one that closes a gap removes it.
            gaps += 1 - (each - 1 in taken or each - 1 in bundle) - (each + 1 in taken)
        return pieces, sum(bundle.values()) + gaps * _GAP_COST

    def _open(self, entry: int) -> None:
        self._opened.add(entry)
        own = self._span(entry)
        pieces, densities = self._ranking.pieces[own].tolist(), self._ranking.densities[own].tolist()
        self._densities.update(zip(pieces, densities, strict=True))
        for piece, density in zip(pieces, densities, strict=True):
            heapq.heappush(self._offers, (-density, piece, entry))

    def _owns(self, entry: int, piece: int) -> bool:
        own, pieces = self._span(entry), self._ranking.pieces
        return bool(pieces.item(own.start) <= piece <= pieces.item(own.stop - 1))

    def _span(self, entry: int) -> slice:
        starts = self._ranking.entry_starts
        return slice(starts.item(entry), starts.item(entry + 1) if entry + 1 < len(starts) else len(self._ranking.pieces))
