import runpy

import pytest
from fastapi import FastAPI
from mcp import Client, MCPError
from mcp.server.lowlevel import Server
from mcp.server.mcpserver import MCPServer
from starlette.testclient import TestClient

from search import add_tools, create_app
from tests.server.support import ACTIVE_TOKEN, SEARCH, TOKENS, bearer, problem, rpc
from tests.support import ROOT


@pytest.fixture
def example(sample_index, tmp_path, monkeypatch):
    (tmp_path / ".docbudget").symlink_to(sample_index)
    monkeypatch.chdir(tmp_path)
    return lambda name: runpy.run_path(str(ROOT / "examples" / name))


def test_mounting_in_fastapi(example, sample):
    client = TestClient(example("mount_in_fastapi.py")["app"], "https://api.example.com")
    assert client.get("/projects").json() == ["harbour", "lighthouse"]
    assert client.get(f"/help{SEARCH}").text == sample.search("token", 100).text
    assert len(rpc(client, "tools/list", path="/help/mcp").json()["result"]["tools"]) == 3
    for path in ("/help", "/help/playground.js", "/help/playground/index", "/help/openapi.json"):
        assert client.get(path).status_code == 200


def test_a_mounted_app_keeps_its_access_rule(sample_index):
    host = FastAPI()
    host.mount("/help", create_app(sample_index, tokens_file=TOKENS))
    client = TestClient(host, "http://localhost")
    response = client.get(f"/help{SEARCH}")
    assert problem(response) == (401, "missing_token")
    metadata = client.get(response.headers["www-authenticate"].split('"')[1]).json()
    assert metadata["resource"] == "http://localhost/help/mcp"
    assert client.get(f"/help{SEARCH}", headers=bearer(ACTIVE_TOKEN)).status_code == 200


@pytest.mark.anyio
@pytest.mark.parametrize("mode", ["legacy", "auto"])
async def test_adding_to_an_mcp_server(example, sample, mode):
    async with Client(example("add_to_mcp_server.py")["server"], mode=mode) as client:
        names = [tool.name for tool in (await client.list_tools()).tools]
        assert names == ["project_list", "documentation_search", "documentation_read", "toolset_read"]
        assert (await client.call_tool("project_list")).content[0].text == "harbour, lighthouse"
        result = await client.call_tool("documentation_search", {"query": "token"})
        assert [block.text for block in result.content] == [sample.search("token").text]
        assert result.structured_content is None


@pytest.mark.anyio
async def test_adding_to_a_low_level_server(sample_index):
    server = Server("host")
    add_tools(server, sample_index, profile="full")
    async with Client(server) as client:
        assert len((await client.list_tools()).tools) == 6
        assert (await client.call_tool("describe_api", {"name": "nothing"})).is_error
        with pytest.raises(MCPError, match="unknown_tool"):
            await client.call_tool("project_list")


@pytest.mark.anyio
async def test_a_host_keeps_its_own_toolset_read_under_the_essential_profile(sample_index):
    server = MCPServer("host")
    server.add_tool(lambda: "the host's", "toolset_read")
    add_tools(server, sample_index)
    async with Client(server) as client:
        assert [tool.name for tool in (await client.list_tools()).tools].count("toolset_read") == 1
        assert (await client.call_tool("toolset_read")).content[0].text == "the host's"
