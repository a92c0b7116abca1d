"""The runs of pieces that the packer takes whole: the larger the budget, the larger they are."""

import numpy as np

from search import weights
from search.rank.arrays import Floats
from search.rank.ranking import Ranking


class Units:
    """Arrays and lists run over the units, in reading order."""

    def __init__(self, ranking: Ranking, densities: Floats, budget: int) -> None:
        found = ranking.found
        kept = densities.nonzero()[0]
        entries, costs, values = found.piece_entry[kept], found.piece_costs[kept], densities[kept]
        # Alternatives that are passed over do not part the text around them.
        passed_over = np.add.accumulate(ranking.policy.samples.is_passed_over, dtype=np.int64)
        places = (found.pieces - passed_over + found.piece_entry)[kept]
        adjoins = np.zeros(len(kept), bool)
        adjoins[1:] = places[1:] - places[:-1] == 1
        largest = max(weights.SMALL_WHOLE, weights.WHOLE_SHARE * min(budget, weights.READING_BUDGET))
        firsts = (~adjoins | (found.piece_rows["tie"][kept] > largest)).nonzero()[0]

        self.costs: Floats = np.add.reduceat(costs, firsts)
        best, mean = np.maximum.reduceat(values, firsts), np.add.reduceat(values * costs, firsts) / self.costs
        self.densities: Floats = mean + weights.BEST_PIECE * (best - mean)
        self.entries = entries[firsts]
        # Where each entry's units start, and last where the final one's end.
        self.entry_starts: list[int] = self.entries.searchsorted(np.arange(len(found.entries) + 1)).tolist()
        self.adjoins_previous: list[bool] = [*adjoins[firsts].tolist(), False]
        self._firsts: list[int] = [*firsts.tolist(), len(kept)]
        self._pieces, self._values = found.pieces[kept], values
        self.opens_entry = found.piece_places[kept[firsts]] == 0
        self.last_pieces = self._pieces[np.array(self._firsts[1:], np.int64) - 1]

    def pieces(self, first: int, last: int) -> list[int]:
        numbers: list[int] = self._pieces[self._firsts[first] : self._firsts[last + 1]].tolist()
        return numbers

    def best_piece(self, unit: int) -> int:
        start, stop = self._firsts[unit : unit + 2]
        number: int = self._pieces.item(start + self._values[start:stop].argmax())
        return number
