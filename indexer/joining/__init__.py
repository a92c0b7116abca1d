"""Joins the facts that several files give about one operation or error, then has them rendered."""

from collections import Counter
from collections.abc import Sequence
from itertools import chain

from indexer.api.facts import ApiEntry
from indexer.api.rendering.cards import error_pieces, operation_pieces, stated_terms
from indexer.joining.errors import demote_retold, merge_catalogued
from indexer.joining.guides import join_guides
from indexer.joining.raisers import raisers_of
from indexer.joining.tools import pair_tools
from indexer.readers.outcome import UNTITLED, Outcome
from indexer.sites.source_file import SourceFile
from search.index.model import Entry

# An operation names this many of its errors, or all of them the first time that their list is used.
_MOST_CODES = 60


def join_entries(read: Sequence[tuple[SourceFile, Outcome]]) -> None:
    """Replaces the outcomes' entries, and leaves no draft among them."""
    outcomes = [outcome for _, outcome in read if outcome.entries]
    for outcome in outcomes:
        outcome.entries = [ApiEntry.of(each) if each.kind == "error" else each for each in outcome.entries]
    _remove(outcomes, pair_tools(read))
    _remove(outcomes, _copies(outcomes))
    _remove(outcomes, join_guides(outcomes))
    demote_retold(_drafts(outcomes, "error"))
    _remove(outcomes, merge_catalogued(_drafts(outcomes, "error")))
    operations = _drafts(outcomes, "operation")
    _name_errors(operations)
    raisers = raisers_of(_drafts(outcomes, "error"), operations)

    def rendered(draft: ApiEntry) -> Entry:
        if operation := draft.operation:
            operation.terms = stated_terms(operation, draft.card)
            return draft.rendered(operation_pieces(operation, draft.card))
        return draft.rendered(error_pieces(draft.failure, raisers.get(id(draft))))

    for outcome in outcomes:
        outcome.entries = [rendered(each) if isinstance(each, ApiEntry) else each for each in outcome.entries]


def _drafts(outcomes: list[Outcome], kind: str) -> list[ApiEntry]:
    entries = (entry for outcome in outcomes for entry in outcome.entries)
    return [each for each in entries if isinstance(each, ApiEntry) and each.kind == kind]


def _remove(outcomes: list[Outcome], absorbed: Sequence[Entry]) -> None:
    gone = set(map(id, absorbed))
    for outcome in outcomes if gone else ():
        outcome.entries = [each for each in outcome.entries if id(each) not in gone]


def _copies(outcomes: list[Outcome]) -> list[Entry]:
    """Two exports of one API differ in examples and markup. The copy with real page links is kept."""
    seen: dict[tuple[object, ...], Outcome] = {}
    specs = [outcome for outcome in outcomes if outcome.api_identity]
    return [
        entry
        for outcome in sorted(specs, key=lambda each: all(entry.links_to_data_file for entry in each.entries))
        for entry in outcome.entries
        if seen.setdefault(_spec_key(outcome, entry), outcome) is not outcome
    ]


def _spec_key(outcome: Outcome, entry: Entry) -> tuple[object, ...]:
    operation = entry.operation
    said: object = operation and operation.summary
    if outcome.api_identity == UNTITLED:
        inputs = operation and (*operation.names, *operation.output_keys, repr(operation.input_schema))
        said = entry.page_title, inputs, *(piece.text for piece in entry.pieces)
    return outcome.api_identity, entry.source, entry.kind, entry.name, said, entry.language, entry.version


def _name_errors(operations: list[ApiEntry]) -> None:
    uses: Counter[int] = Counter()
    for draft in operations:
        assert draft.operation
        lists = draft.card.code_lists
        uses.update(map(id, lists))
        kept = [each if uses[id(each)] == 1 else each[:_MOST_CODES] for each in lists]
        draft.operation.errors = list(dict.fromkeys(chain.from_iterable(kept)))
        draft.card.more_codes = sum(map(len, lists)) - sum(map(len, kept))
