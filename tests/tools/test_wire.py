"""A real server takes each card's example as it is printed."""

import json
import re
import shlex
import socket
import threading
from typing import Annotated

import httpx2
import pytest
import uvicorn
from fastapi import FastAPI, File, Form, Query, UploadFile
from pydantic import BaseModel, Field

from tests.tools.support import call, engine_of

app = FastAPI()


class Pot(BaseModel):
    label: str = Field(min_length=3)
    cones: list[int] = Field(min_length=2)


class Change(BaseModel):
    remark: str | None = None


@app.post("/form")
def form(scopes: Annotated[list[str], Form(examples=[["a b", "c&d"]])], cone: Annotated[int, Form()]):
    return [scopes, cone]


@app.post("/multipart")
def multipart(
    files: list[UploadFile],
    cover: Annotated[bytes, File()],
    cones: Annotated[list[int], Form(min_length=2)],
    title: Annotated[str, Form(examples=["Ash & tin"])],
):
    return [len(files), cones, title]


@app.get("/query")
def query(ids: Annotated[list[int], Query(min_length=2)]):
    return ids


@app.post("/json")
def add(pot: Pot):
    return pot.cones


@app.patch("/json")
def change(change: Change):
    return change.remark


@pytest.fixture(scope="module")
def client():
    server = uvicorn.Server(uvicorn.Config(app, log_level="error", ws="none"))
    with socket.create_server(("127.0.0.1", 0)) as listener:
        address = f"http://127.0.0.1:{listener.getsockname()[1]}"
        thread = threading.Thread(target=server.run, args=([listener],))
        thread.start()
        try:
            with httpx2.Client(base_url=address, trust_env=False, timeout=60) as client:
                yield client
        finally:
            server.should_exit = True
            thread.join()


def sent(client, card):
    method, target, body = re.search(r"(?m)^Example: (\w+) (\S+) ?(.*)", card).groups()
    stated = re.search(r"(?m)^Content-Type: (\S+)", card)
    media_type = stated[1] if stated else "application/json"
    if media_type != "multipart/form-data":
        return client.request(method, target, content=body, headers={"Content-Type": media_type})
    parts = (each.split("=", 1) for each in shlex.split(body))
    files = [(name, ("pot.png", b"clay") if text[0] == "@" else (None, text)) for name, text in parts]
    return client.request(method, target, files=files)


def test_the_server_takes_every_example_and_reads_what_was_meant(client, index_of):
    spec = client.get("/openapi.json").text
    engine = engine_of(index_of({"openapi.json": spec}))
    routes = [
        f"{method.upper()} {path}" for path, item in json.loads(spec)["paths"].items() for method in item
    ]
    replies = {each: sent(client, call(engine, "describe_api", name=each).text) for each in routes}
    assert {route: (each.status_code, each.json()) for route, each in replies.items()} == {
        "POST /form": (200, [["a b", "c&d"], 1]),
        "POST /multipart": (200, [1, [1, 1], "Ash & tin"]),
        "GET /query": (200, [1, 1]),
        "POST /json": (200, [1, 1]),
        "PATCH /json": (200, "<remark>"),
    }
