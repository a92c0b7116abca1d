"""MCP catalogues: tools and resources, as `tools/list` and `resources/list` give them."""

import re
from typing import Any

from indexer.api.facts import ApiEntry, Card, Response
from indexer.api.fields import Fields
from indexer.api.operations import domain_of, summarised
from indexer.api.schema.examples import example_of
from indexer.api.schema.pointers import DataFile, Node, Resolver
from indexer.api.schema.shapes import Shapes
from indexer.data.values import as_json, as_list, as_map, as_text, is_true
from indexer.document.pieces import prose
from indexer.markup.description import description
from indexer.sites.links import page_link, templated_link, with_anchor
from indexer.sites.source_file import SourceFile
from search import weights
from search.index.model import Entry, Piece
from search.index.operation import Operation

# What `_meta` may publish, by its key without vendor prefix or separators.
_META_LABELS = {
    "Reversibility": "reversibility reversible",
    "Scopes": "scope scopes requiredscope requiredscopes",
    "Minimum rank": "minimumrank minrank rank minimumrole minrole",
    "Errors": "errorcodes errors",
    "Rate limits": "ratelimit ratelimits",
    "Confirmation": "confirmation confirm requiresconfirmation confirmationrequired",
    "Token budget": "tokenbudget",
}
_META = {key: label for label, keys in _META_LABELS.items() for key in keys.split()}
_BEHAVIOURS = {"read": "read-only", "destructive": "destructive"}


def find_catalogue(data: Any) -> dict[str, Any] | None:
    """The catalogue inside `{"tools": …}`, a JSON-RPC reply or a bare array."""
    is_bare = isinstance(data, list)
    catalogue = {"tools": data} if is_bare else as_map(as_map(data).get("result", data))
    tools = [as_map(tool) for tool in as_list(catalogue.get("tools"))]
    telling = {"inputSchema", "input_schema"} if is_bare else {"inputSchema", "input_schema", "description"}
    has_tools = any("name" in tool and tool.keys() & telling for tool in tools)
    return catalogue if has_tools or any(map(_address, _resources(catalogue))) else None


def read_catalogue(file: SourceFile, catalogue: dict[str, Any]) -> list[Entry]:
    entries: list[Entry] = []
    shapes, fields = Shapes(Resolver(file)), Fields()
    if catalogue.get("nextCursor"):
        line = file.text.count("\n", 0, file.text.find("nextCursor")) + 1
        file.warn("this is one page of a longer list. Save every page, and remove nextCursor.", line)
    for position, tool in enumerate(map(as_map, as_list(catalogue.get("tools"))), start=1):
        if as_text(tool.get("name")):
            entries.append(_tool(file, tool, shapes, fields))
        else:
            file.warn(f"tool number {position} has no name; left out.")
    return entries + [_resource(file, each) for each in _resources(catalogue) if _address(each)]


def _tool(file: SourceFile, tool: dict[str, Any], shapes: Shapes, fields: Fields) -> ApiEntry:
    def schema(*keys: str) -> Node:
        # References in a tool's schema are relative to that schema.
        value: dict[str, Any] = next((tool[key] for key in keys if isinstance(tool.get(key), dict)), {})
        return Node(value, DataFile(value, file.path))

    name, annotations = as_text(tool["name"])[:300], as_map(tool.get("annotations"))
    title = as_text(tool.get("title") or annotations.get("title"))[:300]
    deprecated = is_true(tool.get("deprecated"))
    inputs, published = schema("inputSchema", "input_schema"), _published(as_map(tool.get("_meta")))
    shape = shapes.of(inputs)
    card = Card(arguments=fields.listed("arguments", shape, name, "sent", required=True))
    output = shapes.of(schema("outputSchema", "output_schema"))
    if fields.keys(output):
        card.responses = [Response("", value=fields.listed("", output, name, "returned", required=False))]
    card.codes = [tuple(published.pop("Errors", ()))]
    summary, card.prose = summarised("", description(tool.get("description")))
    risk = _risk(annotations, published.get("Reversibility", []))
    behaviour = [_BEHAVIOURS.get(risk), "idempotent" * is_true(annotations.get("idempotentHint"))]
    terms = {"Behaviour": list(filter(None, behaviour)), **published}
    operation = Operation(
        tool=name,
        summary=summary or title,
        domain=domain_of(name),
        risk=risk,
        input_schema=as_json(inputs.value),
        output_keys=fields.keys(output),
        example=as_map(example_of(shape, "arguments")),
        terms={label: ", ".join(values) for label, values in terms.items() if values},
        deprecated=deprecated,
    )
    url = templated_link(file, name=name, tag=operation.domain, summary=title or operation.summary)
    catalogue_name = re.sub(r"[-_.]?(mcp|tools)\b", "", file.relative.stem) or file.relative.parent.name
    return ApiEntry(
        "operation",
        name,
        url or with_anchor(page_link(file), name),
        [Piece(operation.summary), *card.prose],
        context=f"{title} {catalogue_name}".strip(),
        weight=weights.DEPRECATED if deprecated else 1.0,
        is_secondary=deprecated,
        links_to_data_file=not url,
        operation=operation,
        card=card,
    )


def _published(meta: dict[str, Any]) -> dict[str, list[str]]:
    """Keys are `vendor/key`, or sit in a map under the vendor's name."""
    found: dict[str, list[str]] = {}
    for key, value in meta.items():
        label = _META.get(re.sub(r"[-_]", "", re.split(r"[/.:]", key)[-1]).lower())
        if label == "Errors":
            found[label] = [
                as_text(as_map(each).get("code", each)) for each in as_list(value) or as_map(value)
            ]
        elif label:
            found[label] = [_meta_text(each) for each in (value if isinstance(value, list) else [value])]
        elif isinstance(value, dict):
            found |= _published(value)
    return {label: list(filter(None, values)) for label, values in found.items()}


def _meta_text(value: Any) -> str:
    if isinstance(value, dict):
        return ", ".join(f"{key} {_meta_text(each)}" for key, each in value.items())
    if isinstance(value, list):
        return ", ".join(map(_meta_text, value))
    return ("yes" if value else "no") if isinstance(value, bool) else as_text(value)


def _risk(annotations: dict[str, Any], reversibility: list[str]) -> str:
    """Empty when the catalogue does not say."""
    if is_true(annotations.get("readOnlyHint")):
        return "read"
    if is_true(annotations.get("destructiveHint")) or "irreversible" in reversibility:
        return "destructive"
    if "destructiveHint" in annotations or ("readOnlyHint" in annotations and "reversible" in reversibility):
        return "write"
    # The protocol's default for a tool that is not read-only.
    return "destructive" if "readOnlyHint" in annotations else ""


def _resources(catalogue: dict[str, Any]) -> list[dict[str, Any]]:
    return [
        as_map(each) for key in ("resources", "resourceTemplates") for each in as_list(catalogue.get(key))
    ]


def _address(resource: dict[str, Any]) -> str:
    return as_text(resource.get("uri") or resource.get("uriTemplate"))[:300]


def _resource(file: SourceFile, resource: dict[str, Any]) -> Entry:
    address = _address(resource)
    name = as_text(resource.get("title") or resource.get("name"))[:300] or address
    media_type = as_text(resource.get("mimeType"))
    pieces = description(resource.get("description"))
    pieces += prose(f"URI: {address} ({media_type})" if media_type else f"URI: {address}")
    url = with_anchor(page_link(file), as_text(resource.get("name")) or address)
    entry = Entry("resource", name, url, pieces, "MCP resources", aliases=[address], links_to_data_file=True)
    entry.is_resource_card = True
    return entry
