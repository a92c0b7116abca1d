"""Chooses what an answer shows, on stored costs alone.

It takes the entries that are named outright, then whole sections while the ranking is sure of them, and then
the unit with the best offer, again and again, until the room is spent or the rest is noise.
"""

import math
from collections.abc import Collection
from dataclasses import dataclass
from heapq import heapify, heappop, heappush

from search import weights
from search.index.model import Form, Role
from search.index.snapshot import Snapshot
from search.pack.bundling import Bundler
from search.pack.excerpt import WARNING_MARK_TOKENS
from search.pack.formats import Format
from search.pack.headers import SHORTEST_TITLE, Header, planned_header
from search.pack.material import Material
from search.pack.offers import Offers
from search.pack.worth import worth_of_entry
from search.rank.candidates import Candidate
from search.rank.ranking import Ranking

_SMALLEST_USEFUL_ROOM = 6
_MOST_MISSES = 6


@dataclass
class Opened:
    """An entry that the packer has looked into."""

    material: Material
    header: Header
    bundler: Bundler
    offers: Offers
    # How sure the ranking was of it, if it was taken whole.
    sureness: float | None = None


@dataclass
class Step:
    """Pieces that are taken together."""

    candidate: Candidate
    pieces: list[int]
    cost: int
    # The piece that the others were taken for.
    best: int


class Greedy:
    def __init__(
        self, snapshot: Snapshot, ranking: Ranking, budget: int, answer_format: Format, said: Collection[int]
    ) -> None:
        self._snapshot, self._ranking = snapshot, ranking
        self._budget, self._format, self._said = budget, answer_format, set(said)
        self._excerpts_left = _most_excerpts(ranking, budget)
        self.opened: dict[Candidate, Opened] = {}
        self.steps: list[Step] = []
        # What was wanted when there was no room for it.
        self.missed: list[Step] = []
        self.room = self._whole_room = 0

    def run(self, order: list[Candidate], room: int) -> None:
        """The first step may exceed the room: the best match is then cut rather than passed over."""
        self.room = self._whole_room = room
        if self._ranking.pinned:
            self._take_first_lines([each for each in self._ranking.pinned if each in order])
        elif not self._ranking.lists_operations:
            self._take_sure_sections(order)
        self._take_best_match(order)
        self._take_best_offers(order)

    def _take_first_lines(self, named: list[Candidate]) -> None:
        for opened in map(self._open, named):
            if len(opened.material.costs):
                self._try(opened, 0)

    def _take_sure_sections(self, order: list[Candidate]) -> None:
        """The surer the ranking is of a section, the more of the room it may take to come whole."""
        for candidate, sureness in zip(order, self._ranking.sureness(order), strict=True):
            opened = self._open(candidate)
            cost = opened.header.cost + self._in_format(int(opened.material.costs.sum()))
            if cost > self.room * min(1, sureness / weights.SURE) or self._excerpts_left <= 0:
                return
            opened.sureness = float(sureness)
            # The best comes first, since the budget's guard undoes the last steps.
            for unit in opened.material.units_by_worth:
                self._try(opened, unit)

    def _take_best_match(self, order: list[Candidate]) -> None:
        """An answer opens with it, whatever its header costs."""
        for candidate in order:
            if not self.steps and (units := self._open(candidate).material.units_by_worth):
                opened = self.opened[candidate]
                usable = (each for each in units[:_MOST_MISSES] if self._can_open_an_answer(opened, each))
                self._try(opened, next(usable, units[0]))

    def _can_open_an_answer(self, opened: Opened, unit: int) -> bool:
        """Prose can be cut to fit, while a sample would lose the lines that it needs."""
        step = self._step(opened, opened.material.unit(unit))
        if step is None:
            return False
        is_code = opened.material.rows["form"][step.pieces] == Form.CODE
        has_whole_sample = (is_code & ~opened.material.is_too_long[step.pieces]).any()
        return step.cost <= self.room or not has_whole_sample

    def _take_best_offers(self, order: list[Candidate]) -> None:
        # An entry's worth stands for its offers until it leads, so that most entries are never opened.
        offers = [(-self._offer(each), each) for each in order]
        heapify(offers)
        while offers and -offers[0][0] > weights.LEAST_WORTH and not self._is_full():
            _, candidate = heappop(offers)
            # Once there are enough excerpts, the room goes to making them fuller.
            if self._excerpts_left > 0 or self._is_shown(candidate) or candidate in self._ranking.pinned:
                if opened := self.opened.get(candidate):
                    self._try(opened, opened.offers.best()[1])
                heappush(offers, (-self._open(candidate).offers.best()[0], candidate))

    def _offer(self, candidate: Candidate) -> float:
        opened = self.opened.get(candidate)
        return opened.offers.best()[0] if opened else worth_of_entry(self._ranking, candidate)

    def _is_full(self) -> bool:
        """Once something has not fitted, little room is better spent on naming further matches."""
        scrap = max(_SMALLEST_USEFUL_ROOM, weights.SCRAP_SHARE * min(self._budget, weights.READING_BUDGET))
        return bool(self.missed) and (self.room < scrap or len(self.missed) >= _MOST_MISSES)

    def _is_shown(self, candidate: Candidate) -> bool:
        return candidate in self.opened and bool(self.opened[candidate].bundler.taken)

    def _open(self, candidate: Candidate) -> Opened:
        if candidate not in self.opened:
            snapshot, ranking, budget = self._snapshot, self._ranking, self._budget
            header = planned_header(snapshot, ranking, candidate, budget)
            alone = self._whole_room - SHORTEST_TITLE - header.page_url_cost - self._format.excerpt_cost
            material = Material(snapshot, ranking, candidate, budget, int(alone / self._format.inflation))
            offers = Offers(material, header.cost, budget, is_listed=ranking.lists_operations)
            self.opened[candidate] = Opened(material, header, Bundler(material, ranking, self._said), offers)
        return self.opened[candidate]

    def _try(self, opened: Opened, unit: int) -> None:
        wanted = opened.material.unit(unit)
        step = self._step(opened, wanted)
        if step and (step.cost <= self.room or not self.steps):
            self._take(step)
            self._take_warnings_beside(step)
        elif step:
            self.missed.append(step)
            if opened.material.rows["role"][wanted[0]] == Role.REQUIRED:
                # Whatever else fitted would pass for all that the call needs.
                opened.offers.close(slice(None))
        if opened.bundler.taken.isdisjoint(wanted):
            opened.offers.close(unit)
        else:
            opened.offers.note_taken(unit)

    def _step(self, opened: Opened, wanted: list[int]) -> Step | None:
        """None if the answer has all these pieces' words already."""
        material, taken, size = opened.material, opened.bundler.taken, len(opened.material.rows)
        if not (pieces := opened.bundler.bundle(wanted)):
            return None
        # Each gap's mark is one token.
        marks = _gaps(taken.union(pieces), size) - (_gaps(taken, size) if taken else 0)
        cost = self._in_format(int(material.rows["cost"][pieces].sum()) + marks)
        header = 0 if taken else opened.header.cost + self._format.excerpt_cost
        return Step(material.candidate, pieces, header + cost, material.best_of(pieces))

    def _in_format(self, tokens: int) -> int:
        return round(tokens * self._format.inflation)

    def _take(self, step: Step) -> None:
        if not self._is_shown(step.candidate):
            is_object = self._ranking.found.entry_rows["is_object"][step.candidate]
            self._excerpts_left -= weights.OBJECT_EXCERPT if is_object else 1
        self.steps.append(step)
        self.room -= step.cost
        self.opened[step.candidate].bundler.take(step.pieces)

    def _take_warnings_beside(self, step: Step) -> None:
        opened = self.opened[step.candidate]
        for pieces in opened.bundler.warnings_beside(step.pieces):
            warning = self._step(opened, pieces)
            if warning and warning.cost <= self.room:
                self._take(warning)
            else:
                self.room -= WARNING_MARK_TOKENS


def _gaps(shown: set[int], size: int) -> int:
    """How many runs of an entry's pieces are left out."""
    return len([each for each in (-1, *shown) if each + 1 < size and each + 1 not in shown])


def _most_excerpts(ranking: Ranking, budget: int) -> float:
    """A caller who gives more than it takes to read one answer wants more matches, not longer ones."""
    if ranking.lists_operations:
        return math.inf
    breadth = budget + weights.SURVEY * max(0, budget - weights.READING_BUDGET)
    return max(weights.FEWEST_EXCERPTS, breadth / weights.TOKENS_AN_EXCERPT)
