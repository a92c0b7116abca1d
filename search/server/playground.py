"""The page at `/`, and the two routes that only it calls."""

from importlib.resources import files
from typing import Any

from fastapi import FastAPI, Request, Response

from search.index.analysis import analyzer, is_cjk, term_id, tokenize
from search.index.snapshot import Snapshot
from search.pack.answer import Answer
from search.query import request as arguments
from search.server.service import Service

ASSETS = {
    "/": ("playground.html", "text/html"),
    "/playground.css": ("playground.css", "text/css"),
    "/playground.js": ("playground.js", "text/javascript"),
}
_HEADERS = {
    "Content-Security-Policy": "default-src 'none'; script-src 'self'; style-src 'self'; connect-src 'self'; "
    "img-src data:; base-uri 'none'; form-action 'none'; frame-ancestors 'none'",
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "no-referrer",
}


def add_playground(app: FastAPI, service: Service) -> None:
    for path, (name, media_type) in ASSETS.items():
        _add_asset(app, path, files("search.server").joinpath("static", name).read_bytes(), media_type)

    @app.get("/playground/index", include_in_schema=False)
    async def describe() -> dict[str, Any]:
        manifest = service.index.engine.snapshot.manifest
        return {"name": manifest.profile.name, "languages": manifest.languages, "versions": manifest.versions}

    @app.get("/playground/search", include_in_schema=False)
    def search(request: Request) -> dict[str, Any]:
        engine, given = service.index.engine, request.query_params
        budget = arguments.checked_budget(given.get("tokenBudget", arguments.DEFAULT_BUDGET))
        asked = arguments.Request.checked(*map(given.get, ("query", "kind", "language", "version")))
        answer, query = engine.answer(asked, engine.usable(budget))
        return {
            "text": answer.text,
            "tokens": answer.tokens,
            "budget": budget,
            "notice": answer.notice,
            "excerpts": [vars(excerpt) for excerpt in answer.excerpts],
            "spent": _spent(answer, engine.snapshot),
            "matches": _matching_words(answer.text, query.concepts.terms, engine.snapshot),
        }


def _add_asset(app: FastAPI, path: str, content: bytes, media_type: str) -> None:
    @app.get(path, include_in_schema=False)
    async def asset() -> Response:
        return Response(content, headers=_HEADERS, media_type=media_type)


def _spent(answer: Answer, snapshot: Snapshot) -> dict[str, int]:
    count = snapshot.counter.count
    parts = {
        "titles": sum(count(f"## {each.title}\n") for each in answer.excerpts),
        "links": sum(count(f"{each.url}\n") for each in answer.excerpts),
        "notice": count(answer.notice),
    }
    return {"text": answer.tokens - sum(parts.values()), **parts}


def _matching_words(text: str, terms: set[int], snapshot: Snapshot) -> list[str]:
    found: set[str] = set()
    for token in set(tokenize(text)):
        if is_cjk(token):
            found.update(pair for at in range(len(token)) if term_id(pair := token[at : at + 2]) in terms)
        elif any(
            terms.intersection(analyzer(each).term_ids([token])) for each in snapshot.manifest.languages
        ):
            found.add(token)
    return sorted(found, key=lambda word: (-len(word), word))
