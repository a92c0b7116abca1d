import json
import shlex
import sys
import tomllib

import pytest
from typer.testing import CliRunner

from search.cli.clients import Client
from search.cli.commands import app
from search.errors import DocBudgetError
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


def server_in(client, text):
    if client == "codex":
        return tomllib.loads(text)["mcp_servers"]["docbudget"]
    return json.loads(text)["servers" if client == "vscode" else "mcpServers"]["docbudget"]


@pytest.mark.parametrize("client", Client)
def test_connect_to_a_local_index(search, tmp_path, client):
    text = search("connect", client, "--index", "my index", "--profile", "full")
    if client == "claude-code":
        command = shlex.split(text)[5:]
    else:
        command = [server_in(client, text)["command"], *server_in(client, text)["args"]]
    index = str(tmp_path / "my index")
    assert command == [sys.executable, "-m", "search", "stdio", "--index", index, "--profile", "full"]


@pytest.mark.parametrize(
    ("client", "reference"),
    [
        ("claude-code", "Bearer $DOCBUDGET_TOKEN"),
        ("claude-desktop", "Bearer ${DOCBUDGET_TOKEN}"),
        ("cursor", "Bearer ${env:DOCBUDGET_TOKEN}"),
        ("vscode", "Bearer ${env:DOCBUDGET_TOKEN}"),
        ("codex", 'bearer_token_env_var = "DOCBUDGET_TOKEN"'),
    ],
)
def test_connect_to_a_server_names_the_variable_not_the_token(search, monkeypatch, client, reference):
    monkeypatch.setenv("DOCBUDGET_TOKEN", "dbt_secret")
    arguments = ["connect", client, "--url", "https://docs.example.com", "--profile", "full"]
    text = search(*arguments)
    assert client == "claude-code" or server_in(client, text)
    assert "https://docs.example.com/mcp?profile=full" in text
    assert reference in text and "dbt_secret" not in text
    assert "TOKEN" not in search(*arguments, "--token-env", "")


@pytest.mark.parametrize("flags", [("--url", "docs"), ("--name", "a b"), ("--profile", "all")])
def test_connect_refuses_bad_input(search, flags):
    with pytest.raises(DocBudgetError):
        search("connect", "cursor", *flags)


def test_misses_lists_the_queries_that_found_nothing(search, sample_index, tmp_path):
    client = app_client(sample_index, query_log=tmp_path / "queries.jsonl")
    for query in ("zzzqq", "token", "ZZZQQ"):
        client.get("/v1/search", params={"query": query})
    found = json.loads(search("misses", "queries.jsonl", "--json"))
    assert found == {"queries": 3, "misses": [{"query": "zzzqq", "count": 2}]}
