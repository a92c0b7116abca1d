"""How an entry's pieces hold together: what cannot be read without what, and what is best read whole."""

import re
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from itertools import accumulate
from typing import NamedTuple

from search.index.model import Form, Group, Grouping, Piece, Role

# The tie of a piece that is taken apart from the one before it at any budget.
UNTIED = 0xFFFF
_LONGEST_LEAD_IN = 160
# An opening of fewer tokens is a label or a date, and no excerpt by itself.
_STUB_TOKENS = 10
_BOLD_LABEL = re.compile(r"\*\*[^*]*[^*.!]\*\*")
# Past this many in a row, what the first one said is no longer what the last one leans on.
_LONGEST_LEANING = 3
_LABELLED = (Grouping.NOTE, Grouping.WARNING, Grouping.CHOICE)
# An enum's members are slow to look up, and each piece is compared with several.
_LINE, _CONTINUATION, _ITEM, _HEADER, _ROW, _FENCE, _CODE = Form
_LEANS = re.compile(
    r"""\W*(?:
    in\ (?:that|this|such\ a|which|either|both|these|those|the\ latter)\ (?:case|situation|event)s?
    |otherwise|if\ (?:so|not,)|instead,|however|therefore|thus|hence|then|but|alternatively|conversely
    |consequently|as\ a\ result|doing\ so|to\ do\ (?:so|this|that)|its?|they|their
    |(?:this|that|these|those)\ (?:is|are|was|were|will|would|can|may|means?|makes?|allows?|lets?|does|has)
    |dans\ ces?\ cas|dans\ le\ cas\ contraire|sinon|autrement|cependant|toutefois|néanmoins|en\ revanche|ainsi
    |mais|cela|ceci|ce(?:lui|lle|ux|lles)-ci|ce\ dernier|cette\ dernière|pour\ ce(?:la|\ faire)|elles?|ils
    |in\ (?:tal|questo|quel)\ caso|in\ caso\ contrario|altrimenti|tuttavia|quindi|pertanto|invece|ciò
    |ess[aeio]
    |in\ diesem\ fall|andernfalls|ansonsten|sonst|dann|dies|jedoch
    |en\ es[et]e?\ caso|de\ lo\ contrario|sin\ embargo|esto
    )\b""",
    re.IGNORECASE | re.VERBOSE,
)


class Bond(NamedTuple):
    # How far back the piece lies that this one cannot be read without, or 0.
    needs: int
    # The tokens of the smallest whole that holds both this piece and the one before it.
    tie: int
    # From 1, which of a group of alternatives it is in, where a reader needs only one; else 0.
    choice: int
    opens_alternatives: bool
    language: str
    # Whether it only announces the next piece.
    leads_in: bool
    is_warning: bool


class _Span(NamedTuple):
    pieces: range
    group: Group


def bonds(pieces: Sequence[Piece], costs: Sequence[int], *, is_reference: bool, is_card: bool) -> list[Bond]:
    """A reference always shows the line that it opens with. A card is taken line by line."""
    size = len(pieces)
    spans = [
        _Span(range(at, min(size, at + group.size)), group)
        for at, piece in enumerate(pieces)
        for group in piece.opens
    ]
    choices, languages, is_warning = [0] * size, [""] * size, [False] * size
    for span, group in spans:
        if group.grouping == Grouping.WARNING:
            is_warning[span.start : span.stop] = [True] * len(span)
        elif group.grouping == Grouping.SAMPLE:
            languages[span.start : span.stop] = [group.language] * len(span)
    alternatives = list(_exclusive_alternatives(pieces, spans))
    for members in alternatives:
        for number, (span, group) in enumerate(members, start=1):
            choices[span.start : span.stop] = [min(number, UNTIED)] * len(span)
            languages[span.start : span.stop] = [group.language] * len(span)
    needs = _prerequisites(pieces, spans, is_reference, is_card)
    # An answer holds one of the alternatives, so only one counts.
    ties = _ties(
        pieces, spans, [cost * (each < 2) for cost, each in zip(costs, choices, strict=True)], is_card
    )
    firsts = set()
    for first, *others in alternatives:
        start = first.pieces.start
        firsts.add(start)
        for span, _ in others:
            ties[span.start] = ties[start]
            needs[span.start] = needs[start]
    return [
        Bond(
            at - needs[at] if needs[at] >= 0 else 0,
            ties[at],
            choices[at],
            at in firsts,
            languages[at],
            at + 1 < size and announces(piece),
            is_warning[at],
        )
        for at, piece in enumerate(pieces)
    ]


def announces(piece: Piece) -> bool:
    text, form = piece.text, piece.form
    if text.endswith("*"):
        return form == _LINE and _BOLD_LABEL.fullmatch(text) is not None
    return form in (_FENCE, _HEADER) or text.endswith((":", "："))


def leans(piece: Piece) -> bool:
    """Whether it is a sentence that only makes sense after the one before it."""
    return piece.form <= _CONTINUATION and _LEANS.match(piece.text) is not None


def _exclusive_alternatives(pieces: Sequence[Piece], spans: list[_Span]) -> Iterator[list[_Span]]:
    """The choices of each group of samples. Tabs of prose, for platforms say, may each be the answer."""
    end = 0
    for at, (whole, group) in enumerate(spans):
        if group.grouping != Grouping.ALTERNATIVES or whole.start < end:
            continue
        members: list[_Span] = []
        for following in range(at + 1, len(spans)):
            span = spans[following]
            if span.pieces.start >= whole.stop:
                break
            is_nested = members and span.pieces.start < members[-1].pieces.stop
            if span.group.grouping == Grouping.CHOICE and not is_nested:
                members.append(span)
        has_languages = len({each.group.language for each in members} - {""}) > 1
        is_code = all(
            len(span) > 1 and all(pieces[each].form in (_FENCE, _CODE) for each in span[1:])
            for span, _ in members
        )
        if len(members) > 1 and (has_languages or is_code):
            end = whole.stop
            yield members


def _prerequisites(
    pieces: Sequence[Piece], spans: list[_Span], is_reference: bool, is_card: bool
) -> list[int]:
    """For each piece, the position of the earlier one that it cannot be read without, or -1."""
    found = [-1, *[0 if is_reference else -1] * (len(pieces) - 1)]
    for span, group in spans:
        if group.grouping in _LABELLED or (
            group.grouping == Grouping.INTRODUCTION and announces(pieces[span.start])
        ):
            found[span.start + 1 : span.stop] = [span.start] * (len(span) - 1)
    line_start = opener = -1
    leaning = 0
    open_items: list[tuple[int, int]] = []
    for position, (text, form, _, _, _) in enumerate(pieces):
        if form == _CONTINUATION:
            if is_card or pieces[line_start].form in (_ROW, _ITEM):
                found[position] = line_start
        elif form in (_ROW, _CODE):
            found[position] = opener
        elif form == _ITEM:
            indent = len(text) - len(text.lstrip())
            while open_items and open_items[-1][0] >= indent:
                open_items.pop()
            if open_items and len(pieces[open_items[-1][1]].text) <= _LONGEST_LEAD_IN:
                found[position] = max(found[position], open_items[-1][1])
            open_items.append((indent, position))
        elif form == _LINE:
            open_items.clear()
        else:
            opener = position
        leaning = leaning + 1 if position and leans(pieces[position]) else 0
        if leaning % (_LONGEST_LEANING + 1) and not is_card:
            found[position] = position - 1
        if form != _CONTINUATION:
            line_start = position
        if pieces[line_start].form == _LINE and text.endswith((":", "：")):
            open_items = [(-1, position)]
    return found


def _ties(pieces: Sequence[Piece], spans: list[_Span], costs: list[int], is_card: bool) -> list[int]:
    size, before = len(pieces), [0, *accumulate(costs)]
    blocks = [at for at, each in enumerate(pieces) if not at or each.form not in (_CONTINUATION, _CODE)]
    wholes = [span for span, group in spans if not is_card or group.grouping == Grouping.SAMPLE]
    if not is_card:
        wholes += [range(size), *map(range, blocks, [*blocks[1:], size])]
        # An introduction comes with the paragraph that it ends.
        wholes += [
            range(blocks[bisect_right(blocks, span.start) - 1], span.stop)
            for span, group in spans
            if group.grouping == Grouping.INTRODUCTION
        ]
    ties = [UNTIED] * size
    for whole in sorted(wholes, key=len, reverse=True):
        cost = min(UNTIED, before[whole.stop] - before[whole.start])
        ties[whole.start + 1 : whole.stop] = [cost] * (len(whole) - 1)
    # Nor is an API object's signature.
    if size > 1 and not is_card and (costs[0] < _STUB_TOKENS or pieces[0].role == Role.SUMMARY):
        ties[1] = 0
    return ties
