"""What options say of a field or a method, in the vocabularies of Google's APIs and of the validators."""

import re
from collections.abc import Iterator
from typing import Any

from proto_schema_parser import ast

from indexer.api.facts import HttpRule
from indexer.api.protobuf.parsing import Declaration, plain
from indexer.api.protobuf.scalars import SCALARS
from indexer.api.schema.fitting import matches

_REQUIRING = (
    "buf.validate.field.required",
    "buf.validate.oneof.required",
    "validate.required",
    "validate.rules.message.required",
    "validate.rules.timestamp.required",
    "validate.rules.duration.required",
)
_BEHAVIOURS = {"OUTPUT_ONLY": "readOnly", "INPUT_ONLY": "writeOnly"}
_BOUNDS = {
    "gte": "minimum",
    "gt": "exclusiveMinimum",
    "lte": "maximum",
    "lt": "exclusiveMaximum",
    "min_len": "minLength",
    "max_len": "maxLength",
    "min_items": "minItems",
    "max_items": "maxItems",
    "pattern": "pattern",
}
_RULE = re.compile(r"(?:buf\.validate\.field|validate\.rules)\.(\w+)\.(\w+)")
_LEAST = ("gte", "len", "min_len", "min_bytes", "min_items", "min_pairs")
_IGNORING = re.compile(r"\.(?:ignore|ignore_empty|skipped)$")
# The card says which it is, beside the field's type.
_NEED = re.compile(r"^(?:Required|Optional)\.\s*")
_FORMATS = ("uuid", "email", "hostname", "uri", "ipv4", "ipv6")
_HTTP = "(google.api.http)"
_VERBS = ("get", "put", "post", "delete", "patch")


def is_required(declared: Declaration) -> bool:
    """Of a field or a `oneof`."""
    options = declared.options
    return (
        getattr(declared.node, "cardinality", None) == ast.FieldCardinality.REQUIRED
        or "REQUIRED" in options.get("google.api.field_behavior", ())
        or "LEGACY_REQUIRED" in options.get("features.field_presence", ())
        or any(True in options.get(each, ()) for each in _REQUIRING)
        or declared.comment.startswith("Required.")
    )


def refuses_zero(field: Declaration) -> bool:
    """Whether a validator refuses a proto3 field that is left out, which it sees as zero or empty."""
    options = field.options
    is_ignored = any(
        _IGNORING.search(path) and values[0] not in (False, "IGNORE_UNSPECIFIED")
        for path, values in options.items()
    )
    if is_ignored or getattr(field.node, "cardinality", None) == ast.FieldCardinality.OPTIONAL:
        return False
    # A message that is left out is not checked, and that holds for the wrappers of scalars.
    kinds = ("enum", "repeated", "map", *SCALARS.keys() & {getattr(field.node, "type", "")})
    rules = ((match, values) for path, values in options.items() if (match := _RULE.fullmatch(path)))
    return any(match[1] in kinds and _excludes_zero(match[2], values) for match, values in rules)


def _excludes_zero(rule: str, values: list[Any]) -> bool:
    value = values[0]
    if rule == "pattern":
        return not matches(str(value), "")
    if rule == "not_in":
        return 0 in values or "" in values
    if rule in _FORMATS:
        return value is True
    return isinstance(value, int | float) and (value >= 0 if rule == "gt" else rule in _LEAST and value > 0)


def is_deprecated(declared: Declaration) -> bool:
    return True in declared.options.get("deprecated", ())


def is_internal(declared: Declaration) -> bool:
    """Google's visibility options name those who may see it."""
    marks = (values for path, values in declared.options.items() if path.endswith("_visibility.restriction"))
    return any(str(each).strip() == "INTERNAL" for values in marks for each in values)


def field_keywords(declared: Declaration) -> dict[str, Any]:
    options = declared.options
    behaviours = options.get("google.api.field_behavior", ())
    found: dict[str, Any] = {_BEHAVIOURS[each]: True for each in behaviours if each in _BEHAVIOURS}
    for path, (value, *_) in options.items():
        rule = match[2] if (match := _RULE.fullmatch(path)) else ""
        if rule in _BOUNDS:
            found[_BOUNDS[rule]] = value
        elif rule in _FORMATS and value is True:
            found["format"] = rule
        elif path == "default":
            found["default"] = value
    if is_deprecated(declared):
        found["deprecated"] = True
    if text := _NEED.sub("", declared.comment):
        found["description"] = text
    return found


def http_rules(method: Declaration) -> list[HttpRule]:
    """The main binding, then the additional ones."""
    fields: list[Any] = []
    for option in method.written_options:
        if option.name == _HTTP and isinstance(option.value, ast.MessageLiteral):
            fields += option.value.elements
        elif option.name.startswith(f"{_HTTP}."):
            fields.append(ast.MessageLiteralField(option.name.removeprefix(f"{_HTTP}."), option.value))
    return list(_rules(fields))


def _rules(fields: list[Any]) -> Iterator[HttpRule]:
    stated = {each.name: plain(each.value) for each in fields}
    routes = [(verb, stated[verb]) for verb in _VERBS if verb in stated]
    if isinstance(stated.get("custom"), ast.MessageLiteral):
        custom = {each.name: plain(each.value) for each in stated["custom"].elements}
        routes.append((custom.get("kind", ""), custom.get("path", "")))
    for verb, template in routes:
        yield HttpRule(str(verb).upper()[:30], str(template)[:500], str(stated.get("body", ""))[:200])
    for each in (each.value for each in fields if each.name == "additional_bindings"):
        for binding in each if isinstance(each, list) else [each]:
            yield from _rules(getattr(binding, "elements", []))
