"""Two editions of a small site, and calls that tell them apart."""

import secrets
import shutil
import threading
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from search import DocSearch
from search.index.layout import current_generation
from tests.server.support import MCP_HEADERS
from tests.support import BASE_URL, build_index, wait_until

QUERY = "rotate the signing key"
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
    generation = shutil.copytree(current_generation(edition.index), index / f"release-{secrets.token_hex(8)}")
    flip_a_byte(generation / "passages.jsonl")
    (index / "next").write_text(generation.name)
    (index / "next").replace(index / "CURRENT")


def search(server):
    return server.get("/v1/search", params={"query": QUERY}).raise_for_status().text


def call_tool(server):
    result = server.post("/mcp", json=MCP_CALL, headers=MCP_HEADERS).raise_for_status().json()
    return result["result"]["content"][0]["text"]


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
