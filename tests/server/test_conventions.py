"""What the clients of platforms' own MCP servers expect."""

import json

import pytest

from search.tools.catalogue import TOOLS
from tests.server.support import ACTIVE_TOKEN, TOKENS, app_client, bearer, rpc
from tests.support import count

CATALOGUE = json.dumps({"tools": [{"name": "pot_list", "description": "List pots.", "inputSchema": {}}]})


def listed(client, profile="", headers=None):
    return rpc(client, "tools/list", path=f"/mcp?profile={profile}", headers=headers).json()["result"][
        "tools"
    ]


def size(tools):
    """As JSON with spaces, which is the larger way to write it."""
    shown = [{key: value for key, value in tool.items() if key != "_meta"} for tool in tools]
    return count(json.dumps({"tools": shown}, ensure_ascii=False))


def test_toolset_read_is_essential_only_where_there_are_operations(server, index_of):
    assert "toolset_read" in [tool["name"] for tool in listed(server)]
    assert not rpc(server, "tools/call", {"name": "toolset_read"}).json()["result"].get("isError")
    guides = app_client(index_of({"a.md": "# Pots\n\nWater them.\n"}))
    assert [tool["name"] for tool in listed(guides)] == ["documentation_search", "documentation_read"]


@pytest.mark.parametrize("word", ["Garden", "🧬龘" * 40], ids=["plain", "costly"])
@pytest.mark.parametrize("has_tools", [True, False])
def test_the_essential_list_is_under_900_tokens_whatever_the_index_holds(index_of, word, has_tools):
    config, files = f'name = "{word}"\n', {"mcp-tools.json": CATALOGUE}
    config += '[[source]]\npath = "mcp-tools.json"\n' if has_tools else ""
    for n, language in enumerate(["en", "fr", "it", "de", "es", "pt", "ja", "zh", "ko", "nl"] * 6):
        name = f"garden-product-{n}" if n < 50 else ""
        config += f'[[source]]\npath = "{n}.md"\nname = "{name}"\nlanguage = "{language}"\n'
        config += f'version = "2026.{n}.1-rc.1+b.7"\n'
        files[f"{n}.md"] = f"# Page\n\nText {n}.\n"
    tools = listed(app_client(index_of({"docbudget.toml": config, **files})))
    assert len(tools) == (3 if has_tools else 2)
    # The counts of a large index take a few more.
    assert size(tools) < 900 - 15
    assert "One product: garden-product-0" in tools[0]["inputSchema"]["properties"]["source"]["description"]
    assert all("source" in tool["inputSchema"]["properties"] for tool in tools)


def introduction(client, profile=""):
    hello = {"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": {"name": "t", "version": "1"}}
    return rpc(client, "initialize", hello, f"/mcp?profile={profile}").json()["result"]


def test_initialize_teaches_the_tools_of_the_profile(server):
    assert introduction(server)["serverInfo"]["name"] == "Quayside"
    assert "alternatives" in introduction(server)["instructions"]
    assert "documentation_search" not in introduction(server, "research")["instructions"]


def test_each_source_is_listed_with_its_versions_the_default_first(index_of):
    sources = [("kiln", "9.0"), ("kiln", "10.0"), ("wheel", "")]
    config = "".join(
        f'[[source]]\npath = "a{v}.md"\nname = "{name}"\nversion = "{v}"\n' for name, v in sources
    )
    client = app_client(
        index_of({"docbudget.toml": config, **{f"a{v}.md": "# A\n\nText." for _, v in sources}})
    )
    described = listed(client)[0]["inputSchema"]["properties"]["source"]["description"]
    assert described == "One product: kiln (10.0, 9.0), wheel"
    assert "kiln (10.0, 9.0), wheel" in introduction(client)["instructions"]


def test_source_is_not_offered_without_products(server):
    assert not any("source" in tool["inputSchema"]["properties"] for tool in listed(server, "full"))


@pytest.mark.parametrize(("alias", "profile"), [("essentiel", "essential"), ("complet", "full")])
def test_the_french_names_of_profiles(server, sample_index, alias, profile):
    assert listed(server, alias) == listed(app_client(sample_index, profile=alias)) == listed(server, profile)


def test_the_errors_resource_under_docs(sample_index):
    client = app_client(sample_index, resource_scheme="acme")
    short, long = (
        rpc(client, "resources/read", {"uri": uri}).json()["result"]["contents"][0]["text"]
        for uri in ("acme://errors", "acme://docs/errors")
    )
    assert short == long and "project_not_found" in long


def test_meta_states_what_a_call_needs(server, client_with):
    client = client_with(meta_prefix="acme", tokens_file=TOKENS, calls_per_hour=50)
    meta = listed(client, headers=bearer(ACTIVE_TOKEN))[0]["_meta"]
    assert "empty_query" in meta.pop("acme/errorCodes")
    assert meta == {
        "acme/tokenBudget": 1200,
        "acme/reversibility": "read-only",
        "acme/scope": "docs:read",
        "acme/rateLimits": {"perMinute": 600, "perHour": 50},
        "acme/requiresConfirmation": False,
    }
    assert listed(server)[0]["_meta"]["docbudget/rateLimits"] == {}


@pytest.mark.parametrize("name", TOOLS)
def test_every_refusal_of_a_tool_is_among_its_error_codes(server, name):
    profile = "research" if name in ("search", "fetch") else "full"
    (tool,) = [each for each in listed(server, profile) if each["name"] == name]
    good = dict.fromkeys(TOOLS[name].required, "project_list")
    tried = [
        {},
        *({**good, key: value} for key in [*TOOLS[name].parameters, "x"] for value in ("zq", [], "a" * 4001)),
    ]
    results = [
        rpc(server, "tools/call", {"name": name, "arguments": each}, f"/mcp?profile={profile}").json()[
            "result"
        ]
        for each in tried
    ]
    codes = {result["_meta"]["docbudget/error"] for result in results if result.get("isError")}
    assert codes and codes <= set(tool["_meta"]["docbudget/errorCodes"])
