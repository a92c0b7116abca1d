"""What every request passes before a route sees it: Host, Origin, credentials, rate limits."""

import time
from ipaddress import ip_address
from urllib.parse import urlsplit

from starlette.requests import Request
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from search.server.authentication import METADATA_PATH, Authenticator
from search.server.logs import event
from search.server.problems import HttpRefusalError, problem
from search.server.rate_limits import RateLimiter
from search.server.service import Service
from search.server.settings import is_loopback

# Load balancers and scrapers call these by any name. They reveal no documentation.
_PROBES = frozenset({"/healthz", "/readyz", "/metrics"})
# Every other path needs credentials, so a new route is closed until it is listed here.
_OPEN = frozenset(
    {
        "",
        "/",
        "/playground.css",
        "/playground.js",
        "/docs",
        "/openapi.json",
        METADATA_PATH,
        f"{METADATA_PATH}/mcp",
    }
)


class Gate:
    def __init__(
        self, app: ASGIApp, service: Service, authenticator: Authenticator, limiter: RateLimiter | None
    ) -> None:
        self._app, self._service, self._authenticator, self._limiter = app, service, authenticator, limiter
        settings = service.settings
        self._hosts = {_host_name(f"//{each}") for each in (*settings.allowed_hosts, settings.host)}
        self._hosts |= {_host_name(settings.public_url), "localhost"}
        self._hosts.discard("")
        self._origins = {each.lower().rstrip("/") for each in settings.allowed_origins}

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        path = scope.get("path", "").removeprefix(scope.get("root_path", ""))
        if scope["type"] != "http" or path in _PROBES:
            await self._app(scope, receive, send)
            return
        request, started = Request(scope), time.perf_counter()
        caller, status = "", 500

        async def noting_status(message: Message) -> None:
            nonlocal status
            status = message.get("status", status)
            await send(message)

        try:
            self._check_host_and_origin(request)
            if path not in _OPEN:
                caller = await self._authenticator.caller(request)
                if self._limiter:
                    await self._limiter.admit(caller)
        except HttpRefusalError as error:
            await problem(self._service, error)(scope, receive, noting_status)
        else:
            await self._app(scope, receive, noting_status)
        finally:
            # Never the query string or a header: either can hold a secret.
            milliseconds = round(1000 * (time.perf_counter() - started), 1)
            event(
                "request",
                method=request.method,
                path=path[:100],
                status=status,
                caller=caller,
                ms=milliseconds,
            )

    def _check_host_and_origin(self, request: Request) -> None:
        host = request.headers.get("host", "").lower()
        name = _host_name(f"//{host}")
        # DNS rebinding needs a name, so a bare address is safe.
        if name not in self._hosts and "*" not in self._hosts and not _is_address(name):
            raise HttpRefusalError(
                421, "unknown_host", "This server does not answer to that Host.", "Add it to allowed_hosts."
            )
        if (origin := request.headers.get("origin")) is not None:
            origin = origin.lower()
            is_own = origin.partition("://")[2] == host or _host_name(origin) in self._hosts - {"*"}
            if not (is_own or origin in self._origins or is_loopback(_host_name(origin))):
                raise HttpRefusalError(
                    403, "unknown_origin", "Pages of that Origin may not call.", "Add it to allowed_origins."
                )


def _host_name(url: str) -> str:
    try:
        return urlsplit(url).hostname or ""
    except ValueError:
        return ""


def _is_address(name: str) -> bool:
    try:
        ip_address(name)
    except ValueError:
        return False
    return True
