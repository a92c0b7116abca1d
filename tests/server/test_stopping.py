"""The end of a server's input, and signals."""

import json
import signal
import subprocess
import sys
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from itertools import count

import pytest

from tests.server.support import events, running, serving
from tests.support import environment, free_port, run, wait_until

INITIALIZE = {
    "method": "initialize",
    "params": {
        "protocolVersion": "2025-06-18",
        "capabilities": {},
        "clientInfo": {"name": "t", "version": "1"},
    },
}
CALL = {"name": "documentation_search", "arguments": {"query": "deployment", "tokenBudget": 2400}}


def line(**message):
    return json.dumps({"jsonrpc": "2.0", **message}).encode() + b"\n"


def stdio(index):
    return [sys.executable, "-m", "search", "stdio", "--index", index]


def piped(index, folder, *lines):
    opening = b"\xef\xbb\xbf" + line(id=0, **INITIALIZE) + line(method="notifications/initialized")
    options = {"capture_output": True, "check": True, "cwd": folder, "env": environment(), "timeout": 120}
    done = subprocess.run(stdio(index), input=opening + b"".join(lines).rstrip(), **options)
    return list(map(json.loads, done.stdout.splitlines()))[1:], list(
        map(json.loads, done.stderr.splitlines())
    )


def test_stdio_answers_everything_before_its_input_ends(sample_index, tmp_path):
    calls = [line(id=number, method="tools/call", params=CALL) for number in range(1, 41)]
    replies, logged = piped(sample_index, tmp_path, *calls)
    assert [reply["id"] for reply in replies] == list(range(1, 41))
    assert all("deployment" in reply["result"]["content"][0]["text"] for reply in replies)
    assert not logged


def test_stdio_reports_a_malformed_line_and_goes_on(sample_index, tmp_path):
    lines = [b"{oops\n", b"\r\n", b"\xff\n", b"[1]\n", line(id=7), line(id=[1], method="ping")]
    replies, logged = piped(
        sample_index, tmp_path, *lines, line(id=8, method="nope"), line(id=9, method="ping")
    )
    assert [(reply["id"], reply.get("error", {}).get("code")) for reply in replies] == [
        *[(None, -32700)] * 2,
        *[(None, -32600), (7, -32600), (None, -32600), (8, -32601), (9, None)],
    ]
    assert [each["line"] for each in logged if each["event"] == "malformed_line"] == [3, 5, 6, 7, 8]


def test_stdio_is_not_held_up_by_a_request_for_a_stream(sample_index, tmp_path):
    listen = line(id=1, method="subscriptions/listen", params={"notifications": {"toolsListChanged": True}})
    cancel = line(method="notifications/cancelled", params={"requestId": 1})
    replies, _ = piped(sample_index, tmp_path, listen, cancel, line(id=2, method="ping"))
    assert [reply["id"] for reply in replies] == [1, 2]


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_stdio_stops_on_a_signal_with_its_input_open(sample_index, tmp_path, number):
    log = tmp_path / "log"
    with running(stdio(sample_index), log, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as process:
        process.stdin.write(line(id=0, **INITIALIZE))
        process.stdin.flush()
        assert json.loads(process.stdout.readline())["id"] == 0
        process.send_signal(number)
        assert process.wait(30) == 0
    assert not log.read_text()


@pytest.fixture
def temporary(tmp_path):
    (tmp_path / "temporary").mkdir()
    return tmp_path / "temporary"


@pytest.mark.parametrize("workers", [1, 2])
def test_sigterm_exits_with_0_and_leaves_nothing(sample_index, temporary, workers):
    with serving(sample_index, workers=workers, TMPDIR=temporary) as server:
        server.process.terminate()
        assert server.process.wait(60) == 0
        assert {each["level"] for each in server.events()} == {"info"}
    assert not list(temporary.iterdir())


class StallingBucket(SimpleHTTPRequestHandler):
    """Serves a folder as a bucket. After `whole_downloads` of an artifact, the next ones stall."""

    def copyfile(self, source, target):
        bucket = self.server
        if self.path.endswith(".tar.gz") and next(bucket.downloads) >= bucket.whole_downloads:
            target.write(source.read(100))
            bucket.stalled.set()
            bucket.closing.wait()
        else:
            super().copyfile(source, target)

    def log_message(self, *_):
        pass


@pytest.fixture
def bucket(sample_index, tmp_path):
    assert run("indexer", "publish", tmp_path / "s3" / "docs", "--index", sample_index).returncode == 0
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(StallingBucket, directory=tmp_path / "s3")) as bucket:
        bucket.downloads, bucket.stalled, bucket.closing = count(), threading.Event(), threading.Event()
        threading.Thread(target=bucket.serve_forever, args=(0.01,)).start()
        yield bucket
        bucket.closing.set()
        bucket.shutdown()


@pytest.mark.parametrize(
    ("workers", "whole_downloads", "is_reload"),
    [(1, 0, False), (2, 1, False), (1, 1, True), (2, 3, True)],
    ids=["start", "start of a worker", "reload", "reload of a worker"],
)
def test_sigterm_during_a_download(bucket, temporary, tmp_path, workers, whole_downloads, is_reload):
    bucket.whole_downloads, log = whole_downloads, tmp_path / "log"
    variables = {
        "TMPDIR": temporary,
        "AWS_ENDPOINT_URL": f"http://127.0.0.1:{bucket.server_port}",
        "AWS_ACCESS_KEY_ID": "testing",
        "AWS_SECRET_ACCESS_KEY": "testing",
        "AWS_DEFAULT_REGION": "us-east-1",
        "AWS_EC2_METADATA_DISABLED": "true",
    }
    flags = ["--index", "s3://docs", "--port", free_port(), "--workers", workers]
    with running([sys.executable, "-m", "search", "serve", *flags], log, variables) as process:
        if is_reload:
            wait_until(lambda: log.read_text().count("startup complete") == workers)
            pointer = tmp_path / "s3" / "docs" / "current.json"
            (tmp_path / "next").write_text(json.dumps(json.loads(pointer.read_text()) | {"sha256": "0" * 64}))
            (tmp_path / "next").replace(pointer)
        assert bucket.stalled.wait(60), log.read_text()
        assert list(temporary.iterdir())
        process.terminate()
        assert process.wait(25) == 0  # sooner than the download would time out
    assert not list(temporary.iterdir())
    assert {each["level"] for each in events(log)} <= {"info"}
