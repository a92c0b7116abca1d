"""The page at `/`, and the two routes that only it calls."""

from collections.abc import Container
from importlib.resources import files
from typing import Any

from fastapi import FastAPI, Request, Response

from search.index.model import KINDS
from search.index.snapshot import Snapshot
from search.pack.answer import Answer
from search.query import request as arguments
from search.server.service import Service
from search.text.analysis import analyzer, is_unspaced, term_id, tokenize

ASSETS = {
    "/": ("playground.html", "text/html"),
    "/playground.css": ("playground.css", "text/css"),
    **{f"/{name}.js": (f"{name}.js", "text/javascript") for name in ("playground", "answer", "excerpt-text")},
}
# How many of each kind an empty page offers, and among how many entries they are sought.
_EXAMPLES = {"resource": 4, "operation": 2, "error": 2}
_EXAMPLE_CANDIDATES = 200
_LONGEST_EXAMPLE = 50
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
    def describe() -> dict[str, Any]:
        snapshot = service.index.engine.snapshot
        manifest = snapshot.manifest
        return {
            "name": manifest.profile.name,
            "counts": manifest.counts,
            "kinds": [kind for kind in KINDS if manifest.counts.get(kind)],
            "languages": manifest.languages,
            "versions": manifest.versions,
            "sources": manifest.sources,
            "codeLanguages": sorted(snapshot.sample_languages),
            "examples": {kind: _examples(snapshot, kind, most) for kind, most in _EXAMPLES.items()},
        }

    @app.get("/playground/search", include_in_schema=False)
    def search(request: Request) -> dict[str, Any]:
        engine, given = service.index.engine, request.query_params
        budget = arguments.checked_budget(given.get("tokenBudget", arguments.DEFAULT_BUDGET))
        answer, query = engine.answer(arguments.Request.of(given), engine.usable(budget))
        return {
            "text": answer.text,
            "tokens": answer.tokens,
            "budget": budget,
            "notice": answer.notice,
            "caveat": answer.caveat,
            "hint": answer.hint,
            "excerpts": _explained_excerpts(answer, query.mentions.pinned, engine.snapshot),
            "more": answer.more,
            "cursor": answer.cursor,
            "spent": _spent(answer, engine.snapshot),
            "matches": _matching_words(answer.text, query.concepts.terms, engine.snapshot),
        }


def _add_asset(app: FastAPI, path: str, content: bytes, media_type: str) -> None:
    @app.get(path, include_in_schema=False)
    async def asset() -> Response:
        return Response(content, headers=_HEADERS, media_type=media_type)


def _examples(snapshot: Snapshot, kind: str, most: int) -> list[str]:
    """Names of entries from all over the index. Of the guides, those that other pages link to come first."""
    rows = snapshot.entries
    is_wanted = (rows["kind"] == KINDS.index(kind)) & rows["in_default_version"] & ~rows["is_secondary"]
    if kind == "resource":
        is_wanted &= (rows["language"] == term_id(snapshot.manifest.languages[0])) & ~rows["is_named"]
    numbers = is_wanted.nonzero()[0]
    numbers = numbers[:: len(numbers) // _EXAMPLE_CANDIDATES + 1]
    links = {snapshot.head(each).name: int(snapshot.inbound["pages"][each]) for each in numbers.tolist()}
    names = [name for name in links if 0 < len(name) <= _LONGEST_EXAMPLE]
    if kind == "resource":
        # A heading of one or two words, such as Overview, makes a poor question.
        names = [name for name in names if len(name.split()) > 2] or names
        names = sorted(names, key=lambda name: -links[name])[: 4 * most]
    return names[:: max(1, len(names) // most)][:most]


def _explained_excerpts(answer: Answer, named: Container[int], snapshot: Snapshot) -> list[dict[str, Any]]:
    entries = answer.ranking.found.entries[answer.shown].tolist() if answer.ranking else []
    return [
        {
            **vars(excerpt),
            **shares._asdict(),
            "relevance": relevance,
            "isNamed": entry in named,
            "source": snapshot.label(entry).source,
            "tokens": snapshot.counter.count(f"## {excerpt.title}\n{excerpt.url}\n{excerpt.text}"),
        }
        for excerpt, entry, relevance, shares in zip(
            answer.excerpts, entries, answer.relevance, answer.shares, strict=True
        )
    ]


def _spent(answer: Answer, snapshot: Snapshot) -> dict[str, int]:
    count = snapshot.counter.count
    parts = {
        "text": sum(count(each.text) for each in answer.excerpts),
        "titles": sum(count(f"## {each.title}\n") for each in answer.excerpts),
        "links": sum(count(f"{each.url}\n") for each in answer.excerpts),
    }
    rest = answer.tokens - sum(parts.values())
    # With nothing else in the answer, the rest is what joins the excerpts.
    if answer.notice or answer.more or answer.cursor:
        return {**parts, "notice": rest}
    return {**parts, "text": parts["text"] + rest, "notice": 0}


def _matching_words(text: str, terms: set[int], snapshot: Snapshot) -> list[str]:
    found: set[str] = set()
    for token in set(tokenize(text)):
        if is_unspaced(token):
            found.update(pair for at in range(len(token)) if term_id(pair := token[at : at + 2]) in terms)
        elif any(
            terms.intersection(analyzer(each).term_ids([token])) for each in snapshot.manifest.languages
        ):
            found.add(token)
    return sorted(found, key=lambda word: (-len(word), word))
