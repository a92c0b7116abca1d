"""Small specs, written as data."""

import json

STRING, INTEGER = {"type": "string"}, {"type": "integer"}


def spec(paths, schemas=None, *, components=None, **parts):
    components = {"schemas": schemas or {}, **(components or {})}
    info = {"title": "Kiln", "version": "1"}
    return json.dumps({"openapi": "3.1.0", "info": info, "paths": paths, "components": components, **parts})


def ref(name):
    return {"$ref": f"#/components/schemas/{name}"}


def holding(schema, **beside):
    """A request body or a response."""
    return {"content": {"application/json": {"schema": schema, **beside}}}


def requiring(**properties):
    return {"type": "object", "required": list(properties), "properties": properties}
