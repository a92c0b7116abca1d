"""An OAuth issuer on loopback, which can be made to fail or to hang."""

import json
import secrets
import threading
import time
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import jwt
from cryptography.hazmat.primitives.asymmetric import ec

from tests.server.support import bearer

PUBLIC_URL = "https://docs.example.com"
METADATA, KEYS = "/realm/.well-known/openid-configuration", "/realm/keys"


def new_key():
    return ec.generate_private_key(ec.SECP256R1())


class Issuer(ThreadingHTTPServer):
    """A document is JSON, raw bytes or a status. Requests hang while `answering` is clear."""

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}/realm"
        self.documents = {METADATA: {"jwks_uri": f"{self.url}/keys"}}
        self.requests, self.answering = [], threading.Event()
        self.answering.set()
        self.publish("first", new_key(), "ES256")

    def publish(self, name, key, algorithm):
        self.name, self.key, self.algorithm = name, key, algorithm
        public = jwt.get_algorithm_by_name(algorithm).to_jwk(key.public_key(), as_dict=True)
        self.documents[KEYS] = {"keys": [{**public, "kid": name, "use": "sig"}]}

    def token(self, key=None, algorithm=None, kid="", **changed):
        claims = {"iss": self.url, "aud": f"{PUBLIC_URL}/mcp", "sub": "ada", "scope": "other docs:read"}
        claims |= {"exp": time.time() + 3600, **changed}
        stated = {name: value for name, value in claims.items() if value is not None}
        key = None if algorithm == "none" else key or self.key
        header = {} if kid is None else {"kid": kid or self.name}
        return bearer(jwt.encode(stated, key, algorithm or self.algorithm, header))

    def strangers_token(self):
        return self.token(new_key(), "ES256", kid=secrets.token_hex(4))


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.requests.append(self.path)
        self.server.answering.wait()
        document = self.server.documents.get(self.path, 404)
        with suppress(ConnectionError):
            self.send_response(document if isinstance(document, int) else 200)
            self.end_headers()
            self.wfile.write(document if isinstance(document, bytes) else json.dumps(document).encode())

    def log_message(self, *_):
        pass
