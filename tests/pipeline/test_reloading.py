import json
import subprocess
import sys

from search.server import live
from search.server.metrics import Metrics
from tests.pipeline.helpers import (
    MCP_CALL,
    call_tool,
    contents,
    search,
    switch_to_damaged,
    under_load,
    wait_for_a_run_of,
)
from tests.server.support import events, running, serving
from tests.support import wait_until


def follow_generations(index, old, new, log, calls, reloads):
    """A new generation, a damaged one, then a sound one, all under calls. `reloads` counts them by result."""
    with under_load(*calls) as answers:
        wait_for_a_run_of(old.answer, answers)
        new.build_into(index)
        wait_until(lambda: reloads("ok") == 1)
        wait_for_a_run_of(new.answer, answers)

        start = len(answers)
        switch_to_damaged(index, old)
        wait_until(lambda: reloads("failed") == 1)
        wait_for_a_run_of(new.answer, answers)
        assert set(answers[start:]) == {new.answer}

        old.build_into(index)
        wait_until(lambda: reloads("ok") == 2)
        wait_for_a_run_of(old.answer, answers)
    assert set(answers) == {old.answer, new.answer}
    failure = events(log, "reload_failed")[0]
    assert failure["serving"] == new.id
    assert "passages.jsonl" in failure["reason"]


def test_every_http_worker_follows_sound_generations_only(old, new, tmp_path):
    index = old.build_into(tmp_path / "index")
    with serving(index, folder=tmp_path, workers=2) as server:

        def reloads(result):
            return server.metric(f'docbudget_reloads_total{{result="{result}"}}') / 2

        follow_generations(
            index, old, new, server.log, [lambda: search(server), lambda: call_tool(server)], reloads
        )
        server.process.terminate()
        assert server.process.wait(60) == 0
    assert len(events(server.log, "reloaded")) == 4, "the supervisor follows the index too"


def test_stdio_follows_sound_generations_only(old, new, tmp_path):
    index, log = old.build_into(tmp_path / "index"), tmp_path / "log"
    command = [sys.executable, "-m", "search", "stdio", "--index", index]
    with running(command, log, stdin=subprocess.PIPE, stdout=subprocess.PIPE, encoding="utf-8") as process:

        def send(**message):
            print(json.dumps({"jsonrpc": "2.0", **message}), file=process.stdin, flush=True)
            return json.loads(process.stdout.readline())["result"] if "id" in message else None

        def reloads(result):
            return len(events(log, "reloaded" if result == "ok" else "reload_failed"))

        client = {"name": "test", "version": "1"}
        hello = {"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": client}
        send(id=0, method="initialize", params=hello)
        send(method="notifications/initialized")
        follow_generations(index, old, new, log, [lambda: send(**MCP_CALL)["content"][0]["text"]], reloads)
        process.stdin.close()
        assert process.wait(60) == 0


def test_a_read_only_folder_is_served_and_not_touched(old, tmp_path):
    index = old.build_into(tmp_path / "index")
    modes = {path: path.stat().st_mode for path in contents(index)}
    # A server often runs as another user than the build.
    assert all(mode & 0o044 == modes[index] & 0o044 for path, mode in modes.items() if path.suffix != ".lock")
    for path, mode in modes.items():
        path.chmod(mode & ~0o222)
    # Modes do not hold root back, so the folder is compared as well.
    before = contents(index)
    try:
        with serving(index, folder=tmp_path) as server:
            assert search(server) == old.answer
        assert contents(index) == before
    finally:
        for path, mode in modes.items():
            path.chmod(mode)


def test_a_generation_that_arrives_during_a_retry_is_loaded_once(old, new, tmp_path, monkeypatch):
    monkeypatch.setattr(live, "_POLL_SECONDS", 3600)
    monkeypatch.setattr(live, "_RETRY_SECONDS", 0)
    index = old.build_into(tmp_path / "index")
    followed = live.LiveIndex(str(index), 1.0, Metrics())
    switch_to_damaged(index, old)
    followed.refresh()
    with monkeypatch.context() as retry:
        opened = followed._open
        retry.setattr(followed, "_open", lambda: new.build_into(index) and opened())
        followed.refresh()
    assert followed.engine.snapshot.manifest.id == old.id
    followed.refresh()
    assert followed.engine.snapshot.manifest.id == new.id
