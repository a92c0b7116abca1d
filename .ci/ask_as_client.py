"""Starts the server in an .mcp.json as a client does, from another folder, and prints one search."""

import json
import sys
import tempfile
from pathlib import Path

import anyio
from mcp import Client, StdioServerParameters


async def ask(config: Path, query: str) -> None:
    entry = json.loads(config.read_bytes())["mcpServers"]["docbudget"]
    with tempfile.TemporaryDirectory() as elsewhere:
        server = StdioServerParameters(command=entry["command"], args=entry["args"], cwd=elsewhere)
        async with Client(server) as client:
            print((await client.call_tool("documentation_search", {"query": query})).content[0].text)


anyio.run(ask, Path(sys.argv[1]), sys.argv[2])
