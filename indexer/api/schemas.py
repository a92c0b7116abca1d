"""JSON Schema as compact text: a line for each field."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

from indexer.api.data import as_list, as_text, is_true
from indexer.api.references import Node, Resolver
from indexer.markup.description import description_line
from indexer.pieces import prose
from search.index.model import Piece

# Named schemas are entries of their own, so a field that has one only names it.
_NAMED = re.compile(r"#/(?:components/schemas|definitions)/([^/]+)$")
_NESTED_LEVELS = 2
_COMBINATION_LEVELS = 12
_ENUM_VALUES = 30
_ALTERNATIVES = 6


@dataclass
class Shape:
    """A schema with its `allOf`, `oneOf` and `anyOf` parts merged."""

    properties: dict[str, Node] = field(default_factory=dict)
    required: set[str] = field(default_factory=set)
    keywords: dict[str, Any] = field(default_factory=dict)


class Schemas:
    def __init__(self, resolver: Resolver, *, names_are_entries: bool) -> None:
        self._resolver = resolver
        self._names_are_entries = names_are_entries

    def shape(self, schema: Node, *, through_arrays: bool = True) -> Shape:
        shape = Shape()
        self._merge(schema, shape, True, through_arrays, set(), 0)
        return shape

    def field_lines(self, schema: Node, *, for_request: bool = False, level: int = 0) -> list[Piece]:
        """Required fields first: when room is short they are the ones to keep."""
        shape = self.shape(schema)
        pieces = []
        for name, child in sorted(shape.properties.items(), key=lambda pair: pair[0] not in shape.required):
            if for_request and is_true(child.fields.get("readOnly")):
                continue
            pieces += self.field_line(name, child, name in shape.required, level=level)
            if level + 1 < _NESTED_LEVELS and not self._names_an_entry(child):
                pieces += self.field_lines(child, for_request=for_request, level=level + 1)
        return pieces

    def field_line(
        self,
        name: str,
        schema: Node,
        required: bool,
        *,
        place: str = "",
        owner: Node | None = None,
        level: int = 0,
    ) -> list[Piece]:
        """`owner` is the parameter that the schema belongs to; its own keywords win."""
        keywords = self.shape_keywords(schema) | (owner.fields if owner else {})
        facts = [place, self.type_label(schema), "required" if required else ""]
        facts += [
            f"{label} {_literal(keywords[key])}"
            for key, label in (("default", "default"), ("minimum", "min"), ("maximum", "max"))
            if keywords.get(key) not in (None, "", [], {}) and (key, keywords[key]) != ("minimum", 0)
        ]
        if is_true(keywords.get("deprecated")):
            facts.append("deprecated")
        text = f"{name} ({', '.join(filter(None, facts))})" if any(facts) else name
        details = f"{description_line(keywords.get('description'))} {self.choices(schema)}".strip()
        return prose(f"{text}: {details}" if details else text, "  " * level + "- ")

    def outline(self, schema: Node, level: int = 0) -> dict[str, Any]:
        """A small JSON Schema for one argument: its type, its choices and its items."""
        keywords = self.shape_keywords(schema)
        stated = as_text((as_list(keywords.get("type")) or [keywords.get("type")])[0])
        outline: dict[str, Any] = {"type": stated} if stated else {}
        if stated == "string" and 0 < len(values := self.enum(schema)) <= _ENUM_VALUES:
            outline["enum"] = values
        for items in self._array_items(schema) if level < _NESTED_LEVELS else ():
            outline["items"] = self.outline(items, level + 1)
        return outline

    def shape_keywords(self, schema: Node) -> dict[str, Any]:
        is_combined = schema.fields.keys() & {"allOf", "oneOf", "anyOf"}
        return self.shape(schema, through_arrays=False).keywords if is_combined else schema.fields

    def choices(self, schema: Node, limit: int | None = _ENUM_VALUES) -> str:
        values = self.enum(schema)
        more = ", …" if limit and len(values) > limit else ""
        return f"One of: {', '.join(values[:limit])}{more}." if values else ""

    def enum(self, schema: Node, level: int = 0) -> list[str]:
        values = as_list(schema.fields.get("enum")) or (
            [schema.fields["const"]] if "const" in schema.fields else []
        )
        found = [_literal(value) for value in values if value is not None]
        if level < _NESTED_LEVELS:
            parts = [*self._parts(schema, "allOf", "oneOf", "anyOf"), *self._array_items(schema)]
            found += [value for part in parts for value in self.enum(part, level + 1)]
        return list(dict.fromkeys(found))

    def type_label(self, schema: Node, level: int = 0) -> str:
        fields = schema.fields
        stated = fields.get("type")
        types = [as_text(each) or "null" for each in as_list(stated)] or [as_text(stated)]
        is_scalar = types[0] not in ("", "object", "array")
        if not is_scalar and (name := self._name(schema)):
            return name
        if level > _NESTED_LEVELS:
            return types[0]
        if "array" in types:
            inner = "".join(self.type_label(each, level + 1) for each in self._array_items(schema))
            types[types.index("array")] = f"array of {inner}" if inner else "array"
        elif not types[0]:
            parts = list(self._parts(schema, "oneOf", "anyOf", "allOf"))[:_ALTERNATIVES]
            types = [self.type_label(part, level + 1) for part in parts] or [
                "object" * ("properties" in fields)
            ]
        elif types[0] == "string" and fields.get("format") in ("date-time", "date", "uuid", "uri", "binary"):
            types[0] = f"{fields['format']} string"
        if is_true(fields.get("nullable")):
            types.append("null")
        return " or ".join(sorted(dict.fromkeys(filter(None, types)), key="null".__eq__))

    def _merge(
        self, schema: Node, shape: Shape, binding: bool, arrays: bool, seen: set[int], level: int
    ) -> None:
        """`binding` is false inside one of several alternatives, whose required fields need not be sent."""
        if not schema.fields or id(schema.value) in seen or level > _COMBINATION_LEVELS:
            return
        seen.add(id(schema.value))
        shape.keywords = schema.fields | shape.keywords
        if "properties" in schema.fields:
            for name, child in self._resolver.children(schema, "properties"):
                shape.properties.setdefault(name, child)
                if binding and is_true(child.fields.get("required")):
                    shape.required.add(name)
        if binding:
            shape.required.update(map(as_text, as_list(schema.fields.get("required"))))
        for part in [*self._parts(schema, "allOf"), *(self._array_items(schema) if arrays else ())]:
            self._merge(part, shape, binding, arrays, seen, level + 1)
        alternatives = [
            part for part in self._parts(schema, "oneOf", "anyOf") if part.fields.get("type") != "null"
        ]
        for part in alternatives:
            self._merge(part, shape, binding and len(alternatives) == 1, arrays, seen, level + 1)

    def _parts(self, schema: Node, *keys: str) -> Iterator[Node]:
        for key in keys:
            yield from self._resolver.items(schema, key)

    def _array_items(self, schema: Node) -> list[Node]:
        return [self._resolver.child(schema, "items")] if "items" in schema.fields else []

    def _name(self, schema: Node) -> str:
        match = _NAMED.search(schema.reference) if self._names_are_entries else None
        return match[1] if match else ""

    def _names_an_entry(self, schema: Node, level: int = 0) -> bool:
        if self._name(schema):
            return True
        parts = [*self._parts(schema, "allOf", "oneOf", "anyOf"), *self._array_items(schema)]
        return level < _NESTED_LEVELS and any(self._names_an_entry(part, level + 1) for part in parts)


def _literal(value: Any) -> str:
    if isinstance(value, list):
        return f"[{', '.join(map(_literal, value[:10]))}]"
    if isinstance(value, float) and value.is_integer() and abs(value) < 1e15:
        value = int(value)
    return str(value).lower() if isinstance(value, bool) else as_text(value)[:100] or '""'
