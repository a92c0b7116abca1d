"""MCP on stdin and stdout.

Requests are answered one at a time and in order, so all have their reply when the input ends. The main
thread only waits and writes, so a signal stops it at any point.
"""

import logging
import sys
import threading
from collections.abc import Iterator
from queue import SimpleQueue
from typing import Any

import anyio
import orjson
from anyio.from_thread import start_blocking_portal
from mcp import types
from mcp.shared.message import SessionMessage

from search.server.logs import event
from search.server.mcp_server import new_server
from search.server.service import Service


class _MalformedLineError(Exception):
    def __init__(self, code: int, message: str, request_id: Any = None) -> None:
        super().__init__(message)
        request_id = request_id if type(request_id) in (int, str) else None
        self.reply = types.JSONRPCError(
            jsonrpc="2.0", id=request_id, error=types.ErrorData(code=code, message=message)
        )


def serve_stdio(service: Service) -> None:
    server = new_server(service, service.settings.profile)
    requests, incoming = anyio.create_memory_object_stream[SessionMessage | Exception]()
    outgoing, replies = anyio.create_memory_object_stream[SessionMessage]()
    with start_blocking_portal() as portal:
        running = portal.start_task_soon(
            server.run, incoming, outgoing, server.create_initialization_options()
        )
        for number, line in enumerate(_input_lines(), 1):
            if not line.strip():
                continue
            try:
                message = _parse(line)
            except _MalformedLineError as error:
                event("malformed_line", logging.WARNING, line=number, reason=str(error))
                _write(error.reply)
                continue
            portal.call(requests.send, SessionMessage(message))
            is_waiting = isinstance(message, types.JSONRPCRequest)
            while is_waiting:
                _write(reply := portal.call(replies.receive).message)
                is_waiting = isinstance(reply, types.JSONRPCNotification)
        portal.call(requests.aclose)
        running.result()


def _input_lines() -> Iterator[bytes]:
    """Read ahead, or a client that writes everything before it reads would fill both pipes."""
    lines: SimpleQueue[bytes | None] = SimpleQueue()

    def read() -> None:
        try:
            # Not sys.stdin itself: Python aborts at exit if a thread still holds that one's lock.
            with open(sys.stdin.fileno(), "rb", closefd=False) as stdin:
                for line in stdin:
                    lines.put(line)
        finally:
            lines.put(None)

    threading.Thread(target=read, name="docbudget-stdin", daemon=True).start()
    return iter(lines.get, None)


def _parse(line: bytes) -> types.JSONRPCMessage:
    try:
        value = orjson.loads(line.decode("utf-8-sig", errors="replace"))
    except orjson.JSONDecodeError as error:
        raise _MalformedLineError(types.PARSE_ERROR, "Parse error: send one JSON object a line.") from error
    request_id = value.get("id") if isinstance(value, dict) else None
    invalid = _MalformedLineError(
        types.INVALID_REQUEST, "Invalid request: not a JSON-RPC message.", request_id
    )
    try:
        message = types.jsonrpc_message_adapter.validate_python(value, by_name=False)
    except ValueError as error:
        raise invalid from error
    # A request with a bad id passes for a notification, and its sender would wait for ever.
    is_notification = isinstance(message, types.JSONRPCNotification)
    if is_notification and "id" in value and not value["method"].startswith("notifications/"):
        raise invalid
    return message


def _write(message: types.JSONRPCMessage) -> None:
    sys.stdout.buffer.write(message.model_dump_json(by_alias=True, exclude_unset=True).encode() + b"\n")
    sys.stdout.buffer.flush()
