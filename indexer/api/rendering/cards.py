"""An operation, a schema or an error, with its pieces in the order in which a caller wants them."""

from collections.abc import Iterator, Mapping
from itertools import chain

from indexer.api.facts import Card, Failure, Field, GraphQLCall, MessageCall, Raisers, Response, Sample
from indexer.api.rendering import fields
from indexer.api.rendering.access import scopes
from indexer.api.rendering.calls import call_lines, later_lines
from indexer.api.rendering.fields import in_role, item, line
from indexer.api.rendering.inputs import Inputs
from indexer.api.rendering.opening import divided
from indexer.document.pieces import LONGEST_PIECE, code, grouped, labelled, prefixed, prose, sentence
from indexer.markup.description import description_line
from search.index.model import Form, Grouping, Piece, Role
from search.index.operation import Operation
from search.text.code_languages import code_language, language_of_label

_NO_WORDS = "(no description)"
_NAMES_A_PIECE = 10


def operation_pieces(operation: Operation, card: Card) -> list[Piece]:
    summary = f"{'Deprecated. ' * operation.deprecated}{operation.summary or _NO_WORDS}"
    pieces = [sentence(summary[:LONGEST_PIECE], Form.LINE, Role.SUMMARY)]
    inputs = Inputs(card, is_paired=bool(operation.path))
    pieces += call_lines(operation, card, inputs)
    results = list(_results(operation, card))
    # A document must select from what comes back, so that is part of the call.
    if isinstance(card.call, GraphQLCall):
        pieces, results = pieces + results, []
    if card.deprecation:
        pieces += line(Role.SUMMARY, f"Deprecated: {description_line(card.deprecation)}")
    opening, rest = divided(card.prose) if card.leads_with_prose else ([], card.prose)
    pieces += in_role(Role.OPENING, opening)
    for label, text in stated_terms(operation, card).items():
        pieces += line(Role.OPTIONAL, f"{label}: {text}")
    optional = list(inputs.optional())
    # After what comes back, a bare list would pass for the result's fields.
    if optional and isinstance(card.call, GraphQLCall):
        pieces.append(Piece("Arguments:", role=Role.OPTIONAL, announces=True))
    pieces += [*optional, *later_lines(card), *results, *_other_outcomes(operation, card)]
    return pieces + in_role(Role.TEXT, rest) + inputs.unions.in_full() + _samples(card.samples)


def stated_terms(operation: Operation, card: Card) -> dict[str, str]:
    """A tool's own word on its scopes holds over the spec's."""
    needed = scopes(card.security)
    return ({"Scopes": needed} if needed else {}) | operation.terms


def schema_pieces(words: list[Piece], value: Field, meanings: Mapping[str, str]) -> list[Piece]:
    """`meanings` are those of an enum's values."""
    if any(meanings.values()):
        values = (item(Role.TEXT, name, description_line(text)) for name, text in meanings.items())
        return [*words, Piece("Values:", announces=True), *chain.from_iterable(values)]
    listed = list(fields.nested(Role.TEXT, value))
    if listed and not value.cases and not value.step:
        return [*words, Piece("Fields:", announces=True), *listed]
    return [*words, *prose(f"{fields.head(value, 'Type')}. {fields.choices(value)}"), *listed]


def field_pieces(words: list[Piece], facts: list[str], arguments: Field) -> list[Piece]:
    """Of a GraphQL field that takes arguments and is no operation."""
    said = prose(description_line(" ".join(facts)))
    return [*words, *said, Piece("Arguments:", announces=True), *fields.nested(Role.TEXT, arguments)]


def error_pieces(failure: Failure, raisers: Raisers | None) -> list[Piece]:
    """The cause and the next call come first."""
    cause, *others = [prose(each) for each in dict.fromkeys(failure.causes)] or [[]]
    if failure.statuses:
        status = f"Status {', '.join(dict.fromkeys(failure.statuses))}."[:100]
        cause[:1] = [prefixed(status, cause[0]) if cause else Piece(status)]
    cause += [piece for each in dict.fromkeys(failure.remedies) for piece in labelled("Next", prose(each))]
    pieces = in_role(Role.SUMMARY, cause) + [piece for each in others for piece in each]
    pieces += [piece for each in dict.fromkeys(failure.notes) for piece in prose(each)]
    pieces = pieces + failure.prose or [Piece(_NO_WORDS)]
    if pieces[0].form == Form.LINE:
        pieces[0] = pieces[0]._replace(role=Role.SUMMARY)
    return pieces + (_raisers(raisers) if raisers else [])


def _results(operation: Operation, card: Card) -> Iterator[Piece]:
    for each in card.responses:
        if not each.is_failure:
            yield from _success(each)
    lists_output = any(each.value and (each.keys or each.value.fields) for each in card.responses)
    # The keys of a message that the reader receives are those of its payload.
    if operation.output_keys and not lists_output and not isinstance(card.call, MessageCall):
        yield from line(Role.RESPONSE, f"Returns: {', '.join(operation.output_keys)}")


def _other_outcomes(operation: Operation, card: Card) -> Iterator[Piece]:
    headers = {header.name.lower(): header for each in card.responses[::-1] for header in each.headers}
    for header in headers.values():
        said = fields.head(header, header.name, "response header")
        yield from item(Role.RESPONSE, said, fields.details(header))
    yield from _failures(operation, card)
    for callback in card.callbacks:
        sends = f" Sends: {', '.join(callback.keys)}" if callback.keys else ""
        said = f"Callback {callback.name} ({callback.route}): {description_line(callback.summary)}{sends}"
        yield from line(Role.RESPONSE, said.rstrip(": "))


def _failures(operation: Operation, card: Card) -> Iterator[Piece]:
    failures = [each for each in card.responses if each.is_failure]
    own, unsaid = set(operation.errors), dict.fromkeys(operation.errors)
    for each in failures:
        # `operation.errors` is bounded, where a list that many operations share is not.
        codes = [name for name in each.codes[: len(operation.errors)] if name in own]
        for name in codes:
            unsaid.pop(name, None)
        said = " ".join(["Error", each.status, ", ".join(codes)]).strip()
        yield from item(Role.RESPONSE, said, description_line(each.description))
    if keys := dict.fromkeys(name for each in failures for name in each.keys):
        yield from line(Role.RESPONSE, f"Fields of a failure: {', '.join(keys)}")
    if unsaid:
        yield from line(Role.RESPONSE, f"Errors: {', '.join(unsaid)}")
    if card.more_codes:
        more = f"And up to {card.more_codes} more errors, each of which names its operations."
        yield from line(Role.RESPONSE, more)


def _success(response: Response) -> Iterator[Piece]:
    value = response.value
    kind = fields.type_label(value.types) if value else ""
    facts = [response.media_type * (response.media_type != "application/json"), kind * (kind != "object")]
    stated = ", ".join(filter(None, facts))
    said = f"Returns {response.status}".strip() + (f" ({stated})" if stated else "")
    words = description_line(response.description)
    told = [fields.choices(value)] if value else []
    if value and not value.fields and response.keys:
        more = f" and {response.more_keys} more" if response.more_keys else ""
        told.append(f"Fields: {', '.join(response.keys)}{more}")
    if response.example is not None:
        told.append(f"For example: `{fields.json_text(response.example)}`")
    words = " ".join(filter(None, [words + "." * (words[-1:] not in ".!?:。" and any(told)), *told]))
    yield from line(Role.RESPONSE, f"{said}: {words}" if words else said + ":" * bool(value and value.fields))
    if value:
        yield from fields.nested(Role.RESPONSE, value)


def _samples(samples: list[Sample]) -> list[Piece]:
    found: list[Piece] = []
    for each in samples:
        language = code_language(each.language) or language_of_label(each.language)
        pieces = grouped(code(each.source, language or each.language.lower()), Grouping.SAMPLE, language)
        if each.label and each.label.lower() != each.language.lower():
            pieces = grouped([Piece(f"{each.label}:", announces=True), *pieces], Grouping.INTRODUCTION)
        found += grouped(pieces, Grouping.CHOICE, language) if len(samples) > 1 else pieces
    return grouped(found, Grouping.ALTERNATIVES) if len(samples) > 1 else found


def _raisers(raisers: Raisers) -> list[Piece]:
    rest = raisers.total - len(raisers.first)
    more = f" and {rest} more" if rest else ""
    pieces = [Piece(f"Raised by: {', '.join(raisers.first)}{more}"[:LONGEST_PIECE], Form.LINE, Role.RAISERS)]
    for at in range(0, len(raisers.others), _NAMES_A_PIECE):
        names = ", ".join(raisers.others[at : at + _NAMES_A_PIECE])
        text, form = (f", {names}", Form.CONTINUATION) if at else (f"Also raised by: {names}", Form.LINE)
        pieces.append(Piece(text, form, Role.MORE_RAISERS))
    if raisers.listed_under:
        pieces += line(
            Role.MORE_RAISERS, f"Also raised by those listed under {', '.join(raisers.listed_under)}."
        )
    return pieces
