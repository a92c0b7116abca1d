"""An operation's inputs as one tool would take them: a JSON Schema of arguments, and an example."""

import re
from contextlib import suppress
from typing import Any

from indexer.api.facts import Card, Field
from indexer.api.fields import FIELDS, MOST_CHOICES, REQUIRED_LEVELS
from indexer.api.schema.shapes import Shape
from indexer.data.values import as_json

WHOLE_BODY = "The whole request body."
_MOST_SCHEMAS = 400


def arguments(
    card: Card, parameters: list[Shape], body: Shape | None, *, listed_levels: int = 1
) -> tuple[dict[str, Any], dict[str, Any]]:
    """The fields of an object stand beside the parameters. Any other body is one argument.

    Optional fields are given for `listed_levels` of the body. Two suit an API that wraps them in an `input`.
    """
    outline = _Outline(listed_levels)
    schema: dict[str, Any] = {"type": "object", "properties": {}, "required": []}
    example: dict[str, Any] = {}

    def add(name: str, place: str, described: dict[str, Any], is_required: bool, value: Any) -> None:
        name = f"{place}_{name}" if name in schema["properties"] else name
        schema["properties"][name] = described
        schema["required"] += [name] * is_required
        if is_required or value is not None:
            example[name] = value

    for each, shape in zip(card.parameters, parameters, strict=True):
        value = card.examples.get((each.place, each.name))
        add(each.name, each.place, outline.of(shape, 1, each.is_required), each.is_required, value)
    if card.body and body:
        described, value = outline.of(body, 0, True, card.body.value), card.body.example
        variants = described.get("anyOf", [described])
        names = {name for each in variants for name in each.get("properties", ())}
        is_object = isinstance(value, dict) and all(
            each.get("type") in ("object", ["object", "null"]) for each in variants
        )
        if is_object and names and schema["properties"].keys().isdisjoint({*names, *value}):
            schema["properties"] |= described.get("properties", {})
            schema["required"] += described.get("required", [])
            schema |= {"anyOf": variants} if "anyOf" in described else {}
            example |= value
        else:
            add(
                "body", "request", described | {"description": WHOLE_BODY}, card.body.value.is_required, value
            )
    return schema, example


class _Outline:
    """Types, choices and bounds. Below the listed levels, only what is required."""

    def __init__(self, listed_levels: int) -> None:
        self._left, self._listed_levels = _MOST_SCHEMAS, listed_levels

    def of(self, shape: Shape, level: int, binding: bool, listed: Field | None = None) -> dict[str, Any]:
        self._left -= 1
        goes_deeper = self._left > 0 and level < (REQUIRED_LEVELS if binding else 3)
        if shape.leaves:
            return self._any_of(shape, level, binding, listed) if goes_deeper else {}
        found = _scalar(shape)
        if goes_deeper and shape.items and not shape.positions:
            found["items"] = self.of(shape.items, level + 1, binding)
        if goes_deeper and shape.values and not shape.properties:
            found["additionalProperties"] = self.of(shape.values, level + 1, binding)
        if shape.properties and (listed or (goes_deeper and binding)):
            opened = self._opened(listed, level + 1)
            found["properties"] = {
                name: self.of(shape.field(name), level + 1, name in shape.required, opened.get(name))
                for name in _sent_names(shape, listed)
            }
            found["required"] = [name for name in found["properties"] if name in shape.required]
        return {key: value for key, value in found.items() if value not in ({}, [])}

    def _opened(self, listed: Field | None, level: int) -> dict[str, Field]:
        """Its required fields, where their own optional ones are given too."""
        inner = listed.fields if listed and level < self._listed_levels else []
        return {each.name: each for each in inner if each.is_required and each.fields}

    def _any_of(self, shape: Shape, level: int, binding: bool, listed: Field | None) -> dict[str, Any]:
        if len(shape.leaves) > FIELDS:
            return {}
        options = [self.of(each.shape, level, binding, listed) for each in shape.leaves]
        if shape.is_nullable and level > 0:
            options.append({"type": "null"})
        options = list({repr(each): each for each in options}.values())
        return options[0] if len(options) == 1 else {"anyOf": options}


def _sent_names(shape: Shape, listed: Field | None) -> list[str]:
    """The card has already chosen which fields of a very large body to show, so the schema follows it."""
    names = [each.name for each in listed.fields] if listed else list(shape.required)[:FIELDS]
    known = (name for name in names if name in shape.properties)
    return ["".join(name) for name in known if not shape.field(name).says("readOnly")]


def _scalar(shape: Shape) -> dict[str, Any]:
    types = shape.types
    found: dict[str, Any] = {"type": types[0] if len(types) == 1 else types}
    if 0 < len(shape.choices) <= MOST_CHOICES:
        found["enum"] = as_json(shape.choices + [None] * (shape.is_nullable and None not in shape.choices))
    for key, bound in shape.bounds.items():
        if key.endswith("imum") or (bound > 0 and (key == "multipleOf" or isinstance(bound, int))):
            found[key] = bound
    for key in ("format", "pattern"):
        if isinstance(text := shape.keywords.get(key), str) and len(text) < 300 and _is_portable(text):
            found[key] = text
    return found


def _is_portable(pattern: str) -> bool:
    """A validator refuses a whole schema for one pattern in another engine's dialect."""
    # Python warns of what looks like a nested set or an operation on sets.
    if not re.search(r"\[\[|--|&&|~~|\|\|", pattern):
        with suppress(re.error, OverflowError):
            return bool(re.compile(pattern))
    return False
