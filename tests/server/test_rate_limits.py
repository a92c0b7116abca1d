import time

import pytest

from search.server.personal_tokens import TokenFile
from tests.server.support import SEARCH, app_client, bearer, listening, problem, rpc, serving
from tests.support import free_port, wait_until


def statuses(client, calls, headers=None):
    return [client.get(SEARCH, headers=headers).status_code for _ in range(calls)]


@pytest.fixture
def skip_ahead(monkeypatch):
    def skip_ahead(seconds):
        clock = time.time
        monkeypatch.setattr(time, "time", lambda: clock() + seconds)

    return skip_ahead


def test_an_open_loopback_server_has_no_limit(sample_index):
    assert statuses(app_client(sample_index, calls_per_minute=1), 3) == [200] * 3


@pytest.mark.parametrize(("setting", "window"), [("calls_per_minute", 60), ("calls_per_hour", 3600)])
def test_a_refusal_gives_the_wait(sample_index, skip_ahead, setting, window):
    client = app_client(sample_index, public=True, **{setting: 2})
    assert statuses(client, 2) == [200, 200]
    response = rpc(client, "tools/list")
    wait = int(response.headers["retry-after"])
    assert problem(response) == (429, "rate_limited")
    assert window / 2 < wait <= window
    assert f"Wait {wait} seconds" in response.json()["detail"]
    assert client.get("/healthz").status_code == 200
    skip_ahead(wait)
    assert statuses(client, 1) == [200]


def test_the_wait_is_that_of_the_limit_that_lasts_longer(sample_index):
    client = app_client(sample_index, public=True, calls_per_minute=1, calls_per_hour=1)
    assert statuses(client, 1) == [200]
    assert client.get(SEARCH).json()["retryAfter"] > 60


def test_each_token_has_its_own_limit(sample_index, tmp_path):
    tokens = TokenFile(tmp_path / "tokens.json")
    secrets = [tokens.issue("same name", 1)[1] for _ in range(2)]
    client = app_client(sample_index, tokens_file=tokens.path, calls_per_minute=1)
    assert [statuses(client, 2, bearer(each)) for each in secrets] == [[200, 429]] * 2


def test_twenty_refusals_freeze_the_caller(sample_index, skip_ahead, caplog):
    client = app_client(sample_index, public=True, calls_per_minute=1, freeze_seconds=7200)
    assert statuses(client, 1) == [200]
    assert [problem(client.get(SEARCH))[1] for _ in range(20)] == ["rate_limited"] * 19 + ["caller_frozen"]
    assert caplog.messages.count("caller_frozen") == 1
    skip_ahead(3700)
    assert problem(client.get(SEARCH)) == (429, "caller_frozen")
    skip_ahead(3600)
    assert statuses(client, 2) == [200, 429]


@pytest.mark.parametrize(
    ("peer", "forwarded", "second"),
    [
        ("10.0.0.1", "192.0.2.{}", 200),
        ("10.0.0.1", "192.0.2.{}, 10.0.0.2", 200),
        ("10.0.0.1", "192.0.2.{}, 198.51.100.1", 429),
        ("198.51.100.1", "192.0.2.{}", 429),
        ("127.0.0.1", "192.0.2.{}", 429),
    ],
)
def test_forwarded_addresses_count_only_from_trusted_proxies(sample_index, peer, forwarded, second):
    client = app_client(sample_index, peer, public=True, calls_per_minute=1, trusted_proxies=["10.0.0.0/8"])
    assert statuses(client, 1, {"X-Forwarded-For": forwarded.format(1)}) == [200]
    assert statuses(client, 1, {"X-Forwarded-For": forwarded.format(2)}) == [second]


def redis_on(port, folder):
    return listening(
        ["redis-server", "--bind", "127.0.0.1", "--port", port, "--save", ""], port, folder / "redis.log"
    )


@pytest.mark.services
def test_workers_and_replicas_share_their_limits_and_freezes(sample_index, tmp_path):
    port = free_port()
    url = f"redis://127.0.0.1:{port}/0"
    variables = {"DOCBUDGET_REDIS_URL": url, "DOCBUDGET_CALLS_PER_HOUR": 10}
    with redis_on(port, tmp_path), serving(sample_index, "--public", workers=2, **variables) as server:
        # Each call has a connection of its own, so either worker may take it.
        assert statuses(server, 20, {"Connection": "close"}) == [200] * 10 + [429] * 10
        replica = app_client(sample_index, public=True, redis_url=url, calls_per_hour=10)
        assert statuses(replica, 10) == [429] * 10
        assert problem(server.get(SEARCH)) == (429, "caller_frozen")


@pytest.mark.services
def test_limits_hold_in_memory_while_redis_is_down(sample_index, tmp_path, caplog):
    caplog.set_level("INFO", "docbudget")
    port = free_port()
    settings = {"public": True, "redis_url": f"redis://127.0.0.1:{port}/0", "calls_per_hour": 2}
    client = app_client(sample_index, freeze_seconds=1, **settings)
    with redis_on(port, tmp_path):
        assert statuses(client, 3) == [200, 200, 429]
    assert statuses(client, 3) == [200, 200, 429]
    assert statuses(app_client(sample_index, **settings), 1) == [200]
    assert caplog.messages.count("redis_down") == 2
    with redis_on(port, tmp_path):
        wait_until(lambda: statuses(client, 1) == [200])
        assert "redis_back" in caplog.messages
        assert statuses(app_client(sample_index, **settings), 2) == [200, 429]
