"""MCP calls under load."""

import asyncio
import re
import time
from contextlib import ExitStack
from itertools import cycle
from pathlib import Path
from statistics import quantiles
from typing import NamedTuple

import orjson

from bench.speed.processes import free_port, listening, python, resident

_CONNECTIONS = 16
_WARM_UP_SECONDS = 12
_TURNS = 6


class Call(NamedTuple):
    milliseconds: float
    failed: bool


def compare_servers(index: Path, queries: list[str], seconds: float) -> None:
    ours = python("-m", "search", "serve", "--index", index)
    commands = {
        "the SDK with a constant": python("-m", "bench.speed.constant_server"),
        "one worker": [*ours, "--port"],
        "two workers": [*ours, "--workers", "2", "--port"],
    }
    ports, pids = {}, {}
    with ExitStack() as stack:
        for name, command in commands.items():
            port = ports[name] = free_port()
            pids[name] = stack.enter_context(listening([*command, str(port)], port))
        _load_in_turns(ports, queries, _WARM_UP_SECONDS)
        before = {name: resident(pid) for name, pid in pids.items()}
        for name, calls in _load_in_turns(ports, queries, seconds).items():
            times, failures = zip(*calls, strict=True)
            print(
                f"MCP, {name}: {len(times) / seconds:.0f} calls/s, p99 {quantiles(times, n=100)[98]:.0f} ms, "
                f"{sum(failures)} errors; resident {before[name]:.0f} MB before "
                f"and {resident(pids[name]):.0f} MB after"
            )


def _load_in_turns(ports: dict[str, int], queries: list[str], seconds: float) -> dict[str, list[Call]]:
    """A busy moment on the machine falls on all alike, and a worker that starts late gets connections too."""
    calls: dict[str, list[Call]] = {name: [] for name in ports}
    for _ in range(_TURNS):
        for name, port in ports.items():
            calls[name] += asyncio.run(_load(port, queries, seconds / _TURNS))
    return calls


async def _load(port: int, queries: list[str], seconds: float) -> list[Call]:
    """Plain sockets, so that the load generator leaves the cores to the server."""
    requests, deadline = cycle([_request(port, query) for query in queries]), time.perf_counter() + seconds
    calls = []

    async def connection() -> None:
        reader, writer = await asyncio.open_connection("127.0.0.1", port)
        while (started := time.perf_counter()) < deadline:
            writer.write(next(requests))
            head = await reader.readuntil(b"\r\n\r\n")
            body = await reader.readexactly(int(re.search(rb"(?i)content-length: (\d+)", head)[1]))
            milliseconds = 1000 * (time.perf_counter() - started)
            result = orjson.loads(body).get("result") if head.startswith(b"HTTP/1.1 200") else None
            calls.append(Call(milliseconds, not result or result.get("isError", False)))
        writer.close()

    await asyncio.gather(*(connection() for _ in range(_CONNECTIONS)))
    return calls


def _request(port: int, query: str) -> bytes:
    params = {"name": "documentation_search", "arguments": {"query": query}}
    body = orjson.dumps({"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": params})
    head = (
        f"POST /mcp HTTP/1.1\r\nHost: 127.0.0.1:{port}\r\nContent-Type: application/json\r\n"
        "Accept: application/json, text/event-stream\r\nMCP-Protocol-Version: 2025-11-25\r\n"
        f"Content-Length: {len(body)}\r\n\r\n"
    )
    return head.encode() + body
