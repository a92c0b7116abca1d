"""SQLite FTS5 and Meilisearch, over the same sections as ours."""

import http.client
import re
import sqlite3
import time
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from pathlib import Path

import orjson
from bm25s.stopwords import STOPWORDS_EN_PLUS

from bench.chunks import TOP_K, Chunk
from bench.speed.processes import free_port, listening

Search = Callable[[str], list[Chunk]]


def _keywords(query: str) -> list[str]:
    return [word for word in re.findall(r"\w+", query.lower()) if word not in STOPWORDS_EN_PLUS]


@contextmanager
def fts5(sections: list[Chunk]) -> Iterator[Search]:
    def search(query: str) -> list[Chunk]:
        terms = [f'"{word}"' for word in _keywords(query)]
        sql = "SELECT title, url, text FROM docs WHERE docs MATCH ? ORDER BY rank LIMIT ?"
        return [Chunk(*row) for row in database.execute(sql, (" OR ".join(terms) or '""', TOP_K))]

    with closing(sqlite3.connect(":memory:")) as database:
        database.execute("CREATE VIRTUAL TABLE docs USING fts5(title, url UNINDEXED, text, tokenize=porter)")
        database.executemany("INSERT INTO docs VALUES (?, ?, ?)", sections)
        yield search


@contextmanager
def meilisearch(program: str, sections: list[Chunk], scratch: Path) -> Iterator[Search]:
    port = free_port()
    connection = http.client.HTTPConnection("127.0.0.1", port)

    def call(method: str, path: str, body: object = None) -> dict:
        connection.request(method, path, body and orjson.dumps(body), {"Content-Type": "application/json"})
        response = connection.getresponse()
        if response.status >= 400:
            raise SystemExit(f"Meilisearch refused {path}: {response.read().decode()}")
        return orjson.loads(response.read())

    def search(query: str) -> list[Chunk]:
        body = {"q": " ".join(_keywords(query)), "limit": TOP_K}
        return [
            Chunk(hit["title"], hit["url"], hit["text"])
            for hit in call("POST", "/indexes/docs/search", body)["hits"]
        ]

    with (
        listening([program, "--no-analytics", "--http-addr", f"127.0.0.1:{port}"], port, scratch),
        closing(connection),
    ):
        call(
            "PATCH",
            "/indexes/docs/settings",
            {"searchableAttributes": ["title", "text"], "stopWords": STOPWORDS_EN_PLUS},
        )
        task = call(
            "POST",
            "/indexes/docs/documents",
            [{"id": at, **each._asdict()} for at, each in enumerate(sections)],
        )
        while (status := call("GET", f"/tasks/{task['taskUid']}")["status"]) != "succeeded":
            if status == "failed":
                raise SystemExit("Meilisearch could not index the sections.")
            time.sleep(0.5)
        yield search
