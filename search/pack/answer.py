"""Renders what the packer chose, and guards the budget by counting the very text that is returned."""

from collections.abc import Container
from dataclasses import dataclass, field

import numpy as np

from search.index.snapshot import Snapshot
from search.pack.draft import Draft
from search.pack.excerpt import Excerpt
from search.pack.formats import Format
from search.pack.greedy import Greedy, Step
from search.pack.headers import SHORTEST_TITLE, Costs, Header
from search.pack.squeezing import FEWEST_TEXT_TOKENS, Squeezer
from search.rank.ranking import Ranking

READ_ON = "… marks text left out; documentation_read(url) reads on."
LINK_TOO_LONG = "A match was left out: its link alone is over the budget. Raise tokenBudget."
NAME_LEFT_OUT = "Not all names fit; raise tokenBudget."
# Below this, the hint would displace too much of the answer.
_BUDGET_FOR_A_HINT = 600
_HINT_TOKENS = 13


@dataclass
class Answer:
    text: str
    tokens: int
    excerpts: list[Excerpt]
    notice: str
    relevance: list[float] = field(default_factory=list)
    # For want of room: an entry's number and the tokens that its next pieces needed.
    missed: list[tuple[int, int]] = field(default_factory=list)


class Packer:
    def __init__(
        self, snapshot: Snapshot, ranking: Ranking, budget: int, form: Format, terms: Container[int]
    ) -> None:
        self._snapshot, self._ranking, self._budget, self._format = snapshot, ranking, budget, form
        self._counter = snapshot.counter
        self._terms = terms
        self._drafts: dict[int, Draft] = {}
        self._notices: list[str] = []

    def pack(self, notice: str, chooser: type[Greedy] = Greedy) -> Answer:
        self._notices = [notice] if notice else []
        self._leave_out_long_links()
        hint = [READ_ON] if self._budget >= _BUDGET_FOR_A_HINT else []
        reserved = self._format.answer_cost + sum(self._counter.count(each) + 1 for each in self._notices)
        reserved += _HINT_TOKENS * len(hint)
        greedy = chooser(self._snapshot, self._ranking, self._budget - reserved, self._budget, self._format)
        steps = greedy.run()
        self._draft(steps, greedy)
        if greedy.missed or any(len(each.pieces) < len(each.whole) for each in self._drafts.values()):
            self._notices += hint
        if not self._drafts.keys() >= set(self._ranking.pinned):
            self._notices.append(NAME_LEFT_OUT)
        estimate = reserved + sum(step.cost for step in steps)
        planned = self._restore_headers(self._budget - estimate - 1)
        answer = self._answer()
        if answer.tokens > self._budget:
            for draft, header in planned:
                draft.header = header
            answer = self._shrunk(steps, greedy.missed)
        missed = {step.wanted: step for step in greedy.missed}.values()
        answer.missed = [(self._ranking.entries.item(step.entry), step.cost) for step in missed]
        return answer

    def _leave_out_long_links(self) -> None:
        ranking, form = self._ranking, self._format
        beside_the_link = form.answer_cost + form.excerpt_cost + SHORTEST_TITLE + FEWEST_TEXT_TOKENS
        too_long = ranking.rows["page_url_cost"] > self._budget - beside_the_link
        if np.count_nonzero(too_long) and ranking.relevance[too_long].any():
            if too_long[ranking.relevance.argmax()]:
                self._notices.append(LINK_TOO_LONG)
            ranking.densities[too_long[ranking.piece_entry]] = 0
            ranking.pinned = [each for each in ranking.pinned if not too_long[each]]

    def _draft(self, steps: list[Step], greedy: Greedy) -> None:
        chosen: dict[int, list[int]] = {}
        for step in steps:
            chosen.setdefault(step.entry, []).extend(step.pieces)
        snapshot, ranking = self._snapshot, self._ranking
        for at, pieces in chosen.items():
            entry, (_, title_cost, has_anchor, costs) = ranking.entries.item(at), greedy.headers[at]
            self._drafts[at] = Draft(
                snapshot.label(entry),
                Costs(*costs),
                snapshot.pieces_of(entry),
                Header(title_cost, has_anchor),
                ranking.relevance.item(at),
                snapshot.read_pieces(sorted(pieces)),
            )

    def _restore_headers(self, spare: int) -> list[tuple[Draft, Header]]:
        """Spend what is left on anchors, then on titles. Returns the headers as they were."""
        before = [(draft, draft.header) for draft in self._drafts.values()]
        for draft in self._drafts.values():
            spare = _widen(draft, 0, spare)
        for draft in self._drafts.values():
            spare = _widen(draft, draft.costs.title_cost, _widen(draft, draft.costs.name_cost, spare))
        return before

    def _shrunk(self, steps: list[Step], missed: list[Step]) -> Answer:
        """Undo the last steps until the text fits."""
        answer = self._answer()
        while answer.tokens > self._budget and len(steps) > 1:
            excess = answer.tokens - self._budget
            while excess > 0 and len(steps) > 1:
                missed.insert(0, step := steps.pop())
                excess -= max(1, step.cost)
                pieces = self._drafts[step.entry].pieces
                for number in step.pieces:
                    del pieces[number]
                if not pieces:
                    del self._drafts[step.entry]
            answer = self._answer()
        if answer.tokens > self._budget and not (steps and self._fit_only_step(steps[0])):
            self._drafts, self._notices = {}, [LINK_TOO_LONG]
        return answer if answer.tokens <= self._budget else self._answer()

    def _fit_only_step(self, step: Step) -> bool:
        self._notices = [each for each in self._notices if each != READ_ON]
        squeezer = Squeezer(self._drafts[step.entry], self._fits, self._counter, self._terms)
        return squeezer.squeeze(step.wanted, keep_anchor=step.entry in self._ranking.pinned)

    def _fits(self) -> bool:
        return self._answer().tokens <= self._budget

    def _answer(self) -> Answer:
        drafts = sorted(self._drafts.values(), key=lambda draft: -draft.relevance)
        excerpts = [draft.excerpt(self._counter) for draft in drafts]
        notice = " ".join(self._notices)
        text = self._format.render(excerpts, notice)
        tokens = self._counter.count_long(text)
        return Answer(text, tokens, excerpts, notice, [draft.relevance for draft in drafts])


def _widen(draft: Draft, title_cost: int, spare: int) -> int:
    """Give the draft its anchor and such a title if `spare` tokens pay for them. Returns what is left."""
    planned, has_anchor = draft.header
    wider = title_cost if title_cost > planned else planned
    extra = wider - planned + (0 if has_anchor else draft.costs.url_cost - draft.costs.page_url_cost)
    if extra > spare or (has_anchor and not extra):
        return spare
    draft.header = Header(wider, True)
    return spare - extra
