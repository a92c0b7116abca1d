"""A line for each field: `- name (place, type, required, rules): description`."""

from collections.abc import Iterator
from typing import Any

import orjson

from indexer.api.facts import Case, Field, Type
from indexer.api.schema.conditions import Condition
from indexer.api.schema.keywords import GROUP
from indexer.data.values import as_json, as_text
from indexer.document.pieces import LONGEST_PIECE, prose, sentence
from indexer.markup.description import description_line
from search.index.model import Form, Piece, Role

_RULES = {
    GROUP: "{}",
    "default": "default {}",
    "minimum": "min {}",
    "exclusiveMinimum": "above {}",
    "maximum": "max {}",
    "exclusiveMaximum": "below {}",
    "multipleOf": "multiple of {}",
    "minLength": "min length {}",
    "maxLength": "max length {}",
    "minItems": "min items {}",
    "maxItems": "max items {}",
    "minProperties": "min fields {}",
    "maxProperties": "max fields {}",
    "uniqueItems": "unique items",
    "pattern": "pattern `{}`",
    "not": "not {}",
    "propertyNames": "keys match `{}`",
    "contentEncoding": "in {}",
    "contentMediaType": "holds {}",
    "readOnly": "read-only",
    "writeOnly": "write-only",
    "deprecated": "deprecated",
}
_SEPARATED = {
    "form": "comma-separated",
    "simple": "comma-separated",
    "spaceDelimited": "space-separated",
    "tabDelimited": "tab-separated",
    "pipeDelimited": "pipe-separated",
}
_LONGEST_VALUE = 200
_MOST_CONDITIONS = 10


def in_role(role: Role, pieces: list[Piece]) -> list[Piece]:
    return [piece._replace(role=role) for piece in pieces]


def line(role: Role, text: str) -> list[Piece]:
    return in_role(role, prose(text))


def item(role: Role, head: str, details: str = "", indent: int = 0) -> list[Piece]:
    """The head is a piece of its own, so that a small budget can take it alone."""
    opening = f"{'  ' * indent}- {head}"[:LONGEST_PIECE]
    first = Piece(opening, Form.ITEM, role, depth=indent, announces=head.endswith(":"))
    texts = (each.text if at else f": {each.text}" for at, each in enumerate(prose(details)))
    return [first, *(sentence(text, Form.CONTINUATION, role) for text in texts)]


def head(
    field: Field, name: str, place: str = "", *, shows_required: bool = True, shows_rules: bool = True
) -> str:
    facts = [place, type_label(field.types)]
    if shows_required and (field.is_required or field.required_in):
        facts.append(f"required for {_cases(field.required_in)}" if field.required_in else "required")
    elif shows_required and field.required_if:
        facts.append(f"required {' or '.join(map(_condition, field.required_if[:_MOST_CONDITIONS]))}")
    if field.only_in:
        facts.append(f"only for {_cases(field.only_in)}")
    facts += [rules(field)] * shows_rules
    return f"{name} ({', '.join(filter(None, facts))})" if any(facts) else name


def rules(field: Field) -> str:
    of_items = [f"each {rule}" for rule in _rules(field.item_rules) if not rule.startswith("default")]
    return ", ".join([*_rules(field.rules), *of_items, *([_style(field)] if field.style else [])])


def choices(field: Field) -> str:
    if not field.choices and not field.cases:
        return ""
    values = dict.fromkeys(_choice(field, each) for each in field.choices if each is not None)
    more = f" and {field.more_choices} more" if field.more_choices else ""
    has_others = any(each.name not in ("string", "null", "array") for each in field.types)
    is_open = bool(field.cases) or (has_others and len(field.types) > 1)
    said = [f"{'Values' if is_open else 'One of'}: {', '.join(values)}{more}."] if values else []
    named = {each.name for each in field.types}
    if any(each.tag or each.name not in named for each in field.cases):
        said.append(f"Variants: {variants(field)}.")
    return " ".join(said)


def variants(field: Field) -> str:
    return ", ".join(map(_case_in_full, field.cases))


def details(field: Field) -> str:
    text, values = description_line(field.description), choices(field)
    values += "" if field.example is None else f" For example: `{literal(field.example)}`"
    return f"{text}{'.' * (text[-1:].isalnum() and bool(values))} {values.strip()}".strip()


def nested(role: Role, owner: Field, place: str = "", prefix: str = "", indent: int = 0) -> Iterator[Piece]:
    """The owner's fields, with theirs indented under them."""
    for field in owner.fields:
        yield from field_lines(role, field, place, prefix, indent)
    yield from omitted(role, owner, indent)


def field_lines(
    role: Role, field: Field, place: str = "", prefix: str = "", indent: int = 0
) -> Iterator[Piece]:
    said = head(field, prefix + field.name, place, shows_required=role != Role.RESPONSE)
    yield from item(role, said, details(field), indent)
    yield from nested(role, field, indent=indent + 1)


def omitted(role: Role, owner: Field, indent: int = 0) -> list[Piece]:
    where = f": see {owner.listed_in}" if owner.listed_in else ""
    said = f"and {owner.more_fields} more fields{where}"
    return item(role, said, indent=indent) if owner.more_fields else []


def type_label(types: tuple[Type, ...]) -> str:
    return " or ".join(dict.fromkeys(map(_type, types)))


def literal(value: Any) -> str:
    if isinstance(value, str):
        return as_text(value[:_LONGEST_VALUE]) or '""'
    if isinstance(value, float) and value.is_integer() and abs(value) < 1e15:
        value = int(value)
    return json_text(value[:10] if isinstance(value, list) else value)[:_LONGEST_VALUE]


def json_text(value: Any) -> str:
    return orjson.dumps(as_json(value)).decode()


def _choice(field: Field, value: Any) -> str:
    meaning = field.meanings.get(value) if isinstance(value, int) else ""
    return f"{literal(value)} ({meaning})" if meaning else literal(value)


def _type(each: Type) -> str:
    if each.positions:
        return f"[{', '.join(type_label(position) or 'any' for position in each.positions)}]"
    if each.of:
        inner = type_label(each.of)
        holder = "array" if each.name == "array" else "map"
        return f"{holder} of ({inner})" if len(each.of) > 1 else f"{holder} of {inner}"
    return f"{each.format} {each.name}" if each.format else each.name


def _rules(rules: dict[str, Any]) -> list[str]:
    stated = (key for key in _RULES if key in rules) if rules else ()
    # A length of at least 0 says nothing.
    kept = (key for key in stated if rules[key] != 0 or key not in ("minLength", "minItems", "minProperties"))
    return [_RULES[key].format(literal(rules[key])) for key in kept]


def _style(field: Field) -> str:
    assert field.style
    style, explodes = field.style
    if style == "deepObject":
        return f"sent as {field.name}[{'' if _is_array(field) else 'key'}]=value"
    if explodes and style in _SEPARATED and style != "simple":
        return "repeated for each item" if _is_array(field) else "each field sent as a parameter"
    return _SEPARATED.get(style) or (
        f"sent as {style}" if "/" in style else f"{style} style{', exploded' * explodes}"
    )


def _is_array(field: Field) -> bool:
    return any(each.name == "array" for each in field.types)


def _cases(cases: list[Case]) -> str:
    """`type=A or AAAA`, or the variants' names."""
    tags = [each.tag for each in cases if each.tag]
    if len(tags) == len(cases) and len({each.key for each in tags}) == 1:
        return _having(tags[0].key, [value for each in tags for value in each.values])
    return " or ".join(dict.fromkeys(_having(*each.tag) if each.tag else each.name for each in cases))


def _case_in_full(case: Case) -> str:
    if case.tag:
        return f"{case.name} ({_having(*case.tag)})"
    return f"{case.name} (with {', '.join(case.telling)})" if case.telling else case.name


def _condition(condition: Condition) -> str:
    tests = (
        _having(name, values) if values else f"{name} is sent" for name, values in condition.deciding.items()
    )
    return f"{'unless' if condition.is_negated else 'when'} {' and '.join(tests)}"


def _having(name: str, values: list[Any]) -> str:
    return f"{name}={' or '.join(dict.fromkeys(map(literal, values)))}"
