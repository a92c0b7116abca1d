"""MCP calls under load."""

import asyncio
import re
import time
from itertools import cycle
from pathlib import Path
from statistics import quantiles

import orjson

from bench.speed.processes import free_port, listening, python, resident

_CONNECTIONS = 16
_WARM_UP_SECONDS = 10


def compare_servers(index: Path, queries: list[str], seconds: float) -> None:
    ours = python("-m", "search", "serve", "--index", index)
    commands = {
        "the SDK with a constant": python("-m", "bench.speed.constant_server"),
        "one worker": [*ours, "--port"],
        "two workers": [*ours, "--workers", "2", "--port"],
    }
    for name, command in commands.items():
        port = free_port()
        with listening([*command, str(port)], port) as pid:
            asyncio.run(_load(port, queries, _WARM_UP_SECONDS))
            before = resident(pid)
            times, errors = asyncio.run(_load(port, queries, seconds))
            print(
                f"MCP, {name}: {len(times) / seconds:.0f} calls/s, p99 {quantiles(times, n=100)[98]:.0f} ms, "
                f"{errors} errors; resident {before:.0f} MB before and {resident(pid):.0f} MB after"
            )


async def _load(port: int, queries: list[str], seconds: float) -> tuple[list[float], int]:
    """Plain sockets, so that the load generator leaves the cores to the server."""
    requests, deadline = cycle([_request(port, query) for query in queries]), time.perf_counter() + seconds
    times, failures = [], []

    async def connection() -> None:
        reader, writer = await asyncio.open_connection("127.0.0.1", port)
        while (started := time.perf_counter()) < deadline:
            writer.write(next(requests))
            head = await reader.readuntil(b"\r\n\r\n")
            body = await reader.readexactly(int(re.search(rb"(?i)content-length: (\d+)", head)[1]))
            times.append(1000 * (time.perf_counter() - started))
            result = orjson.loads(body).get("result") if head.startswith(b"HTTP/1.1 200") else None
            failures.append(not result or result.get("isError", False))
        writer.close()

    await asyncio.gather(*(connection() for _ in range(_CONNECTIONS)))
    return times, sum(failures)


def _request(port: int, query: str) -> bytes:
    params = {"name": "documentation_search", "arguments": {"query": query}}
    body = orjson.dumps({"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": params})
    head = (
        f"POST /mcp HTTP/1.1\r\nHost: 127.0.0.1:{port}\r\nContent-Type: application/json\r\n"
        "Accept: application/json, text/event-stream\r\nMCP-Protocol-Version: 2025-11-25\r\n"
        f"Content-Length: {len(body)}\r\n\r\n"
    )
    return head.encode() + body
