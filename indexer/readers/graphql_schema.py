"""GraphQL schemas: the fields of the root types are operations, and the other types are entries."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import lru_cache
from pathlib import Path
from typing import Any

from graphql import language as ast

from indexer.api.facts import Card, GraphQLCall
from indexer.api.graphql.definitions import (
    Definition,
    Definitions,
    Member,
    arguments_of,
    deprecation,
    described,
    is_internal,
    type_name,
    type_text,
)
from indexer.api.graphql.documents import example_document
from indexer.api.graphql.parsing import introspected_definitions, parse_definitions
from indexer.api.graphql.schemas import Schemas
from indexer.api.operations import risk_of_name, summarised
from indexer.api.payloads import add_request, add_result
from indexer.api.rendering.cards import field_pieces
from indexer.api.schema.examples import example_of
from indexer.api.visibility import shows_internal
from indexer.markup.description import description
from indexer.readers.api_entries import ApiEntries
from indexer.readers.outcome import UNTITLED
from indexer.sites.links import templated_link
from indexer.sites.source_file import SourceFile
from indexer.sources.audience import INTERNAL
from indexer.sources.peers import Peers
from indexer.sources.tree_file import PassedOver
from search.errors import InputError
from search.files import read_text
from search.index.model import Entry
from search.index.operation import Operation

_DEFINES = re.compile(
    r"^\s*(?:extend\s+)?(?:(?:type|input|interface|enum|union|scalar) +\w|schema\s*[{@])", re.M
)
# Servers refuse to list a connection without it.
_PAGE_SIZE = "first"
_PAGING = {"first", "last", "after", "before"}
_MOST_WAYS = 3


def read_graphql(file: SourceFile) -> list[Entry]:
    file.required |= _DEFINES.search(file.text) is not None
    schemas, path = _schemas_of(file.peers, shows_internal(file)), file.location
    if path not in schemas.definitions.files:
        # It could not be parsed, which is reported with the file itself.
        schemas = _alone(file, parse_definitions(file.text, file.path))
    nodes = schemas.definitions.files[path]
    if nodes and all(isinstance(each, ast.ExecutableDefinitionNode) for each in nodes):
        raise PassedOver("a client's queries, not a schema")
    return _Schema(file, schemas).entries()


def read_introspection(file: SourceFile, schema: Any) -> list[Entry]:
    return _Schema(file, _alone(file, introspected_definitions(schema, file.path))).entries()


def _alone(file: SourceFile, nodes: Sequence[ast.DefinitionNode]) -> Schemas:
    return Schemas(Definitions({file.location: nodes}, shows_internal=shows_internal(file)))


@lru_cache(maxsize=4)
def _schemas_of(peers: Peers, for_insiders: bool) -> Schemas:
    files = {}
    for path in peers.paths:
        with suppress(InputError):
            files[path] = parse_definitions(read_text(path), path)
    return Schemas(Definitions(files, shows_internal=for_insiders))


class _Schema:
    """The part of a schema that one file holds."""

    def __init__(self, file: SourceFile, schemas: Schemas) -> None:
        self._file, self._schemas = file, schemas
        self._path: Path = file.location
        self._made = ApiEntries(file, "GraphQL")
        file.api_identity = UNTITLED

    def entries(self) -> list[Entry]:
        schemas, roots = self._schemas, self._schemas.definitions.roots(self._path)
        operations = [
            self._operation(roots[each.name], field)
            for each in schemas.definitions
            if each.name in roots
            for field in self._own_fields(each)
        ]
        own = [each for each in schemas.definitions if each.path == self._path and each.name not in roots]
        public = list(filter(schemas.is_public, own))
        types = [schemas.shape(schemas.of[each]) for each in public]
        named = [self._made.schema(each.name, each) for each in types]
        named += self._fields_with_arguments(public, roots)
        self._warn_of_undefined_types()
        return [*self._guides(), *operations, *named, *self._made.errors(types)]

    def _own_fields(self, root: Definition) -> Iterator[Member]:
        """Those that start with an underscore are a gateway's plumbing, or keep a type from being empty."""
        for field in root.all_members("fields"):
            if field.path == self._path and not field.name.startswith("_"):
                is_marked = root.is_internal or is_internal(field.node)
                if self._file.admits("operation", [INTERNAL] if is_marked else []):
                    yield field

    def _fields_with_arguments(self, owners: list[Definition], roots: dict[str, str]) -> Iterator[Entry]:
        """Most reading is done through these, and a type's entry has no room to explain their arguments."""
        ways: dict[str, list[str]] = defaultdict(list)
        for root in (each for each in self._schemas.definitions if each.name in roots):
            for field in root.members("fields"):
                ways[type_name(field.node.type)].append(f"{roots[root.name].capitalize()}.{field.name}")
        for owner in owners:
            for field in owner.members("fields"):
                if any(each.name not in _PAGING for each in arguments_of(field)):
                    yield self._field(owner, field, ways[owner.name][:_MOST_WAYS])

    def _field(self, owner: Definition, field: Member, ways: list[str]) -> Entry:
        """`ways` are root fields that return its owner."""
        schemas, name, reason = self._schemas, f"{owner.name}.{field.name}", deprecation(field.node)
        arguments = schemas.shape(schemas.of_arguments(field))
        value = self._made.fields.listed("", arguments, name, "sent", required=True, opens_named=True)
        value.fields.sort(key=lambda each: (not each.is_required, len(each.fields), each.name in _PAGING))
        facts = [f"Returns {type_text(field.node.type)}."]
        facts += [f"Select it within {' or '.join(ways)}."] if ways else []
        facts += [] if reason is None else [f"Deprecated. {reason}".strip()]
        entry = self._made.card(name, field_pieces(description(described(field.node)), facts, value))
        if reason is None:
            # It is what a caller writes, as an operation is, and not a mere list of names.
            entry.weight, entry.is_secondary = 1.0, False
        return entry

    def _guides(self) -> Iterator[Entry]:
        for node in self._schemas.definitions.files[self._path]:
            if isinstance(node, ast.SchemaDefinitionNode):
                yield from self._made.guide("GraphQL", described(node))

    def _operation(self, kind: str, field: Member) -> Entry:
        schemas, fields, reason = self._schemas, self._made.fields, deprecation(field.node)
        card = Card(deprecation=reason or "", leads_with_prose=True)
        summary, card.prose = summarised("", description(described(field.node)))
        operation = Operation(
            id=field.name, summary=summary, domain=schemas.domains.of(field), protocol="graphql"
        )
        operation.risk = risk_of_name(field.name, summary) or "write" if kind == "mutation" else "read"
        operation.deprecated = reason is not None
        arguments = schemas.shape(schemas.of_arguments(field))
        shown = [_PAGE_SIZE] if _PAGE_SIZE in arguments.properties else []
        variables = example_of(arguments, "variables", shown=shown, shows_a_field=kind == "mutation")
        add_request(operation, card, fields, arguments, variables)
        add_result(operation, card, fields, schemas.shape(schemas.of_type(field.node.type, field.path)))
        card.call = GraphQLCall(example_document(kind, field, variables, schemas.definitions), variables)
        root = kind.capitalize()
        url = templated_link(self._file, name=field.name, method=kind, tag=root, summary=summary)
        return self._made.operation(f"{root}.{field.name}", operation, card, url, "GraphQL")

    def _warn_of_undefined_types(self) -> None:
        text = self._file.text
        for name in self._schemas.undefined.get(self._path, ()):
            used = re.search(rf":[\s\[]*{name}\b", text)
            line = text.count("\n", 0, used.end() if used else 0) + 1
            self._file.warn(f"the type {name} is defined in no file of the source.", line)
