"""Schemas that are made from another language's types, and hold each other with no `$ref`."""

from typing import Any

from indexer.api.schema.pointers import DataFile, Node, Resolver
from indexer.api.schema.shapes import Shape, Shapes

Schema = dict[str, Any]


class LinkedSchemas:
    def __init__(self) -> None:
        self._shapes, self._file = Shapes(Resolver()), DataFile({})
        self._named: list[Schema] = []
        # What internal and public operations and fields use.
        self.of_internal: list[Schema] = []
        self.of_public: list[Schema] = []

    def declare(self, name: str) -> Schema:
        """The schema of a type that is an entry. Others can hold it before it is filled in."""
        schema: Schema = {}
        self._shapes.names[id(schema)] = name
        self._named.append(schema)
        return schema

    def shape(self, schema: Schema) -> Shape:
        return self._shapes.of(Node(schema, self._file))

    def only_internal(self) -> set[int]:
        """The ids of the schemas that nothing public uses, and something internal does."""
        suspect = _reached(self.of_internal)
        others = [each for each in self._named if id(each) not in suspect]
        return suspect - _reached([*self.of_public, *others]) if suspect else suspect


def _reached(starts: list[Schema]) -> set[int]:
    seen: set[int] = set()
    waiting: list[Any] = list(starts)
    while waiting:
        value = waiting.pop()
        if isinstance(value, dict | list) and id(value) not in seen:
            seen.add(id(value))
            waiting += value.values() if isinstance(value, dict) else value
    return seen


def sentences(*texts: str) -> str:
    """One description from several. Each but the last gets the full stop that it lacks."""
    *first, last = [each.strip() for each in texts if each.strip()] or [""]
    return "\n\n".join([*(f"{each}." if each[-1].isalnum() else each for each in first), last])
