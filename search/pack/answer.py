"""Renders what the packer chose, and guards the budget by counting the very text that is returned."""

from collections.abc import Collection
from dataclasses import dataclass, field
from itertools import filterfalse, islice

from search import weights
from search.index.model import EntryNumber
from search.index.snapshot import Snapshot
from search.pack.draft import Draft, inputs_left_out
from search.pack.excerpt import Excerpt, Lead
from search.pack.formats import Content, Format
from search.pack.greedy import Greedy, Step, most_excerpts
from search.pack.headers import SHORTEST_TITLE, Costs, Header, product_label
from search.pack.squeezing import FEWEST_TEXT_TOKENS, Squeezer
from search.pack.values import densities
from search.rank.candidates import Candidate
from search.rank.ranking import Ranking
from search.rank.scoring import Shares
from search.terminal import printable

READ_ON = "… marks text left out; documentation_read(url) reads on."
LINK_TOO_LONG = "A match was left out: its link alone is over the budget. Raise tokenBudget."
NAME_LEFT_OUT = "Not all names fit; raise tokenBudget."
# Below this, the hint and the cursor would displace too much of the answer, and only take what room is left.
_BUDGET_FOR_A_HINT = 600
_HINT_TOKENS = 13
# Around a cursor, and around a lead's title and link.
_CURSOR_TOKENS, _LEAD_TOKENS = 6, 2
_MOST_LEADS = 5
_LEADERS_AN_EXCERPT = 2.2


@dataclass
class Answer(Content):
    text: str = ""
    tokens: int = 0
    ranking: Ranking | None = None
    # The position in the ranking of each excerpt's entry.
    shown: list[Candidate] = field(default_factory=list)
    pieces: list[int] = field(default_factory=list)
    # For want of room: an entry's number and the tokens that its next pieces needed.
    missed: list[tuple[EntryNumber, int]] = field(default_factory=list)

    @property
    def best_first(self) -> list[Excerpt]:
        excerpts = dict(zip(self.shown, self.excerpts, strict=True))
        return list(filter(None, map(excerpts.get, self.ranking.order))) if self.ranking else []

    @property
    def relevance(self) -> list[float]:
        """Each excerpt's share of the best score."""
        return self.ranking.relevance[self.shown].tolist() if self.ranking else []

    @property
    def shares(self) -> list[Shares]:
        return [self.ranking.scores.shares(each) for each in self.shown] if self.ranking else []


class Packer:
    def __init__(self, snapshot: Snapshot, ranking: Ranking, budget: int, answer_format: Format) -> None:
        self._snapshot, self._ranking, self._budget, self._format = snapshot, ranking, budget, answer_format
        self._counter = snapshot.counter
        self._order = ranking.order
        self._drafts: dict[int, Draft] = {}
        self._content = Content()

    def pack(
        self, caveat: str, cursor: str = "", said: Collection[int] = (), chooser: type[Greedy] = Greedy
    ) -> Answer:
        """`cursor` is offered if entries are left. `said` are the digests of pieces not to repeat."""
        ranking, content = self._ranking, self._content
        too_long = self._with_too_long_a_link()
        content.caveat = f"{caveat} {LINK_TOO_LONG}".strip() if self._order[0] in too_long else caveat
        if too_long:
            self._order = [each for each in self._order if each not in too_long]
        if not self._order:
            return self._guarded([], [], 0)
        has_hint = self._budget >= _BUDGET_FOR_A_HINT
        cursor_cost = self._counter.count(cursor) + _CURSOR_TOKENS if cursor else 0
        reserved = self._format.answer_cost + (
            self._counter.count(content.caveat) + 1 if content.caveat else 0
        )
        room = self._budget - reserved - has_hint * (_HINT_TOKENS + cursor_cost)
        steps, greedy = self._choose(chooser, room, said)
        self._draft(steps, greedy)
        if not self._drafts.keys() >= set(ranking.policy.pinned).intersection(self._order):
            content.hint = NAME_LEFT_OUT
        elif has_hint and any(len(each.pieces) < len(each.whole) for each in self._drafts.values()):
            content.hint = READ_ON
        spare = greedy.room + has_hint * cursor_cost - 1
        left = (
            list(filterfalse(self._drafts.__contains__, self._order)) if greedy.has_left_entries_out else []
        )
        if left and has_hint:
            content.cursor, spare = cursor, spare - cursor_cost
        planned = [(draft, draft.header) for draft in self._drafts.values()]
        spare = self._name_other_languages(self._restore_headers(spare))
        if left and not has_hint and cursor_cost <= spare:
            content.cursor, spare = cursor, spare - cursor_cost
        content.more = self._leads(left, spare)
        answer = self._answer()
        if answer.tokens > self._budget and content.more:
            content.more.pop()
            answer = self._answer()
        if answer.tokens > self._budget:
            content.more, content.cursor = [], content.cursor * has_hint
            for draft, header in planned:
                draft.header, draft.remarks = header, {}
            answer = self._guarded(
                steps, greedy.missed, greedy.units.best_piece(steps[0].unit) if steps else 0
            )
        missed = {step.unit: step for step in greedy.missed}.values()
        answer.missed = [(ranking.found.entry(Candidate(step.entry)), step.cost) for step in missed]
        return answer

    def _with_too_long_a_link(self) -> list[int]:
        frame = self._format.answer_cost + self._format.excerpt_cost
        longest = self._budget - frame - SHORTEST_TITLE - FEWEST_TEXT_TOKENS
        costs = self._ranking.found.entry_rows["page_url_cost"].tolist()
        return [at for at, cost in enumerate(costs) if cost > longest] if max(costs) > longest else []

    def _choose(self, chooser: type[Greedy], room: int, said: Collection[int]) -> tuple[list[Step], Greedy]:
        """Later entries take time to value, so they only compete if the leaders give too few excerpts."""
        ranking, order, values = self._ranking, self._order, densities(self._ranking)
        leaders = len(ranking.policy.pinned) + _LEADERS_AN_EXCERPT * most_excerpts(ranking, self._budget)
        for entries in [order[: int(leaders)], order] if leaders < len(order) else [order]:
            greedy = chooser(self._snapshot, ranking, list(entries), values, self._budget, self._format, said)
            steps = greedy.run(room)
            if not greedy.wants_more_entries:
                break
        return steps, greedy

    def _draft(self, steps: list[Step], greedy: Greedy) -> None:
        chosen: dict[int, list[int]] = {}
        for step in steps:
            chosen.setdefault(step.entry, []).extend(step.pieces)
        snapshot, groups = self._snapshot, self._ranking.policy.samples.groups
        marked_later = {range(each.pieces.start, each.chosen.start) for each in groups if not each.is_last}
        for at, pieces in chosen.items():
            entry, (_, title_cost, has_anchor, costs) = (
                self._ranking.found.entry(Candidate(at)),
                greedy.headers[at],
            )
            self._drafts[at] = Draft(
                entry,
                product_label(snapshot, entry),
                Costs(*costs),
                snapshot.pieces_of(entry),
                Header(title_cost, has_anchor),
                snapshot.read_pieces(sorted(pieces)),
                marked_later,
            )

    def _restore_headers(self, spare: int) -> int:
        """Spend what is left on anchors, then on titles."""
        cut = [each for each in self._drafts.values() if each.header != (each.costs.title_cost, True)]
        for draft in cut:
            spare = _widen(draft, 0, spare)
        for draft in cut:
            spare = _widen(draft, draft.costs.title_cost, _widen(draft, draft.costs.short_title_cost, spare))
        return spare

    def _name_other_languages(self, spare: int) -> int:
        for group in self._ranking.policy.samples.groups:
            draft = self._drafts.get(group.candidate)
            if draft and group.other_languages and group.chosen.start in draft.pieces:
                remark = f"also in {', '.join(group.other_languages)}"
                if (cost := self._counter.count(f" ({remark})")) <= spare:
                    draft.remarks[group.pieces.start if group.is_last else group.chosen.stop] = remark
                    spare -= cost
        return spare

    def _leads(self, left: list[Candidate], spare: int) -> list[Lead]:
        ranking, rows, leads = self._ranking, self._ranking.found.entry_rows, []
        good = (each for each in left if ranking.relevance.item(each) >= weights.WORTH_NAMING)
        for at in islice(good, _MOST_LEADS):
            spare -= rows["short_title_cost"].item(at) + rows["url_cost"].item(at)
            spare -= _LEAD_TOKENS + self._format.excerpt_cost
            if spare < 0:
                break
            label = product_label(self._snapshot, ranking.found.entry(at))
            leads.append(Lead(printable(label.short_title, ""), printable(label.url, "")))
        return leads

    def _guarded(self, steps: list[Step], missed: list[Step], best_piece: int) -> Answer:
        """Undo the last steps until the text fits. The first is cut around its best piece if need be."""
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
        if answer.tokens > self._budget and not (steps and self._fit_only_step(steps[0], best_piece)):
            self._drafts, self._content = {}, Content(caveat=LINK_TOO_LONG)
        return answer if answer.tokens <= self._budget else self._answer()

    def _fit_only_step(self, step: Step, best_piece: int) -> bool:
        self._content.hint, self._content.cursor = self._content.hint.removeprefix(READ_ON), ""
        squeezer = Squeezer(
            self._drafts[step.entry], self._fits, self._counter, self._ranking.query.concepts.terms
        )
        wanted = best_piece if best_piece in step.pieces else step.pieces[0]
        return squeezer.squeeze(wanted, keep_anchor=step.entry in self._ranking.policy.pinned)

    def _fits(self) -> bool:
        return self._answer().tokens <= self._budget

    def _answer(self) -> Answer:
        shown, content = self._reading_order(), self._content
        drafts = [self._drafts[each] for each in shown]
        hint = content.hint
        named = (self._drafts[each] for each in self._ranking.policy.pinned if each in self._drafts)
        if required := sum(each.required_left_out(self._snapshot) for each in named):
            hint = f"{inputs_left_out(required)} {hint}".strip()
        excerpts = [draft.excerpt(self._snapshot) for draft in drafts]
        answer = Answer(
            excerpts, content.caveat, hint, content.more, content.cursor, ranking=self._ranking, shown=shown
        )
        for draft in drafts:
            answer.pieces += draft.pieces
        answer.text = self._format.render(answer)
        answer.tokens = self._counter.count_long(answer.text)
        return answer

    def _reading_order(self) -> list[Candidate]:
        """The best first, but a page's sections together and as the page has them."""
        rows = self._ranking.found.entry_rows
        is_named, page = rows["is_named"].item, rows["page"].item
        pages: dict[int, list[Candidate]] = {}
        for at in filter(self._drafts.__contains__, self._order):
            is_section = self._format.keeps_page_order and not is_named(at)
            pages.setdefault(page(at) if is_section else -1 - at, []).append(at)
        return [at for sections in pages.values() for at in sorted(sections)]


def _widen(draft: Draft, title_cost: int, spare: int) -> int:
    """Give the draft its anchor and such a title if `spare` tokens pay for them. Returns what is left."""
    planned, has_anchor = draft.header
    wider = title_cost if title_cost > planned else planned
    extra = wider - planned + (0 if has_anchor else draft.costs.url_cost - draft.costs.page_url_cost)
    if extra > spare or (has_anchor and not extra):
        return spare
    draft.header = Header(wider, True)
    return spare - extra
