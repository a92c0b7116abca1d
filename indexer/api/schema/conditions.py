"""Fields that a schema requires only in some cases: `if`, `then` and `else`, and dependencies."""

from collections.abc import Iterator
from typing import Any, NamedTuple

from indexer.data.values import as_list, as_map

_MOST = 100


class Condition(NamedTuple):
    # The fields that decide, each with the values that count. With none, any value does.
    deciding: dict[str, list[Any]]
    # Whether the fields are required when those do not hold.
    is_negated: bool
    required: list[str]

    def applies_to(self, value: dict[str, Any]) -> bool:
        holds = all(
            name in value and value[name] in (each or [value[name]]) for name, each in self.deciding.items()
        )
        return holds != self.is_negated


def conditions(schema: dict[str, Any]) -> Iterator[Condition]:
    """An `if` that tests anything but the presence or the listed values of fields is passed over."""
    test = as_map(schema.get("if"))
    tested = {name: _values(as_map(each)) for name, each in as_map(test.get("properties")).items()}
    deciding: dict[str, list[Any]] = {name: [] for name in _names(test.get("required"))} | tested
    if deciding and all(tested.values()):
        for key in ("then", "else"):
            if required := _names(as_map(schema.get(key)).get("required")):
                yield Condition(deciding, key == "else", required)
    for key in ("dependentRequired", "dependentSchemas", "dependencies"):
        for name, each in list(as_map(schema.get(key)).items())[:_MOST]:
            if required := _names(as_map(each).get("required", each)):
                yield Condition({name: []}, False, required)


def _values(schema: dict[str, Any]) -> list[Any]:
    return [schema["const"]] if "const" in schema else as_list(schema.get("enum"))[:_MOST]


def _names(listed: Any) -> list[str]:
    return [each for each in as_list(listed)[:_MOST] if isinstance(each, str)]
