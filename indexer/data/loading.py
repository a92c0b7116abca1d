"""JSON and YAML as plain data, within limits, and with no repeated key lost."""

import json
import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import orjson
import yaml

from indexer.data.values import as_list, as_map
from search.errors import InputError

MAX_DEPTH = 200
MAX_ALIASED_VALUES = 5_000_000

_CONSTANTS = {"true": True, "false": False, "null": None, "~": None, "": None}
# A number is read only if it prints back the same, so `007` and `1.10` stay text, as `no` does.
_NUMBER = re.compile(r"-?(?:0|[1-9]\d{0,17})(\.\d{0,8}[1-9])?")


class RepeatedKey(str):
    """A key that its map already has. It equals only itself, so both values stay."""

    __hash__ = object.__hash__
    __eq__ = object.__eq__


def load_data(text: str, path: Path) -> Any:
    return load_json(text, path) if path.suffix.lower() == ".json" else load_yaml(text, path)


def load_json(text: str, path: Path) -> Any:
    try:
        # orjson is the stricter judge, but only the standard parser shows repeated keys.
        level = [orjson.loads(text)]
    except orjson.JSONDecodeError as error:
        if "depth" in error.msg:
            raise _too_deep(path, error.lineno) from error
        raise InputError(
            f"{path}:{error.lineno}: not valid JSON: {error.msg}.", "Correct that line."
        ) from error
    for _ in range(MAX_DEPTH + 1):
        containers = (
            each.values() if type(each) is dict else each for each in level if type(each) in (dict, list)
        )
        if not (level := [child for children in containers for child in children]):
            return json.loads(text, object_pairs_hook=_mapping)
    raise _too_deep(path, 1)


def _mapping(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    mapping = dict(pairs)
    if len(mapping) < len(pairs):
        mapping = {}
        for key, value in pairs:
            mapping[RepeatedKey(key) if key in mapping else key] = value
    return mapping


def load_yaml(text: str, path: Path) -> Any:
    """A stream of several documents gives a list of them."""
    try:
        documents = _from_events(yaml.parse(text, yaml.CSafeLoader), path)
    except yaml.YAMLError as error:
        mark = getattr(error, "problem_mark", None)
        problem = getattr(error, "problem", None) or getattr(error, "reason", "unreadable")
        line = mark.line + 1 if mark else 1
        if "depth" in str(problem):
            raise _too_deep(path, line) from error
        raise InputError(f"{path}:{line}: not valid YAML: {problem}.", "Correct that line.") from error
    documents = [each for each in documents if each is not None]
    return documents[0] if len(documents) == 1 else documents or None


@dataclass
class _Collection:
    anchor: str | None = None
    items: list[Any] = field(default_factory=list)
    size: int = 1
    depth: int = 1


def _from_events(events: Iterable[Any], path: Path) -> list[Any]:
    """Built from the parser's events, so that limits apply before anything recurses or expands."""
    stack = [_Collection()]
    anchors: dict[str, tuple[Any, int, int]] = {}
    aliased = 0
    for event in events:
        kind = type(event)
        if kind is yaml.ScalarEvent:
            value = event.value if event.style else _plain(event.value)
            size, depth, anchor = 1, 0, event.anchor
        elif kind is yaml.MappingStartEvent or kind is yaml.SequenceStartEvent:
            stack.append(_Collection(event.anchor))
            if len(stack) > MAX_DEPTH + 1:
                raise _too_deep(path, event.start_mark.line + 1)
            continue
        elif kind is yaml.MappingEndEvent or kind is yaml.SequenceEndEvent:
            done = stack.pop()
            value = done.items if kind is yaml.SequenceEndEvent else _yaml_mapping(done.items)
            size, depth, anchor = done.size, done.depth, done.anchor
        elif kind is yaml.AliasEvent:
            where = f"{path}:{event.start_mark.line + 1}"
            if event.anchor not in anchors:
                raise InputError(
                    f"{where}: the alias *{event.anchor} follows no finished anchor.", "Define it first."
                )
            (value, size, depth), anchor = anchors[event.anchor], None
            aliased += size
            if aliased > MAX_ALIASED_VALUES:
                raise InputError(
                    f"{where}: aliases expand past the limit of {MAX_ALIASED_VALUES:,} values.", "Use fewer."
                )
            if len(stack) + depth > MAX_DEPTH + 1:
                raise _too_deep(path, event.start_mark.line + 1)
        else:
            continue
        if anchor:
            anchors[anchor] = value, size, depth
        parent = stack[-1]
        parent.items.append(value)
        parent.size += size
        parent.depth = max(parent.depth, depth + 1)
    return stack[0].items


def _plain(text: str) -> Any:
    if text.lower() in _CONSTANTS:
        return _CONSTANTS[text.lower()]
    if number := _NUMBER.fullmatch(text):
        return float(text) if number[1] else int(text)
    return text


def _yaml_mapping(items: list[Any]) -> dict[str, Any]:
    mapping = _mapping(list(zip(map(str, items[::2]), items[1::2], strict=True)))
    merged = mapping.pop("<<", None)
    for inherited in as_list(merged) or [merged]:
        for key, value in as_map(inherited).items():
            mapping.setdefault(key, value)
    return mapping


def _too_deep(path: Path, line: int) -> InputError:
    return InputError(f"{path}:{line}: nested deeper than the limit of {MAX_DEPTH} levels.", "Flatten it.")
