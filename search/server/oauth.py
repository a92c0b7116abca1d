"""Checks an issuer's JWTs, as an OAuth resource server."""

import logging
from typing import Any
from urllib.parse import urlsplit
from urllib.request import urlopen

import anyio
import jwt
import orjson

from search.server.logs import event
from search.server.problems import HttpRefusalError
from search.server.settings import Settings

# Public-key algorithms only: with a shared-secret one, the published key would sign tokens.
_ALGORITHMS = [*(family + bits for family in ("RS", "PS", "ES") for bits in ("256", "384", "512")), "EdDSA"]
_TIMEOUT_SECONDS = 5
# An unknown key makes us fetch the issuer's keys again, at most this often.
_REFETCH_SECONDS = 1.0


class InvalidTokenError(Exception):
    pass


class JwtVerifier:
    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self.audience = settings.oauth_audience or f"{settings.public_url.rstrip('/')}/mcp"
        self._keys: jwt.PyJWKClient | None = None
        # Its own threads, so that a slow issuer leaves the others to the searches.
        self._threads = anyio.CapacityLimiter(4)

    async def claims(self, token: str) -> dict[str, Any]:
        try:
            try:
                return await anyio.to_thread.run_sync(self._decode, token, limiter=self._threads)
            except jwt.PyJWKClientConnectionError:
                raise
            except jwt.PyJWKClientError:
                # The issuer may have rotated its keys just after the last fetch.
                await anyio.sleep(_REFETCH_SECONDS)
                return await anyio.to_thread.run_sync(self._decode, token, limiter=self._threads)
        except (jwt.PyJWKClientConnectionError, jwt.PyJWKSetError, OSError, ValueError) as error:
            event("issuer_unreachable", logging.ERROR, reason=str(error))
            raise HttpRefusalError(
                503, "issuer_unavailable", "The issuer's keys cannot be fetched.", "Try again shortly."
            ) from error
        except jwt.ExpiredSignatureError as error:
            raise InvalidTokenError("The token has expired.") from error
        except (jwt.InvalidAudienceError, jwt.InvalidIssuerError) as error:
            raise InvalidTokenError("The token is for another audience or from another issuer.") from error
        except jwt.PyJWTError as error:
            raise InvalidTokenError("The token is not valid.") from error

    def missing_scopes(self, claims: dict[str, Any]) -> list[str]:
        stated = claims.get("scope") or claims.get("scp")
        granted = stated.split() if isinstance(stated, str) else stated if isinstance(stated, list) else []
        return [scope for scope in self._settings.oauth_scope.split() if scope not in granted]

    def _decode(self, token: str) -> dict[str, Any]:
        header = jwt.get_unverified_header(token)
        if header.get("alg") not in _ALGORITHMS:
            raise jwt.InvalidAlgorithmError
        self._keys = self._keys or jwt.PyJWKClient(
            self._jwks_url(), timeout=_TIMEOUT_SECONDS, cooldown_duration=_REFETCH_SECONDS
        )
        key = _signing_key(self._keys, header.get("kid", ""))
        return jwt.decode(
            token,
            key,
            _ALGORITHMS,
            audience=self.audience,
            issuer=self._settings.oauth_issuer,
            options={"require": ["exp"], "verify_iat": False},
        )

    def _jwks_url(self) -> str:
        """Configured, or else published as RFC 8414 or OpenID Connect says."""
        if self._settings.oauth_jwks_url:
            return self._settings.oauth_jwks_url
        issuer = urlsplit(self._settings.oauth_issuer.rstrip("/"))
        for path in (
            f"/.well-known/oauth-authorization-server{issuer.path}",
            f"{issuer.path}/.well-known/openid-configuration",
        ):
            try:
                with urlopen(issuer._replace(path=path).geturl(), timeout=_TIMEOUT_SECONDS) as response:
                    return str(orjson.loads(response.read())["jwks_uri"])
            except (OSError, ValueError, KeyError, TypeError):
                continue
        raise OSError("the issuer publishes no jwks_uri; set oauth_jwks_url")


def _signing_key(keys: jwt.PyJWKClient, name: str) -> jwt.PyJWK:
    try:
        return keys.get_signing_key(name)
    except jwt.PyJWKClientConnectionError:
        raise
    except jwt.PyJWKClientError:
        # One error stands for an unknown key and for an unusable key set, which is the issuer's fault.
        try:
            keys.get_signing_keys()
        except jwt.PyJWKClientError as error:
            raise OSError(str(error)) from error
        raise
