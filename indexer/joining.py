"""Joins what several files say about the same operation or error."""

import re
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path

from indexer.outcome import Outcome
from indexer.pieces import NO_DESCRIPTION, prose
from indexer.readers.error_pages import is_about_errors
from indexer.source_file import SourceFile
from search.index.analysis import name_key, split_identifier
from search.index.model import RAISED_BY, Entry, Form, Piece

Read = tuple[SourceFile, Outcome]


def join_entries(read: Sequence[Read]) -> None:
    """Changes the outcomes' entries in place."""
    _pair_tools(read)
    _drop_copied_specs(read)
    _demote_retold_errors([entry for _, outcome in read for entry in outcome.entries])
    _merge_catalogued_errors(read)
    _list_raising_operations([entry for _, outcome in read for entry in outcome.entries])


def _drop_copied_specs(read: Sequence[Read]) -> None:
    """Two exports of one API differ in examples and markup. The copy with real page links is kept."""
    seen: dict[tuple[object, ...], Outcome] = {}
    specs = [outcome for _, outcome in read if outcome.api_identity]
    for outcome in sorted(specs, key=lambda each: all(entry.links_to_data_file for entry in each.entries)):
        outcome.entries = [
            entry
            for entry in outcome.entries
            if seen.setdefault(_spec_key(outcome, entry), outcome) is outcome
        ]


def _spec_key(outcome: Outcome, entry: Entry) -> tuple[object, ...]:
    summary = entry.operation and entry.operation.summary
    return outcome.api_identity, entry.kind, entry.name, summary, entry.language, entry.version


def _pair_tools(read: Sequence[Read]) -> None:
    operations: dict[Path, dict[str, Entry]] = {}
    for file, outcome in read:
        spec = file.source.pairs_with
        if spec is None or outcome.api_identity:
            continue
        if spec not in operations:
            operations[spec] = _operations_by_id(read, spec)
        unpaired = []
        for entry in outcome.entries:
            if entry.operation and (paired := operations[spec].get(name_key(entry.name))):
                _add_tool(paired, entry)
            else:
                unpaired.append(entry)
        outcome.entries = unpaired


def _operations_by_id(read: Sequence[Read], spec: Path) -> dict[str, Entry]:
    outcomes = (outcome for file, outcome in read if file.path.resolve().is_relative_to(spec.resolve()))
    entries = (entry for outcome in outcomes for entry in outcome.entries)
    return {
        name_key(entry.operation.id): entry for entry in entries if entry.operation and entry.operation.id
    }


def _add_tool(entry: Entry, tool: Entry) -> None:
    operation, facts = entry.operation, tool.operation
    assert operation and facts
    operation.tool, operation.input_schema = facts.tool, facts.input_schema
    operation.risk = facts.risk or operation.risk
    operation.output_keys = facts.output_keys or operation.output_keys
    if facts.tool not in entry.aliases:
        entry.aliases.append(facts.tool)
    if entry.links_to_data_file and not tool.links_to_data_file:
        entry.url, entry.links_to_data_file = tool.url, False
    # The spec already gives the parameters and the response; the tool adds what only it says.
    said = " ".join(piece.text for piece in entry.pieces)
    for line in _lines(tool.pieces):
        text = line[0].text
        if line[0].form == Form.ITEM:
            if text.split()[1] not in said:
                entry.pieces += [Piece(f"Tool argument: {text.lstrip(' -')}"), *line[1:]]
        elif text.startswith("Errors: "):
            new_codes = [code for code in facts.errors if code not in operation.errors]
            entry.pieces += prose(f"Errors: {', '.join(new_codes)}") if new_codes else []
        elif not text.startswith(("Parameters:", "Returns: ", NO_DESCRIPTION.text)):
            new = [piece for piece in line if line[0].form != Form.LINE or piece.text.strip(". ") not in said]
            entry.pieces += new if new == line else prose("".join(piece.text for piece in new))
    operation.errors = list(dict.fromkeys(operation.errors + facts.errors))


def _lines(pieces: list[Piece]) -> list[list[Piece]]:
    lines: list[list[Piece]] = []
    for piece in pieces:
        if piece.form == Form.CONTINUATION:
            lines[-1].append(piece)
        else:
            lines.append([piece])
    return lines


def _demote_retold_errors(entries: Sequence[Entry]) -> None:
    """A guide's word on a code is only a section when the code has a page of reference."""
    errors = [entry for entry in entries if entry.kind == "error" and not entry.links_to_data_file]
    in_guides = {
        id(each) for each in errors if each.page_title and not is_about_errors(each.file, each.page_title)
    }
    defined = {(each.name, each.language, each.version) for each in errors if id(each) not in in_guides}
    for entry in errors:
        if id(entry) in in_guides and (entry.name, entry.language, entry.version) in defined:
            entry.kind, entry.aliases = "resource", []


def _merge_catalogued_errors(read: Sequence[Read]) -> None:
    """An error that is both on a page and in a catalogue is one entry, with the page's link."""
    errors = [entry for _, outcome in read for entry in outcome.entries if entry.kind == "error"]
    on_pages = {(entry.name, entry.language, entry.version): entry for entry in errors if entry.page_title}
    merged = set()
    for entry in errors:
        if not entry.page_title and (page := on_pages.get((entry.name, entry.language, entry.version))):
            said = "".join(piece.text for piece in entry.pieces)
            new = [
                line
                for line in _lines(page.pieces)
                if line[0].form != Form.LINE or line[0].text not in said or line[1:]
            ]
            page.pieces = entry.pieces + [piece for line in new for piece in line if piece != NO_DESCRIPTION]
            page.aliases = list(dict.fromkeys(page.aliases + entry.aliases))
            merged.add(id(entry))
    for _, outcome in read:
        outcome.entries = [entry for entry in outcome.entries if id(entry) not in merged]


def _list_raising_operations(entries: Sequence[Entry]) -> None:
    errors: dict[str, list[Entry]] = defaultdict(list)
    for entry in entries:
        if entry.kind == "error":
            for name in (entry.name, *entry.aliases):
                errors[name].append(entry)
    # In a description, only a code that cannot be an ordinary word or number counts as a mention.
    distinctive = {name for name in errors if len(split_identifier(name)) > 1}
    raised_by: dict[int, dict[str, None]] = defaultdict(dict)
    for entry in entries:
        if entry.operation and errors:
            words = re.findall(r"\w[\w.-]*\w", " ".join(piece.text for piece in entry.pieces))
            for code in (*entry.operation.errors, *distinctive.intersection(words)):
                for error in errors.get(code, ()):
                    if error.version in ("", entry.version) or not entry.version:
                        raised_by[id(error)][entry.name] = None
    for entry in entries:
        if names := list(raised_by.get(id(entry), ())):
            # Several short pieces, so that a small budget can take the first few.
            groups = [", ".join(names[at : at + 5]) for at in range(0, len(names), 5)]
            entry.pieces += [
                Piece(RAISED_BY + groups[0]),
                *(Piece(f", {each}", Form.CONTINUATION) for each in groups[1:]),
            ]
