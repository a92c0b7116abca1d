"""The order in which candidate pieces are put to the packer: by value per token, given what is taken."""

from collections.abc import Iterator
from heapq import heapify, heappop, heappush

import numpy as np

from search import weights
from search.rank.arrays import Floats
from search.rank.ranking import Ranking

# Stands for an entry's best candidate, which is only looked for when its turn comes.
_BEST = -1


class Offers:
    """Entries and candidates are known by their positions in the ranking.

    An entry offers one candidate at a time, and what is taken offers its neighbours too.
    """

    def __init__(self, ranking: Ranking, header_costs: list[int]) -> None:
        self._pieces = ranking.pieces.data
        # 0 for noise, and for what is taken.
        self._densities: list[float] = ranking.densities.tolist()
        self._starts = [*ranking.entry_starts.tolist(), len(self._densities)]
        best = np.maximum.reduceat(ranking.densities, ranking.entry_starts)
        self._shares = shares = _shares(ranking, best, header_costs)
        # Minus the priority, the candidate, its entry, and whether it is that entry's next in line.
        self._heap = [
            (-density * shares[entry], _BEST, entry, True)
            for entry, density in enumerate(best.tolist())
            if density
        ]
        heapify(self._heap)
        # For each entry whose turn has come: what it has yet to offer and, until it is shown, all of it.
        self._queues: dict[int, Iterator[int]] = {}
        self._lines: dict[int, list[int]] = {}

    def __iter__(self) -> Iterator[tuple[int, int]]:
        """An entry and one of its candidates, best first. One that is not accepted may come again."""
        heap, densities, starts, shares = self._heap, self._densities, self._starts, self._shares
        queues = self._queues
        while heap:
            _, candidate, entry, is_next_in_line = heappop(heap)
            if candidate == _BEST:
                own = range(starts[entry], starts[entry + 1])
                self._lines[entry] = sorted(own, key=densities.__getitem__, reverse=True)
                queues[entry] = iter(self._lines[entry])
                candidate = next(queues[entry])
            if densities[candidate]:
                yield entry, candidate
            for following in queues[entry] if is_next_in_line else ():
                if densities[following]:
                    heappush(heap, (-densities[following] * shares[entry], following, entry, True))
                    break

    def accept(self, entry: int, candidate: int, followers: int) -> None:
        """It was taken, along with that many pieces straight after it."""
        densities, pieces, starts = self._densities, self._pieces, self._starts
        densities[candidate], self._shares[entry] = 0, 1
        if entry in self._lines:
            # What could not open the entry may still join it.
            self._queues[entry] = iter(self._lines.pop(entry))
        for distance in (-1, followers + 1):
            near = candidate + distance
            is_open = starts[entry] <= near < starts[entry + 1] and densities[near]
            if is_open and pieces[near] - pieces[candidate] == distance:
                heappush(self._heap, (-densities[near] * weights.CONTIGUITY, near, entry, False))


def _shares(ranking: Ranking, best: Floats, header_costs: list[int]) -> list[float]:
    """Until its entry is shown, a piece also pays for the header, and keeps this share of its value."""
    values = np.add.reduceat(ranking.densities * ranking.costs, ranking.entry_starts)
    run = np.minimum(np.maximum(values / (best + 1e-300), weights.RUN_TOKENS / 2), weights.RUN_TOKENS)
    shares: list[float] = (run / (run + header_costs)).tolist()
    # An answer always opens with the best match or the named entries, whatever their headers cost.
    for entry in (int(best.argmax()), *ranking.pinned):
        shares[entry] = 1
    return shares
