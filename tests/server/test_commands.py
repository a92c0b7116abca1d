import json

import pytest
from typer.testing import CliRunner

from search.cli.commands import app
from search.tools.catalogue import TOOLS
from tests.server.support import app_client, rpc
from tests.support import build_index


@pytest.fixture
def search(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return lambda *arguments: (
        CliRunner().invoke(app, list(map(str, arguments)), catch_exceptions=False).stdout
    )


def test_the_catalogue_is_what_the_server_lists(search, server, sample_index):
    written = json.loads(search("catalogue", "--index", sample_index, "--profile", "essential"))
    assert written["tools"] == rpc(server, "tools/list").json()["result"]["tools"]
    assert written["resources"] == rpc(server, "resources/list").json()["result"]["resources"]


def test_the_catalogue_can_be_indexed(search, sample_index, tmp_path):
    search("catalogue", "--index", sample_index, "--out", "mcp-tools.json")
    build_index(tmp_path / "index", tmp_path / "mcp-tools.json")
    assert app_client(tmp_path / "index").get("/readyz").json()["index"]["counts"]["operation"] == len(TOOLS)


def test_misses_lists_the_queries_that_found_nothing(search, sample_index, tmp_path):
    client = app_client(sample_index, query_log=tmp_path / "queries.jsonl")
    for query in ("zzzqq", "token", "ZZZQQ"):
        client.get("/v1/search", params={"query": query})
    found = json.loads(search("misses", "queries.jsonl", "--json"))
    assert (found["queries"], found["misses"]) == (3, [{"query": "zzzqq", "count": 2}])
