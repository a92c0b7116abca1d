"""`connect`: the set-up that each MCP client needs."""

import json
import os
import re
import shlex
import sys
from enum import StrEnum
from pathlib import Path
from typing import Annotated, Any

import typer

from search.cli.options import Index, Profile
from search.errors import InputError
from search.index.layout import DEFAULT_INDEX
from search.terminal import note, printable, show


class Client(StrEnum):
    CLAUDE_CODE = "claude-code"
    CLAUDE_DESKTOP = "claude-desktop"
    CURSOR = "cursor"
    VSCODE = "vscode"
    CODEX = "codex"


_TABLES = {Client.VSCODE: "servers", Client.CODEX: "mcp_servers"}
_BRIDGE_VARIABLE = "AUTH_HEADER"
_PLACEHOLDER = "PASTE-THE-TOKEN-HERE"


def connect(
    client: Client,
    url: Annotated[
        str | None, typer.Option(help="A running server's /mcp; else the client starts one.")
    ] = None,
    index: Index = str(DEFAULT_INDEX),
    profile: Profile = None,
    name: Annotated[str, typer.Option(help="What the client calls this server.")] = "docbudget",
    token_env: Annotated[
        str, typer.Option(help="The variable that holds the token; '' for none.")
    ] = "DOCBUDGET_TOKEN",
    write: Annotated[bool, typer.Option("--write", help="Put it in the client's own config file.")] = False,
) -> None:
    """Print the set-up for an MCP client, or write it.

    Example: python -m search connect cursor --url https://docs.example.com/mcp --write
    """
    from search.cli.client_files import write_server
    from search.tools.catalogue import profile_tools

    if profile:
        profile_tools(profile)
    if not re.fullmatch(r"[A-Za-z0-9][A-Za-z0-9_-]*", name) or not re.fullmatch(
        r"([A-Za-z_][A-Za-z0-9_]*)?", token_env
    ):
        raise InputError("--name or --token-env is not a plain name.", "Use letters, digits and underscores.")
    if url is None:
        server = _local_server(client, index, profile)
    elif client == Client.CLAUDE_DESKTOP:
        token = token_env and (_token(token_env) if write else _PLACEHOLDER)
        server = _bridged_server(_endpoint(url, profile), token)
    else:
        server = _remote_server(client, _endpoint(url, profile), token_env)
    path, table = _config_file(client), _TABLES.get(client, "mcpServers")
    if write:
        write_server(path, table, name, server, has_comments=client == Client.VSCODE, private="env" in server)
        show(f"Wrote the server '{name}' to {path}. Restart the client to use it.")
    elif client == Client.CLAUDE_CODE:
        note("Run this command, or pass --write:")
        show(_claude_command(name, server, token_env))
    else:
        note(f"Add this to {path}, or pass --write:")
        print(printable(_config_text(client, table, name, server)))


def python_command(package: str) -> list[str]:
    """-P keeps the working folder, which may hold a package of that name, off Python's path."""
    return [sys.executable, "-P", "-m", package]


def absolute_index(index: str) -> str:
    return index if "://" in index else str(Path(index).resolve())


def _local_server(client: Client, index: str, profile: str | None) -> dict[str, Any]:
    command = [*python_command("search"), "stdio", "--index", absolute_index(index)]
    # The client may start it anywhere, and it would then miss the settings in this folder.
    if (config := Path(os.environ.get("DOCBUDGET_CONFIG") or "docbudget.toml")).is_file():
        command += ["--config", str(config.resolve())]
    if "://" not in index and not Path(index).is_dir():
        note(f"warning: there is no index at {index} yet. Build it before the client starts.")
    command += ["--profile", profile] if profile else []
    stated_type = {"type": "stdio"} if client in (Client.VSCODE, Client.CLAUDE_CODE) else {}
    return {**stated_type, "command": command[0], "args": command[1:]}


def _endpoint(url: str, profile: str | None) -> str:
    if not re.fullmatch(r"https?://\S+", url) or not url.isprintable():
        raise InputError("--url is not an http(s) URL.", "Write it as https://docs.example.com/mcp.")
    url = url.rstrip("/") + "/mcp" if re.fullmatch(r"https?://[^/?]+/?", url) else url
    return url + (f"{'&' if '?' in url else '?'}profile={profile}" if profile else "")


def _remote_server(client: Client, url: str, variable: str) -> dict[str, Any]:
    server: dict[str, Any] = {"type": "http"} if client in (Client.VSCODE, Client.CLAUDE_CODE) else {}
    server["url"] = url
    if variable and client == Client.CODEX:
        server["bearer_token_env_var"] = variable
    elif variable:
        reference = variable if client == Client.CLAUDE_CODE else f"env:{variable}"
        server["headers"] = {"Authorization": f"Bearer ${{{reference}}}"}
    return server


def _bridged_server(url: str, token: str) -> dict[str, Any]:
    """Claude Desktop starts only local commands, and gives them none of the shell's variables."""
    arguments = ["-y", "mcp-remote", url, *(["--allow-http"] if url.startswith("http://") else [])]
    if not token:
        return {"command": "npx", "args": arguments}
    # On Windows an argument is split at its spaces, so the space after Bearer lies in the variable.
    arguments += ["--header", f"Authorization:${{{_BRIDGE_VARIABLE}}}"]
    return {"command": "npx", "args": arguments, "env": {_BRIDGE_VARIABLE: f"Bearer {token}"}}


def _token(variable: str) -> str:
    if not (token := os.environ.get(variable, "").strip()):
        raise InputError(
            f"{variable} is not set, and Claude Desktop needs the token itself in its config.",
            "Set it, or pass --token-env '' for a server that needs none.",
        )
    return token


def _config_file(client: Client) -> Path:
    if client == Client.CODEX:
        return Path(os.environ.get("CODEX_HOME") or Path.home() / ".codex", "config.toml")
    if client == Client.CLAUDE_DESKTOP:
        folder = typer.get_app_dir("Claude")
        # typer spells it in lower case on Linux.
        return Path(folder).with_name("Claude") / "claude_desktop_config.json"
    return Path(
        {Client.CURSOR: ".cursor/mcp.json", Client.VSCODE: ".vscode/mcp.json"}.get(client, ".mcp.json")
    )


def _claude_command(name: str, server: dict[str, Any], variable: str) -> str:
    if "url" not in server:
        return shlex.join(["claude", "mcp", "add", name, "--", server["command"], *server["args"]])
    header = f' --header "Authorization: Bearer ${variable}"' if variable else ""
    return shlex.join(["claude", "mcp", "add", "--transport", "http", name, server["url"]]) + header


def _config_text(client: Client, table: str, name: str, server: dict[str, Any]) -> str:
    import tomlkit

    config = {table: {name: server}}
    return tomlkit.dumps(config).rstrip() if client == Client.CODEX else json.dumps(config, indent=2)
