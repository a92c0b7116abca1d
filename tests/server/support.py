"""Real server processes, and ways to call them."""

import json
import re
import subprocess
import sys
import tempfile
from contextlib import contextmanager, suppress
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
def running(command, log, variables=None, **pipes):
    """The process starts in the log's folder, so that it finds no config or token file of the checkout."""
    with log.open("wb") as output:
        options = {"cwd": log.parent, "env": environment(**variables or {}), "stdout": output, **pipes}
        with subprocess.Popen(list(map(str, command)), stderr=output, **options) as process:
            try:
                yield process
            finally:
                process.terminate()
                with suppress(subprocess.TimeoutExpired):
                    process.wait(30)
                process.kill()


@contextmanager
def listening(command, port, log, variables=None, **pipes):
    """Runs the command for the block, from when it accepts connections."""
    with running(command, log, variables, **pipes) as process:

        def is_up():
            assert process.poll() is None, log.read_text()
            return is_listening(port)

        wait_until(is_up)
        yield process


def events(log, name=None):
    """Fails on a line that is not JSON."""
    records = [json.loads(line) for line in log.read_text().split("\n")[:-1]]
    return [record for record in records if name in (None, record["event"])]


class Server(httpx2.Client):
    """A server process, and a client of it."""

    def __init__(self, process, port, log):
        # A connection for each call, so that calls reach every worker.
        limits = httpx2.Limits(max_keepalive_connections=0)
        super().__init__(base_url=f"http://127.0.0.1:{port}", trust_env=False, timeout=60, limits=limits)
        self.process, self.port, self.log = process, port, log

    def events(self, name=None):
        return events(self.log, name)

    def index_id(self):
        return self.get("/readyz").json()["index"]["id"]

    def metric(self, name):
        return metric(self, name)


@contextmanager
def serving(index, *flags, folder=None, workers=1, **variables):
    """`python -m search serve`, started in `folder`, once every worker is up."""
    port = free_port()
    command = [
        sys.executable,
        "-m",
        "search",
        "serve",
        "--index",
        index,
        "--port",
        port,
        "--workers",
        workers,
    ]
    with tempfile.TemporaryDirectory() as elsewhere:
        log = Path(folder or elsewhere, f"server-{port}.log")
        with listening([*command, *flags], port, log, variables) as process:
            wait_until(lambda: log.read_text().count("startup complete") == workers)
            with Server(process, port, log) as server:
                yield server


def app_client(index, address="127.0.0.1", **settings):
    """A client of the app in this process, for tests that need settings of their own."""
    return TestClient(create_app(index, **settings), "http://localhost", client=(address, 1))


def metric(client, name):
    line = re.search(rf"^{re.escape(name)} (\S+)$", client.get("/metrics").text, re.MULTILINE)
    return float(line[1]) if line else 0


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
