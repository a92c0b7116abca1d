"""The types that a set of GraphQL files define and extend."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

from graphql import language as ast

from indexer.sources.peers import closeness, nearest

_USUAL_ROOTS = {"Query": "query", "Mutation": "mutation", "Subscription": "subscription"}
# Apollo Federation's mark, and the one that other gateways use.
_INTERNAL = ("inaccessible", "internal")
_NO_REASON = "No longer supported"


class Member(NamedTuple):
    """A field, an argument, an enum's value or a union's type, and the file in which it is written."""

    node: Any
    path: Path

    @property
    def name(self) -> str:
        return str(self.node.name.value)


@dataclass(eq=False)
class Definition:
    """A type with all its extensions. The first of its parts tells its kind and its file."""

    parts: list[Member]
    implementations: list[str] = field(default_factory=list)

    @property
    def name(self) -> str:
        return self.parts[0].name

    @property
    def path(self) -> Path:
        return self.parts[0].path

    @property
    def kind(self) -> str:
        """object, interface, union, enum, scalar or input_object."""
        return str(self.parts[0].node.kind).partition("_type_")[0]

    @property
    def is_leaf(self) -> bool:
        return self.kind in ("scalar", "enum")

    @property
    def is_internal(self) -> bool:
        return any(is_internal(each.node) for each in self.parts)

    def members(self, key: str) -> list[Member]:
        """Those that its public may use, under `fields`, `values`, `types` or `interfaces`."""
        return [each for each in self.all_members(key) if not self.is_internal and not is_internal(each.node)]

    def internal_members(self) -> list[Member]:
        """Fields and arguments, and the arguments of those fields."""
        found = []
        for each in self.all_members("fields"):
            arguments = [Member(node, each.path) for node in getattr(each.node, "arguments", None) or ()]
            is_hidden = self.is_internal or is_internal(each.node)
            found += [each, *arguments] if is_hidden else [one for one in arguments if is_internal(one.node)]
        return found

    def all_members(self, key: str) -> list[Member]:
        return [Member(each, path) for node, path in self.parts for each in getattr(node, key, None) or ()]


class _Unmarker(ast.Visitor):
    def enter_directive(self, node: ast.DirectiveNode, *_: object) -> ast.VisitorAction:
        return ast.REMOVE if node.name.value in _INTERNAL else None


class Definitions:
    """Nothing is validated, since a schema's files often leave out what a framework adds."""

    def __init__(self, files: Mapping[Path, Sequence[ast.DefinitionNode]], *, shows_internal: bool) -> None:
        self.files = {
            path: [ast.visit(each, _Unmarker()) for each in nodes] if shows_internal else nodes
            for path, nodes in files.items()
        }
        self._named: dict[str, list[Definition]] = defaultdict(list)
        self._schemas = list(self._written(ast.SchemaDefinitionNode, ast.SchemaExtensionNode))
        for part in self._written(ast.TypeDefinitionNode):
            self._named[part.name].append(Definition([part]))
        for part in self._written(ast.TypeExtensionNode):
            if extended := self.find(part.name, part.path):
                extended.parts.append(part)
            else:
                self._named[part.name].append(Definition([part]))
        for each in self:
            for interface in each.members("interfaces"):
                if found := self.find(interface.name, interface.path):
                    found.implementations.append(each.name)

    def __iter__(self) -> Iterator[Definition]:
        return (each for same in self._named.values() for each in same)

    def find(self, name: str, origin: Path) -> Definition | None:
        return nearest(self._named.get(name, ()), lambda each: each.path, origin)

    def roots(self, origin: Path) -> dict[str, str]:
        """The kind of operation that each root type's fields are, in the schema that this file is part of."""
        query = self.find("Query", origin)
        least = closeness(query.path, origin) if query else 0
        own = [each.node for each in self._schemas if self._is_own(each, origin, query, least)]
        stated = {
            each.type.name.value: each.operation.value for node in own for each in node.operation_types or ()
        }
        # Once a schema names its roots, a type called Subscription may be about billing.
        is_complete = any(isinstance(each, ast.SchemaDefinitionNode) for each in own)
        return stated if is_complete else _USUAL_ROOTS | stated

    def _is_own(self, schema: Member, origin: Path, query: Definition | None, least: int) -> bool:
        names_query = any(each.type.name.value == "Query" for each in schema.node.operation_types or ())
        if names_query and self.find("Query", schema.path) is query:
            return True
        return closeness(schema.path, origin) >= least

    def _written(self, *kinds: type) -> Iterator[Member]:
        for path, nodes in self.files.items():
            yield from (Member(each, path) for each in nodes if isinstance(each, kinds))


def directive(node: Any, *names: str) -> ast.DirectiveNode | None:
    return next((each for each in getattr(node, "directives", None) or () if each.name.value in names), None)


def is_internal(node: Any) -> bool:
    return directive(node, *_INTERNAL) is not None


def deprecation(node: Any) -> str | None:
    """The reason, which may be empty. None if it is not deprecated."""
    if (mark := directive(node, "deprecated")) is None:
        return None
    reasons = (getattr(each.value, "value", "") for each in mark.arguments or ())
    return next((str(each) for each in reasons if each != _NO_REASON), "")


def described(node: Any) -> str:
    text = getattr(node, "description", None)
    return str(text.value) if text else ""


def arguments_of(member: Member) -> list[Member]:
    listed = getattr(member.node, "arguments", None) or ()
    return [Member(each, member.path) for each in listed if not is_internal(each)]


def is_required(value: Member) -> bool:
    """Of an argument or an input's field."""
    return isinstance(value.node.type, ast.NonNullTypeNode) and value.node.default_value is None


def type_name(node: ast.TypeNode) -> str:
    """`Oven` for `[Oven!]!`."""
    while isinstance(node, ast.NonNullTypeNode | ast.ListTypeNode):
        node = node.type
    assert isinstance(node, ast.NamedTypeNode)
    return node.name.value


def type_text(node: ast.TypeNode) -> str:
    """As `print_ast` gives it, which takes fifty times as long."""
    if isinstance(node, ast.NonNullTypeNode):
        return f"{type_text(node.type)}!"
    return f"[{type_text(node.type)}]" if isinstance(node, ast.ListTypeNode) else type_name(node)
