"""What index format 1 did not store, worked out from what it did."""

from typing import Any

from search.index.model import Entry, Role

_EXAMPLE_LEVELS = 4
_PLACEHOLDERS = {"integer": 1, "number": 1, "boolean": True, "null": None}


def completed(entry: Entry) -> Entry:
    if entry.kind == "error":
        _mark_raisers(entry)
    # Format 1 marked a webhook only with this searched word.
    if entry.operation and not entry.context.endswith("webhook"):
        schema = entry.operation.input_schema
        entry.operation.example = _example({**schema, "type": "object"}, schema, "", 0)
    return entry


def _mark_raisers(error: Entry) -> None:
    """Format 1 had no roles: an error's last line listed its operations, five to a piece."""
    openers = (at for at, piece in enumerate(error.pieces) if piece.text.startswith("Raised by: "))
    if (first := next(openers, None)) is not None:
        error.pieces[first:] = (
            piece._replace(role=Role.MORE_RAISERS if at else Role.RAISERS)
            for at, piece in enumerate(error.pieces[first:])
        )


def _example(schema: Any, root: dict[str, Any], name: str, level: int) -> Any:
    """A value with only what is required, from the schema's own examples where it has them."""
    if not isinstance(schema, dict) or level > _EXAMPLE_LEVELS:
        return f"<{name}>"
    for key in ("const", "example", "default"):
        if schema.get(key) is not None:
            return schema[key]
    for key in ("examples", "enum"):
        if values := _of_type(schema.get(key), list):
            return values[0]
    if isinstance(reference := schema.get("$ref"), str):
        target: Any = root
        for step in reference.split("/")[1:]:
            target = _of_type(target, dict).get(step)
        return _example(target, root, name, level + 1)
    kind = next(iter(_of_type(schema.get("type"), list)), schema.get("type"))
    choices = [each for key in ("oneOf", "anyOf", "allOf") for each in _of_type(schema.get(key), list)]
    if choices and not kind:
        return _example(choices[0], root, name, level + 1)
    if kind == "object" or "properties" in schema:
        properties = _of_type(schema.get("properties"), dict)
        required = map(str, _of_type(schema.get("required"), list))
        return {key: _example(properties.get(key), root, key, level + 1) for key in required}
    if kind == "array":
        return [_example(schema.get("items"), root, name, level + 1)]
    if kind in ("integer", "number") and "minimum" in schema:
        return schema["minimum"]
    return _PLACEHOLDERS.get(str(kind), f"<{name}>")


def _of_type(value: Any, kind: type[Any]) -> Any:
    return value if isinstance(value, kind) else kind()
