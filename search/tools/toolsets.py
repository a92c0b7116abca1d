"""The platform's own tools, by domain: what an agent needs in order to call them."""

import re
from collections import Counter, defaultdict
from typing import Any

import orjson

from search.errors import NotFoundError
from search.index.analysis import name_key
from search.index.model import Entry, Piece
from search.index.snapshot import Snapshot
from search.query.request import echo
from search.tools.pages import in_default_version
from search.tools.paging import Block, Document, heading, lines
from search.tools.suggestions import near
from search.tools.tool import Call, Reply

_EXAMPLE_LEVELS = 4
_PLACEHOLDERS = {"integer": 1, "number": 1, "boolean": True, "null": None}


def read_toolset(call: Call) -> Reply:
    domains, asked = _domains(call.engine.snapshot), call.text("domain")
    if not asked:
        texts = [f"{domain}: {_counted(tools)}" for domain, tools in sorted(domains.items())]
        return call.page_of(lines("domains", texts or ["This index holds no operations or tools."]))
    wanted = _singular(asked)
    tools = next((each for domain, each in domains.items() if _singular(domain) == wanted), None)
    if tools is None:
        raise NotFoundError(
            f"No domain is {echo(asked)}.", f"Call toolset_read without one.{near(asked, domains)}"
        )
    return call.page_of(Document(f"domain {wanted}", len(tools), lambda at: _described(tools[at])))


def _domains(snapshot: Snapshot) -> dict[str, list[Entry]]:
    """Each domain's MCP tools, then the API operations that no tool is paired with."""
    names: dict[str, str] = {}
    domains: dict[str, list[Entry]] = defaultdict(list)
    entries = map(snapshot.head, in_default_version(snapshot, snapshot.names.operations))
    for entry in sorted(entries, key=lambda each: not _is_tool(each)):
        if operation := entry.operation:
            domains[names.setdefault(_singular(operation.domain), operation.domain)].append(entry)
    return domains


def _singular(domain: str) -> str:
    """A spec's tag `Indexes` and a catalogue's prefix `index` are one domain."""
    return re.sub(r"(ie|e|y)?s?$", "", name_key(domain))


def _is_tool(entry: Entry) -> bool:
    return bool(entry.operation and entry.operation.tool)


def _counted(entries: list[Entry]) -> str:
    counts = Counter("tool" if _is_tool(each) else "API operation" for each in entries)
    return ", ".join(f"{count} {label}{'s' * (count > 1)}" for label, count in counts.items())


def _described(entry: Entry) -> Block:
    operation = entry.operation
    assert operation
    name, schema = operation.tool or operation.id or operation.route, operation.input_schema
    example = {"name": name, "arguments": _example({**schema, "type": "object"}, schema, "", 0)}
    return [
        heading(operation.tool or entry.title),
        Piece(operation.summary),
        Piece(f"Input schema: {orjson.dumps(schema).decode()}"),
        Piece(f"Example call: {orjson.dumps(example).decode()}"),
        Piece(f"Output keys: {', '.join(operation.output_keys) or 'not published'}"),
    ]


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
