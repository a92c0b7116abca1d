"""Two editions of a small site, and real servers to serve them."""

import json
import re
import secrets
import shutil
import subprocess
import sys
import threading
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

import httpx2

from search import DocSearch
from search.index.layout import current_release
from tests.support import BASE_URL, build_index, environment, free_port, is_listening, wait_until

QUERY = "rotate the signing key"
MCP_HEADERS = {"Accept": "application/json, text/event-stream", "Content-Type": "application/json"}
MCP_CALL = {
    "jsonrpc": "2.0",
    "id": 1,
    "method": "tools/call",
    "params": {"name": "documentation_search", "arguments": {"query": QUERY}},
}


@dataclass
class Edition:
    docs: Path
    index: Path
    id: str
    answer: str

    def build_into(self, out):
        build_index(out, self.docs, base_url=BASE_URL)
        return out

    def arguments(self, out):
        return ["build", str(self.docs), "--out", str(out), "--base-url", BASE_URL]


def answer(index):
    return DocSearch.open(index).search(QUERY).text


def contents(folder):
    """Every name under the folder, with its time of change and its bytes."""
    paths = [folder, *folder.rglob("*")]
    return {path: (path.stat().st_mtime_ns, path.is_file() and path.read_bytes()) for path in paths}


def flip_a_byte(path):
    data = bytearray(path.read_bytes())
    data[len(data) // 2] ^= 1
    path.write_bytes(data)


def switch_to_damaged(index, edition):
    release = shutil.copytree(current_release(edition.index), index / f"release-{secrets.token_hex(8)}")
    flip_a_byte(release / "passages.jsonl")
    (index / "next").write_text(release.name)
    (index / "next").replace(index / "CURRENT")


@contextmanager
def running(command, log, variables=None, **pipes):
    """The process starts in the log's folder, so that it finds no config or token file of the checkout."""
    options = {"cwd": log.parent, "env": environment(**variables or {}), **pipes}
    with (
        log.open("wb") as stderr,
        subprocess.Popen(
            list(map(str, command)), **{"stdout": stderr, "stderr": stderr, **options}
        ) as process,
    ):
        try:
            yield process
        finally:
            process.terminate()
            with suppress(subprocess.TimeoutExpired):
                process.wait(30)
            process.kill()


def events(log, name=None):
    """Fails on a line that is not JSON."""
    records = [json.loads(line) for line in log.read_text().split("\n")[:-1]]
    return [record for record in records if name in (None, record["event"])]


@dataclass
class Server:
    process: subprocess.Popen
    port: int
    log: Path
    http: httpx2.Client

    def search(self):
        return self.http.get("/v1/search", params={"query": QUERY}).raise_for_status().text

    def call_tool(self):
        result = self.http.post("/mcp", json=MCP_CALL, headers=MCP_HEADERS).raise_for_status().json()
        return result["result"]["content"][0]["text"]

    def index_id(self):
        return self.http.get("/readyz").json()["index"]["id"]

    def metric(self, name):
        line = re.search(rf"^{re.escape(name)} (\S+)$", self.http.get("/metrics").text, re.MULTILINE)
        return float(line[1]) if line else 0


@contextmanager
def serving(index, folder, workers=1, **variables):
    port = free_port()
    log = folder / f"server-{port}.log"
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
    # A connection for each call, so that calls reach every worker.
    limits = httpx2.Limits(max_keepalive_connections=0)
    with (
        running(command, log, variables) as process,
        httpx2.Client(
            base_url=f"http://127.0.0.1:{port}", trust_env=False, timeout=60, limits=limits
        ) as http,
    ):

        def is_up():
            assert process.poll() is None, log.read_text()
            return log.read_text().count("startup complete") == workers and is_listening(port)

        wait_until(is_up)
        yield Server(process, port, log, http)


@contextmanager
def under_load(*calls):
    """Repeats each call on its own thread, and yields the growing list of results and exceptions."""
    results, done = [], threading.Event()

    def repeat(call):
        while not done.wait(0.005):
            try:
                results.append(call())
            except Exception as error:
                results.append(error)

    threads = [threading.Thread(target=repeat, args=(call,)) for call in calls]
    for thread in threads:
        thread.start()
    try:
        yield results
    finally:
        done.set()
        for thread in threads:
            thread.join()


def wait_for_a_run_of(expected, results, length=20):
    start = len(results)
    wait_until(lambda: results[start:][-length:] == [expected] * length)
