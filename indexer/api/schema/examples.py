"""A smallest valid value for a shape: the author's own where it fits, else plain placeholders."""

import math
import re
import string
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from typing import Any

from indexer.api.schema.fitting import fits, matches, needed
from indexer.api.schema.shapes import SchemaVariant, Shape
from indexer.data.values import as_json, as_list, as_text

_FORMATS = {
    "date-time": "2000-01-01T00:00:00Z",
    "date": "2000-01-01",
    "time": "00:00:00Z",
    "duration": "P1D",
    "uuid": "00000000-0000-0000-0000-000000000000",
    "email": "user@example.com",
    "hostname": "example.com",
    "ipv4": "192.0.2.1",
    "ipv6": "2001:db8::1",
    "uri": "https://example.com",
    "url": "https://example.com",
}
# An author's example with more characters than this is cut down to what is required.
_SHORT = 300
_MOST_VALUES = 400
_MOST_LEVELS = 16
_MOST_TRIED = 8
_SHOWN_LEVELS = 4
_LONGEST_MADE = 300
# Relay gives every input this field, which only comes back as it was sent.
PLUMBING = ("clientMutationId",)


def example_of(
    shape: Shape,
    name: str,
    given: Iterable[Any] = (),
    *,
    shown: Sequence[str] = (),
    shows_a_field: bool = False,
    is_sent: bool = True,
) -> Any:
    """`given` are the examples that stand beside the schema, and `shown` optional fields to include.

    With `shows_a_field`, an object in which nothing is required has its first ordinary field.
    """
    return _Maker(shown, shows_a_field, is_sent).value(shape, name, 0, given)


def stated_example(shape: Shape, given: Iterable[Any] = (), *, is_sent: bool = True) -> Any:
    """The author's smallest that fits, or None."""
    stated = [shape.keywords.get("example"), *as_list(shape.keywords.get("examples"))[:_MOST_TRIED]]
    for values in (islice(given, _MOST_TRIED), stated, [shape.keywords.get("default")]):
        usable = (_sendable(each, shape) if is_sent else each for each in values)
        found = [_shortened(each, shape) for each in usable if each not in (None, "", [], {})]
        for each in sorted(found, key=_size):
            if _size(each) <= 4 * _SHORT and fits(each, shape):
                return as_json(each)
    return None


class _Maker:
    def __init__(self, shown: Sequence[str], shows_a_field: bool, is_sent: bool) -> None:
        self._shown, self._shows_a_field, self._is_sent = shown, shows_a_field, is_sent
        self._left = _MOST_VALUES

    def value(self, shape: Shape, name: str, level: int, given: Iterable[Any] = ()) -> Any:
        self._left -= 1
        if self._left < 0 or level > _MOST_LEVELS:
            return f"<{name}>"
        if (stated := stated_example(shape, given, is_sent=self._is_sent)) is not None:
            return stated
        if shape.choices:
            return as_json(next((each for each in shape.choices if each not in (None, "")), shape.choices[0]))
        if shape.variants:
            return self._of_a_variant(shape, name, level)
        match next(iter(shape.types), "string"):
            case "object":
                return self._object(shape, level)
            case "array":
                return self._array(shape, name, level)
            case "integer" | "number":
                return _number(shape)
            case "string":
                return _string(shape, name)
            case kind:
                return False if kind == "boolean" else None

    def _of_a_variant(self, shape: Shape, name: str, level: int) -> Any:
        tried = []
        for each in self._candidates(shape, name, level):
            if each is not None and fits(each, shape):
                return each
            tried.append(each)
        return tried[0]

    def _candidates(self, shape: Shape, name: str, level: int) -> Iterator[Any]:
        objects = []
        # Raw bytes cannot be printed, so any other variant shows more.
        for variant in sorted(shape.leaves[:_MOST_TRIED], key=_is_binary):
            value = self.value(variant.shape, name, level + 1)
            if isinstance(value, dict):
                value |= [(variant.tag.key, as_json(variant.tag.values[0]))] if variant.tag else []
                objects.append((variant.shape, value))
            yield value
        # What is required may not tell the variants of a `oneOf` apart, where one more field does.
        for own, value in objects:
            for key in islice((key for key in own.properties if key not in value), _MOST_TRIED):
                yield value | {key: self.value(own.field(key), key, level + 1)}

    def _object(self, shape: Shape, level: int) -> dict[str, Any]:
        names = self._names(shape, level)
        found = {"".join(name): self.value(shape.field(name), name, level + 1) for name in names}
        for condition in shape.conditions:
            for name in condition.required if condition.applies_to(found) else ():
                if name not in found:
                    found[name] = self.value(shape.field(name), name, level + 1)
        if not shape.properties and (
            shape.bounds.get("minProperties", 0) > 0 or (shape.values and not level)
        ):
            found["<key>"] = self.value(shape.values, "value", level + 1) if shape.values else "<value>"
        return found

    def _names(self, shape: Shape, level: int) -> list[str]:
        names = list(dict.fromkeys([*needed(shape)[:_MOST_VALUES], *(() if level else self._shown)]))
        for group in shape.required_groups:
            if not any(each in names for each in group):
                names += _ordinary_first(shape, group)[:1]
        fewest = max(
            shape.bounds.get("minProperties", 0), 1 if self._shows_a_field and level < _SHOWN_LEVELS else 0
        )
        lacking = int(min(fewest, shape.bounds.get("maxProperties", fewest), _MOST_TRIED)) - len(names)
        if lacking > 0:
            names += _ordinary_first(shape, (name for name in shape.properties if name not in names))[
                :lacking
            ]
        return names

    def _array(self, shape: Shape, name: str, level: int) -> list[Any]:
        if shape.positions:
            return [self.value(each, name, level + 1) for each in shape.positions[:_MOST_VALUES]]
        # One item shows what items look like, unless that could go on for ever.
        fewest = max(shape.bounds.get("minItems", 0), level < _MOST_LEVELS // 3)
        count = int(min(fewest, shape.bounds.get("maxItems", fewest), _MOST_TRIED * 4))
        items = shape.items
        if items and count > 1 and len(items.choices) >= count:
            return [as_json(each) for each in items.choices[:count]]
        names = [name] if count == 1 else [f"{name}{at + 1}" for at in range(count)]
        found = [self.value(items, each, level + 1) if items else f"<{each}>" for each in names]
        is_repeated = count > 1 and found[0] == found[1]
        return _distinct(found, items) if items and is_repeated and shape.says("uniqueItems") else found


def _distinct(repeated: list[Any], items: Shape) -> list[Any]:
    """Numbers count up, and texts differ in their last character."""
    first, count = repeated[0], len(repeated)
    if type(first) is int:
        return [first + at for at in range(count)]
    if not isinstance(first, str):
        return repeated
    texts = dict.fromkeys([first, *(first[:-1] + each for each in string.digits + string.ascii_letters)])
    fitting = [each for each in texts if fits(each, items)]
    return fitting[:count] if len(fitting) >= count else repeated


def _is_binary(variant: SchemaVariant) -> bool:
    return variant.shape.keywords.get("format") == "binary"


def _ordinary_first(shape: Shape, names: Iterable[Any]) -> list[str]:
    """Those that may be sent. A current field with a plain value shows best what a call is like."""

    def oddness(name: str) -> tuple[bool, ...]:
        field = shape.field(name)
        kinds = {kind for each in (field, *(leaf.shape for leaf in field.leaves)) for kind in each.types}
        return field.says("deprecated"), name in PLUMBING, not kinds.isdisjoint(("object", "array"))

    known = (
        each for each in islice(names, _MOST_TRIED * 4) if isinstance(each, str) and each in shape.properties
    )
    return sorted((each for each in known if not shape.field(each).says("readOnly")), key=oddness)


def _sendable(value: Any, shape: Shape) -> Any:
    """A schema's example often serves for responses too, and so holds read-only fields."""
    if not isinstance(value, list | dict):
        return value
    owners = [each.shape for each in shape.leaves] or [shape]
    owners = [each for each in owners if len(owners) > 1 and fits(value, each)][:1] or owners
    if isinstance(value, list):
        items = next((each.items for each in owners if each.items), None)
        return [_sendable(each, items) for each in value[:_MOST_VALUES]] if items else value
    kept = {}
    for name, each in value.items():
        field = next((owner.field(name) for owner in owners if name in owner.properties), owners[0].values)
        if not (field and field.says("readOnly")):
            kept[name] = _sendable(each, field) if field else each
    return kept


def _size(value: Any) -> int:
    return len(repr(value))


def _shortened(value: Any, shape: Shape) -> Any:
    if not isinstance(value, list | dict) or _size(value) <= _SHORT:
        return value
    own = next((each.shape for each in shape.leaves if fits(value, each.shape)), shape)
    if isinstance(value, list):
        kept = value[: int(max(1, own.bounds.get("minItems", 1), len(own.positions)))]
        return [_shortened(each, own.items) if own.items else each for each in kept]
    required = [name for name in value if name in own.required]
    names = required or [min(value, key=lambda key: _size(value[key]))]
    return {
        name: _shortened(value[name], own.field(name)) if name in own.properties else value[name]
        for name in names
    }


def _number(shape: Shape) -> int | float:
    bounds = shape.bounds
    step = abs(bounds.get("multipleOf", 1)) or 1
    edges = [
        bounds[key] for key in ("minimum", "exclusiveMinimum", "maximum", "exclusiveMaximum") if key in bounds
    ]
    near = [
        (math.floor(edge / step) + offset) * step for edge in edges if step > 1e-9 for offset in (0, 1, -1)
    ]
    tried = [step if "multipleOf" in bounds else 1, *near, sum(edges) / max(1, len(edges))]
    return next((each for each in tried if abs(each) < 2**63 and fits(each, shape)), 1)


def _string(shape: Shape, name: str) -> str:
    fewest = int(min(shape.bounds.get("minLength", 0), _LONGEST_MADE))
    placeholder = (
        _FORMATS.get(as_text(shape.keywords.get("format"))) or f"<{name[:60]}".ljust(fewest - 1, "_") + ">"
    )
    crosses = "x" * int(max(fewest, min(shape.bounds.get("maxLength", 3), 3)))
    for each in (placeholder, "example", crosses):
        if fits(each, shape):
            return each
    pattern = shape.keywords.get("pattern")
    return (_matching(pattern, fewest) if isinstance(pattern, str) else "") or placeholder


def _matching(pattern: str, fewest: int) -> str:
    """Grown a character at a time. The pattern's own literal characters are tried first, once each."""
    literals = list(
        re.sub(r"\[[^]]*\]|\{[\d,]*\}|\\[A-Za-z]|(?<!\\)[\^$()|*+?.]|\\", "", pattern[:_LONGEST_MADE])
    )
    usual = "x0Xa1A" + string.ascii_letters + string.digits + string.punctuation + " "
    text = ""
    while len(text) < _LONGEST_MADE:
        possible = (each for each in (*literals, *usual) if matches(pattern, text + each, so_far=True))
        following = next(possible, "")
        if not following:
            break
        text += following
        if following in literals:
            literals.remove(following)
        if len(text) >= fewest and matches(pattern, text):
            return text
    return ""
