"""Which operations raise each error, and which few of them are most worth naming."""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from heapq import nsmallest
from itertools import islice

from indexer.api.facts import ApiEntry, Field, Raisers
from indexer.joining.words import stems
from search.text.analysis import split_identifier

_NAMED = 3
# An error names all its operations when there are no more than this.
_FEW = 4
# Operations that share a list of codes are always listed up to this many, and past it `_REPEATS` times.
_SHORT = 50
_REPEATS = 20
_CANDIDATES = 300
_WORD = re.compile(r"\w[\w.-]*\w")


@dataclass(eq=False)
class _Crowd:
    """The operations of one version that have the very same list of codes, or only this code."""

    version: str
    operations: dict[str, ApiEntry] = field(default_factory=dict)
    listings: int = 0
    listed_under: str = ""


def raisers_of(errors: list[ApiEntry], operations: list[ApiEntry]) -> dict[int, Raisers]:
    """By the id of the error."""
    crowds = _crowds(errors, operations) if errors else {}
    unions: dict[tuple[_Crowd, ...], dict[str, ApiEntry]] = {}
    found = {}
    for error in errors:
        own = dict.fromkeys(
            each for name in (error.name, *error.aliases) for each in crowds.get((error.source, name), ())
        )
        own = {each: None for each in own if not error.version or each.version in ("", error.version)}
        large = tuple(each for each in own if len(each.operations) > _SHORT)
        if large not in unions:
            unions[large] = {name: draft for each in large for name, draft in each.operations.items()}
        few = {name: draft for each in own if each not in large for name, draft in each.operations.items()}
        if own:
            found[id(error)] = _raisers(error, few, large, unions[large])
    return found


def _raisers(
    error: ApiEntry, few: dict[str, ApiEntry], large: tuple[_Crowd, ...], many: dict[str, ApiEntry]
) -> Raisers:
    total = len(many) + sum(name not in many for name in few)
    listed, elsewhere = dict(few), []
    for crowd in large:
        crowd.listings += 1
        crowd.listed_under = crowd.listed_under or error.name
        if crowd.listings <= _REPEATS:
            listed |= crowd.operations
        else:
            elsewhere.append(crowd.listed_under)
    words = stems(error.name)

    def rank(draft: ApiEntry) -> tuple[bool, int, int]:
        """Current operations on the error's own subject come first, and of those the most general."""
        assert draft.operation
        return draft.operation.deprecated, -len(words & stems(draft.name)), draft.name.count("/")

    candidates = islice(listed.values(), _CANDIDATES) if listed else islice(many.values(), _FEW)
    first = [each.name for each in nsmallest(_FEW if total <= _FEW else _NAMED, candidates, key=rank)]
    others = [name for name in listed if name not in first]
    return Raisers(first, total, others, list(dict.fromkeys(elsewhere)))


def _crowds(errors: list[ApiEntry], operations: list[ApiEntry]) -> dict[tuple[str, str], list[_Crowd]]:
    """By product and code."""
    # In a description, only a code that cannot be an ordinary word or number counts as a mention.
    names = {name for each in errors for name in (each.name, *each.aliases)}
    distinctive = {name for name in names if len(split_identifier(name)) > 1}
    by_list: dict[tuple[object, ...], _Crowd] = {}
    by_code: dict[tuple[str, str], list[_Crowd]] = defaultdict(list)
    for draft in operations:
        mentioned = distinctive.intersection(_WORD.findall(" ".join(_texts(draft)))) if distinctive else set()
        lists = [each for each in draft.card.code_lists if len(each) > _SHORT]
        singles = [code for each in draft.card.code_lists if len(each) <= _SHORT for code in each]
        keyed: list[tuple[object, tuple[str, ...]]] = [(id(each), each) for each in lists]
        keyed += [(code, (code,)) for code in (*singles, *sorted(mentioned))]
        for identity, codes in keyed:
            key = draft.source, draft.version, identity
            if key not in by_list:
                by_list[key] = _Crowd(draft.version)
                for code in codes:
                    by_code[draft.source, code].append(by_list[key])
            by_list[key].operations[draft.name] = draft
    return by_code


def _texts(draft: ApiEntry) -> Iterator[str]:
    """What its authors wrote."""
    card = draft.card
    assert draft.operation
    yield draft.operation.summary
    yield from (piece.text for piece in card.prose)
    yield from (each.description for each in card.responses)
    inputs: list[Field | None] = [*card.parameters, card.arguments, card.body.value if card.body else None]
    while inputs:
        if each := inputs.pop():
            yield each.description
            inputs += each.fields
