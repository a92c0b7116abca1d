"""Whether a value that is to be sent fits a shape. It keeps a spec's own wrong examples out of answers."""

import operator
from collections.abc import Callable
from functools import lru_cache
from typing import Any

import regex

from indexer.api.schema.shapes import Shape

_KINDS: dict[type, tuple[str, ...]] = {
    str: ("string",),
    bool: ("boolean",),
    int: ("integer", "number"),
    float: ("number",),
    list: ("array",),
    dict: ("object",),
}
_TESTS: dict[str, tuple[tuple[type, ...], Callable[[Any, Any], bool]]] = {
    "minimum": ((int, float), operator.ge),
    "maximum": ((int, float), operator.le),
    "exclusiveMinimum": ((int, float), operator.gt),
    "exclusiveMaximum": ((int, float), operator.lt),
    **{
        side + measure: ((kind,), test)
        for measure, kind in (("Length", str), ("Items", list), ("Properties", dict))
        for side, test in (("min", operator.ge), ("max", operator.le))
    },
}
# Variants within variants multiply. Past this, a value is taken not to fit.
_MOST_CHECKS = 5000
_MOST_LEVELS = 40
_PATTERN_SECONDS = 0.05


def fits(value: Any, shape: Shape) -> bool:
    return _Fitting().fits(value, shape, 0)


def needed(shape: Shape) -> list[str]:
    """The fields that a caller must send. A read-only one is required only of the server."""
    return [name for name in shape.required if not shape.field(name).says("readOnly")]


@lru_cache(maxsize=4096)
def matches(pattern: str, text: str, *, so_far: bool = False) -> bool:
    """With `so_far`, whether a match could begin so. A pattern that cannot be run refuses nothing."""
    try:
        find = regex.match if so_far else regex.search
        return find(pattern, text, partial=so_far, timeout=_PATTERN_SECONDS) is not None
    except (regex.error, TimeoutError, RecursionError, OverflowError):
        return True


class _Fitting:
    def __init__(self) -> None:
        self._left = _MOST_CHECKS

    def fits(self, value: Any, shape: Shape, level: int) -> bool:
        self._left -= 1
        if self._left < 0 or level > _MOST_LEVELS:
            return False
        if value is None and shape.is_nullable:
            return True
        if shape.choices and value not in shape.choices:
            return False
        if shape.variants:
            count = sum(self.fits(value, each.shape, level + 1) for each in shape.variants)
            return count == 1 if shape.is_exclusive else count > 0
        if not _fits_alone(value, shape):
            return False
        if isinstance(value, list):
            shapes = [*shape.positions, *[shape.items] * len(value)]
            return all(
                self.fits(item, each, level + 1) for item, each in zip(value, shapes, strict=False) if each
            )
        return not isinstance(value, dict) or self._fields_fit(value, shape, level)

    def _fields_fit(self, value: dict[str, Any], shape: Shape, level: int) -> bool:
        if any(name not in value and not shape.field(name).says("readOnly") for name in shape.required):
            return False
        applying = (each for each in shape.conditions if each.applies_to(value))
        if any(name not in value for each in applying for name in each.required):
            return False
        is_closed = shape.keywords.get("additionalProperties") is False
        for name, each in value.items():
            inner = shape.field(name) if name in shape.properties else shape.values
            if not (self.fits(each, inner, level + 1) if inner else not is_closed):
                return False
        return True


def _fits_alone(value: Any, shape: Shape) -> bool:
    kind = type(value)
    if shape.types and not any(each in shape.types for each in _KINDS.get(kind, ("null",))):
        return False
    size = len(value) if kind in (str, list, dict) else value
    for key, bound in shape.bounds.items():
        if key in _TESTS and kind in _TESTS[key][0] and not _TESTS[key][1](size, bound):
            return False
    pattern = shape.keywords.get("pattern")
    return not (kind is str and isinstance(pattern, str)) or matches(pattern, value)
