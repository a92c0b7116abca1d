"""What a spec or a tool catalogue asks of each call, read without the indexer's walk."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple
from urllib.parse import quote, urljoin
from urllib.request import url2pathname

from jsonschema import Draft202012Validator
from referencing import Anchor, Registry, Resource, Specification

from indexer.data.loading import load_data
from indexer.data.values import as_list, as_map
from indexer.readers.mcp_catalogue import find_catalogue

_METHODS = ("get", "put", "post", "delete", "options", "head", "patch", "trace", "query")


def _anchors(specification: Specification[Any], value: Any) -> Iterator[Anchor[Any]]:
    if isinstance(name := as_map(value).get("$anchor"), str):
        yield Anchor(name, specification.create_resource(value))
    for each in as_list(value) or as_map(value).values():
        yield from _anchors(specification, each)


# A spec and its fragments hold schemas anywhere, and are not schemas themselves.
_FILE = Specification[Any](
    name="spec",
    id_of=lambda _: None,
    subresources_of=lambda _: (),
    anchors_in=_anchors,
    maybe_in_subresource=lambda segments, resolver, subresource: resolver,
)


@cache
def _resource(uri: str) -> Resource[Any]:
    path = Path(url2pathname(uri.removeprefix("file://")))
    data = load_data(path.read_text(encoding="utf-8-sig"), path)
    return _FILE.create_resource(_modern(data))


def _modern(value: Any) -> Any:
    """OpenAPI 2.0 and 3.0 schemas in the dialect of 2020-12."""
    if isinstance(value, list):
        return [_modern(each) for each in value]
    if not isinstance(value, dict):
        return value
    found = {key: _modern(each) for key, each in value.items()}
    for key in ("minimum", "maximum"):
        if (
            isinstance(found.get(flag := f"exclusive{key.title()}"), bool)
            and found.pop(flag)
            and key in found
        ):
            found[flag] = found.pop(key)
    if found.get("type") == "file":
        found["type"] = "string"
    if found.get("nullable") is True and isinstance(found.get("type"), str):
        found["type"] = [found["type"], "null"]
    return found


class Place(NamedTuple):
    """A value and its address, from which a validator can follow its references."""

    value: Any
    uri: str

    def at(self, key: str | int) -> "Place":
        value = self.value[key] if isinstance(key, int) else as_map(self.value).get(key)
        place = Place(value, f"{self.uri}/{quote(str(key).replace('~', '~0').replace('/', '~1'))}")
        while isinstance(reference := as_map(place.value).get("$ref"), str):
            address, _, pointer = urljoin(place.uri, reference).partition("#")
            if not address.startswith("file:"):
                return Place(None, place.uri)
            target = _registry(address).resolver(address).lookup(f"#{pointer}")
            place = Place(target.contents, f"{address}#{pointer}")
        return place

    def each(self, key: str) -> list["Place"]:
        inner = self.at(key)
        keys = range(len(inner.value)) if isinstance(inner.value, list) else as_map(inner.value)
        return [inner.at(each) for each in keys]

    def get(self, key: str) -> Any:
        return as_map(self.value).get(key)

    def faults(self, instance: Any) -> Iterator[str]:
        registry = _registry(self.uri.partition("#")[0])
        for error in Draft202012Validator({"$ref": self.uri}, registry=registry).iter_errors(instance):
            yield error.message


@cache
def _registry(uri: str) -> Registry[Any]:
    return Registry(retrieve=_resource).with_resource(uri, _resource(uri)).crawl()


@dataclass
class Expected:
    name: str
    method: str = ""
    path: str = ""
    required: list[str] = field(default_factory=list)
    servers: list[str] = field(default_factory=list)
    # A word of each way to authenticate: a header's name, or a scheme's.
    credentials: list[str] = field(default_factory=list)
    parameters: dict[str, Place] = field(default_factory=dict)
    # The holder of the body's schema, and whether a body must be sent.
    media: Place | None = None
    needs_body: bool = False

    def faults(self, arguments: dict[str, Any], body_key: str) -> Iterator[str]:
        for name, parameter in self.parameters.items():
            if name in arguments and parameter.get("schema"):
                yield from parameter.at("schema").faults(arguments[name])
            elif name not in arguments and _is_required(parameter):
                yield f"{name} is missing"
        if self.media:
            flat = {key: value for key, value in arguments.items() if key not in self.parameters}
            if flat or self.needs_body:
                faults = self.media.at("schema").faults(arguments.get(body_key) if body_key else flat)
                # JSON Schema does not know that OpenAPI asks a read-only field of the server alone.
                excused = {f"{name!r} is a required property" for name in _read_only(self.media.at("schema"))}
                yield from (each for each in faults if each not in excused)

    def has_only_wrong_examples(self) -> bool:
        if not self.media:
            return False
        given = [each.get("value") for each in self.media.each("examples")] + [self.media.get("example")]
        schema = self.media.at("schema")
        verdicts = [any(schema.faults(each)) for each in given if each is not None]
        return bool(verdicts) and all(verdicts)


def root_of(spec: Path) -> Place:
    uri = spec.resolve().as_uri()
    return Place(_resource(uri).contents, f"{uri}#")


def expectations(spec: Path) -> Iterator[Expected]:
    root = root_of(spec)
    if catalogue := find_catalogue(root.value):
        for tool in catalogue["tools"]:
            yield Expected(tool["name"], required=as_list(tool.get("inputSchema", {}).get("required")))
    for path in as_map(root.get("paths")):
        item = root.at("paths").at(path)
        for method in (each for each in _METHODS if each in as_map(item.value)):
            yield _operation(root, item, method, path)


def _operation(root: Place, item: Place, method: str, path: str) -> Expected:
    node = item.at(method)
    found = Expected(f"{method.upper()} {path}", method.upper(), path)
    body = node.at("requestBody")
    media = sorted(body.each("content"), key=lambda each: "json" not in each.uri.rpartition("/")[2])
    for each in (*item.each("parameters"), *node.each("parameters")):
        if each.get("in") == "body":
            body, media = each, [each]
        else:
            found.parameters[each.get("name")] = each
    found.required = [name for name, each in found.parameters.items() if _is_required(each)]
    if media and media[0].get("schema"):
        found.media, found.needs_body = media[0], body.get("required") is True
        found.required += sorted(_required(media[0].at("schema")) - _read_only(media[0].at("schema")))
    servers = node.get("servers") or item.get("servers") or root.get("servers") or []
    found.servers = [each["url"].rstrip("/") for each in servers] or list(filter(None, [root.get("host")]))
    schemes = (
        root.at("securityDefinitions") if root.get("swagger") else root.at("components").at("securitySchemes")
    )
    for requirement in as_list(as_map(node.value).get("security", root.get("security"))):
        for name in requirement:
            scheme = schemes.at(name)
            found.credentials.append(scheme.get("name") or scheme.get("scheme") or "Authorization")
    return found


def _is_required(parameter: Place) -> bool:
    return parameter.get("required") is True or parameter.get("in") == "path"


def _parts(schema: Place, level: int = 0) -> Iterator[Place]:
    yield schema
    for key in ("allOf", "oneOf", "anyOf") if level < 6 else ():
        for part in schema.each(key):
            yield from _parts(part, level + 1)


def _required(schema: Place) -> set[str]:
    """In any of its variants."""
    return {name for part in _parts(schema) for name in as_list(part.get("required"))}


def _read_only(schema: Place) -> set[str]:
    return {
        name
        for part in _parts(schema)
        for name in as_map(part.get("properties"))
        if any(each.get("readOnly") for each in _parts(part.at("properties").at(name)))
    }
