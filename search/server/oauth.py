"""Checks an issuer's JWTs, as an OAuth resource server."""

import time
from contextlib import suppress
from typing import Any

import jwt

from search.server.issuer_keys import ALGORITHMS, IssuerKeys
from search.server.settings import Settings

# How far the issuer's clock may be ahead of ours.
_CLOCK_SKEW_SECONDS = 30
_REASONS: dict[type[Exception], str] = {
    jwt.ExpiredSignatureError: "The token has expired.",
    jwt.ImmatureSignatureError: "The token is not valid yet.",
    jwt.InvalidAudienceError: "The token is for another audience.",
    jwt.InvalidIssuerError: "The token is from another issuer.",
    jwt.InvalidAlgorithmError: "The token is not signed with a public-key algorithm.",
    jwt.InvalidSignatureError: "The token's signature matches no key of the issuer.",
}


class InvalidTokenError(Exception):
    pass


class JwtVerifier:
    def __init__(self, settings: Settings, keys: IssuerKeys) -> None:
        self._settings, self._keys = settings, keys
        self._audience = settings.oauth_audience or f"{settings.public_url.rstrip('/')}/mcp"

    async def claims(self, token: str, query: str) -> dict[str, Any]:
        """Raises `InvalidTokenError`, or `IssuerError` when only the issuer could tell.

        A client asks for a token for the URL that it calls, so the audience may end in that URL's `query`.
        """
        try:
            return await self._claims(token, [self._audience, self._audience + query])
        except jwt.MissingRequiredClaimError as error:
            raise InvalidTokenError(f"The token has no {error.claim} claim.") from error
        except (jwt.PyJWTError, TypeError) as error:
            raise InvalidTokenError(_REASONS.get(type(error), "The token is not a valid JWT.")) from error

    def missing_scopes(self, claims: dict[str, Any]) -> list[str]:
        granted: list[object] = []
        for stated in (claims.get("scope"), claims.get("scp")):
            granted += (
                stated.split() if isinstance(stated, str) else stated if isinstance(stated, list) else []
            )
        return [scope for scope in self._settings.oauth_scope.split() if scope not in granted]

    async def _claims(self, token: str, audiences: list[str]) -> dict[str, Any]:
        header = jwt.get_unverified_header(token)
        if header.get("alg") not in ALGORITHMS:
            raise jwt.InvalidAlgorithmError
        known = self._keys.usable()
        try:
            return self._decode(token, header, known, audiences)
        except jwt.InvalidSignatureError:
            if header.get("kid") and any(key.key_id == header["kid"] for key in known):
                # Most likely a forgery, though an issuer can put a new key under an old name.
                self._keys.ask_again()
                raise
        return self._decode(token, header, await self._keys.fresh(), audiences)

    def _decode(
        self, token: str, header: dict[str, Any], keys: list[jwt.PyJWK], audiences: list[str]
    ) -> dict[str, Any]:
        name = header.get("kid")
        for key in keys:
            # `kid` is optional, in a token and in a key.
            if key.algorithm_name == header["alg"] and (not name or key.key_id in (None, name)):
                with suppress(jwt.InvalidSignatureError):
                    return self._decode_with(token, key, audiences)
        raise jwt.InvalidSignatureError

    def _decode_with(self, token: str, key: jwt.PyJWK, audiences: list[str]) -> dict[str, Any]:
        claims = jwt.decode(
            token,
            key,
            [key.algorithm_name],
            audience=audiences,
            issuer=self._settings.oauth_issuer,
            leeway=_CLOCK_SKEW_SECONDS,
            options={"require": ["exp"], "verify_iat": False},
        )
        # The leeway is for `nbf` alone: a client can renew a token before it ends.
        if float(claims["exp"]) <= time.time():
            raise jwt.ExpiredSignatureError
        return claims
