"""An example as XML, laid out by the XML Objects of its schema."""

import re
from collections.abc import Iterable
from typing import Any
from xml.etree.ElementTree import Element, SubElement, tostring

from indexer.api.schema.fitting import fits
from indexer.api.schema.shapes import Shape
from indexer.data.values import as_map, as_text, is_true

_PLACEHOLDER = re.compile(r"<([^<>]*)>")
_LONGEST_GIVEN = 1200


def is_xml(media_type: str) -> bool:
    return media_type.partition(";")[0].strip().lower().endswith(("/xml", "+xml"))


def xml_example(value: Any, shape: Shape, given: Iterable[Any]) -> str:
    """Authors often write theirs as XML already. Empty for a value that is only text."""
    for each in (*given, shape.keywords.get("example")):
        if isinstance(each, str) and each.lstrip().startswith("<") and len(each) <= _LONGEST_GIVEN:
            return re.sub(r">\s*\n\s*<", "><", each.strip())
    if not isinstance(value, dict | list):
        return ""
    holder = Element("")
    _add(holder, shape.name or "body", value, shape, is_root=True)
    return "".join(tostring(each, encoding="unicode") for each in holder)


def _add(parent: Element, name: str, value: Any, shape: Shape | None, *, is_root: bool = False) -> None:
    stated = as_map(shape.keywords.get("xml")) if shape else {}
    shape = shape and next((each.shape for each in shape.leaves if fits(value, each.shape)), shape)
    kind = "element" if is_root else _kind(stated, value)
    if kind in ("text", "cdata"):
        parent.text = _text(value)
    elif kind == "attribute":
        parent.set(_qualified(name, stated), _text(value))
        parent.attrib |= _namespace(stated) if stated.get("prefix") else {}
    elif kind == "none":
        _fill(parent, name, value, shape)
    else:
        element = SubElement(parent, _qualified(name, stated), _namespace(stated))
        _fill(element, as_text(stated.get("name")) or name, value, shape)


def _fill(element: Element, name: str, value: Any, shape: Shape | None) -> None:
    if isinstance(value, list):
        for each in value:
            _add(element, name, each, shape.items if shape else None)
    elif isinstance(value, dict):
        for key, each in value.items():
            inner = shape and (shape.field(key) if key in shape.properties else shape.values)
            _add(element, key.strip("<>"), each, inner)
    else:
        element.text = _text(value)


def _kind(stated: dict[str, Any], value: Any) -> str:
    """As OpenAPI 3.2's `nodeType` names it."""
    if kind := as_text(stated.get("nodeType")):
        return kind
    if isinstance(value, list):
        return "element" if is_true(stated.get("wrapped")) else "none"
    return "attribute" if is_true(stated.get("attribute")) else "element"


def _qualified(name: str, stated: dict[str, Any]) -> str:
    return ":".join(filter(None, [as_text(stated.get("prefix")), as_text(stated.get("name")) or name]))


def _namespace(stated: dict[str, Any]) -> dict[str, str]:
    prefix, address = as_text(stated.get("prefix")), as_text(stated.get("namespace"))
    return {f"xmlns:{prefix}" if prefix else "xmlns": address} if address else {}


def _text(value: Any) -> str:
    """A placeholder in angle brackets would have to be escaped."""
    if isinstance(value, str):
        return f"{{{match[1]}}}" if (match := _PLACEHOLDER.fullmatch(value)) else value
    return "" if value is None else str(value).lower()
