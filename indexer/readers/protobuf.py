"""Protocol buffers: each rpc is an operation, and each message and enum an entry."""

import re
from collections.abc import Iterator
from functools import lru_cache
from pathlib import Path
from typing import Any

from proto_schema_parser import ast

from indexer.api.facts import Card, HttpRule, RpcCall, Server
from indexer.api.operations import risk_of, risk_of_name, summarised
from indexer.api.payloads import add_request, add_result
from indexer.api.protobuf.annotations import http_rules, is_deprecated, is_internal
from indexer.api.protobuf.files import is_in_vendor_folder
from indexer.api.protobuf.parsing import Declaration
from indexer.api.protobuf.proto_file import ProtoFile
from indexer.api.protobuf.routes import bound_fields, plain_paths
from indexer.api.protobuf.schemas import Schemas
from indexer.api.schema.examples import example_of
from indexer.api.schema.shapes import Shape
from indexer.api.visibility import shows_internal
from indexer.markup.description import description
from indexer.readers.api_entries import ApiEntries
from indexer.readers.outcome import UNTITLED
from indexer.sites.links import slug, templated_link
from indexer.sites.source_file import SourceFile
from indexer.sources.audience import INTERNAL
from indexer.sources.peers import Peers
from indexer.sources.tree_file import PassedOver
from search.errors import InputError
from search.index.model import Entry
from search.index.operation import Operation

_VENDORED = "a vendored proto, read only for the types that others import"


def read_proto(file: SourceFile) -> list[Entry]:
    if is_in_vendor_folder(file.relative):
        raise PassedOver(_VENDORED)
    schemas = _schemas_of(file.root.resolve(), file.peers, shows_internal(file))
    proto = schemas.file(file.location)
    if proto.fault:
        file.required |= re.search(r"\brpc\s+\w", file.text) is not None
        raise _as_named(proto.fault, proto, file)
    # A common package is the product when the source holds nothing else.
    is_named = file.source.path == file.path
    if (
        proto.is_vendored
        and not is_named
        and not all(schemas.file(each).is_vendored for each in file.peers.paths)
    ):
        raise PassedOver(_VENDORED)
    return _Proto(file, schemas, proto).entries()


@lru_cache(maxsize=4)
def _schemas_of(root: Path, peers: Peers, for_insiders: bool) -> Schemas:
    return Schemas(root, peers.paths, shows_internal=for_insiders)


def _as_named(fault: InputError, proto: ProtoFile, file: SourceFile) -> InputError:
    """With the file's path as the user gave it."""
    return InputError(fault.cause.replace(str(proto.path), str(file.path), 1), fault.remedy)


class _Proto:
    def __init__(self, file: SourceFile, schemas: Schemas, proto: ProtoFile) -> None:
        self._file, self._schemas, self._proto = file, schemas, proto
        self._made = ApiEntries(file, proto.package or file.relative.stem)
        file.api_identity = UNTITLED

    def entries(self) -> list[Entry]:
        found = [entry for each in self._proto.of_kind(ast.Service) for entry in self._service(each)]
        public = {name: each for name, each in self._proto.types.items() if self._schemas.is_public(each)}
        shapes = [self._schemas.shape(each.schema) for each in public.values()]
        for full_name, shape in zip(public, shapes, strict=True):
            found.append(self._made.schema(shape.name, shape))
            found[-1].aliases = list(dict.fromkeys([shape.name, full_name]))
        self._warn_of_undefined_types()
        return found + self._made.errors(shapes)

    def _service(self, service: Declaration) -> Iterator[Entry]:
        methods = [each for each in service.members if isinstance(each.node, ast.Method)]
        methods = [each for each in methods if self._admits(service, each)]
        if methods and service.comment:
            name = service.node.name
            entry = self._made.resource(name, name, description(service.comment))
            entry.aliases = list(dict.fromkeys([name, self._proto.qualified(name)]))
            entry.is_resource_card = True
            yield entry
        yield from (self._operation(service, each) for each in methods)

    def _admits(self, *owners: Declaration) -> bool:
        return self._file.admits("operation", [INTERNAL for each in owners if is_internal(each)])

    def _operation(self, service: Declaration, method: Declaration) -> Entry:
        node, fields, rules = method.node, self._made.fields, http_rules(method)
        name = f"{service.node.name}.{node.name}"
        address = f"{self._proto.qualified(service.node.name)}/{node.name}"
        hosts = service.options.get("google.api.default_host", ())
        card = Card(servers=[Server(str(each), str(each)) for each in hosts], leads_with_prose=True)
        summary, card.prose = summarised("", description(method.comment))
        operation = Operation(id=name, summary=summary, domain=slug(service.node.name), protocol="grpc")
        operation.names = [node.name, self._proto.qualified(name), f"/{address}"]
        operation.deprecated = is_deprecated(method) or is_deprecated(service)
        operation.risk = _risk(method, rules, summary)
        _add_routes(operation, rules)
        request = self._shape(node.input_type.type)
        example = _example(request, rules)
        add_request(operation, card, fields, request, example)
        add_result(operation, card, fields, self._shape(node.output_type.type))
        card.call = RpcCall(address, node.input_type.stream, node.output_type.stream, rules, example)
        parts = {"name": name, "method": node.name, "path": f"/{address}", "tag": service.node.name}
        url = templated_link(self._file, summary=summary, **parts)
        return self._made.operation(name, operation, card, url, f"{self._proto.package} gRPC")

    def _shape(self, written: str) -> Shape:
        return self._schemas.shape(self._schemas.of_type(written, self._proto.package, self._proto))

    def _warn_of_undefined_types(self) -> None:
        """Google's own types come with the compiler or from a registry, so few sources hold them."""
        text, proto = self._file.text, self._proto
        unread = [*proto.missing_imports, *(each.path.name for each, _ in proto.imports if each.fault)]
        unread = [each for each in unread if not each.startswith("google/")]
        cause = f" Imports that could not be read: {', '.join(unread)[:300]}." if unread else ""
        for name in (each for each in proto.undefined if not each.startswith("google.")):
            used = re.search(rf"(?m)^[^/\n]*?\b{re.escape(name)}\b", text)
            line = text.count("\n", 0, used.end() if used else 0) + 1
            self._file.warn(f"the type {name} was not found, so its fields are not listed.{cause}", line)


def _risk(method: Declaration, rules: list[HttpRule], summary: str) -> str:
    """Empty when nothing tells."""
    if "NO_SIDE_EFFECTS" in method.options.get("idempotency_level", ()):
        return "read"
    by_route = risk_of(rules[0].method, summary) if rules else ""
    return by_route if by_route == "read" else risk_of_name(method.node.name, summary) or by_route


def _add_routes(operation: Operation, rules: list[HttpRule]) -> None:
    routes = [(each.method, path) for each in rules for path in (*plain_paths(each.template), each.template)]
    if routes:
        (operation.method, operation.path), *others = dict.fromkeys(routes)
        operation.other_routes = [f"{method} {path}" for method, path in others]


def _example(request: Shape, rules: list[HttpRule]) -> Any:
    """With the fields that its route needs, in the form that the route gives them."""
    bound = bound_fields(rules[0].template) if rules else {}
    shown = [name for name in (each.partition(".")[0] for each in bound) if name in request.properties]
    example = example_of(request, "request", shown=shown, shows_a_field=True)
    for path, text in bound.items():
        *parents, name = path.split(".")
        owner, shape = example, request
        for each in parents:
            if isinstance(owner, dict) and each in shape.properties:
                owner, shape = owner.setdefault(each, {}), shape.field(each)
        if isinstance(owner, dict) and name in shape.properties and _is_free_text(shape.field(name)):
            owner[name] = text
    return example


def _is_free_text(shape: Shape) -> bool:
    return shape.types == ["string"] and shape.keywords.keys().isdisjoint(("enum", "examples", "format"))
