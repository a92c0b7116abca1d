"""An example call, as it goes on the wire."""

import re
from collections.abc import Iterator
from typing import Any
from urllib.parse import quote

from indexer.api.facts import Body, Card, Field
from indexer.api.rendering.fields import json_text
from indexer.document.pieces import one_line
from search.index.operation import Operation

_SEPARATORS = {"spaceDelimited": "%20", "tabDelimited": "%09", "pipeDelimited": "|"}
# Placeholders and brackets stay readable.
_KEPT = "<>[]:,@/"


def example_call(operation: Operation, card: Card) -> str:
    """Empty when there is nothing to fill in."""
    if not operation.path:
        return json_text(operation.example) if operation.example else ""
    sent: dict[str, list[tuple[Field, Any]]] = {}
    for each in card.parameters:
        if each.is_required:
            sent.setdefault(each.place, []).append((each, card.examples[each.place, each.name]))
    body = _body(card.body) if card.body else ""
    if not sent and not body:
        return ""
    in_path = {each.name: _joined(value, ",") for each, value in sent.get("path", ())}
    target = re.sub(r"\{([^{}]*)\}", lambda match: in_path.get(match[1], match[0]), operation.path)
    query = _form([*sent.get("query", ()), *sent.get("querystring", ())])
    said = [f"{operation.method} {target}{'?' * bool(query)}{query}"]
    said += [
        f"with header {each.name}: {_joined(value, ',', _plain)}" for each, value in sent.get("header", ())
    ]
    said += [f"with cookie {each.name}={_joined(value, ',')}" for each, value in sent.get("cookie", ())]
    return one_line(" ".join([*said, body, _form(sent.get("formData", []))]))


def _body(body: Body) -> str:
    value, media_type = body.example, next(iter(body.media_types), "application/json")
    if value is None or (not value and not body.value.is_required):
        return ""
    if isinstance(value, dict) and "form" in media_type:
        pairs = (pair for name, each in value.items() for pair in _bracketed(name, each))
        return ("&" if "urlencoded" in media_type else " ").join(pairs)
    # With no type to go by, a placeholder stands for the whole body, and is no JSON string.
    is_verbatim = isinstance(value, str) and ("json" not in media_type or not body.value.types)
    return value if is_verbatim else json_text(value)


def _form(sent: list[tuple[Field, Any]]) -> str:
    pairs: list[str] = []
    for each, value in sent:
        style, explodes = each.style or ("form", True)
        if "json" in style:
            pairs.append(f"{each.name}={_escaped(json_text(value))}")
        elif style == "deepObject":
            pairs += _bracketed(each.name, value)
        elif isinstance(value, dict) and (explodes or each.place == "querystring"):
            pairs += [pair for name, inner in value.items() for pair in _bracketed(name, inner)]
        elif isinstance(value, list) and explodes:
            pairs += [f"{each.name}={_escaped(inner)}" for inner in value]
        else:
            pairs.append(f"{each.name}={_joined(value, _SEPARATORS.get(style, ','))}")
    return "&".join(pairs)


def _bracketed(name: str, value: Any) -> Iterator[str]:
    if isinstance(value, dict | list):
        for key, each in value.items() if isinstance(value, dict) else enumerate(value):
            yield from _bracketed(f"{name}[{key}]", each)
    else:
        yield f"{name}={_escaped(value)}"


def _plain(value: Any) -> str:
    return value if isinstance(value, str) else json_text(value)


def _escaped(value: Any) -> str:
    return quote(_plain(value), _KEPT)


def _joined(value: Any, separator: str, written: Any = _escaped) -> str:
    if isinstance(value, dict):
        value = [each for pair in value.items() for each in pair]
    return separator.join(map(written, value if isinstance(value, list) else [value]))
