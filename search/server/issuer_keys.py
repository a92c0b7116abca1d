"""An issuer's public keys. One thread fetches them, so a call that has its key never waits."""

import logging
import math
import threading
import time
import weakref
from codecs import BOM_UTF8
from contextlib import suppress
from http.client import HTTPException
from typing import Any
from urllib.parse import urlsplit
from urllib.request import Request, urlopen

import anyio
import jwt
import orjson

from search.server.logs import event
from search.server.metrics import Metrics
from search.server.settings import Settings

_RSA = tuple(family + bits for family in ("RS", "PS") for bits in ("256", "384", "512"))
_BY_CURVE = {"P-256": "ES256", "P-384": "ES384", "P-521": "ES512", "Ed25519": "EdDSA", "Ed448": "EdDSA"}
# Public-key algorithms only: with a shared-secret one, the published key would sign tokens.
ALGORITHMS = (*_RSA, *_BY_CURVE.values())

_REFRESH_SECONDS = 300
_SHORTEST_PAUSE_SECONDS, _LONGEST_PAUSE_SECONDS = 1, 15
_FETCH_SECONDS = 5
# The longest that a call waits for a fetch. It covers the shortest pause.
_PATIENCE_SECONDS = 2
_LARGEST_REPLY_BYTES = 1 << 20


class IssuerError(Exception):
    """Its text is a clause about the issuer, fit to show to a caller."""

    def __init__(self, cause: str, url: str = "") -> None:
        super().__init__(cause)
        self.url = url


class IssuerKeys:
    def __init__(self, settings: Settings, metrics: Metrics) -> None:
        self._settings, self._metrics = settings, metrics
        self._keys: list[jwt.PyJWK] = []
        self._keys_url = settings.oauth_jwks_url
        # When the last good fetch began, and what has gone wrong since.
        self._fetched_at, self._failure = -math.inf, ""
        self._wanted = threading.Event()
        refresh = min(_REFRESH_SECONDS, settings.oauth_key_cache_seconds / 2)
        arguments = weakref.ref(self), self._wanted, refresh
        threading.Thread(target=_follow, args=arguments, name="docbudget-keys", daemon=True).start()

    def age(self) -> float:
        return time.monotonic() - self._fetched_at

    def usable(self) -> list[jwt.PyJWK]:
        """Each key once for every algorithm that it may be used with."""
        return self._keys if self.age() <= self._settings.oauth_key_cache_seconds else []

    def ask_again(self) -> None:
        self._wanted.set()

    async def fresh(self) -> list[jwt.PyJWK]:
        """The keys as published now. Raises `IssuerError` soon, and at once while fetches fail."""
        asked_at = time.monotonic()
        # A fetch that is under way is recent enough when there are no keys at all.
        since = asked_at if self.usable() else asked_at - self._settings.oauth_key_cache_seconds
        self.ask_again()
        while self._fetched_at < since:
            if self._failure or time.monotonic() > asked_at + _PATIENCE_SECONDS:
                raise IssuerError(self._failure or "it does not answer in time")
            await anyio.sleep(0.01)
        return self._keys

    def fetch(self) -> bool:
        started = time.monotonic()
        try:
            self._keys = _published_keys(self._current_keys_url())
        except IssuerError as error:
            if str(error) != self._failure:
                event("issuer_unreachable", logging.ERROR, reason=str(error), url=error.url)
            self._failure = str(error)
        else:
            if self._failure:
                event("issuer_back")
            self._fetched_at, self._failure = started, ""
        self._metrics.key_fetches.labels("failed" if self._failure else "ok").inc()
        return not self._failure

    def _current_keys_url(self) -> str:
        if not self._settings.oauth_jwks_url:
            try:
                self._keys_url = _discover(self._settings.oauth_issuer)
            except IssuerError:
                # The keys may still be where they were.
                if not self._keys:
                    raise
        return self._keys_url


def _follow(reference: "weakref.ref[IssuerKeys]", wanted: threading.Event, refresh: float) -> None:
    """Ends with its keys. However many calls ask, a fetch is followed by a pause."""
    pause = _SHORTEST_PAUSE_SECONDS
    while (keys := reference()) is not None:
        wanted.clear()
        is_good = keys.fetch()
        del keys
        time.sleep(_SHORTEST_PAUSE_SECONDS if is_good else pause)
        pause = _SHORTEST_PAUSE_SECONDS if is_good else min(2 * pause, _LONGEST_PAUSE_SECONDS)
        if is_good:
            wanted.wait(refresh - pause)


def _discover(issuer: str) -> str:
    """The key set's address, published as RFC 8414 or OpenID Connect says."""
    parts, failures = urlsplit(issuer.rstrip("/")), []
    for path in (
        f"/.well-known/oauth-authorization-server{parts.path}",
        f"{parts.path}/.well-known/openid-configuration",
    ):
        url = parts._replace(path=path).geturl()
        try:
            found = _json_object(url, "metadata").get("jwks_uri")
            if isinstance(found, str) and found.lower().startswith(("https://", "http://")):
                return found
            raise IssuerError("its metadata has no http(s) jwks_uri", url)
        except IssuerError as error:
            failures.append(error)
    # Most issuers publish at only one of the two, so a 404 says least.
    raise min(failures, key=lambda error: getattr(error.__cause__, "code", 0) == 404)


def _published_keys(url: str) -> list[jwt.PyJWK]:
    listed, keys = _json_object(url, "key set").get("keys"), []
    for jwk in listed if isinstance(listed, list) else ():
        # One bad key must not hide the good ones.
        with suppress(jwt.PyJWTError, AttributeError, KeyError, TypeError, ValueError):
            # Some issuers write the members that a key does not have, as null or empty.
            stated = {name: value for name, value in jwk.items() if value}
            keys += [jwt.PyJWK(stated, algorithm) for algorithm in _algorithms_of(stated)]
    if not keys:
        raise IssuerError("its key set has no usable public key", url)
    return keys


def _algorithms_of(jwk: dict[str, Any]) -> list[str]:
    is_private = "d" in jwk
    if is_private or jwk.get("use") not in (None, "sig") or "verify" not in jwk.get("key_ops", ["verify"]):
        return []
    possible = _RSA if jwk["kty"] == "RSA" else [_BY_CURVE[jwk["crv"]]]
    return [algorithm for algorithm in possible if jwk.get("alg") in (None, algorithm)]


def _json_object(url: str, what: str) -> dict[str, Any]:
    deadline, body = time.monotonic() + _FETCH_SECONDS, bytearray()
    try:
        request = Request(url, headers={"Accept": "application/json, */*", "User-Agent": "docbudget"})
        with urlopen(request, timeout=_FETCH_SECONDS) as response:
            while chunk := response.read1(_LARGEST_REPLY_BYTES):
                body += chunk
                if len(body) > _LARGEST_REPLY_BYTES or time.monotonic() > deadline:
                    raise IssuerError(f"its {what} is too large or too slow", url)
    except (OSError, HTTPException, ValueError) as error:
        if close := getattr(error, "close", None):
            close()  # an HTTP error is also an open response
        raise IssuerError(f"its {what} cannot be fetched ({str(error)[:100]})", url) from error
    with suppress(orjson.JSONDecodeError):
        if isinstance(found := orjson.loads(body.removeprefix(BOM_UTF8)), dict):
            return found
    raise IssuerError(f"its {what} is not a JSON object", url)
