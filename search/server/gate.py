"""What every request passes before a route sees it: Host, Origin, credentials, rate limits."""

import time

from starlette.requests import Request
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from search.server.authentication import METADATA_PATH, Authenticator
from search.server.logs import event
from search.server.origins import Admission
from search.server.playground import ASSETS
from search.server.problems import HttpRefusalError, problem
from search.server.rate_limits import RateLimiter
from search.server.routes import DOCS_ASSETS
from search.server.service import CALLER, Service

# Load balancers and scrapers call these by any name. They reveal no documentation.
_PROBES = frozenset({"/healthz", "/readyz", "/metrics"})
# Every other path needs credentials, so a new route is closed until it is listed here.
_OPEN = frozenset(
    {"", *ASSETS, "/docs", *DOCS_ASSETS, "/openapi.json", METADATA_PATH, f"{METADATA_PATH}/mcp"}
)


class Gate:
    def __init__(
        self,
        app: ASGIApp,
        service: Service,
        admission: Admission,
        authenticator: Authenticator,
        limiter: RateLimiter | None,
    ) -> None:
        self._app, self._service = app, service
        self._admission, self._authenticator, self._limiter = admission, authenticator, limiter

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        path = scope.get("path", "").removeprefix(scope.get("root_path", ""))
        if scope["type"] != "http" or path in _PROBES:
            await self._app(scope, receive, send)
            return
        request, started = Request(scope), time.perf_counter()
        caller, status, refusal = "", 500, {}

        async def noting_status(message: Message) -> None:
            nonlocal status
            status = message.get("status", status)
            await send(message)

        try:
            self._check_host_and_origin(request)
            if path not in _OPEN:
                caller = scope[CALLER] = await self._authenticator.caller(request)
                if self._limiter:
                    await self._limiter.admit(caller)
        except HttpRefusalError as error:
            refusal = {"code": error.code, "reason": error.cause}
            await problem(self._service, error)(scope, receive, noting_status)
        else:
            await self._app(scope, receive, noting_status)
        finally:
            # Never the query string or a header: either can hold a secret.
            milliseconds = round(1000 * (time.perf_counter() - started), 1)
            asked = {"method": request.method, "path": path[:100]}
            event("request", **asked, status=status, caller=caller, ms=milliseconds, **refusal)

    def _check_host_and_origin(self, request: Request) -> None:
        host = request.headers.get("host", "").lower()
        if not self._admission.allows_host(host):
            raise HttpRefusalError(
                421, "unknown_host", "This server does not answer to that Host.", "Add it to allowed_hosts."
            )
        origin = request.headers.get("origin")
        is_own = origin is None or origin.lower().partition("://")[2] == host
        if not (is_own or self._admission.allows_origin(origin or "")):
            raise HttpRefusalError(
                403, "unknown_origin", "Pages of that Origin may not call.", "Add it to allowed_origins."
            )
