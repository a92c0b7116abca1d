import json
import re
import time

import pytest
from cryptography.hazmat.primitives.asymmetric import ec, ed25519, rsa

from tests.server.issuer import PUBLIC_URL, new_key
from tests.server.support import ACTIVE_TOKEN, SEARCH, TOKENS, bearer, problem, rpc


@pytest.mark.parametrize(
    "claims",
    [
        {},
        {"scope": None, "scp": ["docs:read"]},
        {"scope": "openid", "scp": "docs:read"},
        {"aud": ["other", f"{PUBLIC_URL}/mcp"]},
        {"kid": None},
    ],
)
def test_a_good_token(client_with, issuer, claims):
    client, headers = client_with(), issuer.token(**claims)
    assert client.get(SEARCH, headers=headers).status_code == 200
    assert rpc(client, "tools/list", headers=headers).status_code == 200


def test_the_issuers_clock_may_be_ahead_but_expiry_is_exact(client_with, issuer):
    client, now = client_with(), time.time()
    assert client.get(SEARCH, headers=issuer.token(nbf=now + 10, iat=now + 10)).status_code == 200
    assert client.get(SEARCH, headers=issuer.token(exp=now - 2)).status_code == 401


def test_a_key_serves_every_algorithm_of_its_type_unless_it_states_one(client_with, issuer):
    issuer.publish("rsa", rsa.generate_private_key(65537, 2048), "RS256")
    assert client_with().get(SEARCH, headers=issuer.token(algorithm="PS256")).status_code == 200
    issuer.documents["/realm/keys"]["keys"][0]["alg"] = "RS256"
    assert client_with().get(SEARCH, headers=issuer.token(algorithm="PS256")).status_code == 401


def test_unusable_keys_are_skipped(client_with, issuer):
    issuer.publish("edwards", ed25519.Ed25519PrivateKey.generate(), "EdDSA")
    issuer.documents["/realm/keys"]["keys"][:0] = [
        {"kty": "RSA", "alg": "none", "kid": "edwards"},
        {"kty": "oct", "k": "c2VjcmV0"},
        {"kty": "RSA", "n": 5, "e": None},
        {"kty": "EC", "crv": ["P-256"]},
        {"kty": "EC", "crv": "P-256", "x": "AA", "y": "!"},
        *({}, None, "key", 7),
    ]
    assert client_with().get(SEARCH, headers=issuer.token()).status_code == 200


def test_a_key_set_with_empty_members_and_a_byte_order_mark(client_with, issuer):
    published = issuer.documents["/realm/keys"]
    published["keys"][0].update({"d": None, "alg": None, "key_ops": [], "x5c": []})
    issuer.documents["/realm/keys"] = json.dumps(published).encode("utf-8-sig")
    assert client_with().get(SEARCH, headers=issuer.token()).status_code == 200


@pytest.mark.parametrize("purpose", [{"use": "enc"}, {"key_ops": ["encrypt"]}])
def test_a_key_for_another_purpose_signs_nothing(client_with, issuer, purpose):
    issuer.documents["/realm/keys"]["keys"][0].update(purpose)
    assert client_with().get(SEARCH, headers=issuer.token()).status_code == 503


@pytest.mark.parametrize(
    ("changed", "reason"),
    [
        ({"key": new_key()}, "signature"),
        ({"key": new_key(), "kid": None}, "signature"),
        ({"key": "s" * 32, "algorithm": "HS256"}, "public-key"),
        ({"key": ec.generate_private_key(ec.SECP384R1()), "algorithm": "ES384"}, "signature"),
        ({"algorithm": "none"}, "public-key"),
        ({"iss": "https://other.example"}, "another issuer"),
        ({"iss": None}, "no iss"),
        ({"aud": "https://other.example/mcp"}, "another audience"),
        ({"aud": None}, "no aud"),
        ({"exp": 1}, "expired"),
        ({"exp": None}, "no exp"),
        ({"nbf": 2**40}, "not valid yet"),
    ],
)
def test_a_bad_token_is_refused_and_the_reason_logged(client_with, issuer, caplog, changed, reason):
    caplog.set_level("INFO", "docbudget")
    response = client_with().get(SEARCH, headers=issuer.token(**changed))
    assert problem(response) == (401, "invalid_token")
    assert 'error="invalid_token"' in response.headers["www-authenticate"]
    (request,) = [record.facts for record in caplog.records if record.msg == "request"]
    assert reason in request["reason"]


@pytest.mark.parametrize(
    "text",
    [
        "x",
        "a.b.c",
        "W10.e30.",
        "eyJhbGciOltdfQ.e30.",
        pytest.param("W1tb" * 3000 + ".e30.", id="deeply nested"),
    ],
)
def test_text_that_is_no_jwt(client_with, text):
    assert problem(client_with().get(SEARCH, headers=bearer(text))) == (401, "invalid_token")


@pytest.mark.parametrize("scope", [None, "docs:reader"])
def test_a_missing_scope(client_with, issuer, scope):
    response = client_with().get(SEARCH, headers=issuer.token(scope=scope))
    assert problem(response) == (403, "insufficient_scope")
    assert 'scope="docs:read"' in response.headers["www-authenticate"]


def test_no_token_points_to_the_metadata(client_with, issuer):
    client = client_with()
    response = rpc(client, "tools/list")
    assert problem(response) == (401, "missing_token")
    address = re.search('resource_metadata="(.*?)"', response.headers["www-authenticate"])[1]
    assert client.get(address.removeprefix(PUBLIC_URL)).json() == {
        "resource": f"{PUBLIC_URL}/mcp",
        "authorization_servers": [issuer.url],
        "scopes_supported": ["docs:read"],
        "bearer_methods_supported": ["header"],
    }


@pytest.mark.parametrize("path", ["/mcp?profile=full", "/mcp?team=a%20b&profile=research"])
def test_the_resource_is_the_url_that_the_client_used(client_with, issuer, path):
    client = client_with()
    challenge = rpc(client, "tools/list", path=path).headers["www-authenticate"]
    address = re.search('resource_metadata="(.*?)"', challenge)[1]
    assert address == f"{PUBLIC_URL}/.well-known/oauth-protected-resource{path}"
    assert client.get(address.removeprefix(PUBLIC_URL)).json()["resource"] == PUBLIC_URL + path
    tokens = [issuer.token(aud=PUBLIC_URL + each) for each in (path, "/mcp", "/mcp?team=other")]
    assert [rpc(client, "tools/list", path=path, headers=each).status_code for each in tokens] == [
        200,
        200,
        401,
    ]


def test_key_rotation(client_with, issuer):
    client, old = client_with(oauth_jwks_url=f"{issuer.url}/keys"), issuer.token()
    assert client.get(SEARCH, headers=old).status_code == 200
    issuer.publish("second", rsa.generate_private_key(65537, 2048), "RS256")
    assert client.get(SEARCH, headers=issuer.token()).status_code == 200
    assert client.get(SEARCH, headers=old).status_code == 401


def test_limits_follow_the_subject_and_personal_tokens_work_beside(client_with, issuer):
    client = client_with(calls_per_minute=1, tokens_file=TOKENS)
    callers = [issuer.token(), issuer.token(jti="fresh"), issuer.token(sub="bob"), bearer(ACTIVE_TOKEN)]
    assert [client.get(SEARCH, headers=each).status_code for each in callers] == [200, 429, 200, 200]
