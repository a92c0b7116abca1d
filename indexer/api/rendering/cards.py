"""An operation, a schema or an error, with its pieces in the order in which a caller wants them."""

from collections.abc import Iterator

from indexer.api.facts import Body, Card, Failure, Field, Raisers, Response, Sample
from indexer.api.rendering import fields
from indexer.api.rendering.access import access_lines, scopes
from indexer.api.rendering.example import example_call
from indexer.api.rendering.fields import in_role, item, line
from indexer.document.pieces import LONGEST_PIECE, as_item, code, grouped, labelled, prefixed, prose, sentence
from indexer.markup.description import description_line
from search.index.model import Form, Grouping, Piece, Role
from search.index.operation import Operation
from search.text.code_languages import code_language, language_of_label

_NO_WORDS = "(no description)"
# Past this many characters in all, the details of required inputs wait until after the example.
_DESCRIBED_AT_ONCE = 200
_SHORT_RULES = 40
_SHORT_CHOICES = 160
_NAMES_A_PIECE = 10
_NOT_OBJECTS = ("array", "string", "integer", "number", "boolean")


def operation_pieces(operation: Operation, card: Card) -> list[Piece]:
    summary = f"{'Deprecated. ' * operation.deprecated}{operation.summary or _NO_WORDS}"
    pieces = [sentence(summary[:LONGEST_PIECE], Form.LINE, Role.SUMMARY)]
    if card.is_webhook:
        pieces.append(Piece("Webhook: the platform sends this request to you.", Form.LINE, Role.SUMMARY))
    inputs = _Inputs(card, is_paired=bool(operation.path))
    pieces += inputs.required()
    pieces += access_lines(card)
    if card.body and card.body.media_types not in ([], ["application/json"]):
        pieces += line(Role.EXAMPLE, f"Content-Type: {' or '.join(card.body.media_types)}")
    if not card.is_webhook and 0 < len(call := example_call(operation, card)) < LONGEST_PIECE - 20:
        pieces.append(Piece(f"Example: {call}", Form.LINE, Role.EXAMPLE))
    for label, text in stated_terms(operation, card).items():
        pieces += line(Role.OPTIONAL, f"{label}: {text}")
    pieces += inputs.optional()
    pieces += _responses(operation, card)
    return pieces + in_role(Role.TEXT, card.prose) + _samples(card.samples)


def stated_terms(operation: Operation, card: Card) -> dict[str, str]:
    """A tool's own word on its scopes holds over the spec's."""
    needed = scopes(card.security)
    return ({"Scopes": needed} if needed else {}) | operation.terms


def schema_pieces(words: list[Piece], value: Field) -> list[Piece]:
    listed = list(fields.nested(Role.TEXT, value))
    if listed and not value.cases and not value.step:
        return [*words, Piece("Fields:", announces=True), *listed]
    return [*words, *prose(f"{fields.head(value, 'Type')}. {fields.choices(value)}"), *listed]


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


class _Inputs:
    """What is required all the way down is listed by its path. The rest keeps its nesting."""

    def __init__(self, card: Card, *, is_paired: bool) -> None:
        self._required: list[tuple[Field, str, str]] = []
        self._variants: list[Piece] = []
        self._optional: list[Piece] = []
        for each in card.parameters:
            self._add(each, each.place, "")
        if card.body:
            self._add_body(card.body)
        if card.arguments:
            if card.arguments.cases:
                self._variants = line(Role.OPTIONAL, f"Variants: {fields.variants(card.arguments)}.")
            self._add_fields(card.arguments, "tool argument" * is_paired, "")
        lengths = (len(fields.details(each)) + len(fields.rules(each)) for each, _, _ in self._required)
        self._is_brief = sum(lengths) > _DESCRIBED_AT_ONCE

    def required(self) -> Iterator[Piece]:
        for field, name, place in self._required:
            details = self._short_choices(field) if self._is_brief else fields.details(field)
            said = fields.head(field, name, place, shows_rules=not self._later_rules(field))
            yield from item(Role.REQUIRED, said, details)

    def optional(self) -> Iterator[Piece]:
        yield from self._variants
        for field, name, _ in self._required if self._is_brief else ():
            details = (
                description_line(field.description) if self._short_choices(field) else fields.details(field)
            )
            rules = self._later_rules(field)
            if said := ": ".join(
                filter(None, (f"{name} ({rules})" if rules else name * bool(details), details))
            ):
                # The name alone would be no news, so it is no piece of its own.
                opening = line(Role.OPTIONAL, said)
                yield from (as_item(each, "- ") if each.form == Form.LINE else each for each in opening)
        yield from self._optional

    def _short_choices(self, field: Field) -> str:
        text = fields.choices(field)
        return text if len(text) <= _SHORT_CHOICES else ""

    def _later_rules(self, field: Field) -> str:
        text = fields.rules(field)
        return text if self._is_brief and len(text) > _SHORT_RULES else ""

    def _add_body(self, body: Body) -> None:
        value = body.value
        # An object is told by its fields, unless it may be something else too.
        is_object = value.fields and not value.step and not value.choices
        is_object = is_object and not any(each.name in _NOT_OBJECTS for each in value.types)
        if is_object and value.cases:
            self._variants = line(Role.OPTIONAL, f"Variants: {fields.variants(value)}.")
        elif not is_object and value.is_required:
            self._required.append((value, "body", ""))
        elif not is_object and value.types:
            self._optional += item(Role.OPTIONAL, fields.head(value, "body"), fields.details(value))
        words = body.description or (value.description if is_object else "")
        kind = fields.type_label(value.types)
        named = (
            f" ({kind})" if is_object and not value.cases and not kind.startswith("object") and kind else ""
        )
        if words or named:
            self._optional += line(Role.OPTIONAL, f"Body{named}: {description_line(words)}".rstrip(": "))
        self._add_fields(value, "body", f"{value.step.lstrip('.')}." if value.step else "")
        for media_type, form in body.other_forms.items():
            self._optional += item(Role.OPTIONAL, f"or another body, as {media_type}:")
            self._optional += fields.nested(Role.OPTIONAL, form, indent=1)

    def _add(self, field: Field, place: str, prefix: str) -> None:
        if field.is_needed:
            self._required.append((field, prefix + field.name, place))
            self._add_fields(field, place, f"{prefix}{field.name}{field.step}.")
        else:
            self._optional += fields.field_lines(Role.OPTIONAL, field, place, prefix)

    def _add_fields(self, owner: Field, place: str, prefix: str) -> None:
        for each in owner.fields:
            self._add(each, place, prefix)
        self._optional += fields.omitted(Role.OPTIONAL, owner)


def _responses(operation: Operation, card: Card) -> Iterator[Piece]:
    for each in card.responses:
        if not each.is_failure:
            yield from _success(each)
    lists_output = any(each.value and (each.keys or each.value.fields) for each in card.responses)
    if operation.output_keys and not lists_output:
        yield from line(Role.RESPONSE, f"Returns: {', '.join(operation.output_keys)}")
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
        told.append(f"Fields: {', '.join(response.keys)}")
    if response.example is not None:
        told.append(f"For example: `{fields.json_text(response.example)}`")
    words = " ".join(filter(None, [words + "." * (words[-1:].isalnum() and any(told)), *told]))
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
