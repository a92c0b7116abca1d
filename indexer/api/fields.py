"""Shapes as the fields that a card lists: how deep, and how often what many operations share."""

from collections import Counter
from copy import copy
from dataclasses import dataclass
from itertools import islice
from typing import Any, Literal

from indexer.api.facts import Case, Field, Type
from indexer.api.schema.keywords import GROUP, LABEL
from indexer.api.schema.shapes import Discriminator, SchemaVariant, Shape
from indexer.data.values import as_map, as_text

LEVELS = 3
REQUIRED_LEVELS = 5
MOST_CHOICES = 30
# Every listing has room for this many fields. Past it, each field is listed only `REPEATS` times in a spec.
FIELDS = 60
REQUIRED_FIELDS = 120
REPEATS = 10
_LONG_DESCRIPTION = 2000
_FLAGS = ("deprecated", "readOnly", "writeOnly", "uniqueItems")
_TYPE_LEVELS = 3
_FEW_FIELDS = 4

Direction = Literal["sent", "returned"]
_HIDDEN: dict[Direction, str] = {"sent": "readOnly", "returned": "writeOnly"}


@dataclass
class _Listing:
    owner: str
    hidden: str
    levels: int
    room: int = FIELDS
    # Where every input has a named type, those near the top and the small ones are spelled out.
    opens_named: bool = False
    count: int = 0
    required_count: int = 0

    def has_room(self, is_needed: bool) -> bool:
        """What a call needs has room of its own, so that optional fields cannot crowd it out."""
        return self.required_count < REQUIRED_FIELDS if is_needed else self.count < self.room

    def shows_only_required(self, shape: Shape, level: int) -> bool:
        """A named schema has an entry of its own, so below the top only what a call needs is repeated."""
        is_opened = self.opens_named and (level == 1 or len(shape.properties) <= _FEW_FIELDS)
        return level >= self.levels or (level > 0 and not is_opened and is_named(shape))

    def follows_required(self, level: int) -> bool:
        """Only what is sent can be needed for a call."""
        return self.hidden == _HIDDEN["sent"] and level < REQUIRED_LEVELS


class _Member:
    """A field of an object. `sharing` are the positions of the variants in which it is the same."""

    def __init__(self, name: str, owners: list[Shape], sharing: list[int]) -> None:
        self.name, self.sharing, self.parent = name, sharing, owners[sharing[0]]
        self.requiring = [at for at in sharing if name in owners[at].required]
        conditions = () if self.requiring else self.parent.conditions
        self.conditions = [each for each in conditions if name in each.required]

    def is_demanded(self) -> bool:
        """A condition on required fields is one that every caller must consider."""
        required = self.parent.required.keys()
        return bool(self.requiring) or any(each.deciding.keys() <= required for each in self.conditions)

    def is_an_alternative(self) -> bool:
        """Whether it is one of several fields of which a caller must send one."""
        return any(self.name in each for each in self.parent.required_groups)

    def as_written(self) -> object:
        """Every place that refers to the field shares this object, so its repeats can be counted."""
        schemas = self.parent.properties[self.name]
        return schemas[0].value if schemas else self.name


class Fields:
    def __init__(self) -> None:
        self._repeats: Counter[int] = Counter()
        self._first_owners: dict[int, str] = {}
        self._listings: dict[tuple[object, ...], tuple[int, Field]] = {}
        self._types: dict[tuple[Shape, int], tuple[Type, ...]] = {}

    def listed(
        self,
        name: str,
        shape: Shape,
        owner: str,
        direction: Direction,
        *,
        required: bool,
        levels: int = LEVELS,
        opens_named: bool = False,
    ) -> Field:
        """A value with its fields. `owner` names the entry that will show them."""
        key = name, shape, direction, required, levels, opens_named
        count, found = self._listings.get(key) or (0, Field(name))
        # Once all that may be repeated has been, a listing no longer changes.
        if count <= REPEATS:
            found = self._field(name, shape, required)
            found.is_needed = required
            listing = _Listing(owner, _HIDDEN[direction], levels, opens_named=opens_named)
            self._fill(found, shape, listing, required)
            self._listings[key] = count + 1, found
        # The caller changes the value and its own fields but nothing deeper, so only those are copied.
        found = copy(found)
        found.fields = list(map(copy, found.fields))
        return found

    def keys(self, shape: Shape, direction: Direction = "returned") -> list[str]:
        """The names of the first fields of a value or its items, whatever its variant."""
        inner = shape.items or shape
        owners = [each.shape for each in inner.leaves[:MOST_CHOICES]] or [inner]
        pairs = islice(((name, each) for each in owners for name in each.properties), 2 * FIELDS)
        names = (name for name, each in pairs if not each.field(name).says(_HIDDEN[direction]))
        return list(dict.fromkeys(as_text(name)[:200] for name in names))

    def defined(self, name: str, shape: Shape) -> Field:
        """For a named schema's own entry, which has every field and every value."""
        found = self._field(name, shape, False)
        found.types = _labelled(shape) or self._spelled_out(shape, 0)
        if shape.choices and self.may_repeat(shape.choices):
            found.choices, found.more_choices = shape.choices, 0
        own = as_map(shape.keywords.get("properties"))
        room = FIELDS + len(own) if self.may_repeat(own) else FIELDS
        self._fill(found, shape, _Listing(name, "", LEVELS, room), binding=False)
        return found

    def may_repeat(self, shared: object) -> bool:
        """Keeps an index in proportion to its spec, however many places refer to one long part."""
        self._repeats[id(shared)] += 1
        return self._repeats[id(shared)] <= REPEATS

    def text(self, value: object) -> str:
        text = value if isinstance(value, str) else ""
        is_whole = len(text) <= _LONG_DESCRIPTION or self.may_repeat(text)
        return text if is_whole else text[: _LONG_DESCRIPTION // 4].rpartition(" ")[0] + " …"

    def types(self, shape: Shape, level: int = 0) -> tuple[Type, ...]:
        if (shape, level) not in self._types:
            is_scalar = shape.types and shape.types[0] not in ("object", "array")
            null = (Type("null"),) if shape.is_nullable else ()
            named = (Type(shape.name), *null) if shape.name and not is_scalar else ()
            self._types[shape, level] = _labelled(shape) or named or self._spelled_out(shape, level)
        return self._types[shape, level]

    def _spelled_out(self, shape: Shape, level: int) -> tuple[Type, ...]:
        if level > _TYPE_LEVELS:
            return tuple(map(Type, shape.types))
        found: list[Type] = []
        for each in shape.leaves[:MOST_CHOICES]:
            typed = self._spelled_out if each.shape.name == shape.name else self.types
            found += typed(each.shape, level + 1)
        for name in () if found else shape.types:
            inner = shape.items if name == "array" else shape.values if name == "object" else None
            of = self.types(inner, level + 1) if inner and not shape.properties else ()
            positions = shape.positions[:MOST_CHOICES] if name == "array" else ()
            is_file = shape.keywords.get("type") == "file"
            stated = "binary" if is_file else as_text(shape.keywords.get("format"))
            stated = stated[:40] if name in ("string", "integer", "number") else ""
            found.append(Type(name, stated, of, tuple(self.types(each, level + 1) for each in positions)))
        if found and shape.is_nullable:
            found.append(Type("null"))
        return tuple(sorted(dict.fromkeys(found), key=lambda each: each.name == "null"))[:MOST_CHOICES]

    def _field(self, name: str, shape: Shape, required: bool) -> Field:
        found = Field(as_text(name)[:200], self.types(shape), is_required=required, rules=_rules(shape))
        found.description = self.text(shape.keywords.get("description"))
        # A shape's own enum narrows those of its variants, so theirs count only where it has none.
        held = [shape] if shape.choices else [each.shape for each in shape.leaves] or [shape]
        for items in [each.items for each in held if each.items]:
            held += [each.shape for each in items.leaves] or [items]
        if shape.items:
            found.item_rules = _rules(shape.items)
        for each in held:
            if values := each.choices:
                is_whole = len(values) <= MOST_CHOICES or (not each.name and self.may_repeat(values))
                found.choices += values if is_whole else values[:MOST_CHOICES]
                if len(values) == 1 and isinstance(values[0], int) and each is not shape:
                    found.meanings[values[0]] = as_text(each.keywords.get("title"))[:60]
                found.more_choices += 0 if is_whole else len(values) - MOST_CHOICES
        return found

    def _fill(
        self, owner: Field, shape: Shape, listing: _Listing, binding: bool, trail: tuple[Shape, ...] = ()
    ) -> None:
        """`binding` holds while everything from the top down to here is required."""
        shape, owner.step = holder(shape)
        if not shape.properties and not shape.leaves:
            return
        only_required = listing.shows_only_required(shape, len(trail))
        binding = binding and listing.follows_required(len(trail))
        if shape in trail or (only_required and not binding):
            return
        owners, cases = self._split_into_cases(owner, shape)
        binding = binding and _is_always_an_object(shape)
        for name, sharing in _grouped(owners, only_required):
            member = _Member(name, owners, sharing)
            is_needed = binding and (member.is_demanded() or member.is_an_alternative())
            if not self._admits(member, listing, is_needed):
                owner.more_fields += 1
                owner.listed_in = shape.name or self._first_owners.get(id(member.as_written()), "")
                continue
            inner = member.parent.field(name)
            if inner.says(listing.hidden) or (only_required and not is_needed):
                continue
            child = self._child(member, inner, listing, is_needed)
            _place_in_cases(child, member, cases)
            self._fill(child, inner, listing, is_needed and member.is_demanded(), (*trail, shape))
            owner.fields.append(child)

    def _split_into_cases(self, owner: Field, shape: Shape) -> tuple[list[Shape], list[Case]]:
        """The shapes that have the value's fields, and a case for each if a caller must tell them apart."""
        held = [(each, *holder(each.shape)) for each in shape.leaves]
        variants = [SchemaVariant(inner, each.name, each.tag) for each, inner, _ in held if inner.properties]
        owner.step += next((step for _, inner, step in held if inner.properties), "")
        cases = _cases(variants) if len(variants) > 1 or any(each.tag for each in variants) else []
        owner.cases = cases if len(cases) <= FIELDS or self.may_repeat(shape) else cases[:FIELDS]
        return [each.shape for each in variants] or [shape], cases

    def _admits(self, member: _Member, listing: _Listing, is_needed: bool) -> bool:
        """The first entry to list a field is remembered, so that those without room can point to it."""
        written = member.as_written()
        if not listing.has_room(is_needed) and not self.may_repeat(written):
            return False
        self._first_owners.setdefault(id(written), listing.owner)
        return True

    def _child(self, member: _Member, shape: Shape, listing: _Listing, is_needed: bool) -> Field:
        listing.count += 1
        if is_needed:
            listing.required_count += 1
        child = self._field(member.name, shape, member.requiring == member.sharing)
        child.is_needed, child.required_if = is_needed, member.conditions
        return child


def _labelled(shape: Shape) -> tuple[Type, ...]:
    label = as_text(shape.keywords.get(LABEL))[:200]
    return (Type(label),) if label else ()


def _is_always_an_object(shape: Shape) -> bool:
    """What one kind of value requires is not needed when a value of another kind will do."""
    kinds = (holder(each.shape)[0] for each in shape.leaves)
    return all(each.properties or each.types == ["null"] for each in kinds)


def _place_in_cases(child: Field, member: _Member, cases: list[Case]) -> None:
    """A field that not all cases have or require names those that do. A discriminator offers their values."""
    if not cases:
        return
    own = [cases[at] for at in member.sharing]
    tags = (each.tag for each in own if each.tag and each.tag.key == member.name)
    child.choices = child.choices or [value for tag in tags for value in tag.values]
    child.only_in = own if len(own) < len(cases) else []
    child.required_in = [] if child.is_required else [cases[at] for at in member.requiring]


def is_named(shape: Shape) -> bool:
    """Whether entries of their own list all its fields."""
    inner = [holder(each.shape)[0] for each in shape.leaves]
    return bool(shape.name or (inner and all(each.name or not each.properties for each in inner)))


def holder(shape: Shape) -> tuple[Shape, str]:
    """What has the fields of an array or a map, and the step that leads there."""
    step = ""
    while not shape.properties and (inner := shape.items or shape.values) and len(step) < 2 * _TYPE_LEVELS:
        shape, step = inner, step + ("[]" if shape.items else ".*")
    return shape, step


def _grouped(owners: list[Shape], only_required: bool) -> list[tuple[str, list[int]]]:
    """Each field, and the positions of the variants in which it is the same. Required ones come first."""
    if len(owners) == 1:
        optional = () if only_required else owners[0].properties
        return [(name, [0]) for name in {**owners[0].required, **dict.fromkeys(optional)}]
    groups: dict[tuple[object, ...], tuple[str, list[int]]] = {}
    for is_required in (True,) if only_required else (True, False):
        for at, owner in enumerate(owners):
            for name, schemas in owner.properties.items():
                if (name in owner.required) == is_required:
                    key = name, *(each.fields.get("$ref") or _look(each.value) for each in schemas)
                    groups.setdefault(tuple(map(str, key)), (name, []))[1].append(at)
    return sorted(groups.values(), key=lambda group: len(group[1]) < len(owners))


def _look(schema: Any) -> object:
    """Authors copy a simple field from variant to variant."""
    is_simple = isinstance(schema, dict) and all(
        isinstance(each, str | int | float) for each in schema.values()
    )
    return hash(tuple(schema.items())) if is_simple else id(schema)


def _cases(variants: list[SchemaVariant]) -> list[Case]:
    names = Counter(each.name for each in variants)
    tags = [each.tag or _constant(each.shape) for each in variants]
    is_telling = len(set(map(repr, tags))) > 1 or len(tags) == 1
    first, *others = (each.shape.required for each in variants)
    shared = set(first).intersection(*others)
    cases = []
    for at, (each, tag) in enumerate(zip(variants, tags, strict=True), start=1):
        name = each.name if each.name and names[each.name] == 1 else f"{each.name or 'variant'} {at}"
        own = tuple(key for key in islice(each.shape.required, FIELDS) if key not in shared)
        cases.append(Case(name, tag if is_telling else None, () if each.name else own[:3]))
    return cases


def _constant(shape: Shape) -> Discriminator | None:
    """With no discriminator, a required field that has one possible value serves as one."""
    fields = ((name, shape.field(name).choices) for name in islice(shape.required, MOST_CHOICES))
    return next((Discriminator(name, choices) for name, choices in fields if len(choices) == 1), None)


def _rules(shape: Shape) -> dict[str, Any]:
    keywords = shape.keywords
    rules: dict[str, Any] = dict(shape.bounds)
    for key in ("pattern", "default", "contentEncoding", "contentMediaType", GROUP):
        if keywords.get(key) not in (None, "", [], {}):
            rules[key] = keywords[key]
    refused = as_map(keywords.get("not"))
    if values := refused.get("enum", refused.get("const")):
        rules["not"] = values
    names = as_map(keywords.get("propertyNames")).get("pattern")
    if names := names or "|".join(islice(as_map(keywords.get("patternProperties")), MOST_CHOICES)):
        rules["propertyNames"] = names
    return rules | {flag: True for flag in _FLAGS if flag in keywords and shape.says(flag)}
