"""The HTTP application: `/mcp`, `/v1/`, the playground and the operators' routes, behind one gate."""

import os
from typing import Any

from fastapi import FastAPI, Request, Response
from mcp.server.lowlevel import Server
from mcp.server.streamable_http_manager import StreamableHTTPSessionManager
from starlette.exceptions import HTTPException
from starlette.types import Receive, Scope, Send
from uvicorn.middleware.proxy_headers import ProxyHeadersMiddleware

from search.console import version
from search.errors import DocBudgetError, RequestError
from search.server.authentication import METADATA_PATH, Authenticator
from search.server.gate import Gate
from search.server.mcp_server import new_server
from search.server.origins import Admission, Cors
from search.server.playground import add_playground
from search.server.problems import HttpRefusalError, problem
from search.server.rate_limits import RateLimiter
from search.server.routes import add_docs, add_operating_routes, add_tool_route
from search.server.service import Service
from search.server.settings import Settings, load_settings
from search.tools.catalogue import TOOLS, profile_name


def create_app(
    index: str | os.PathLike[str] | None = None,
    *,
    config: str | os.PathLike[str] | None = None,
    **settings: Any,
) -> FastAPI:
    """An app to run or to mount; it needs no lifespan. `settings` are those of the `[server]` table."""
    return build_app(load_settings(config, index=index, **settings))


def build_app(settings: Settings) -> FastAPI:
    service = Service(settings)
    limiter = RateLimiter(settings) if settings.limits_calls else None
    authenticator = Authenticator(settings, service.metrics)
    app = FastAPI(title="docbudget", version=version(), docs_url=None, redoc_url=None)
    app.add_route("/mcp", _McpEndpoint(service), include_in_schema=False)  # type: ignore[arg-type]
    for tool in TOOLS.values():
        add_tool_route(app, service, tool)
    add_docs(app)
    add_operating_routes(app, service, authenticator)
    add_playground(app, service)
    _add_error_handlers(app, service)

    async def metadata(request: Request) -> dict[str, Any]:
        return authenticator.metadata(request)

    for path in (METADATA_PATH, f"{METADATA_PATH}/mcp") if settings.needs_credentials else ():
        app.add_api_route(path, metadata, include_in_schema=False)

    admission = Admission(
        (*settings.allowed_hosts, settings.host, settings.public_url), settings.allowed_origins
    )
    app.add_middleware(Gate, service, admission, authenticator, limiter)
    app.add_middleware(Cors, admission.allows_origin)
    if settings.trusted_proxies:
        app.add_middleware(ProxyHeadersMiddleware, list(settings.trusted_proxies))
    return app


class _McpEndpoint:
    def __init__(self, service: Service) -> None:
        self._service, self._settings = service, service.settings
        # By profile, each with the id of the index that it introduces.
        self._servers: dict[str, tuple[str, Server[Any]]] = {}

    def _server(self, profile: str) -> Server[Any]:
        index_id = self._service.index.engine.snapshot.manifest.id
        if profile not in self._servers or self._servers[profile][0] != index_id:
            self._servers[profile] = index_id, new_server(self._service, profile, self._settings.access())
        return self._servers[profile][1]

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        request = Request(scope)
        if request.method != "POST":
            raise HTTPException(405, headers={"Allow": "POST"})
        try:
            profile = profile_name(request.query_params.get("profile") or self._settings.profile)
        except RequestError as error:
            raise HttpRefusalError(400, error.code, error.cause, error.remedy) from error
        # Nothing outlives a request, so each has its own manager. A shared one needs a lifespan,
        # which a mounted app never gets.
        manager = StreamableHTTPSessionManager(
            self._server(profile),
            json_response=True,
            stateless=True,
            max_request_body_size=self._settings.max_body_bytes,
        )
        async with manager.run():
            await manager.handle_request(scope, receive, send)


def _add_error_handlers(app: FastAPI, service: Service) -> None:
    @app.exception_handler(DocBudgetError)
    async def refused(_request: Request, error: DocBudgetError) -> Response:
        return problem(service, error)

    @app.exception_handler(HTTPException)
    async def unrouted(_request: Request, error: HTTPException) -> Response:
        code, remedy = "unknown_route", "See /openapi.json for the routes."
        if error.status_code == 405:
            code, remedy = "wrong_method", "Use the method in the Allow header."
        headers = dict(error.headers or {})
        return problem(
            service, HttpRefusalError(error.status_code, code, f"{error.detail}.", remedy, headers)
        )
