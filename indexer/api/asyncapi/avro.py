"""An Avro schema as JSON Schema, for the fields of a payload."""

from typing import Any

from indexer.api.schema.linked import Schema
from indexer.data.values import as_list, as_map, as_text

_PRIMITIVES = {
    **dict.fromkeys(("int", "long"), "integer"),
    **dict.fromkeys(("float", "double"), "number"),
    **dict.fromkeys(("string", "bytes", "fixed"), "string"),
    "boolean": "boolean",
    "null": "null",
}


def from_avro(schema: Any) -> Schema:
    return _converted(schema, {})


def _converted(schema: Any, named: dict[str, Schema]) -> Schema:
    if isinstance(schema, list):
        return {"anyOf": [_converted(each, named) for each in schema]}
    fields = as_map(schema)
    kind = fields.get("type", schema)
    if isinstance(kind, list) or (isinstance(kind, dict) and kind is not schema):
        return _converted(kind, named)
    found: Schema = {"description": fields["doc"]} if "doc" in fields else {}
    if name := as_text(fields.get("name")):
        named[name.rpartition(".")[2]] = found
    match kind := as_text(kind):
        case "record" | "error":
            members = {as_text(each.get("name")): each for each in map(as_map, as_list(fields.get("fields")))}
            found["type"], found["required"] = (
                "object",
                [key for key in members if "default" not in members[key]],
            )
            found["properties"] = {key: _field(each, named) for key, each in members.items()}
        case "enum":
            found |= {"type": "string", "enum": as_list(fields.get("symbols"))}
        case "array":
            found |= {"type": "array", "items": _converted(fields.get("items"), named)}
        case "map":
            found |= {"type": "object", "additionalProperties": _converted(fields.get("values"), named)}
        case _ if kind in _PRIMITIVES:
            found |= {"type": _PRIMITIVES[kind], "format": as_text(fields.get("logicalType"))}
        case _:
            return named.get(kind.rpartition(".")[2], found)
    return found


def _field(member: dict[str, Any], named: dict[str, Schema]) -> Schema:
    kept = {
        "description": member.get("doc"),
        "default": member.get("default"),
        "example": member.get("example"),
    }
    stated = {key: value for key, value in kept.items() if value is not None}
    return {"allOf": [_converted(member.get("type"), named)], **stated}
