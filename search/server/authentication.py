"""Who is calling."""

import hashlib
import logging
from pathlib import Path
from typing import Any
from urllib.parse import quote

from starlette.requests import Request

from search.errors import InputError
from search.server.issuer_keys import IssuerError, IssuerKeys
from search.server.logs import event
from search.server.metrics import Metrics
from search.server.oauth import InvalidTokenError, JwtVerifier
from search.server.personal_tokens import PREFIX, TokenFile
from search.server.problems import HttpRefusalError
from search.server.settings import Settings

METADATA_PATH = "/.well-known/oauth-protected-resource"


class Authenticator:
    def __init__(self, settings: Settings, metrics: Metrics) -> None:
        self._settings = settings
        self._token_file = checked_token_file(settings)
        self._keys = IssuerKeys(settings, metrics) if settings.oauth_issuer else None
        self._verifier = JwtVerifier(settings, self._keys) if self._keys else None

    def key_age(self) -> float | None:
        return self._keys.age() if self._keys else None

    async def check_ready(self) -> None:
        """A replica that can let nobody in must not take over from one that still has its keys."""
        if self._keys and not self._keys.usable() and not self._token_file:
            try:
                await self._keys.fresh()
            except IssuerError as error:
                raise _issuer_unavailable(error) from error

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
            claims = await self._verifier.claims(secret, _resource_query(request))
        except IssuerError as error:
            raise _issuer_unavailable(error) from error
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
            "resource": f"{self._base_url(request)}/mcp{_resource_query(request)}",
            "bearer_methods_supported": ["header"],
            **({"authorization_servers": [settings.oauth_issuer]} if settings.oauth_issuer else {}),
            **({"scopes_supported": settings.oauth_scope.split()} if settings.oauth_scope else {}),
        }

    def _personal(self, secret: str) -> str:
        try:
            record = self._token_file.find(secret) if self._token_file else None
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
            "resource_metadata": f"{self._base_url(request)}{METADATA_PATH}/mcp{_resource_query(request)}",
            "scope": self._settings.oauth_scope,
        }
        header = "Bearer " + ", ".join(f'{name}="{value}"' for name, value in parts.items() if value)
        remedy = "Send a valid one as Authorization: Bearer TOKEN."
        return HttpRefusalError(status, code, cause, remedy, {"WWW-Authenticate": header})

    def _base_url(self, request: Request) -> str:
        here = f"{request.url.scheme}://{request.url.netloc}{request.scope.get('root_path', '')}"
        return self._settings.public_url.rstrip("/") or quote(here, safe=":/[]")


def checked_token_file(settings: Settings) -> TokenFile | None:
    if not settings.tokens_file:
        return None
    token_file = TokenFile(Path(settings.tokens_file))
    token_file.records()  # a missing or damaged file stops the server from starting
    return token_file


def _resource_query(request: Request) -> str:
    """The `?profile=…` of the MCP URL. RFC 9728 has a client refuse metadata that names any other URL."""
    query = request.scope["query_string"] if request.scope["path"].endswith("/mcp") else b""
    return "?" + quote(query, safe="!$&'()*+,/:;=?@[]%") if query else ""


def _issuer_unavailable(error: IssuerError) -> HttpRefusalError:
    cause = f"The issuer's keys are unavailable: {error}."
    return HttpRefusalError(503, "issuer_unavailable", cause, "Try again shortly.")
