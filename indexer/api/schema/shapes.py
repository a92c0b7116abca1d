"""The one walk of JSON Schema. A shape is a schema with its `$ref` and `allOf` parts merged."""

from collections.abc import Iterable, Mapping
from functools import cached_property
from itertools import islice
from typing import Any, NamedTuple

from indexer.api.schema.conditions import Condition, conditions
from indexer.api.schema.keywords import REQUIRED_GROUPS
from indexer.api.schema.pointers import Node, Resolver
from indexer.data.values import as_list, as_map, as_number, as_text, is_true

MAX_PARTS = 500
MAX_VARIANTS = 200
_TYPES = ("string", "integer", "number", "boolean", "array", "object", "null")
_LOWER = ("minimum", "exclusiveMinimum", "minLength", "minItems", "minProperties")
_UPPER = ("maximum", "exclusiveMaximum", "maxLength", "maxItems", "maxProperties")
_BOUNDS = {**dict.fromkeys((*_LOWER, "multipleOf"), max), **dict.fromkeys(_UPPER, min)}
_STRUCTURE = frozenset(("properties", "items", "additionalProperties", "oneOf", "anyOf"))
_CONDITIONAL = frozenset(("if", "dependentRequired", "dependentSchemas", "dependencies"))
_FLAT = frozenset(("type", "format", "description", "nullable", "enum", "default", "example", *_BOUNDS))
_ANNOTATIONS = frozenset(("title", "description", "nullable", "example", "deprecated"))
_CHOOSING = frozenset(("oneOf", "anyOf", "discriminator"))


class TooManyPartsError(Exception):
    pass


class Discriminator(NamedTuple):
    """A discriminator, and those of its values that pick one variant."""

    key: str
    values: list[Any]


class SchemaVariant(NamedTuple):
    """One way to satisfy a `oneOf`, an `anyOf` or a discriminator. Its shape includes what all share."""

    shape: "Shape"
    name: str
    tag: Discriminator | None = None


class Shapes:
    """Works each shape out once. `named` are the schemas that are entries of their own."""

    def __init__(self, resolver: Resolver, named: Mapping[str, Node] | None = None) -> None:
        self.resolver, self._named = resolver, named or {}
        self.names = {
            id(each.value): name for name, each in reversed(list(self._named.items())) if each.fields
        }
        self._flat: dict[str, Node] = {}
        self._known: dict[tuple[object, ...], Shape] = {}

    @cached_property
    def subtypes(self) -> dict[int, list[tuple[str, Node]]]:
        """The named schemas that extend another through `allOf`, by the id of that other."""
        found: dict[int, list[tuple[str, Node]]] = {}
        for name, schema in self._named.items():
            for part in as_list(schema.fields.get("allOf")):
                if isinstance(reference := as_map(part).get("$ref"), str):
                    parent = self.resolver.target(reference, schema.file)
                    found.setdefault(id(parent.value), []).append((name, schema))
        return found

    def of(self, *schemas: Node, chosen: frozenset[int] = frozenset()) -> "Shape":
        """What satisfies all of these. `chosen` holds the ids of the lists of options that are settled."""
        if len(schemas) == 1 and id(schemas[0].value) not in self.names and _is_flat(schemas[0].fields):
            # Generated specs write the same few schemas out thousands of times, so these share a shape.
            schemas = (self._flat.setdefault(repr(schemas[0].fields), schemas[0]),)
        parts, is_nullable = self.parts(schemas)
        key = (chosen, is_nullable, *(id(part.value) for part in parts))
        if key not in self._known:
            self._known[key] = Shape(self, parts, chosen, is_nullable)
        return self._known[key]

    def parts(self, schemas: Iterable[Node]) -> tuple[list[Node], bool]:
        """The schemas that all apply, the outermost first, and whether null is offered beside them."""
        found, seen, is_nullable = [], set(), False
        waiting = list(schemas)[::-1]
        while waiting:
            node = waiting.pop()
            if not (fields := node.fields) or id(fields) in seen:
                continue
            seen.add(id(fields))
            if len(seen) > MAX_PARTS:
                raise TooManyPartsError
            inner = as_list(fields.get("allOf"))
            for key in ("oneOf", "anyOf"):
                if len(options := _options(fields.get(key))) == 1:
                    inner, is_nullable = inner + options, is_nullable or len(fields[key]) > 1
            waiting += [Node(each, node.file) for each in reversed(inner)]
            if is_reference := isinstance(fields.get("$ref"), str):
                waiting.append(self.resolver.target(fields["$ref"], node.file))
            if len(fields) > 1 or not is_reference:
                found.append(node)
        return found, is_nullable


class Shape:
    """What it holds is walked only on demand, so a cycle of references costs nothing."""

    def __init__(self, shapes: Shapes, parts: list[Node], chosen: frozenset[int], is_nullable: bool) -> None:
        self._shapes, self._parts, self._chosen = shapes, parts, chosen
        self._fields: dict[str, Shape] = {}
        # Where parts disagree the outermost holds, since it is the one written for this use.
        self.keywords: dict[str, Any] = parts[0].fields if parts else {}
        for part in parts[1:]:
            self.keywords = part.fields | self.keywords
        self._is_nullable = is_nullable or self.says("nullable") or self.says("x-nullable")

    def says(self, flag: str) -> bool:
        return any(map(is_true, self._all(flag)))

    @cached_property
    def name(self) -> str:
        """That of the entry that lists all its fields, if one does."""
        named = next((part for part in self._parts if id(part.value) in self._shapes.names), None)
        if named is None:
            return ""
        if named is not self._parts[0] or len(self._parts) > 1:
            inside = {id(part.value) for part in self._shapes.parts([named])[0]}
            others = (part.fields for part in self._parts if id(part.value) not in inside)
            if any(key in each for each in others for key in _STRUCTURE - {"oneOf", "anyOf"}):
                return ""
        name: str = self._shapes.names[id(named.value)]
        return name

    @cached_property
    def types(self) -> list[str]:
        """Stated or implied, with null last. None at all means any."""
        found: list[str] = []
        for stated in self._all("type"):
            listed = [as_text(each) or "null" for each in as_list(stated) or [stated]]
            listed = ["string" if each == "file" else each for each in listed if each in (*_TYPES, "file")]
            found = [each for each in found if each in listed] or found or listed
        if not found and self.keywords.keys() & {"properties", "additionalProperties", "required"}:
            found = ["object"] * (not isinstance(self.keywords.get("required"), bool))
        elif not found and self.keywords.keys() & {"items", "prefixItems"}:
            found = ["array"]
        found += ["null"] * bool(found and self._is_nullable)
        return sorted(dict.fromkeys(found), key="null".__eq__)

    @property
    def is_nullable(self) -> bool:
        return self._is_nullable or "null" in self.types

    @cached_property
    def choices(self) -> list[Any]:
        """Shared with the schema, however long: never change it."""
        if "const" in self.keywords:
            return [self.keywords["const"]]
        shortest, *others = sorted(filter(None, map(as_list, self._all("enum"))), key=len) or [[]]
        for other in others:
            allowed = set(map(repr, other))
            shortest = [each for each in shortest if repr(each) in allowed] or shortest
        return shortest

    @cached_property
    def bounds(self) -> dict[str, int | float]:
        """The tightest of each, as JSON Schema 2020-12 spells them."""
        found: dict[str, int | float] = {}
        for fields in (part.fields for part in self._parts):
            for key, tightest in _BOUNDS.items():
                if (number := as_number(fields.get(key))) is not None:
                    exclusive = f"exclusive{key.title()}"
                    name = exclusive if is_true(fields.get(exclusive)) else key
                    found[name] = tightest(number, found.get(name, number))
        return found

    @cached_property
    def properties(self) -> dict[str, list[Node]]:
        """Each one's schemas. One that is only required has none."""
        found: dict[str, list[Node]] = {}
        for part in self._parts:
            for name, value in part.at("properties").fields.items():
                found.setdefault(name, []).append(Node(value, part.file))
        for part in () if _CONDITIONAL.isdisjoint(self.keywords) else self._parts:
            dependent = (each for _, each in self._shapes.resolver.children(part, "dependentSchemas"))
            for branch in (part.at("then"), part.at("else"), *dependent):
                for name, value in branch.at("properties").fields.items():
                    found.setdefault(name, [Node(value, branch.file)])
        implied = (*self._stated_required, *(name for each in self.conditions for name in each.required))
        return found | {name: [] for name in implied if name not in found}

    @cached_property
    def conditions(self) -> list[Condition]:
        return [each for part in self._parts for each in conditions(part.fields)]

    @cached_property
    def required(self) -> dict[str, None]:
        """Some specs mark a property itself as required, as draft 3 did."""
        marked = (
            name
            for name, nodes in self.properties.items()
            if nodes and nodes[0].fields.get("required") is True
        )
        return dict.fromkeys([*self._stated_required, *marked])

    @property
    def required_groups(self) -> list[list[Any]]:
        return [each for each in map(as_list, as_list(self.keywords.get(REQUIRED_GROUPS))) if each]

    def field(self, name: str) -> "Shape":
        if name not in self._fields:
            self._fields[name] = self._shapes.of(*self.properties[name])
        return self._fields[name]

    @cached_property
    def items(self) -> "Shape | None":
        return self._inner("items")

    @cached_property
    def positions(self) -> list["Shape"]:
        """A tuple's items."""
        listed = (
            [self._shapes.of(Node(each, part.file)) for each in as_list(part.fields.get(key))]
            for key in ("prefixItems", "items")
            for part in self._parts
        )
        return next(filter(None, listed), []) if "array" in self.types else []

    @cached_property
    def values(self) -> "Shape | None":
        """The shape of a map's values."""
        patterned = (
            self._shapes.of(Node(each, part.file))
            for part in self._parts
            for each in as_map(part.fields.get("patternProperties")).values()
        )
        return self._inner("additionalProperties") or next(patterned, None)

    @cached_property
    def variants(self) -> list[SchemaVariant]:
        """Those of its first open choice. Each may have more of its own."""
        stated = self.keywords.get("discriminator")
        key = as_text(as_map(stated).get("propertyName", stated))
        mapped = self._mapped()
        for part in self._parts:
            for options in (part.fields.get("oneOf"), part.fields.get("anyOf")):
                if id(options) not in self._chosen and len(_options(options)) > 1:
                    nodes = (Node(each, part.file) for each in as_list(options))
                    return self._variants(nodes, id(options), key, mapped)
        # A subtype inherits the discriminator, and is no choice among its siblings.
        own = next(
            (part for part in self._parts if part.fields.keys() - {"description", "allOf", "$ref"}), None
        )
        if own is None or "discriminator" not in own.fields or self._chosen:
            return []
        heirs = {id(each.value) for _, each in self._shapes.subtypes.get(id(own.value), ())}.union(mapped)
        if any(id(part.value) in heirs for part in self._parts if part is not own):
            return []
        # With no mapping, a subtype's name is its value.
        for name, schema in self._shapes.subtypes.get(id(own.value), ()):
            value = schema.fields.get("x-discriminator-value") or schema.fields.get(
                "x-ms-discriminator-value"
            )
            mapped.setdefault(id(schema.value), ([value or name], schema))
        return self._variants((node for _, node in mapped.values()), id(stated), key, mapped)

    @property
    def is_exclusive(self) -> bool:
        """Whether a value may fit only one of its variants."""
        return self.keywords.keys() & _CHOOSING == {"oneOf"}

    @cached_property
    def leaves(self) -> list[SchemaVariant]:
        """Its variants, with those that are themselves choices opened."""
        found: list[SchemaVariant] = []
        waiting = self.variants[::-1]
        for _ in range(MAX_VARIANTS):
            if not waiting:
                break
            outer = waiting.pop()
            inner = [
                SchemaVariant(each.shape, each.name or outer.name, each.tag or outer.tag)
                for each in outer.shape.variants
            ]
            waiting += reversed(inner)
            found += [] if inner else [outer]
        return found + waiting[::-1]

    def _variants(
        self, options: Iterable[Node], choice: int, key: str, mapped: Mapping[int, tuple[list[Any], Node]]
    ) -> list[SchemaVariant]:
        found = []
        said = (name for part in self._parts for name in part.fields if name[:2] != "x-")
        only_chooses = sum(name not in _ANNOTATIONS for name in said) == 1
        for option in islice(options, MAX_VARIANTS * 10):
            # Where the choice adds nothing to an option, all its users share the option's shape.
            shape = self._shapes.of(option) if only_chooses else None
            if shape is None or not _CHOOSING.isdisjoint(shape.keywords):
                # What describes the whole choice is not said of each variant: the option comes first.
                shape = self._shapes.of(option, *self._parts, chosen=self._chosen | {choice})
            reference = as_text(option.fields.get("$ref"))
            target = self._shapes.resolver.target(option.fields["$ref"], option.file) if reference else option
            name = _last_name(reference) or self._shapes.names.get(id(target.value), "")
            choices = shape.field(key).choices if key in shape.properties else []
            listed = mapped[id(target.value)][0] if id(target.value) in mapped else []
            # An enum that all the variants inherit does not tell them apart.
            is_own = key not in self.properties or choices != self.field(key).choices
            values = (
                choices if len(choices) == 1 else listed or choices * is_own or [name] * bool(key and name)
            )
            name = name or as_text(option.fields.get("title"))[:60]
            tag = Discriminator(key, values[:MAX_VARIANTS]) if values else None
            found.append(SchemaVariant(shape, name, tag))
        return found

    def _mapped(self) -> dict[int, tuple[list[Any], Node]]:
        """Each subtype's discriminator values and a reference to it, by the id of its schema."""
        found: dict[int, tuple[list[Any], Node]] = {}
        for part in self._parts:
            for value, target in part.at("discriminator").at("mapping").fields.items():
                is_name = not any(mark in as_text(target) for mark in ("/", "#", ".y", ".json"))
                reference = "#/components/schemas/" * is_name + as_text(target)
                if schema := self._shapes.resolver.target(reference, part.file).fields:
                    values, _ = found.setdefault(id(schema), ([], Node({"$ref": reference}, part.file)))
                    values.append(str(value))
        return found

    @cached_property
    def _stated_required(self) -> list[str]:
        return [str(name) for each in self._all("required") for name in as_list(each) if as_text(name)]

    def _inner(self, key: str) -> "Shape | None":
        schemas = [part.at(key) for part in self._parts if as_map(part.fields.get(key))]
        return self._shapes.of(*schemas) if schemas else None

    def _all(self, key: str) -> list[Any]:
        return [part.value[key] for part in self._parts if key in part.value]


def _last_name(reference: str) -> str:
    name = reference.replace("#", "/").rstrip("/").rpartition("/")[2]
    return name.removesuffix(".yml").removesuffix(".yaml").removesuffix(".json")


def _is_flat(schema: dict[str, Any]) -> bool:
    """Whether it holds no other schema, and is short."""
    return schema.keys() <= _FLAT and len(as_list(schema.get("enum"))) < 30


def _options(listed: Any) -> list[Any]:
    """Those of a `oneOf` or an `anyOf`, null aside."""
    return [each for each in as_list(listed) if as_map(each).get("type", "") not in ("null", None)]
