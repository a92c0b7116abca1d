"""Puts one server into an MCP client's config file, and leaves the rest of the text as it is."""

import json
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from search.errors import InputError
from search.saving import save_text, saved_text

# How the client reaches the server. An entry's other keys, such as a timeout, are the user's.
_TRANSPORT = ("type", "command", "args", "url", "headers", "bearer_token_env_var")
_STRING = r'"(?:[^"\\]|\\.)*+"'
_COMMENT = re.compile(rf"({_STRING})|//[^\n]*|/\*.*?\*/", re.DOTALL)
_TRAILING_COMMA = re.compile(rf"({_STRING})|,(?=\s*+[\]}}])")
_SEPARATORS = re.compile(r"[\s,:]*")


def write_server(
    path: Path, table: str, name: str, server: dict[str, Any], *, has_comments: bool, private: bool
) -> None:
    saved = saved_text(path)
    text = saved.removeprefix("\ufeff")
    try:
        if path.suffix == ".toml":
            changed = _with_toml_server(text, table, name, server)
        else:
            changed = _with_json_server(text, table, name, server, has_comments)
    except (ValueError, RecursionError) as error:
        raise InputError(
            f"{path} cannot be parsed, so it was left alone: {error}.",
            "Correct it, or leave out --write and add the entry yourself.",
        ) from error
    if "\r\n" in text:
        changed = re.sub(r"\r?\n", "\r\n", changed)
    save_text(path, saved[: len(saved) - len(text)] + changed, private=private)


def _update(entry: dict[str, Any], server: dict[str, Any]) -> None:
    """Headers and variables that the user added stay, as long as they still apply."""
    headers = {key: value for key, value in _table(entry, "headers").items() if key != "Authorization"}
    kept = {"env": dict(_table(entry, "env")) if "command" in server else {}}
    kept["headers"] = headers if "url" in server else {}
    wanted = server | {key: old | server.get(key, {}) for key, old in kept.items() if old}
    for key in {*_TRANSPORT, "env"} - wanted.keys():
        entry.pop(key, None)
    entry.update({key: value for key, value in wanted.items() if entry.get(key) != value})


def _table(parent: Any, key: str) -> dict[str, Any]:
    if not isinstance(parent, dict) or not isinstance(found := parent.get(key, {}), dict):
        raise ValueError(f"'{key}' is not a table of settings, or not in one")
    return found


def _with_toml_server(text: str, table: str, name: str, server: dict[str, Any]) -> str:
    import tomlkit
    from tomlkit.exceptions import TOMLKitError
    from tomlkit.items import InlineTable

    try:
        document = tomlkit.parse(text)
    except TOMLKitError as error:
        raise ValueError(str(error)) from error
    servers = _table(document, table)
    if name in servers:
        _update(_table(servers, name), server)
    elif isinstance(servers, InlineTable):
        servers[name] = server
    else:
        return "\n\n".join(filter(None, [text.rstrip(), tomlkit.dumps({table: {name: server}})]))
    return tomlkit.dumps(document)


def _with_json_server(text: str, table: str, name: str, server: dict[str, Any], has_comments: bool) -> str:
    bare = _blanked(_COMMENT, text) if has_comments else text
    if not bare.strip():
        return "\n".join(filter(None, [text.strip(), json.dumps({table: {name: server}}, indent=2)])) + "\n"
    plain = _blanked(_TRAILING_COMMA, bare) if has_comments else bare
    entry = _table(_table(json.loads(plain), table), name)
    _update(entry, server)
    start = plain.index("{")
    value: dict[str, Any] = {table: {name: entry}}
    for key in (table, name):
        spans = dict(_members(plain, start))
        value = value[key]
        if key not in spans:
            break
        start, end = spans[key]
    else:
        return text[:start] + _dumped(value, _indent_at(text, start)) + text[end:]
    # As the first member, so that no comment or trailing comma is in the way.
    outer = _indent_at(text, start)
    inner = max(_indent_at(text, min(spans.values())[0]) if spans else "", outer + "  ", key=len)
    member = f"\n{inner}{json.dumps(key)}: {_dumped(value, inner)}" + ("," if spans else f"\n{outer}")
    return text[: start + 1] + member + text[start + 1 :]


def _blanked(pattern: re.Pattern[str], text: str) -> str:
    """Every position stays where it was."""
    return pattern.sub(lambda found: found[1] or re.sub(r"[^\n]", " ", found[0]), text)


def _members(text: str, start: int) -> Iterator[tuple[str, tuple[int, int]]]:
    """Each key of the valid object at `start`, and the span of its value."""

    def after_separators(at: int) -> int:
        found = _SEPARATORS.match(text, at)
        return found.end() if found else at

    decode, end = json.JSONDecoder().raw_decode, start + 1
    while text[at := after_separators(end)] != "}":
        key, end = decode(text, at)
        _, end = decode(text, at := after_separators(end))
        yield key, (at, end)


def _indent_at(text: str, position: int) -> str:
    line = text[text.rfind("\n", 0, position) + 1 : position]
    return line[: len(line) - len(line.lstrip())]


def _dumped(value: object, indent: str) -> str:
    return json.dumps(value, indent=2).replace("\n", f"\n{indent}")
