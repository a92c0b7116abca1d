"""`connect`: the set-up that each MCP client needs."""

import json
import re
import shlex
import sys
from dataclasses import dataclass
from enum import StrEnum
from pathlib import Path
from typing import Annotated, Any

import typer

from search.cli.options import Index, Profile
from search.errors import InputError
from search.index.layout import DEFAULT_INDEX
from search.terminal import note


class Client(StrEnum):
    CLAUDE_CODE = "claude-code"
    CLAUDE_DESKTOP = "claude-desktop"
    CURSOR = "cursor"
    VSCODE = "vscode"
    CODEX = "codex"


_WHERE = {
    Client.CLAUDE_CODE: "Run this command:",
    Client.CLAUDE_DESKTOP: "Add this to claude_desktop_config.json:",
    Client.CURSOR: "Add this to .cursor/mcp.json:",
    Client.VSCODE: "Add this to .vscode/mcp.json:",
    Client.CODEX: "Add this to ~/.codex/config.toml:",
}


@dataclass
class _Remote:
    url: str
    # The name of the variable that holds the token, or empty.
    variable: str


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
) -> None:
    """Print the set-up for an MCP client.

    Example: python -m search connect cursor --url https://docs.example.com/mcp
    """
    from search.tools.catalogue import profile_tools

    if profile:
        profile_tools(profile)
    if not re.fullmatch(r"[A-Za-z0-9][A-Za-z0-9_-]*", name) or not re.fullmatch(
        r"([A-Za-z_][A-Za-z0-9_]*)?", token_env
    ):
        raise InputError("--name or --token-env is not a plain name.", "Use letters, digits and underscores.")
    if url and not re.fullmatch(r"https?://\S+", url):
        raise InputError("--url is not an http(s) URL.", "Write it as https://docs.example.com/mcp.")
    note(_WHERE[client])
    if url:
        url = url.rstrip("/") + "/mcp" if re.fullmatch(r"https?://[^/?]+/?", url) else url
        url += f"{'&' if '?' in url else '?'}profile={profile}" if profile else ""
        print(_remote_setup(client, name, _Remote(url, token_env)))
    else:
        location = index if "://" in index else str(Path(index).resolve())
        command = [sys.executable, "-m", "search", "stdio", "--index", location]
        print(_local_setup(client, name, command + (["--profile", profile] if profile else [])))


def _local_setup(client: Client, name: str, command: list[str]) -> str:
    if client == Client.CLAUDE_CODE:
        return shlex.join(["claude", "mcp", "add", name, "--", *command])
    stated_type = {"type": "stdio"} if client == Client.VSCODE else {}
    return _config(client, name, {**stated_type, "command": command[0], "args": command[1:]})


def _remote_setup(client: Client, name: str, remote: _Remote) -> str:
    url, variable = remote.url, remote.variable
    if client == Client.CLAUDE_CODE:
        header = f' --header "Authorization: Bearer ${variable}"' if variable else ""
        return shlex.join(["claude", "mcp", "add", "--transport", "http", name, url]) + header
    server: dict[str, Any] = {"type": "http", "url": url} if client == Client.VSCODE else {"url": url}
    if client == Client.CLAUDE_DESKTOP:
        # Its config file starts only local commands, so a bridge connects and expands the variable.
        header_arguments = ["--header", f"Authorization: Bearer ${{{variable}}}"] if variable else []
        server = {"command": "npx", "args": ["-y", "mcp-remote", url, *header_arguments]}
    elif variable and client == Client.CODEX:
        server["bearer_token_env_var"] = variable
    elif variable:
        server["headers"] = {"Authorization": f"Bearer ${{env:{variable}}}"}
    return _config(client, name, server)


def _config(client: Client, name: str, server: dict[str, Any]) -> str:
    if client == Client.CODEX:
        # A JSON string or list of strings is valid TOML.
        lines = (f"{key} = {json.dumps(value, ensure_ascii=False)}" for key, value in server.items())
        return "\n".join([f"[mcp_servers.{name}]", *lines])
    return json.dumps({"servers" if client == Client.VSCODE else "mcpServers": {name: server}}, indent=2)
