"""Makes the best match fit when, even alone, it does not."""

from collections.abc import Callable, Container

from search.index.cohesion import leans
from search.index.model import Form, Piece, Role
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
        header, pieces = self._draft.header, self._draft.pieces
        is_section = header.label.kind == "resource"
        shortest = min(header.short_title_cost, SHORTEST_TITLE)
        short = header.showing(
            shortest if is_section else header.short_title_cost, has_anchor=header.has_anchor
        )
        unanchored = header.showing(short.title_cost, has_anchor=False)
        headers = [short] if keep_anchor else [short, unanchored]
        if any(self._try(header, each) for each in self._uncut(pieces, wanted) for header in headers):
            return True
        if wanted != max(pieces) and self._shorten_what_follows(headers, pieces, wanted):
            return True
        if is_section and self._shorten_signature(headers, pieces, wanted):
            return True
        own = {at: piece for at, piece in pieces.items() if at <= wanted}
        if not is_section and wanted:
            # An operation or an error is known by its first line.
            if self._may_cut(wanted) and self._cut(short, own, wanted):
                return True
            wanted = min(own)
        while wanted - 1 in own and leans(own[wanted]):
            # It comes with at least the gist of the sentence before it, or gives way to that one.
            if self._cut_the_one_before(headers, own, wanted):
                return True
            wanted -= 1
        last_resorts = [header.showing(each, has_anchor=False) for each in (shortest, 1)]
        return self._cut_alone([short, unanchored, *last_resorts], pieces, wanted)

    def _shorten_what_follows(self, headers: list[Header], pieces: Pieces, wanted: int) -> bool:
        """A lead-in says little without the start of what it announces, so that is cut before it goes."""
        if self._may_cut(max(pieces)) and self._cut(headers[0], pieces, max(pieces)):
            return True
        own = {at: piece for at, piece in pieces.items() if at <= wanted}
        return self._may_cut(wanted) and any(self._try(each, own) for each in headers)

    def _shorten_signature(self, headers: list[Header], pieces: Pieces, wanted: int) -> bool:
        """What an API object does says more than the last of its many parameters."""
        said = wanted or 1
        if not {0, said} <= pieces.keys() or pieces[0].role != Role.SUMMARY or pieces[said].form != Form.LINE:
            return False
        return any(self._cut(header, {0: pieces[0], said: pieces[said]}, 0) for header in headers)

    def _cut_the_one_before(self, headers: list[Header], pieces: Pieces, wanted: int) -> bool:
        pair = {each: pieces[each] for each in (wanted - 1, wanted)}
        return any(self._cut(header, pair, wanted - 1) for header in headers)

    def _uncut(self, pieces: Pieces, wanted: int) -> list[Pieces]:
        """All of them, or else without their context the sample that is wanted or announced."""
        sample = _sample_around(pieces, wanted) or _sample_around(pieces, max(pieces))
        return [pieces, sample] if sample and self._draft.header.label.kind == "resource" else [pieces]

    def _may_cut(self, at: int) -> bool:
        """A sample that an answer has room for is whole or absent."""
        material = self._draft.material
        return material.rows["form"][at] != Form.CODE or bool(material.is_too_long[at])

    def _cut_alone(self, headers: list[Header], pieces: Pieces, wanted: int) -> bool:
        if sample := _sample_around(pieces, wanted):
            wanted = max(wanted, min(sample) + 1)
            contexts = [{at: sample[at] for at in (min(sample), wanted)}]
        elif pieces[wanted].form == Form.ROW:
            contexts = [{at: each for at, each in pieces.items() if at <= wanted}, {wanted: pieces[wanted]}]
        else:
            contexts = [{wanted: pieces[wanted]}]
        return any(self._cut(header, context, wanted) for header in headers for context in contexts)

    def _try(self, header: Header, pieces: Pieces) -> bool:
        self._draft.header, self._draft.pieces = header, dict(pieces)
        return self._fits()

    def _cut(self, header: Header, pieces: Pieces, number: int) -> bool:
        piece, label = pieces[number], header.label
        focus = first_match(piece.text, label.language, self._terms) if label.kind == "resource" else 0
        cut = cut_to_fit(piece, lambda each: self._try(header, {**pieces, number: each}), focus)
        if cut is None:
            return False
        is_worth_reading = cut == piece or self._counter.count(cut.text) >= FEWEST_TEXT_TOKENS
        return (is_worth_reading or header.title_cost == 1) and self._try(header, {**pieces, number: cut})


def _sample_around(pieces: Pieces, at: int) -> Pieces:
    """The fence and the code that this piece is among, if any."""
    samples: list[Pieces] = []
    for place, piece in pieces.items():
        if piece.form == Form.FENCE:
            samples.append({})
        if piece.form in (Form.FENCE, Form.CODE) and samples:
            samples[-1][place] = piece
    return next((each for each in samples if at in each and len(each) > 1), {})
