"""The runs of pieces that the packer takes whole: the larger the budget, the larger they are."""

import numpy as np

from search import weights
from search.index.tables import Integers
from search.rank.arrays import Floats
from search.rank.ranking import Ranking


class Units:
    """Arrays and lists run over the units of `entries`, in reading order."""

    def __init__(self, ranking: Ranking, entries: list[int], densities: Floats, budget: int) -> None:
        found, samples = ranking.found, ranking.policy.samples
        is_wanted = np.zeros(len(found.entries))
        is_wanted[np.fromiter(entries, np.int64)] = 1
        kept = (densities * is_wanted[found.piece_entry]).nonzero()[0]
        costs, values = found.piece_costs[kept].astype(np.int64), densities[kept]
        # Two pieces adjoin if these differ by 1: an entry's position parts it from the entry before.
        places = found.pieces + found.piece_entry
        if samples.groups:
            # Alternatives that are passed over do not part the text around them.
            places -= np.add.accumulate(samples.is_passed_over, dtype=np.int64)
        places = places[kept]
        adjoins = np.zeros(len(kept) + 1, bool)
        adjoins[1:-1] = places[1:] - places[:-1] == 1
        largest = max(weights.SMALL_WHOLE, weights.WHOLE_SHARE * min(budget, weights.READING_BUDGET))
        is_tied = adjoins.copy()
        is_tied[:-1] &= found.piece_rows["tie"][kept] <= largest
        # Where each unit starts, and last where the final one ends.
        bounds = (~is_tied).nonzero()[0]
        starts = bounds[:-1]
        firsts, lasts = kept[starts], kept[bounds[1:] - 1]

        self.costs: Integers = np.add.reduceat(costs, starts)
        # A whole is worth as much as its best piece.
        self.densities: Floats = np.maximum.reduceat(values, starts)
        self.entries = found.piece_entry[firsts]
        self.entry_starts: list[int] = self.entries.searchsorted(np.arange(len(found.entries) + 1)).tolist()
        self.adjoins_previous: list[bool] = adjoins[bounds].tolist()
        opens, closes = found.piece_places[firsts] == 0, found.piece_rows["closes_entry"][lasts]
        self.opens_entry: list[bool] = opens.tolist()
        self.closes_entry: list[bool] = closes.tolist()
        # The marks that each would have if it were shown alone.
        self.gaps = 2.0 - opens - closes
        self._bounds: list[int] = bounds.tolist()
        self._pieces: list[int] = found.pieces[kept].tolist()
        self._values = values

    def pieces(self, first: int, last: int) -> list[int]:
        return self._pieces[self._bounds[first] : self._bounds[last + 1]]

    def best_piece(self, unit: int) -> int:
        start, stop = self._bounds[unit : unit + 2]
        return self._pieces[start + int(self._values[start:stop].argmax())]
