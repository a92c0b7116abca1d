import json
import sys

import pytest
from mcp import Client, MCPError, StdioServerParameters

from tests.server.support import MCP_HEADERS, app_client, problem, rpc
from tests.support import count, environment

pytestmark = pytest.mark.anyio

ESSENTIAL = ["documentation_search", "documentation_read", "toolset_read"]
FULL = [*ESSENTIAL[:2], "search_api", "describe_api", "toolset_read", "read_skill"]


def url(server, query=""):
    return f"{server.base_url}/mcp{query}"


async def check_session(client, sample, tools):
    assert [tool.name for tool in (await client.list_tools()).tools] == tools
    result = await client.call_tool("documentation_search", {"query": "roll back", "tokenBudget": "300"})
    (block,) = result.content
    assert block.text == sample.search("roll back", 300).text
    assert result.structured_content is None
    assert result.meta["docbudget/tokens"] == count(block.text)

    guessed = await client.call_tool(
        "documentation_search", {"query": "zzzqq", "alternatives": ["roll back"]}
    )
    assert "Roll back" in guessed.content[0].text
    cut = await client.call_tool("documentation_search", {"query": "project", "tokenBudget": 600})
    assert cut.meta["docbudget/nextCursor"] == sample.search("project", 600).cursor != ""
    assert (await client.list_prompts()).prompts == []

    refusal = await client.call_tool("documentation_search", {"query": "roll back", "tokenBudget": 99})
    assert refusal.is_error
    assert refusal.content[0].text.startswith("invalid_budget: tokenBudget must be a whole number from 100")
    with pytest.raises(MCPError, match=r"unknown_tool.*Near matches: documentation_search"):
        await client.call_tool("documentation_serch", {})

    for resource in (await client.list_resources()).resources:
        assert (await client.read_resource(resource.uri)).contents[0].text
    (template,) = (await client.list_resource_templates()).resource_templates
    page = template.uri_template.replace("{url}{?cursor}", "%2Fen%2Ftokens")
    assert (await client.read_resource(page)).contents[0].text.startswith("## Access tokens")
    with pytest.raises(MCPError, match="not_found"):
        await client.read_resource("docs://nothing")


@pytest.mark.parametrize("revision", ["2025-03-26", "2025-06-18", "2025-11-25", "2026-07-28"])
async def test_each_revision_over_http(server, sample, monkeypatch, revision):
    is_handshake = revision < "2026"
    if is_handshake:
        # The SDK's client has no option for the revision that it offers.
        monkeypatch.setattr("mcp.client.session.LATEST_HANDSHAKE_VERSION", revision)
    async with Client(url(server), mode="legacy" if is_handshake else "auto") as client:
        assert client.protocol_version == revision
        await check_session(client, sample, ESSENTIAL)
        if not is_handshake:
            assert (await client.list_tools(cache_mode="bypass")).ttl_ms == 3_600_000


@pytest.mark.parametrize(
    ("mode", "flags", "tools"), [("legacy", [], ESSENTIAL), ("auto", ["--profile", "full"], FULL)]
)
async def test_stdio(sample_index, sample, tmp_path, mode, flags, tools):
    arguments = ["-m", "search", "stdio", "--index", str(sample_index), *flags]
    command = StdioServerParameters(command=sys.executable, args=arguments, env=environment(), cwd=tmp_path)
    async with Client(command, mode=mode) as client:
        await check_session(client, sample, tools)


@pytest.mark.parametrize("mode", ["legacy", "auto"])
async def test_profiles(server, mode):
    async with Client(url(server, "?profile=full"), mode=mode) as client:
        assert [tool.name for tool in (await client.list_tools()).tools] == FULL
        result = await client.call_tool("toolset_read", {"domain": "project", "tokenBudget": 100})
        assert result.meta["docbudget/nextCursor"] in result.content[0].text
        assert result.structured_content is None
        with pytest.raises(MCPError, match="profile 'research'"):
            await client.call_tool("fetch", {"id": "1"})
    async with Client(url(server, "?profile=research"), mode=mode) as client:
        assert [tool.name for tool in (await client.list_tools()).tools] == ["search", "fetch"]
        found = await client.call_tool("search", {"query": "token"})
        fetched = await client.call_tool("fetch", {"id": found.structured_content["results"][0]["id"]})
        for result in (found, fetched):
            assert [json.loads(block.text) for block in result.content] == [result.structured_content]


def test_an_unknown_profile_is_refused(server):
    assert problem(rpc(server, "tools/list", path="/mcp?profile=all")) == (400, "invalid_profile")


def test_a_post_gets_json_and_no_session(server):
    response = rpc(server, "tools/list")
    assert response.headers["content-type"] == "application/json"
    assert "mcp-session-id" not in response.headers


@pytest.mark.parametrize("method", ["GET", "DELETE"])
def test_no_stream_is_opened(server, method):
    response = server.request(method, "/mcp", headers=MCP_HEADERS)
    assert problem(response) == (405, "wrong_method")
    assert response.headers["allow"] == "POST"


@pytest.mark.parametrize("body", ['[{"jsonrpc":"2.0","id":1,"method":"ping"}]', "{", "", "7"])
def test_batches_and_malformed_bodies_are_refused(server, body):
    response = server.post("/mcp", content=body, headers=MCP_HEADERS | {"MCP-Protocol-Version": "2025-03-26"})
    assert response.status_code == 400
    assert "error" in response.json()


@pytest.mark.parametrize("is_chunked", [False, True])
def test_bodies_are_capped(server, is_chunked):
    body = json.dumps({"jsonrpc": "2.0", "id": 1, "method": "ping"}).encode() + b" " * 70_000
    content = iter([body]) if is_chunked else body
    assert server.post("/mcp", content=content, headers=MCP_HEADERS).status_code == 413


def test_the_longest_query_is_under_the_cap(server):
    params = {"name": "documentation_search", "arguments": {"query": "🧬" * 4000}}
    body = json.dumps({"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": params})
    assert not server.post("/mcp", content=body, headers=MCP_HEADERS).json()["result"].get("isError")


def test_the_prefix_scheme_profile_and_headroom_are_settings(sample_index):
    client = app_client(sample_index, meta_prefix="acme", resource_scheme="acme", profile="full", headroom=2)
    tools = rpc(client, "tools/list").json()["result"]["tools"]
    assert [{key.split("/")[0] for key in tool["_meta"]} for tool in tools] == [{"acme"}] * len(FULL)
    assert rpc(client, "resources/list").json()["result"]["resources"][0]["uri"] == "acme://errors"
    params = {"name": "documentation_search", "arguments": {"query": "deployment"}}
    assert rpc(client, "tools/call", params).json()["result"]["_meta"]["acme/tokens"] <= 600
