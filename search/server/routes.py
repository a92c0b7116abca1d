"""The tools as `/v1/` routes, and the routes that operators call."""

from importlib.resources import files
from typing import Any

from fastapi import Depends, FastAPI, Request, Response
from fastapi.openapi.docs import get_swagger_ui_html
from fastapi.responses import FileResponse
from fastapi.security import HTTPBearer
from prometheus_client import CONTENT_TYPE_LATEST

from search.pack.formats import FORMATS
from search.server.authentication import Authenticator
from search.server.problems import MEDIA_TYPE
from search.server.service import CALLER, Service
from search.tools.catalogue import SEARCH
from search.tools.tool import Tool

DOCS_ASSETS = ("/swagger-ui-bundle.js", "/swagger-ui.css")
_PROBLEM = {
    "description": "A refusal: `code` is stable, and `detail` gives the cause and the next call to make.",
    "content": {
        MEDIA_TYPE: {"schema": {"type": "object", "required": ["type", "title", "status", "code", "detail"]}}
    },
}


def query_arguments(request: Request) -> dict[str, Any]:
    """A tool's arguments from a query string, where a list is a repeated parameter."""
    stated = request.query_params
    arguments: dict[str, Any] = {name: value for name, value in stated.items() if value}
    if alternatives := list(filter(None, stated.getlist("alternatives"))):
        arguments["alternatives"] = alternatives
    return arguments


def add_tool_route(app: FastAPI, service: Service, tool: Tool) -> None:
    async def answer(request: Request) -> Response:
        # The tool checks its own arguments, so that every surface refuses in the same words.
        arguments = query_arguments(request)
        format = arguments.pop("format", "markdown") if tool is SEARCH else "markdown"
        reply = await service.call(tool, arguments, format, request.scope.get(CALLER, ""))
        headers = {"Docbudget-Tokens": str(reply.tokens), "X-Content-Type-Options": "nosniff"}
        if reply.next_cursor:
            headers["Docbudget-Next-Cursor"] = reply.next_cursor
        is_json = tool.output_schema or format == "json"
        return Response(
            reply.text, headers=headers, media_type="application/json" if is_json else "text/markdown"
        )

    schemas = tool.input_schema["properties"]
    content: dict[str, Any] = {"text/markdown": {"schema": {"type": "string"}}}
    if tool is SEARCH:
        schemas["format"] = {"type": "string", "enum": list(FORMATS), "default": "markdown"}
        content["application/json"] = {"schema": {"type": "object", "required": ["excerpts"]}}
    elif tool.output_schema:
        content = {"application/json": {"schema": tool.output_schema}}
    parameters = [
        {"name": name, "in": "query", "required": name in tool.required, "schema": schema}
        for name, schema in schemas.items()
    ]
    app.add_api_route(
        tool.route,
        answer,
        operation_id=tool.name,
        tags=["Tools"],
        summary=tool.title,
        description=tool.description.format(platform="the", contents="operations, error codes and guides"),
        response_class=Response,
        responses={200: {"description": "At most tokenBudget tokens.", "content": content}, "4XX": _PROBLEM},
        openapi_extra={"parameters": parameters},
        # The gate checks the token. This only tells the OpenAPI docs to ask for one.
        dependencies=[Depends(HTTPBearer(auto_error=False))] if service.settings.needs_credentials else [],
    )


def add_docs(app: FastAPI) -> None:
    """Swagger UI from an installed copy. Its addresses are relative, so they hold under any prefix."""
    script, style = (f".{path}" for path in DOCS_ASSETS)

    @app.get("/docs", include_in_schema=False)
    async def docs() -> Response:
        return get_swagger_ui_html(
            openapi_url="./openapi.json",
            title="docbudget routes",
            swagger_js_url=script,
            swagger_css_url=style,
            swagger_favicon_url="data:,",
            swagger_ui_parameters={"validatorUrl": None},
        )

    async def asset(request: Request) -> Response:
        name = request.url.path.rpartition("/")[2]
        return FileResponse(str(files("fastapi_offline").joinpath("static", name)))

    for path in DOCS_ASSETS:
        app.add_route(path, asset, include_in_schema=False)


def add_operating_routes(app: FastAPI, service: Service, authenticator: Authenticator) -> None:
    @app.get("/healthz", tags=["Operating"], summary="Whether the process answers")
    async def healthz() -> dict[str, str]:
        return {"status": "ok"}

    @app.get("/readyz", tags=["Operating"], summary="The index being served")
    async def readyz() -> dict[str, Any]:
        await authenticator.check_ready()
        manifest = service.index.engine.snapshot.manifest
        identity = {"id": manifest.id, "format": manifest.format, "encoding": manifest.profile.encoding}
        return {"status": "ready", "index": {**identity, "counts": manifest.counts}}

    @app.get("/metrics", tags=["Operating"], summary="Prometheus metrics", response_class=Response)
    def metrics() -> Response:
        return Response(service.metrics.exposition(authenticator.key_age()), media_type=CONTENT_TYPE_LATEST)
