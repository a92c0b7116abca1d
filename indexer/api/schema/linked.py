"""Schemas that are made from another language's types, and hold each other with no `$ref`."""

from typing import Any

from indexer.api.schema.pointers import DataFile, Node, Resolver
from indexer.api.schema.shapes import Shape, Shapes

Schema = dict[str, Any]


class LinkedSchemas:
    def __init__(self) -> None:
        self._shapes, self._file = Shapes(Resolver()), DataFile({})

    def declare(self, name: str) -> Schema:
        """The schema of a type that is an entry. Others can hold it before it is filled in."""
        schema: Schema = {}
        self._shapes.names[id(schema)] = name
        return schema

    def shape(self, schema: Schema) -> Shape:
        return self._shapes.of(Node(schema, self._file))


def sentences(*texts: str) -> str:
    """One description from several. Each but the last gets the full stop that it lacks."""
    *first, last = [each.strip() for each in texts if each.strip()] or [""]
    return "\n\n".join([*(f"{each}." if each[-1].isalnum() else each for each in first), last])
