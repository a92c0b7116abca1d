"""The page at `/`, and the two routes that only it calls."""

from importlib.resources import files
from pathlib import PurePath
from typing import Any

from fastapi import FastAPI, Request, Response
from fastapi.responses import JSONResponse

from search.query import request as arguments
from search.server.playground_answer import explained_answer
from search.server.playground_index import choices, overview
from search.server.routes import query_arguments
from search.server.service import Service

_MEDIA_TYPES = {".html": "text/html", ".css": "text/css", ".js": "text/javascript"}
_SCRIPTS = ("playground", "form", "calls", "answer", "reasons", "reading", "excerpt-text", "elements")
ASSETS = {
    "/": "playground.html",
    "/playground.css": "playground.css",
    **{f"/{name}.js": f"{name}.js" for name in _SCRIPTS},
}
_FILTERS = ("kind", "language", "version", "source")
_HEADERS = {
    "Content-Security-Policy": "default-src 'none'; script-src 'self'; style-src 'self'; connect-src 'self'; "
    "img-src data:; base-uri 'none'; form-action 'none'; frame-ancestors 'none'",
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "no-referrer",
    # A token can be revoked, and an index replaced.
    "Cache-Control": "no-store",
}


def add_playground(app: FastAPI, service: Service) -> None:
    for path, name in ASSETS.items():
        _add_asset(app, path, name)

    @app.get("/playground/index", include_in_schema=False)
    def describe(request: Request) -> Response:
        snapshot = service.index.engine.snapshot
        asked = arguments.Request.of(
            {"query": "*", **{each: request.query_params.get(each) for each in _FILTERS}}
        )
        return _reply(choices(snapshot, asked.source) | overview(snapshot, asked))

    @app.get("/playground/search", include_in_schema=False)
    def search(request: Request) -> Response:
        engine, given = service.index.engine, query_arguments(request)
        budget = arguments.checked_budget(given.get("tokenBudget", arguments.DEFAULT_BUDGET))
        asked = arguments.Request.of(given)
        link = arguments.checked_text("link", given.get("whyNot"))
        return _reply(choices(engine.snapshot, asked.source) | explained_answer(engine, asked, budget, link))


def _reply(facts: dict[str, Any]) -> Response:
    return JSONResponse(facts, headers=_HEADERS)


def _add_asset(app: FastAPI, path: str, name: str) -> None:
    content = files("search.server").joinpath("static", name).read_bytes()

    @app.get(path, include_in_schema=False)
    async def asset() -> Response:
        return Response(content, headers=_HEADERS, media_type=_MEDIA_TYPES[PurePath(name).suffix])
