"""An example call, as it goes on the wire."""

import re
import shlex
from collections.abc import Callable, Iterator
from typing import Any
from urllib.parse import quote

from indexer.api.facts import Body, Card, Field
from indexer.api.rendering.fields import json_text
from indexer.document.pieces import one_line
from search.index.operation import Operation

_SEPARATORS = {"spaceDelimited": " ", "tabDelimited": "\t", "pipeDelimited": "|"}
_FORMS = ("application/x-www-form-urlencoded", "multipart/")
_NEEDS_QUOTES = re.compile(r"\s|^['@]")
# Placeholders and brackets stay readable.
_KEPT = "<>[]:,@/$"

Sent = list[tuple[Field, Any]]
Writer = Callable[[Any], str]


def example_call(operation: Operation, card: Card) -> str:
    """Empty when there is nothing to fill in."""
    if not operation.path:
        return json_text(operation.example) if operation.example else ""
    sent: dict[str, Sent] = {}
    for each in card.parameters:
        if each.is_required:
            sent.setdefault(each.place, []).append((each, card.examples[each.place, each.name]))
    media_type = next(iter(card.body.media_types), "") if card.body else ""
    body = _body(card.body, media_type) if card.body else ""
    if not sent and not body:
        return ""
    in_path = {each.name: _in_path(each, value, card) for each, value in sent.get("path", ())}
    target = re.sub(r"\{([^{}]*)\}", lambda match: in_path.get(match[1], match[0]), operation.path)
    query = _encoded([*sent.get("query", ()), *sent.get("querystring", ())], is_query=True)
    said = [f"{operation.method} {target}{'?' * bool(query)}{query}"]
    said += [
        f"with header {each.name}: {_joined(value, ',', _plain)}" for each, value in sent.get("header", ())
    ]
    said += [f"with cookie {each.name}={_joined(value, ',')}" for each, value in sent.get("cookie", ())]
    return one_line(" ".join([*said, body, _form(sent.get("formData", []), media_type)]))


def _in_path(field: Field, value: Any, card: Card) -> str:
    return f"<{field.name}>" if field.name in card.placeholders else _joined(value, ",")


def _body(body: Body, media_type: str) -> str:
    value = body.example
    if body.example_text:
        return body.example_text
    if value is None or (not value and not body.value.is_required):
        return ""
    if isinstance(value, dict) and media_type.lower().startswith(_FORMS):
        listed = {each.name: each for each in body.value.fields}
        return _form([(listed.get(name) or Field(name), each) for name, each in value.items()], media_type)
    # With no type to go by, a placeholder stands for the whole body, and is no JSON string.
    is_json = not media_type or "json" in media_type
    is_verbatim = isinstance(value, str) and (not is_json or not body.value.types)
    return value if is_verbatim else json_text(value)


def _form(sent: Sent, media_type: str) -> str:
    if not media_type.lower().startswith("multipart/"):
        return _encoded(sent, is_query=False)
    return " ".join(part for each, value in sent for part in _parts(each, value))


def _encoded(sent: Sent, *, is_query: bool) -> str:
    pairs = (pair for each, value in sent for pair in _pairs(each, value, _escaped, is_query=is_query))
    return "&".join(f"{_escaped(name)}={text}" for name, text in pairs)


def _parts(field: Field, value: Any) -> Iterator[str]:
    """As curl's `-F` takes them: `@` marks a file, and text with spaces is quoted as for a shell."""
    for name, text in _pairs(field, value, _plain, is_query=False):
        if _is_file(field):
            yield f"{name}=@<file>"
        else:
            yield f"{name}={shlex.quote(text) if _NEEDS_QUOTES.search(text) else text}"


def _is_file(field: Field) -> bool:
    rules = field.item_rules | field.rules
    formats = {each.format for kind in field.types for each in (kind, *kind.of)}
    held = str(rules.get("contentMediaType", "text/"))
    is_raw = "contentEncoding" not in rules and not held.startswith("text/") and "json" not in held
    is_text = all(
        each.name in ("string", "array", "null") for kind in field.types for each in (kind, *kind.of)
    )
    return "binary" in formats or rules.get("contentEncoding") == "binary" or (is_raw and is_text)


def _pairs(field: Field, value: Any, written: Writer, *, is_query: bool) -> Iterator[tuple[str, str]]:
    """With no style, a form's array repeats its name and its object is JSON."""
    name, (style, explodes) = field.name, field.style or ("form", True)
    spreads_objects = (explodes and (is_query or field.style)) or field.place == "querystring"
    if "json" in style:
        yield name, written(json_text(value))
    elif style == "deepObject":
        yield from _bracketed(name, value, written)
    elif isinstance(value, dict) and spreads_objects:
        yield from (pair for key, inner in value.items() for pair in _bracketed(key, inner, written))
    elif explodes:
        yield from ((name, written(each)) for each in (value if isinstance(value, list) else [value]))
    else:
        separator = _SEPARATORS.get(style, ",")
        yield name, _joined(value, separator if separator in ",|" else written(separator), written)


def _bracketed(name: str, value: Any, written: Writer) -> Iterator[tuple[str, str]]:
    if isinstance(value, dict | list):
        for key, each in value.items() if isinstance(value, dict) else enumerate(value):
            yield from _bracketed(f"{name}[{key}]", each, written)
    else:
        yield name, written(value)


def _plain(value: Any) -> str:
    return value if isinstance(value, str) else json_text(value)


def _escaped(value: Any) -> str:
    return quote(_plain(value), _KEPT)


def _joined(value: Any, separator: str, written: Writer = _escaped) -> str:
    if isinstance(value, dict):
        value = [each for pair in value.items() for each in pair]
    return separator.join(map(written, value if isinstance(value, list) else [value]))
