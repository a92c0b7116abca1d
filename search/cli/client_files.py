"""Puts one server into an MCP client's config file, and leaves the rest of the text as it is."""

import re
from pathlib import Path
from typing import Any

from search.cli.json_text import JsonText
from search.cli.toml_text import TomlText
from search.errors import InputError
from search.saving import editing, save_text

# How the client reaches the server. An entry's other keys, such as a timeout, are the user's.
_TRANSPORT = ("type", "command", "args", "url", "headers", "env", "bearer_token_env_var")


def write_server(
    path: Path, table: str, name: str, server: dict[str, Any], *, has_comments: bool, private: bool
) -> None:
    with editing(path) as saved:
        text = saved.removeprefix("\ufeff")
        plain = text.replace("\r\n", "\n")
        config = TomlText(plain) if path.suffix == ".toml" else JsonText(plain, has_comments=has_comments)
        try:
            entry = _table(_table(config.value(), table), name)
            config.put((table, name), _updated(entry, server))
        except (ValueError, RecursionError) as error:
            raise InputError(
                f"{path} cannot be parsed, so it was left alone: {error}.",
                "Correct it, or leave out --write and add the entry yourself.",
            ) from error
        changed = re.sub(r"\r?\n", "\r\n", config.text) if "\r\n" in text else config.text
        save_text(path, saved[: len(saved) - len(text)] + changed, private=private)


def _updated(entry: dict[str, Any], server: dict[str, Any]) -> dict[str, Any]:
    """Headers and variables that the user added stay, as long as they still apply."""
    headers = {key: value for key, value in _table(entry, "headers").items() if key != "Authorization"}
    kept = {
        "env": _table(entry, "env") if "command" in server else {},
        "headers": headers if "url" in server else {},
    }
    theirs = {key: value for key, value in entry.items() if key not in _TRANSPORT}
    return server | {key: old | server.get(key, {}) for key, old in kept.items() if old} | theirs


def _table(parent: Any, key: str) -> dict[str, Any]:
    if not isinstance(parent, dict) or not isinstance(found := parent.get(key, {}), dict):
        raise ValueError(f"'{key}' is not a table of settings, or not in one")
    return found
