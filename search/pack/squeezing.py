"""Makes the best match fit when, even alone, it does not."""

from collections.abc import Callable, Container

from search.index.cohesion import leans
from search.index.model import Form, Piece
from search.pack.cutting import cut_to_fit, first_match
from search.pack.draft import Draft
from search.pack.headers import SHORTEST_TITLE, Header
from search.text.tokens import TokenCounter

# A header leaves room for at least this much text.
FEWEST_TEXT_TOKENS = 8

Pieces = dict[int, Piece]


class Squeezer:
    """Changes the draft in place. `fits` counts the answer as the draft then stands."""

    def __init__(
        self, draft: Draft, fits: Callable[[], bool], counter: TokenCounter, terms: Container[int]
    ) -> None:
        self._draft, self._fits, self._counter, self._terms = draft, fits, counter, terms

    def squeeze(self, wanted: int, *, keep_anchor: bool) -> bool:
        """Give up the least useful thing, again and again: title, anchor, context, then part of the text."""
        draft = self._draft
        pieces = {number: Piece.from_record(each) for number, each in draft.pieces.items()}
        is_section, name_cost = draft.label.kind == "resource", draft.costs.short_title_cost
        short = Header(min(name_cost, SHORTEST_TITLE) if is_section else name_cost, draft.header.has_anchor)
        unanchored = Header(short.title_cost, False)
        whole_headers = [short] if keep_anchor else [short, unanchored]
        if any(self._try(header, pieces) for header in whole_headers):
            return True
        # A lead-in says little without the start of what it announces.
        if wanted != max(pieces) and self._cut(short, pieces, max(pieces)):
            return True
        own = {number: piece for number, piece in pieces.items() if number <= wanted}
        if wanted != max(pieces) and any(self._try(header, own) for header in whole_headers):
            return True
        if not is_section and wanted != draft.whole.start:
            # An operation or an error is known by its first line.
            if self._cut(short, own, wanted):
                return True
            wanted = draft.whole.start
        while wanted - 1 in own and leans(own[wanted]):
            # It comes with at least the gist of the sentence before it, or gives way to that one.
            pair = {each: own[each] for each in (wanted - 1, wanted)}
            if any(self._cut(header, pair, wanted - 1) for header in whole_headers):
                return True
            wanted -= 1
        is_code = own[wanted].form == Form.CODE
        alone = {
            at: each for at, each in own.items() if at == wanted or (is_code and each.form == Form.FENCE)
        }
        headers = [short, unanchored, Header(min(name_cost, SHORTEST_TITLE), False), Header(1, False)]
        contexts = [own, alone] if own[wanted].form == Form.ROW else [alone]
        return any(self._cut(header, context, wanted) for header in headers for context in contexts)

    def _try(self, header: Header, pieces: Pieces) -> bool:
        self._draft.header, self._draft.pieces = header, dict(pieces)
        return self._fits()

    def _cut(self, header: Header, pieces: Pieces, number: int) -> bool:
        piece, label = pieces[number], self._draft.label
        focus = first_match(piece.text, label.language, self._terms) if label.kind == "resource" else 0
        cut = cut_to_fit(piece, lambda each: self._try(header, {**pieces, number: each}), focus)
        if cut is None:
            return False
        is_worth_reading = cut == piece or self._counter.count(cut.text) >= FEWEST_TEXT_TOKENS
        return (is_worth_reading or header.title_cost == 1) and self._try(header, {**pieces, number: cut})
