"""With `pairs_with`, a tool and the operation that it is named after are one entry."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from indexer.api.facts import ApiEntry
from indexer.api.schema.required import required_paths
from indexer.document.pieces import prose
from indexer.joining.words import Said
from indexer.readers.outcome import Outcome
from indexer.sites.source_file import SourceFile
from search.text.analysis import name_key


def pair_tools(read: Sequence[tuple[SourceFile, Outcome]]) -> list[ApiEntry]:
    """Returns the tools that an operation took in, and those whose operation the audience may not read."""
    operations: dict[Path, dict[str, ApiEntry | None]] = {}
    paired = []
    for file, outcome in read:
        spec = file.source.pairs_with
        if spec is None or outcome.api_identity:
            continue
        if spec not in operations:
            operations[spec] = _operations_by_id(read, spec)
        for tool in outcome.entries:
            if isinstance(tool, ApiEntry) and tool.operation and name_key(tool.name) in operations[spec]:
                # An operation takes in one tool, while a restricted one keeps out all of its name.
                if operation := operations[spec][name_key(tool.name)]:
                    _add_tool(operation, tool)
                    del operations[spec][name_key(tool.name)]
                paired.append(tool)
    return paired


def _operations_by_id(read: Sequence[tuple[SourceFile, Outcome]], spec: Path) -> dict[str, ApiEntry | None]:
    """A restricted one has None."""
    outcomes = [
        outcome
        for file, outcome in read
        if (outcome.api_identity or outcome.restricted) and file.path.resolve().is_relative_to(spec.resolve())
    ]
    restricted = (name_key(each.name) for outcome in outcomes for each in outcome.restricted if each.name)
    return dict.fromkeys(restricted) | {
        name_key(entry.operation.id): entry
        for outcome in outcomes
        if outcome.api_identity
        for entry in outcome.entries
        if isinstance(entry, ApiEntry) and entry.operation and entry.operation.id
    }


def _add_tool(draft: ApiEntry, tool: ApiEntry) -> None:
    operation, facts, card = draft.operation, tool.operation, draft.card
    assert operation and facts and tool.card.arguments
    operation.required_by_spec = sorted(required_paths(operation.input_schema))
    operation.tool, operation.input_schema, operation.example = facts.tool, facts.input_schema, facts.example
    operation.summary = operation.summary or facts.summary
    operation.risk = facts.risk or operation.risk
    operation.output_keys = facts.output_keys or operation.output_keys
    operation.terms |= facts.terms
    if facts.tool not in draft.aliases:
        draft.aliases.append(facts.tool)
    if draft.links_to_data_file and not tool.links_to_data_file:
        draft.url, draft.links_to_data_file = tool.url, False
    # The spec already gives the inputs and the response; the tool adds what only it says.
    inputs = {each.name: each for each in (*card.parameters, *(card.body.value.fields if card.body else ()))}
    own = []
    for argument in tool.card.arguments.fields:
        known = inputs.get(argument.name)
        if known and (known.is_needed or not argument.is_needed):
            known.description = known.description or argument.description
        else:
            own.append(argument)
    card.arguments = replace(tool.card.arguments, fields=own, cases=[])
    card.codes = card.codes + tool.card.codes
    said = Said([operation.summary, *(piece.text for piece in card.prose)])
    card.prose = card.prose + said.new_in(prose(facts.summary) + tool.card.prose)
