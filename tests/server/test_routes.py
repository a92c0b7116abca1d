import pytest

from search.tools.catalogue import TOOLS
from tests.server.support import SEARCH, app_client, problem, rpc
from tests.support import count

CALLS = {
    "documentation_search": {"query": "deployment"},
    "documentation_read": {"url": "https://docs.quayside.example/en/tokens/"},
    "search_api": {"query": "project"},
    "describe_api": {"method": "POST", "path": "/tokens"},
    "toolset_read": {"domain": "token"},
    "read_skill": {"name": "first-deployment"},
    "search": {"query": "token"},
    "fetch": {"id": "https://docs.quayside.example/en/tokens/"},
}


@pytest.mark.parametrize("name", TOOLS)
@pytest.mark.parametrize("budget", [100, 1200])
def test_each_tool_has_a_route_with_the_same_answer(server, name, budget):
    arguments, is_json = {**CALLS[name], "tokenBudget": budget}, name in ("search", "fetch")
    response = server.get(TOOLS[name].route, params=arguments)
    path = f"/mcp?profile={'research' if is_json else 'full'}"
    result = rpc(server, "tools/call", {"name": name, "arguments": arguments}, path).json()["result"]
    assert response.text == result["content"][0]["text"]
    assert count(response.text) == int(response.headers["docbudget-tokens"]) <= budget
    assert response.headers.get("docbudget-next-cursor") == result["_meta"].get("docbudget/nextCursor")
    assert response.headers["content-type"].startswith("application/json" if is_json else "text/markdown")


@pytest.mark.parametrize("budget", ["100", "137", "1200.0", "4800"])
@pytest.mark.parametrize("query", ["deployment", "révoquer un jeton", "zzzqq", "🧬" * 4000], ids=range(4))
def test_the_whole_json_body_is_within_the_budget(server, query, budget):
    response = server.get("/v1/search", params={"query": query, "tokenBudget": budget, "format": "json"})
    body = response.json()
    assert count(response.text) <= float(budget)
    assert body["excerpts"] or body["notice"]
    assert all(list(each) == ["kind", "title", "url", "text"] for each in body["excerpts"])


@pytest.mark.parametrize(
    ("path", "status", "code"),
    [
        ("/v1/search", 422, "empty_query"),
        ("/v1/search?query=a&tokenBudget=4801", 422, "invalid_budget"),
        ("/v1/search?query=a&kind=guide", 422, "invalid_kind"),
        ("/v1/search?query=a&format=xml", 422, "invalid_format"),
        ("/v1/search?query=a&budget=300", 422, "unknown_argument"),
        pytest.param(f"/v1/search?query={'a' * 4001}", 422, "query_too_long", id="long query"),
        pytest.param(f"/v1/describe_api?name={'🧬' * 999}", 404, "not_found", id="long name"),
        ("/v1/documentation_read?url=https://docs.quayside.example/en/tokns", 404, "not_found"),
        ("/v1/toolset_read?cursor=000000000-1-0", 422, "stale_cursor"),
        ("/v1/nothing", 404, "unknown_route"),
    ],
)
def test_refusals_are_problem_details(server, path, status, code):
    assert problem(server.get(path)) == (status, code)


def test_openapi_describes_every_tool(server):
    paths = server.get("/openapi.json").json()["paths"]
    for tool in TOOLS.values():
        assert {*tool.parameters, "tokenBudget"} <= {
            each["name"] for each in paths[tool.route]["get"]["parameters"]
        }
    assert server.get("/docs").status_code == server.get("/healthz").status_code == 200


@pytest.fixture(scope="module")
def named(sample_index):
    return app_client(
        sample_index,
        allowed_hosts=["docs.example.com"],
        allowed_origins=["https://app.example.com"],
        public_url="https://help.example.com",
    )


@pytest.mark.parametrize(
    ("header", "value", "by_default", "when_named"),
    [
        ("Host", "localhost:8000", 200, 200),
        ("Host", "[::1]:8000", 200, 200),
        ("Host", "Docs.Example.com:443", 421, 200),
        ("Host", "help.example.com", 421, 200),
        ("Host", "docs.example.com.other.example", 421, 421),
        ("Origin", "http://localhost:6274", 200, 200),
        ("Origin", "https://app.example.com", 403, 200),
        ("Origin", "https://other.example", 403, 403),
        ("Origin", "http://localhost.other.example", 403, 403),
        ("Origin", "null", 403, 403),
    ],
)
def test_host_and_origin(server, named, header, value, by_default, when_named):
    for client, status in ((server, by_default), (named, when_named)):
        assert client.get(SEARCH, headers={header: value}).status_code == status
        assert rpc(client, "ping", headers={header: value}).status_code == status


@pytest.mark.parametrize(
    ("allowed", "origin", "is_allowed"),
    [
        ("https://app.example.com/", "https://app.example.com", True),
        ("HTTPS://App.Example.com", "https://app.example.com", True),
        ("https://app.example.com:443", "https://app.example.com", True),
        ("https://bücher.example", "https://xn--bcher-kva.example", True),
        ("chrome-extension://abcdef", "chrome-extension://abcdef", True),
        ("*", "https://any.example", True),
        ("https://app.example.com", "http://localhost:5173", True),
        ("https://app.example.com", "http://app.example.com", False),
        ("https://app.example.com", "https://app.example.com:8443", False),
        ("https://app.example.com", "null", False),
    ],
)
def test_cors_and_the_gate_agree(sample_index, allowed, origin, is_allowed):
    client = app_client(sample_index, allowed_origins=[allowed])
    preflight = client.options("/mcp", headers={"Origin": origin, "Access-Control-Request-Method": "POST"})
    for response in (preflight, client.get(SEARCH, headers={"Origin": origin})):
        assert response.is_success == is_allowed
        assert response.headers.get("access-control-allow-origin") == (origin if is_allowed else None)


@pytest.mark.parametrize("format", ["markdown", "json"])
def test_a_searchs_cursor_is_in_the_header(server, format):
    asked = {"query": "project", "tokenBudget": 600, "format": format}
    first = server.get("/v1/search", params=asked)
    cursor = first.headers["Docbudget-Next-Cursor"]
    assert cursor in first.text
    assert server.get("/v1/search", params={**asked, "cursor": cursor}).status_code == 200


def test_alternatives_are_a_repeated_parameter(server, sample):
    guesses = ["wildcard certificate", "restore a backup"]
    text = server.get("/v1/search", params={"query": "zzzqq", "alternatives": [*guesses, ""]}).text
    assert text == sample.search("zzzqq", alternatives=guesses).text
    assert "Wildcard" in text and "backup" in text
    too_many = server.get("/v1/search", params={"query": "a", "alternatives": list("bcdefg")})
    assert problem(too_many) == (422, "invalid_alternatives")
