"""GraphQL's types as JSON Schema. A schema holds the very schemas that it refers to, cycles included."""

from collections import defaultdict
from pathlib import Path
from typing import Any

from graphql import language as ast
from graphql import value_from_ast_untyped

from indexer.api.graphql.definitions import (
    Definition,
    Definitions,
    Member,
    arguments_of,
    deprecation,
    described,
    directive,
    is_required,
    type_name,
    type_text,
)
from indexer.api.graphql.domains import Domains
from indexer.api.schema.keywords import LABEL, MEANINGS, USES
from indexer.api.schema.linked import LinkedSchemas, Schema, sentences

_BUILT_IN = {"String": "string", "ID": "string", "Int": "integer", "Float": "number", "Boolean": "boolean"}
# A schema does not say how its own scalars are written, but their names follow a custom.
_CUSTOMARY: dict[str, Schema] = {
    "datetime": {"type": "string", "format": "date-time"},
    "date": {"type": "string", "format": "date"},
    "uuid": {"type": "string", "format": "uuid"},
    "uri": {"type": "string", "format": "uri"},
    "url": {"type": "string", "format": "uri"},
    "json": {"type": "object"},
    "jsonobject": {"type": "object"},
    "long": {"type": "integer"},
}


class Schemas(LinkedSchemas):
    def __init__(self, definitions: Definitions) -> None:
        super().__init__()
        self.definitions, self.domains = definitions, Domains(definitions)
        # The names of the types that each file uses and none defines.
        self.undefined: dict[Path, dict[str, None]] = defaultdict(dict)
        self.of = {each: self.declare(each.name) for each in definitions}
        for definition, schema in self.of.items():
            schema |= self._defined(definition)
            self.of_internal += [
                self.of_type(each.node.type, each.path) for each in definition.internal_members()
            ]
            if definition.name in definitions.roots(definition.path):
                self.of_public.append(schema)
        self._withheld = self.only_internal()

    def is_public(self, definition: Definition) -> bool:
        return not definition.is_internal and id(self.of[definition]) not in self._withheld

    def of_arguments(self, field: Member) -> Schema:
        return self._object(arguments_of(field), is_input=True)

    def of_type(self, node: ast.TypeNode, origin: Path) -> Schema:
        label = {LABEL: type_text(node)}
        node = node.type if isinstance(node, ast.NonNullTypeNode) else node
        if isinstance(node, ast.ListTypeNode):
            return {"type": "array", "items": self.of_type(node.type, origin), **label}
        name = type_name(node)
        if name in _BUILT_IN:
            return {"type": _BUILT_IN[name], **label}
        if definition := self.definitions.find(name, origin):
            return {"allOf": [self.of[definition]], **label}
        # AppSync's scalars are used without a definition.
        if not name.startswith("AWS"):
            self.undefined[origin][name] = None
        return _scalar(name.removeprefix("AWS")) | label

    def _defined(self, definition: Definition) -> Schema:
        nodes = [] if definition.is_internal else [each.node for each in definition.parts]
        text = sentences(*map(described, nodes), _listed("Implemented by", definition.implementations))
        found: Schema = {"description": text}
        match definition.kind:
            case "scalar":
                return found | _scalar(definition.name) | {LABEL: "scalar"}
            case "enum":
                return found | _enum(definition.members("values"))
            case "union":
                named = (self.definitions.find(each.name, each.path) for each in definition.members("types"))
                types = [each for each in named if each and not each.is_internal]
                text = sentences(text, _listed("One of", [each.name for each in types]))
                return {"description": text, LABEL: "union", USES: [self.of[each] for each in types]}
        if any(directive(each, "oneOf") for each in nodes):
            found |= {"minProperties": 1, "maxProperties": 1}
        return found | self._object(definition.members("fields"), is_input=definition.kind == "input_object")

    def _object(self, members: list[Member], *, is_input: bool) -> Schema:
        return {
            "type": "object",
            "properties": {each.name: self._member(each) for each in members},
            "required": [each.name for each in members if is_input and is_required(each)],
        }

    def _member(self, member: Member) -> Schema:
        node = member.node
        found = self.of_type(node.type, member.path)
        arguments = [f"`{each.name}: {type_text(each.node.type)}`" for each in arguments_of(member)]
        if text := sentences(described(node), deprecation(node) or "", _listed("Arguments", arguments)):
            found["description"] = text
        if arguments:
            found[USES] = [self.of_type(each.node.type, each.path) for each in arguments_of(member)]
        if deprecation(node) is not None:
            found["deprecated"] = True
        if default := getattr(node, "default_value", None):
            found["default"] = value_from_ast_untyped(default)
        return found


def _scalar(name: str) -> Schema:
    return dict(_CUSTOMARY.get(name.lower(), {"type": "string"}))


def _enum(values: list[Member]) -> Schema:
    current = [each.name for each in values if deprecation(each.node) is None]
    return {
        "type": "string",
        "enum": [each.name for each in values],
        "examples": current[:1],
        MEANINGS: {each.name: _meaning(each.node) for each in values},
    }


def _meaning(node: Any) -> str:
    reason = deprecation(node)
    return described(node) if reason is None else sentences(described(node), "Deprecated.", reason)


def _listed(label: str, names: list[str]) -> str:
    return f"{label}: {', '.join(names)}." if names else ""
