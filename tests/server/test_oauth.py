import json
import re
import threading
import time
from http.server import BaseHTTPRequestHandler, HTTPServer

import jwt
import pytest
from cryptography.hazmat.primitives.asymmetric import ec, rsa

from tests.server.support import ACTIVE_TOKEN, SEARCH, TOKENS, app_client, bearer, problem, rpc

PUBLIC_URL = "https://docs.example.com"


class Issuer(HTTPServer):
    def __init__(self):
        super().__init__(("127.0.0.1", 0), IssuerHandler)
        self.url = f"http://127.0.0.1:{self.server_port}/realm"
        self.documents = {"/realm/.well-known/openid-configuration": {"jwks_uri": f"{self.url}/keys"}}
        self.publish("first", ec.generate_private_key(ec.SECP256R1()), "ES256")

    def publish(self, name, key, algorithm):
        self.name, self.key, self.algorithm = name, key, algorithm
        public = jwt.get_algorithm_by_name(algorithm).to_jwk(key.public_key(), as_dict=True)
        self.documents["/realm/keys"] = {"keys": [{**public, "kid": name, "use": "sig"}]}

    def token(self, key=None, algorithm=None, **changed):
        claims = {"iss": self.url, "aud": f"{PUBLIC_URL}/mcp", "sub": "ada", "scope": "other docs:read"}
        claims |= {"exp": time.time() + 3600, **changed}
        stated = {name: value for name, value in claims.items() if value is not None}
        key = None if algorithm == "none" else key or self.key
        return bearer(jwt.encode(stated, key, algorithm or self.algorithm, {"kid": self.name}))


class IssuerHandler(BaseHTTPRequestHandler):
    def do_GET(self):
        document = self.server.documents.get(self.path)
        self.send_response(200 if document else 404)
        self.end_headers()
        self.wfile.write(document if isinstance(document, bytes) else json.dumps(document).encode())

    def log_message(self, *_):
        pass


@pytest.fixture
def issuer():
    with Issuer() as issuer:
        threading.Thread(target=issuer.serve_forever, args=(0.01,)).start()
        yield issuer
        issuer.shutdown()


@pytest.fixture
def client_with(sample_index, issuer):
    return lambda **settings: app_client(
        sample_index, oauth_issuer=issuer.url, oauth_scope="docs:read", public_url=PUBLIC_URL, **settings
    )


@pytest.mark.parametrize(
    "claims", [{}, {"scope": None, "scp": ["docs:read"]}, {"aud": ["other", f"{PUBLIC_URL}/mcp"]}]
)
def test_a_good_token(client_with, issuer, claims):
    client, headers = client_with(), issuer.token(**claims)
    assert client.get(SEARCH, headers=headers).status_code == 200
    assert rpc(client, "tools/list", headers=headers).status_code == 200


@pytest.mark.parametrize(
    "changed",
    [
        {"key": ec.generate_private_key(ec.SECP256R1())},
        {"key": "s" * 32, "algorithm": "HS256"},
        {"key": ec.generate_private_key(ec.SECP384R1()), "algorithm": "ES384"},
        {"algorithm": "none"},
        {"iss": "https://other.example"},
        {"iss": None},
        {"aud": "https://other.example/mcp"},
        {"aud": None},
        {"exp": 1},
        {"exp": None},
        {"nbf": 2**40},
    ],
    ids=lambda changed: "-".join(changed),
)
def test_a_bad_token(client_with, issuer, changed):
    response = client_with().get(SEARCH, headers=issuer.token(**changed))
    assert problem(response) == (401, "invalid_token")
    assert 'error="invalid_token"' in response.headers["www-authenticate"]


@pytest.mark.parametrize("text", ["x", "a.b.c", "W10.e30.", "eyJhbGciOltdfQ.e30."])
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


def test_key_rotation(client_with, issuer):
    client, old = client_with(oauth_jwks_url=f"{issuer.url}/keys"), issuer.token()
    assert client.get(SEARCH, headers=old).status_code == 200
    issuer.publish("second", rsa.generate_private_key(65537, 2048), "RS256")
    assert client.get(SEARCH, headers=issuer.token()).status_code == 200
    assert client.get(SEARCH, headers=old).status_code == 401


@pytest.mark.parametrize("keys", [None, b"<html>", [1], {"keys": []}])
def test_an_issuer_without_keys_lets_nobody_in(client_with, issuer, keys):
    issuer.documents["/realm/keys"] = keys
    assert problem(client_with().get(SEARCH, headers=issuer.token())) == (503, "issuer_unavailable")


def test_fetched_keys_outlast_an_outage(client_with, issuer):
    client = client_with()
    assert client.get(SEARCH, headers=issuer.token()).status_code == 200
    issuer.documents.clear()
    assert client.get(SEARCH, headers=issuer.token()).status_code == 200
    assert problem(client_with().get(SEARCH, headers=issuer.token())) == (503, "issuer_unavailable")


def test_limits_follow_the_subject_and_personal_tokens_work_beside(client_with, issuer):
    client = client_with(calls_per_minute=1, tokens_file=TOKENS)
    callers = [issuer.token(), issuer.token(jti="fresh"), issuer.token(sub="bob"), bearer(ACTIVE_TOKEN)]
    assert [client.get(SEARCH, headers=each).status_code for each in callers] == [200, 429, 200, 200]
