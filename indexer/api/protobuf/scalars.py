"""The types that need no import, as the JSON mapping writes them."""

from indexer.api.schema.linked import Schema

_INTEGERS = [f"{kind}{bits}" for kind in ("int", "uint", "sint", "fixed", "sfixed") for bits in (32, 64)]
SCALARS: dict[str, Schema] = {
    **{name: {"type": "integer"} for name in _INTEGERS},
    "float": {"type": "number"},
    "double": {"type": "number"},
    "bool": {"type": "boolean"},
    "string": {"type": "string"},
    "bytes": {"type": "string", "contentEncoding": "base64", "examples": ["Ynl0ZXM="]},
}
_WRAPPED = ("Double", "Float", "Int64", "UInt64", "Int32", "UInt32", "Bool", "String", "Bytes")
_WELL_KNOWN: dict[str, Schema] = {
    **{f"{name}Value": SCALARS[name.lower()] for name in _WRAPPED},
    "Timestamp": {"type": "string", "format": "date-time"},
    "Duration": {"type": "string", "examples": ["1s"]},
    "FieldMask": {"type": "string", "examples": ["<field>"]},
    "Value": {"type": "string"},
    "NullValue": {"type": "null"},
    "ListValue": {"type": "array"},
    "Struct": {"type": "object"},
    "Any": {"type": "object"},
    "Empty": {"type": "object"},
}
WELL_KNOWN = {f"google.protobuf.{name}": schema for name, schema in _WELL_KNOWN.items()}
