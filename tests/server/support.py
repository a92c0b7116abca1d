"""Real server processes, and ways to call them."""

import subprocess
import sys
import tempfile
from contextlib import contextmanager
from pathlib import Path

import httpx2
from starlette.testclient import TestClient

from search import create_app
from tests.support import count, environment, free_port, is_listening, wait_until

TOKENS = Path(__file__).parent / "fixtures" / "tokens-format-1.json"
ACTIVE_TOKEN = "dbt_fixture-active"
SEARCH = "/v1/search?query=token&tokenBudget=100"
MCP_HEADERS = {"Accept": "application/json, text/event-stream", "Content-Type": "application/json"}


@contextmanager
def listening(command, port, **options):
    """Runs the command for the block, from when it accepts connections."""
    with tempfile.TemporaryFile() as output:
        process = subprocess.Popen(list(map(str, command)), stdout=output, stderr=output, **options)

        def is_up():
            if process.poll() is not None:
                output.seek(0)
                raise AssertionError(output.read().decode())
            return is_listening(port)

        try:
            wait_until(is_up)
            yield
        finally:
            process.terminate()
            process.wait(60)


@contextmanager
def serving(index, *flags, cwd=None, **variables):
    """A client of `python -m search serve`."""
    port = free_port()
    command = [sys.executable, "-m", "search", "serve", "--index", index, "--port", port, *flags]
    with (
        listening(command, port, cwd=cwd or index.parent, env=environment(**variables)),
        httpx2.Client(base_url=f"http://127.0.0.1:{port}", trust_env=False, timeout=60) as client,
    ):
        yield client


def app_client(index, address="127.0.0.1", **settings):
    """A client of the app in this process, for tests that need settings of their own."""
    return TestClient(create_app(index, **settings), "http://localhost", client=(address, 1))


def rpc(client, method, params=None, path="/mcp", headers=None):
    body = {"jsonrpc": "2.0", "id": 1, "method": method, "params": params or {}}
    return client.post(path, json=body, headers=MCP_HEADERS | (headers or {}))


def bearer(token):
    return {"Authorization": f"Bearer {token}"}


def problem(response):
    """The status and code of an RFC 9457 refusal, whose form it checks."""
    body = response.json()
    assert response.headers["content-type"] == "application/problem+json"
    assert body["status"] == response.status_code
    assert body["type"] and body["title"] and body["detail"]
    assert count(response.text) <= 100
    return response.status_code, body["code"]
