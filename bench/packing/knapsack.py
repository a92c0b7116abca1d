"""The most valuable choice among the entries that greedy packing weighed, to show what it loses."""

from collections import defaultdict
from typing import NamedTuple

import numpy as np

from search.docsearch import Engine
from search.pack.answer import Packer
from search.pack.formats import FORMATS
from search.pack.greedy import Greedy, Step
from search.pack.notices import caveats
from search.pack.values import densities
from search.query.request import Request

_HEADER = -1


class Item(NamedTuple):
    entry: int
    piece: int
    cost: int
    value: float


def knapsack_answer(engine: Engine, query: str, budget: int) -> tuple[str, float | None]:
    """Its text, and the share of its value that greedy reaches. It pays nothing for gap marks and may
    repeat itself, so that share is a lower bound."""
    snapshot, (_, ranking) = engine.snapshot, engine.rank(Request.checked(query), budget)
    if ranking is None:
        return "", None
    found = ranking.found
    values = dict(zip(found.pieces.tolist(), (densities(ranking) * found.piece_costs).tolist(), strict=True))
    shares = []

    class Exact(Greedy):
        def run(self, room: int) -> list[Step]:
            greedy = super().run(room)
            chosen = best_choice(*self._items(), room)
            if not chosen or greedy[0].cost > room:
                return greedy  # the best match has to be cut, which a knapsack cannot do
            reached = sum(values.get(piece, 0) for step in greedy for piece in step.pieces)
            shares.append(reached / sum(item.value for item in chosen))
            self.room = 0
            # The budget's guard undoes the last steps, so the weakest entry goes last.
            chosen.sort(key=lambda item: (-ranking.relevance[item.entry], item.piece))
            return [Step(entry, [piece], cost, 0) for entry, piece, cost, _ in chosen if piece != _HEADER]

        def _items(self) -> tuple[list[Item], list[int]]:
            dependents: dict[int, dict[int, set[int]]] = defaultdict(lambda: defaultdict(set))
            for piece, entry in zip(found.pieces.tolist(), found.piece_entry.tolist(), strict=True):
                while piece != _HEADER and values.get(piece, 1) > 0:
                    needs = int(snapshot.pieces["needs"][piece])
                    parent = piece - needs if needs else _HEADER
                    dependents[entry][parent].add(piece)
                    piece = parent
            items: list[Item] = []
            ends: list[int] = []

            def add(entry: int, piece: int) -> None:
                at = len(items)
                cost = self.header_costs[entry] if piece == _HEADER else snapshot.pieces["cost"][piece]
                items.append(Item(entry, piece, int(cost), values.get(piece, 0.0)))
                ends.append(0)
                for dependent in sorted(dependents[entry][piece]):
                    add(entry, dependent)
                ends[at] = len(items)

            for entry in filter(self.headers.__contains__, dependents):
                add(entry, _HEADER)
            return items, ends

    packer = Packer(snapshot, ranking, budget, FORMATS["markdown"])
    return packer.pack(caveats(ranking, snapshot, budget), chooser=Exact).text, shares[-1] if shares else None


def best_choice(items: list[Item], ends: list[int], room: int) -> list[Item]:
    """A 0/1 knapsack on a tree. Items are in pre-order, and leaving one out leaves all before its `end`."""
    best = np.zeros((len(items) + 1, max(room, 0) + 1))
    for at in reversed(range(len(items))):
        cost, value = items[at].cost, items[at].value
        best[at] = best[ends[at]]
        if cost <= room:
            np.maximum(best[at, cost:], best[at + 1, : room + 1 - cost] + value, out=best[at, cost:])
    chosen, at, room = [], 0, max(room, 0)
    while at < len(items):
        if best[at, room] > best[ends[at], room]:
            chosen.append(items[at])
            room, at = room - items[at].cost, at + 1
        else:
            at = ends[at]
    return chosen
