"""Renders what the packer chose, and guards the budget by counting the very text that is returned."""

import re
from collections.abc import Collection
from itertools import chain

from search import weights
from search.index.model import TITLE_SEPARATOR, EntryNumber
from search.index.snapshot import Snapshot
from search.pack.answer import Answer
from search.pack.draft import Draft, inputs_left_out
from search.pack.formats import Content, Format
from search.pack.greedy import Greedy, Step
from search.pack.headers import SHORTEST_TITLE
from search.pack.leads import MOST_LEADS, lead_cost, leads_within, referrals
from search.pack.squeezing import FEWEST_TEXT_TOKENS, Squeezer
from search.rank.candidates import Candidate
from search.rank.ranking import Ranking

READ_ON = "… marks text left out; documentation_read(url) reads on."
LINK_TOO_LONG = "A match was left out: its link alone is over the budget. Raise tokenBudget."
NAME_LEFT_OUT = "Not all names fit; raise tokenBudget."
# Below this, the hint and the cursor would displace too much of the answer, and only take what room is left.
_BUDGET_FOR_A_HINT = 600
_HINT_TOKENS = 13
# Around a cursor.
_CURSOR_TOKENS = 6
# Room is kept for this many of the links that the best match says to follow.
_KEPT_REFERRALS = 2
_STEP = re.compile(r"(?:step|[ée]tape|pass(?:o|aggio)|fase|schritt|paso)\s+\d|\d{1,2}[.)]\s", re.IGNORECASE)


class Packer:
    def __init__(self, snapshot: Snapshot, ranking: Ranking, budget: int, answer_format: Format) -> None:
        self._snapshot, self._ranking, self._budget, self._format = snapshot, ranking, budget, answer_format
        self._counter = snapshot.counter
        self._order = [each for each in ranking.order if self._has_room_for_link(each)]
        self._drafts: dict[Candidate, Draft] = {}
        self._content = Content()
        self._to_name: list[EntryNumber] = []

    def pack(self, caveat: str, cursor: str = "", said: Collection[int] = ()) -> Answer:
        """`cursor` is offered if entries are left. `said` are the digests of pieces not to repeat."""
        content, has_hint = self._content, self._budget >= _BUDGET_FOR_A_HINT
        content.caveat = (
            caveat if self._ranking.order[0] in self._order else f"{caveat} {LINK_TOO_LONG}".strip()
        )
        cursor_cost = self._counter.count(cursor) + _CURSOR_TOKENS if cursor else 0
        reserved = self._format.answer_cost + (
            self._counter.count(content.caveat) + 1 if content.caveat else 0
        )
        for_referrals = self._room_for_referrals() if has_hint else 0
        greedy = Greedy(self._snapshot, self._ranking, self._budget, self._format, said)
        greedy.run(
            self._order,
            self._budget - reserved - for_referrals - (_HINT_TOKENS + cursor_cost if has_hint else 0),
        )
        self._draft(greedy)
        content.hint = self._hint(has_hint)
        left = [each for each in self._order if each not in self._drafts]
        content.cursor = cursor if left and has_hint else ""
        spare = greedy.room + for_referrals - 1 + (cursor_cost if has_hint and not left else 0)
        answer = self._with_extras(spare, left, cursor, cursor_cost) or self._guarded(greedy)
        missed = {(step.candidate, step.best): step for step in greedy.missed}.values()
        answer.missed = [(self._ranking.found.entry(step.candidate), step.cost) for step in missed]
        answer.sureness = {at: each.sureness for at, each in greedy.opened.items() if each.sureness}
        return answer

    def _has_room_for_link(self, candidate: Candidate) -> bool:
        frame = self._format.answer_cost + self._format.excerpt_cost + SHORTEST_TITLE + FEWEST_TEXT_TOKENS
        return bool(frame + self._ranking.found.entry_rows["page_url_cost"][candidate] <= self._budget)

    def _room_for_referrals(self) -> int:
        targets = referrals(self._snapshot, self._ranking.found.entry(self._ranking.order[0]))
        return sum(lead_cost(self._snapshot, each, self._format) for each in targets[:_KEPT_REFERRALS])

    def _draft(self, greedy: Greedy) -> None:
        for candidate, opened in greedy.opened.items():
            if places := sorted(opened.bundler.taken):
                self._drafts[candidate] = Draft.read(self._snapshot, opened.material, opened.header, places)

    def _hint(self, has_room: bool) -> str:
        if any(each in self._order and each not in self._drafts for each in self._ranking.pinned):
            return NAME_LEFT_OUT
        return READ_ON if has_room and not all(each.is_whole for each in self._drafts.values()) else ""

    def _with_extras(self, spare: int, left: list[Candidate], cursor: str, cursor_cost: int) -> Answer | None:
        """Spends the spare tokens. None if the estimates were too low, and then nothing is changed."""
        content, snapshot, ranking = self._content, self._snapshot, self._ranking
        planned, planned_cursor = [each.header for each in self._drafts.values()], content.cursor
        referred = self._referred()
        kept = min(spare, sum(lead_cost(snapshot, each, self._format) for each in referred[:_KEPT_REFERRALS]))
        kept = kept if self._budget >= _BUDGET_FOR_A_HINT else 0
        spare = self._name_other_languages(self._restore_headers(spare - kept)) + kept
        if left and not content.cursor and cursor_cost <= spare:
            content.cursor, spare = cursor, spare - cursor_cost
        good = [ranking.found.entry(each) for each in left if ranking.relevance[each] >= weights.WORTH_NAMING]
        self._to_name = referred + good[:MOST_LEADS]
        content.more = leads_within(snapshot, self._to_name, spare, self._format)
        answer = self._answer()
        if answer.tokens > self._budget and content.more:
            content.more.pop()
            answer = self._answer()
        if answer.tokens <= self._budget:
            return answer
        content.more, content.cursor = [], planned_cursor
        for draft, header in zip(self._drafts.values(), planned, strict=True):
            draft.header, draft.remarks = header, {}
        return None

    def _restore_headers(self, spare: int) -> int:
        """Spend what is left on anchors, then on titles."""
        drafts = [self._drafts[each] for each in self._order if each in self._drafts]
        for draft in drafts:
            spare = _widen(draft, 0, spare)
        for draft in drafts:
            spare = _widen(
                draft, draft.header.full_title_cost, _widen(draft, draft.header.short_title_cost, spare)
            )
        return spare

    def _name_other_languages(self, spare: int) -> int:
        for draft in self._drafts.values():
            for group in draft.material.samples.groups:
                if group.other_languages and group.chosen.start in draft.pieces:
                    remark = f"also in {', '.join(group.other_languages)}"
                    if (cost := self._counter.count(f" ({remark})")) <= spare:
                        draft.remarks[group.pieces.start if group.is_last else group.chosen.stop] = remark
                        spare -= cost
        return spare

    def _referred(self) -> list[EntryNumber]:
        drafts = [self._drafts[each] for each in self._order if each in self._drafts]
        shown = {each.material.entry for each in drafts}
        targets = (referrals(self._snapshot, each.material.entry, each.pieces) for each in drafts)
        return [each for each in dict.fromkeys(chain.from_iterable(targets)) if each not in shown][
            :MOST_LEADS
        ]

    def _guarded(self, greedy: Greedy) -> Answer:
        """Undo the last steps until the text fits. The first is cut around its best piece if need be."""
        answer, steps = self._answer(), greedy.steps
        while answer.tokens > self._budget and len(steps) > 1:
            excess = answer.tokens - self._budget
            while excess > 0 and len(steps) > 1:
                greedy.missed.insert(0, step := steps.pop())
                excess -= max(1, step.cost)
                self._undo(step)
            answer = self._answer()
        if answer.tokens > self._budget and not (steps and self._fit_only_step(steps[0])):
            self._drafts, self._content = {}, Content(caveat=LINK_TOO_LONG)
        return answer if answer.tokens <= self._budget else self._answer()

    def _undo(self, step: Step) -> None:
        pieces = self._drafts[step.candidate].pieces
        for at in step.pieces:
            del pieces[at]
        if not pieces:
            del self._drafts[step.candidate]

    def _fit_only_step(self, step: Step) -> bool:
        self._content.hint, self._content.cursor = self._content.hint.removeprefix(READ_ON), ""
        terms = {term for each in self._ranking.phrasings for term in each.evidence.query.concepts.terms}
        squeezer = Squeezer(self._drafts[step.candidate], self._fits, self._counter, terms)
        return squeezer.squeeze(step.best, keep_anchor=step.candidate in self._ranking.pinned)

    def _fits(self) -> bool:
        return self._answer().tokens <= self._budget

    def _answer(self) -> Answer:
        shown, content = self._reading_order(), self._content
        drafts, hint = [self._drafts[each] for each in shown], content.hint
        named = (self._drafts[each] for each in self._ranking.pinned if each in self._drafts)
        if required := sum(each.required_left_out(self._snapshot) for each in named):
            hint = f"{inputs_left_out(required)} {hint}".strip()
        excerpts = [draft.excerpt(self._snapshot) for draft in drafts]
        answer = Answer(
            excerpts,
            content.caveat,
            hint,
            content.more,
            content.cursor,
            ranking=self._ranking,
            shown=shown,
            drafts=drafts,
            leads=self._to_name[: len(content.more)],
        )
        answer.text = self._format.render(answer)
        answer.tokens = self._counter.count(answer.text)
        return answer

    def _reading_order(self) -> list[Candidate]:
        """The best first, but the numbered steps of a page together and as the page has them."""
        groups: dict[tuple[str, int], list[Candidate]] = {}
        for candidate in (each for each in self._order if each in self._drafts):
            heading = self._drafts[candidate].header.label.title.rpartition(TITLE_SEPARATOR)[2]
            is_step = self._format.keeps_steps_in_order and _STEP.match(heading)
            page = self._ranking.found.entry_rows["page"][candidate]
            groups.setdefault(("steps", page) if is_step else ("alone", candidate), []).append(candidate)
        return [each for group in groups.values() for each in sorted(group)]


def _widen(draft: Draft, title_cost: int, spare: int) -> int:
    """Give the draft its anchor and such a title if `spare` tokens pay for them. Returns what is left."""
    header = draft.header
    if header.has_anchor and header.title_cost >= title_cost:
        return spare
    wider = header.showing(max(title_cost, header.title_cost), has_anchor=True)
    if (extra := wider.cost - header.cost) > spare:
        return spare
    draft.header = wider
    return spare - extra
