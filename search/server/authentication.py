"""Who is calling."""

import hashlib
import logging
from pathlib import Path
from typing import Any
from urllib.parse import quote

from starlette.requests import Request

from search.errors import InputError
from search.server.logs import event
from search.server.oauth import InvalidTokenError, JwtVerifier
from search.server.personal_tokens import PREFIX, TokenFile
from search.server.problems import HttpRefusalError
from search.server.settings import Settings

METADATA_PATH = "/.well-known/oauth-protected-resource"


class Authenticator:
    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self._tokens = TokenFile(Path(settings.tokens_file)) if settings.tokens_file else None
        self._verifier = JwtVerifier(settings) if settings.oauth_issuer else None
        if self._tokens:
            self._tokens.records()  # a missing or damaged file stops the server from starting

    async def caller(self, request: Request) -> str:
        """A name that is safe to log, and that rate limits are counted under."""
        if not self._settings.needs_credentials:
            return f"address:{request.client.host if request.client else 'unknown'}"
        scheme, _, secret = request.headers.get("authorization", "").partition(" ")
        if scheme.lower() != "bearer" or not (secret := secret.strip()):
            raise self._challenge(request, 401, "missing_token", "This server needs a token.")
        try:
            if self._verifier is None or secret.startswith(PREFIX):
                return self._personal(secret)
            claims = await self._verifier.claims(secret)
        except InvalidTokenError as error:
            raise self._challenge(request, 401, "invalid_token", str(error)) from error
        if missing := self._verifier.missing_scopes(claims):
            raise self._challenge(
                request, 403, "insufficient_scope", f"The token lacks the scope {' '.join(missing)}."
            )
        # By subject, since a client can get a fresh token at will.
        subject = repr((claims.get("sub") or secret, claims.get("client_id") or claims.get("azp")))
        return f"oauth:{hashlib.sha256(subject.encode()).hexdigest()[:16]}"

    def metadata(self, request: Request) -> dict[str, Any]:
        """RFC 9728."""
        settings = self._settings
        return {
            "resource": f"{self._base_url(request)}/mcp",
            "bearer_methods_supported": ["header"],
            **({"authorization_servers": [settings.oauth_issuer]} if settings.oauth_issuer else {}),
            **({"scopes_supported": settings.oauth_scope.split()} if settings.oauth_scope else {}),
        }

    def _personal(self, secret: str) -> str:
        try:
            record = self._tokens.find(secret) if self._tokens else None
        except InputError as error:
            event("token_file_unreadable", logging.ERROR, reason=error.cause)
            raise HttpRefusalError(
                503, "tokens_unavailable", "Tokens cannot be checked.", "Try again shortly."
            ) from error
        if record is None or record.state != "active":
            raise InvalidTokenError(f"The token is {record.state if record else 'not valid'}.")
        return f"token:{record.id}"

    def _challenge(self, request: Request, status: int, code: str, cause: str) -> HttpRefusalError:
        parts = {
            "error": "" if code == "missing_token" else code,
            "resource_metadata": f"{self._base_url(request)}{METADATA_PATH}/mcp",
            "scope": self._settings.oauth_scope,
        }
        header = "Bearer " + ", ".join(f'{name}="{value}"' for name, value in parts.items() if value)
        remedy = "Send a valid one as Authorization: Bearer TOKEN."
        return HttpRefusalError(status, code, cause, remedy, {"WWW-Authenticate": header})

    def _base_url(self, request: Request) -> str:
        here = f"{request.url.scheme}://{request.url.netloc}{request.scope.get('root_path', '')}"
        return self._settings.public_url.rstrip("/") or quote(here, safe=":/[]")
