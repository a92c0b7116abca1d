"""How an entry's pieces hold together: what cannot be read without what, and what is best read whole."""

import re
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from itertools import accumulate
from typing import NamedTuple

from search.index.model import Entry, Form, Group, Grouping, Piece, Role

# The tie of a piece that is taken apart from the one before it at any budget.
UNTIED = 0xFFFF
_LONGEST_LEAD_IN = 160
# An opening of fewer tokens is a label or a date, and no excerpt by itself.
_STUB_TOKENS = 10
# Past this many in a row, what the first one said is no longer what the last one leans on.
_LONGEST_LEANING = 3
_LABELLED = (Grouping.NOTE, Grouping.WARNING, Grouping.CHOICE)
_SENTENCES = (Form.LINE, Form.CONTINUATION)
_BLOCK_OPENERS = (Form.FENCE, Form.HEADER)
_WITHIN_A_BLOCK = (Form.CONTINUATION, Form.CODE)
# This is matched against lower case, because ignoring case makes `re` try every alternative in full.
_LEANS = re.compile(
    r"""\W*+(?:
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
    re.VERBOSE,
)


class Bonds(NamedTuple):
    """Each list has a value for each piece of an entry."""

    # How far back the piece lies that this one cannot be read without, or 0.
    needs: list[int]
    # The tokens of the smallest whole that holds both this piece and the one before it.
    tie: list[int]
    # From 1, which of a group of alternatives it is in, where a reader needs only one; else 0.
    choice: list[int]
    opens_alternatives: list[bool]
    language: list[str]
    # Whether it only announces the next piece.
    leads_in: list[bool]
    is_warning: list[bool]


class _Span(NamedTuple):
    pieces: range
    group: Group


def bonds(entry: Entry, costs: Sequence[int]) -> Bonds:
    pieces, size = entry.pieces, len(entry.pieces)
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
    needs = _prerequisites(entry, spans)
    ties = _ties(pieces, spans, shown_costs(costs, choices), entry.is_card)
    opens_alternatives = [False] * size
    for first, *others in alternatives:
        start = first.pieces.start
        opens_alternatives[start] = True
        for span, _ in others:
            ties[span.start] = ties[start]
            needs[span.start] = needs[start]
    return Bonds(
        needs=[at - needed if needed >= 0 else 0 for at, needed in enumerate(needs)],
        tie=ties,
        choice=choices,
        opens_alternatives=opens_alternatives,
        language=languages,
        leads_in=[_leads_in(piece) and at + 1 < size for at, piece in enumerate(pieces)],
        is_warning=is_warning,
    )


def shown_costs(costs: Sequence[int], choices: Sequence[int]) -> list[int]:
    """An answer holds one of a group of alternatives, so only the first counts."""
    return [cost if choice <= 1 else 0 for cost, choice in zip(costs, choices, strict=True)]


def _leads_in(piece: Piece) -> bool:
    return piece.announces or piece.is_label or piece.form in _BLOCK_OPENERS


def leans(piece: Piece) -> bool:
    """Whether it is a sentence that only makes sense after the one before it."""
    return piece.form in _SENTENCES and _LEANS.match(piece.text.lower()) is not None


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
            len(span) > 1 and all(pieces[each].form in (Form.FENCE, Form.CODE) for each in span[1:])
            for span, _ in members
        )
        if len(members) > 1 and (has_languages or is_code):
            end = whole.stop
            yield members


def _prerequisites(entry: Entry, spans: list[_Span]) -> list[int]:
    """For each piece, the position of the earlier one that it cannot be read without, or -1."""
    pieces = entry.pieces
    # A reference always shows the line that it opens with.
    is_reference = entry.kind != "resource" or bool(entry.object_kind)
    found = [0 if is_reference and at else -1 for at in range(len(pieces))]
    for span, group in spans:
        if group.grouping in _LABELLED or (
            group.grouping == Grouping.INTRODUCTION and _leads_in(pieces[span.start])
        ):
            found[span.start + 1 : span.stop] = [span.start] * (len(span) - 1)
    _bind_blocks(entry, found)
    # A card is taken line by line, so none of its sentences leans on another.
    if not entry.is_card:
        leaning = 0
        for position in range(1, len(pieces)):
            leaning = leaning + 1 if leans(pieces[position]) else 0
            if leaning % (_LONGEST_LEANING + 1):
                found[position] = position - 1
    return found


def _bind_blocks(entry: Entry, needs: list[int]) -> None:
    """A row needs its header, code its fence, and an item the item or the lead-in that it is under."""
    pieces = entry.pieces
    line_start = opener = -1
    # Each is the depth and the position of a piece that the next item may be under.
    parents: list[tuple[int, int]] = []
    for position, piece in enumerate(pieces):
        match piece.form:
            case Form.LINE:
                parents.clear()
            case Form.CONTINUATION:
                if entry.is_card or pieces[line_start].form in (Form.ROW, Form.ITEM):
                    needs[position] = line_start
            case Form.ITEM:
                while parents and parents[-1][0] >= piece.depth:
                    parents.pop()
                if parents and len(pieces[parents[-1][1]].text) <= _LONGEST_LEAD_IN:
                    needs[position] = max(needs[position], parents[-1][1])
                parents.append((piece.depth, position))
            case Form.ROW | Form.CODE:
                needs[position] = opener
            case _:
                opener = position
        if piece.form != Form.CONTINUATION:
            line_start = position
        if piece.announces and pieces[line_start].form == Form.LINE:
            parents = [(-1, position)]


def _ties(pieces: Sequence[Piece], spans: list[_Span], costs: list[int], is_card: bool) -> list[int]:
    size, before = len(pieces), [0, *accumulate(costs)]
    blocks = [at for at, each in enumerate(pieces) if not at or each.form not in _WITHIN_A_BLOCK]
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
    # A stub or an API object's signature is no excerpt by itself, so it comes with the next piece.
    if size > 1 and not is_card and (costs[0] < _STUB_TOKENS or pieces[0].role == Role.SUMMARY):
        ties[1] = 0
    return ties
