"""Changes one table in TOML text. All other text stays, and so does every comment.

tomlkit reads and writes the values. Its own editing drops the comments of what it replaces, and fails on
a table that is spread over dotted keys.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import tomlkit
from tomlkit.exceptions import TOMLKitError

_Keys = tuple[str, ...]
_STRING_OR_COMMENT = re.compile(
    r'''"""(?:\\.|[^\\])*?"{3,5}|\'{3}.*?\'{3,5}|"(?:\\.|[^"\\])*+"|'[^']*+'|(?P<comment>#[^\n]*)''',
    re.DOTALL,
)


@dataclass
class _Statement:
    """A header, or a key with its value, on one line or more."""

    text: str
    # The table that it lies in or opens.
    table: _Keys
    # None for a line that states nothing.
    path: _Keys | None = None

    def is_under(self, path: _Keys) -> bool:
        return self.path is not None and self.path[: len(path)] == path

    @property
    def is_header(self) -> bool:
        return self.path == self.table

    def assign(self, value: Any) -> None:
        masked = _masked(self.text)
        start, end = masked.index("=") + 1, len(masked.rstrip())
        self.text = f"{_comments(self.text[:end])}{self.text[:start]} {_inline(value)}{self.text[end:]}"


class TomlText:
    def __init__(self, text: str) -> None:
        self.text = text

    def value(self) -> dict[str, Any]:
        try:
            return tomlkit.parse(self.text).unwrap()
        except TOMLKitError as error:
            raise ValueError(str(error)) from error

    def put(self, path: _Keys, table: dict[str, Any]) -> None:
        wanted = self.value()
        parent = _found(wanted, path[:-1])
        old, parent[path[-1]] = parent.get(path[-1], {}), table
        if old == table:
            return
        statements = list(_statements(self.text if self.text.endswith("\n") else f"{self.text}\n"))
        for each in statements:
            if each.path and not each.is_header and path[: len(each.path)] == each.path:
                # The table is written inline, or lies in one that is.
                each.assign(_found(wanted, each.path))
                break
        else:
            _change_keys(statements, path, old, table)
        self.text = "".join(each.text for each in statements).lstrip("\n")
        if self.value() != wanted:
            raise ValueError("the entry is written in a way that cannot be changed safely")


def _change_keys(statements: list[_Statement], path: _Keys, old: dict[str, Any], new: dict[str, Any]) -> None:
    due = {key: value for key, value in new.items() if old.get(key) != value}
    stale = [key for key in old if old[key] != new.get(key)]
    for key in stale:
        for each in (each for each in statements if each.is_under((*path, key))):
            if key in due and each.path == (*path, key) and not each.is_header:
                each.assign(due.pop(key))
            else:
                each.text = _comments(each.text)
    # The last that lies in the table itself or above it, where a further key means the same.
    anchors = [each for each in statements if each.is_under(path) and len(each.table) <= len(path)]
    if anchors:
        anchors[-1].text += _assignments(path[len(anchors[-1].table) :], due)
    elif due:
        statements.append(_Statement(f"\n[{tomlkit.key(path).as_string()}]\n{_assignments((), due)}", path))


def _statements(text: str) -> Iterator[_Statement]:
    masked, start = _masked(text), 0
    table: _Keys = ()
    depth = 0
    for found in re.finditer(r"[\[\]{}\n]", masked):
        depth += {"[": 1, "{": 1, "]": -1, "}": -1}.get(found[0], 0)
        if depth or found[0] != "\n":
            continue
        line, bare, start = text[start : found.end()], masked[start : found.end()], found.end()
        if bare.lstrip().startswith("["):
            table = _keys(line[bare.rindex("[") + 1 : bare.index("]")])
            yield _Statement(line, table, table)
        else:
            yield _Statement(line, table, table + _keys(line[: bare.index("=")]) if bare.strip() else None)


def _masked(text: str) -> str:
    """With strings as filler and comments as spaces, so that all punctuation left is TOML's own."""
    return _STRING_OR_COMMENT.sub(lambda found: (" " if found["comment"] else "_") * len(found[0]), text)


def _comments(text: str) -> str:
    return "".join(f"{each['comment']}\n" for each in _STRING_OR_COMMENT.finditer(text) if each["comment"])


def _keys(dotted: str) -> _Keys:
    keys, value = [], tomlkit.parse(f"{dotted} = 0").unwrap()
    while isinstance(value, dict):
        ((key, value),) = value.items()
        keys.append(key)
    return tuple(keys)


def _found(table: dict[str, Any], path: _Keys) -> dict[str, Any]:
    for key in path:
        table = table.setdefault(key, {})
    return table


def _assignments(prefix: _Keys, values: dict[str, Any]) -> str:
    return "".join(f"{tomlkit.key([*prefix, key]).as_string()} = {_inline(values[key])}\n" for key in values)


def _inline(value: Any) -> str:
    if isinstance(value, dict):
        members = (f"{tomlkit.key(key).as_string()} = {_inline(each)}" for key, each in value.items())
        return f"{{{', '.join(members)}}}"
    return (
        f"[{', '.join(map(_inline, value))}]" if isinstance(value, list) else tomlkit.item(value).as_string()
    )
