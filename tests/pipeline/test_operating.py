import json
import socket

import pytest

from search.server.personal_tokens import TokenFile
from tests.pipeline.helpers import MCP_CALL, QUERY
from tests.server.support import events, serving
from tests.support import count, is_listening, run, wait_until, write_files


@pytest.fixture(scope="module")
def used(old, tmp_path_factory):
    """A server that needs a token, after two matches, four misses and two refusals; and that token."""
    folder = tmp_path_factory.mktemp("operating")
    _, secret = TokenFile(folder / "tokens.json").issue("agent", 1)
    write_files(folder, {"docbudget.toml": '[server]\ntokens_file = "tokens.json"\nquery_log = "unused"\n'})
    with serving(old.index, folder=folder, DOCBUDGET_QUERY_LOG=folder / "queries.jsonl") as server:
        headers = {"Authorization": f"Bearer {secret}"}
        for query in (QUERY, "zebra  Stripes", "zebra stripes", "quokka", "xylophone", f"{QUERY} {secret}"):
            server.get("/v1/search", params={"query": query}, headers=headers).raise_for_status()
        server.get("/v1/search", params={"query": "key", "tokenBudget": 1}, headers=headers)
        server.get(f"/v1/{secret}", params={"token": secret}, headers={"Authorization": "Bearer s3cr3t"})
        wait_until(lambda: len(events(server.log, "request")) == 8)
        yield server, secret


def test_probes_need_no_token_and_name_the_index(used, old):
    server, _ = used
    assert server.get("/healthz", headers={"Host": "any.example"}).json() == {"status": "ok"}
    assert server.index_id() == old.id


def test_metrics_count_answers_misses_and_refusals(used, old):
    server, _ = used
    tool = '{tool="documentation_search"}'
    assert server.metric(f"docbudget_call_seconds_count{tool}") == 6
    assert server.metric(f"docbudget_answer_tokens_sum{tool}") > count(old.answer)
    assert server.metric(f"docbudget_no_match_total{tool}") == 4
    for code in ("invalid_budget", "invalid_token"):
        assert server.metric(f'docbudget_refusals_total{{code="{code}"}}') == 1


def test_logs_are_json_and_hold_no_credential(used):
    server, secret = used
    assert [each["status"] for each in events(server.log, "request")] == [200] * 6 + [422, 401]
    assert all({"time", "level", "event"} <= each.keys() for each in events(server.log))
    written = server.log.read_text() + (server.log.parent / "queries.jsonl").read_text()
    assert secret[4:] not in written
    assert "s3cr3t" not in written


def test_misses_lists_the_commonest_first(used):
    folder = used[0].log.parent
    assert not (folder / "unused").exists()
    log = folder / "torn.jsonl"
    log.write_text((folder / "queries.jsonl").read_text() + '{"time": "20')
    result = run("search", "misses", log, "--limit", 2, "--json")
    commonest = [{"query": "zebra stripes", "count": 2}, {"query": "quokka", "count": 1}]
    found = json.loads(result.stdout)
    assert (found["queries"], found["misses"]) == (6, commonest)
    assert {each["callers"] for each in found["gaps"]} == {1}
    assert "warning" in result.stderr


def test_sigterm_lets_a_call_in_flight_finish(old, tmp_path):
    body = json.dumps(MCP_CALL).encode()
    head = (
        "POST /mcp HTTP/1.1\r\nHost: localhost\r\nContent-Type: application/json\r\nExpect: 100-continue\r\n"
        f"Accept: application/json, text/event-stream\r\nContent-Length: {len(body)}\r\n\r\n"
    )
    with (
        serving(old.index, folder=tmp_path) as server,
        socket.create_connection(("127.0.0.1", server.port), timeout=60) as connection,
        connection.makefile("rb") as replies,
    ):
        connection.sendall(head.encode())
        assert b"100 Continue" in replies.readline()
        server.process.terminate()
        wait_until(lambda: not is_listening(server.port))
        connection.sendall(body)
        result = json.loads(replies.read().rpartition(b"\r\n\r\n")[2])["result"]
        assert result["content"][0]["text"] == old.answer
        assert server.process.wait(60) == 0
    assert {each["level"] for each in events(server.log)} == {"info"}
    assert list(tmp_path.iterdir()) == [server.log]  # no query log unless it is asked for
