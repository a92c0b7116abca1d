from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.server.issuer import KEYS, METADATA, PUBLIC_URL, new_key
from tests.server.support import ACTIVE_TOKEN, SEARCH, TOKENS, bearer, metric, problem, serving
from tests.support import wait_until

AGE = "docbudget_issuer_keys_age_seconds"
FAILED = 'docbudget_issuer_fetches_total{result="failed"}'
UNAVAILABLE = (503, "issuer_unavailable")


def status(client, headers):
    return client.get(SEARCH, headers=headers).status_code


def test_a_known_key_never_waits_for_a_fetch(client_with, issuer):
    client = client_with(oauth_jwks_url=f"{issuer.url}/keys")
    assert status(client, issuer.token()) == 200
    issuer.answering.clear()
    with ThreadPoolExecutor(4) as pool:
        strangers = [pool.submit(status, client, issuer.strangers_token()) for _ in range(4)]
        wait_until(lambda: len(issuer.requests) == 2)
        assert status(client, issuer.token()) == 200
        assert metric(client, FAILED) == 0  # the fetch still hangs
        assert [each.result() for each in strangers] == [503] * 4
    assert len(issuer.requests) == 2


def test_the_last_good_keys_serve_for_the_stated_time(client_with, issuer):
    client = client_with(oauth_key_cache_seconds=4)
    assert status(client, issuer.token()) == 200
    working, issuer.documents = issuer.documents, {METADATA: 500, KEYS: 500}
    wait_until(lambda: metric(client, FAILED))
    assert status(client, issuer.token()) == 200
    wait_until(lambda: metric(client, AGE) > 4)
    assert problem(client.get(SEARCH, headers=issuer.token())) == UNAVAILABLE
    issuer.documents = working
    wait_until(lambda: status(client, issuer.token()) == 200)
    assert metric(client, AGE) < 4


def test_a_withdrawn_key_stops_working_with_no_call_to_prompt_it(client_with, issuer):
    client, old = client_with(oauth_key_cache_seconds=2), issuer.token()
    assert status(client, old) == 200
    issuer.publish("second", new_key(), "ES256")
    wait_until(lambda: issuer.requests.count(KEYS) >= 3)
    assert status(client, old) == 401


def test_unknown_keys_in_an_outage_cost_few_fetches_and_one_log_line(sample_index, issuer):
    variables = {"DOCBUDGET_OAUTH_ISSUER": issuer.url, "DOCBUDGET_PUBLIC_URL": PUBLIC_URL}
    with serving(sample_index, **variables) as server:
        assert status(server, issuer.token()) == 200
        issuer.documents[KEYS] = 500
        assert {status(server, issuer.strangers_token()) for _ in range(30)} == {503}
        assert issuer.requests.count(KEYS) <= 5
        (logged,) = server.events("issuer_unreachable")
        assert "500" in logged["reason"] and logged["url"].endswith(KEYS)
        assert status(server, issuer.token()) == server.get("/readyz").status_code == 200


def test_an_issuer_that_hangs_from_the_start(client_with, issuer):
    issuer.answering.clear()
    client = client_with()
    with ThreadPoolExecutor(10) as pool:
        readiness = pool.submit(client.get, "/readyz")
        assert set(pool.map(lambda _: status(client, issuer.token()), range(9))) == {503}
    assert problem(readiness.result()) == UNAVAILABLE
    assert metric(client, FAILED) == 0  # they did not wait for the fetch to give up
    assert metric(client, AGE) == float("inf")
    issuer.answering.set()
    wait_until(lambda: client.get("/readyz").is_success)


def test_personal_tokens_need_no_issuer(client_with, issuer):
    issuer.documents.clear()
    client = client_with(tokens_file=TOKENS)
    assert status(client, bearer(ACTIVE_TOKEN)) == client.get("/readyz").status_code == 200


@pytest.mark.parametrize(
    ("path", "document", "cause"),
    [
        (METADATA, b'{"jwks_uri": "ht', "metadata is not a JSON object"),
        (METADATA, {"jwks_uri": None}, "no http(s) jwks_uri"),
        (METADATA, {"jwks_uri": "keys.json"}, "no http(s) jwks_uri"),
        (METADATA, 500, "500"),
        (KEYS, 404, "404"),
        (KEYS, b"<html>", "key set is not a JSON object"),
        (KEYS, [1], "key set is not a JSON object"),
        (KEYS, {"keys": []}, "no usable public key"),
        pytest.param(KEYS, b" " * 2**21, "too large", id="huge"),
    ],
)
def test_a_broken_issuer_gives_503_with_the_cause(client_with, issuer, path, document, cause):
    issuer.documents[path] = document
    response = client_with().get(SEARCH, headers=issuer.token())
    assert problem(response) == UNAVAILABLE
    assert cause in response.json()["detail"]


def test_discovery_is_repeated(client_with, issuer):
    issuer.documents[METADATA] = {"jwks_uri": f"{issuer.url}/wrong"}
    client = client_with()
    assert status(client, issuer.token()) == 503
    issuer.documents[METADATA] = {"jwks_uri": f"{issuer.url}/keys"}
    wait_until(lambda: status(client, issuer.token()) == 200)
