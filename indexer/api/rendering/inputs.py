"""A card's inputs. What is required all the way down is listed by its path; the rest keeps its nesting."""

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import groupby

from indexer.api.facts import Body, Card, Field
from indexer.api.rendering import fields
from indexer.api.rendering.fields import item, line
from indexer.api.rendering.unions import LongUnions
from indexer.document.pieces import as_item
from indexer.markup.description import description_line
from search.index.model import Form, Piece, Role

# Past this many characters in all, the details of required inputs wait until after the example.
_DESCRIBED_AT_ONCE = 200
# Past this many required fields, so do those that lie inside a field of only some variants.
_MANY_REQUIRED = 20
_SHORT_RULES = 40
_SHORT_CHOICES = 160
_POSITION = re.compile(r"\[\d+\]$")
_NOT_OBJECTS = ("array", "string", "integer", "number", "boolean")


class Inputs:
    def __init__(self, card: Card, *, is_paired: bool) -> None:
        self._required: list[tuple[Field, str, str]] = []
        self._variants: list[Piece] = []
        self._optional: list[Piece] = []
        self.unions = LongUnions()
        for each in card.parameters:
            self._add(self.unions.shortened(each), each.place, "")
        self._parameter_count = len(self._required)
        if card.body:
            self._add_body(card.body)
        if card.arguments:
            if card.arguments.cases:
                self._variants = line(Role.OPTIONAL, f"Variants: {fields.variants(card.arguments)}.")
            self._add_fields(self.unions.shortened(card.arguments), "tool argument" * is_paired, "")
        listed = [each for each, _, _ in self._required[self._parameter_count :]]
        self._deferred = _inside_variants(listed) if len(listed) > _MANY_REQUIRED else set()
        lengths = (len(fields.details(each)) + len(fields.rules(each)) for each, _, _ in self._required)
        self._is_brief = sum(lengths) > _DESCRIBED_AT_ONCE

    def required_parameters(self) -> list[Piece]:
        return list(self._required_lines(self._required[: self._parameter_count]))

    def required_fields(self) -> list[Piece]:
        listed = self._required[self._parameter_count :]
        return list(self._required_lines([each for each in listed if id(each[0]) not in self._deferred]))

    def optional(self) -> Iterator[Piece]:
        """All that waits until after the example."""
        yield from self._variants
        yield from self._required_lines([each for each in self._required if id(each[0]) in self._deferred])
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

    def _required_lines(self, required: list[tuple[Field, str, str]]) -> Iterator[Piece]:
        for field, name, place in required:
            details = self._short_choices(field) if self._is_brief else fields.details(field)
            said = fields.head(field, name, place, shows_rules=not self._later_rules(field))
            yield from item(Role.REQUIRED, said, details)

    def _short_choices(self, field: Field) -> str:
        text = fields.choices(field)
        return text if len(text) <= _SHORT_CHOICES else ""

    def _later_rules(self, field: Field) -> str:
        text = fields.rules(field)
        return text if self._is_brief and len(text) > _SHORT_RULES else ""

    def _add_body(self, body: Body) -> None:
        value = self.unions.shortened(body.value)
        is_object = _is_told_by_its_fields(body.value)
        if is_object and value.cases:
            self._variants = line(Role.OPTIONAL, f"Variants: {fields.variants(value)}.")
        elif not is_object and value.is_required:
            self._required.append((value, value.name, ""))
        elif not is_object and value.types:
            self._optional += item(Role.OPTIONAL, fields.head(value, value.name), fields.details(value))
        self._optional += _introduction(value, body.description, is_object)
        self._add_fields(value, value.place, f"{value.step.lstrip('.')}." if value.step else "")
        for media_type, form in body.other_forms.items():
            self._optional += _other_form(media_type, self.unions.shortened(form), value)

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


def _inside_variants(listed: list[Field]) -> set[int]:
    """The ids of those below a field that not every variant has. An owner is listed before its fields."""
    found: set[int] = set()
    for each in listed:
        if each.only_in or id(each) in found:
            found.update(map(id, each.fields))
    return found


def _is_told_by_its_fields(value: Field) -> bool:
    """An object is, unless it may be something else too."""
    is_object = bool(value.fields) and not value.step and not value.choices
    return is_object and not any(each.name in _NOT_OBJECTS for each in value.types)


def _introduction(value: Field, stated: str, is_object: bool) -> list[Piece]:
    words = stated or (value.description if is_object else "")
    kind = fields.type_label(value.types)
    named = f" ({kind})" if is_object and not value.cases and not kind.startswith("object") and kind else ""
    said = f"{value.name.capitalize()}{named}: {description_line(words)}".rstrip(": ")
    return line(Role.OPTIONAL, said) if words or named else []


def _other_form(media_type: str, form: Field, main: Field) -> list[Piece]:
    """The fields that it shares with the main body are not listed again."""
    said = {(each.name, text) for each in main.fields for text in _texts(each)}
    is_known = [all((each.name, text) in said for text in _texts(each)) for each in form.fields]
    shared = [each.name for each, known in zip(form.fields, is_known, strict=True) if known]
    rest = replace(
        form, fields=[each for each, known in zip(form.fields, is_known, strict=True) if not known]
    )
    listed = list(fields.nested(Role.OPTIONAL, _with_runs_joined(rest), indent=1))
    opening = f"or another body, as {media_type}"
    if shared:
        same = "fields" if set(shared) == {each.name for each in main.fields} else ", ".join(shared)
        opening += f", with the same {same}{', and' if listed else ''}"
    return item(Role.OPTIONAL, f"{opening}:" if listed else opening) + listed


def _with_runs_joined(form: Field) -> Field:
    """`files[0]` to `files[9]`, which differ only in their numbers, are one line."""
    joined: list[Field] = []
    for _, alike in groupby(form.fields, lambda each: replace(each, name=_POSITION.sub("[]", each.name))):
        first, *others = alike
        joined.append(replace(first, name=f"{first.name} to {others[-1].name}") if others else first)
    return replace(form, fields=joined)


def _texts(field: Field) -> list[str]:
    """Each part of an encoding belongs to one media type, and does not make the field another."""
    return [each.text for each in fields.field_lines(Role.OPTIONAL, replace(field, style=None))]
