import json

import pytest

from search.errors import NotFoundError
from search.tools.catalogue import TOOLS, definition
from search.tools.resources import read_resource
from tests.tools.support import PAUSE, SITE, call, engine_of, parts, refused

CREATE = "## POST /projects/{projectId}/deployments ("


@pytest.mark.parametrize(
    ("tool", "arguments", "start", "part"),
    [
        ("documentation_search", {"query": "scope_missing"}, "## scope_missing", "403"),
        ("documentation_read", {"url": f"{SITE}en/tokens/"}, "## Access tokens\n", "## Revoke a token"),
        ("documentation_read", {"url": f"<{SITE}en/%74okens?utm=1>"}, "## Access tokens\n", "## Scopes"),
        ("documentation_read", {"url": "/en/tokens#scopes"}, "## Access tokens › Scopes", PAUSE),
        ("documentation_read", {"url": f"{SITE}errors#scope_missing"}, "## scope_missing", "Next:"),
        ("documentation_read", {"url": "deployment_create"}, CREATE, "dryRun"),
        ("search_api", {"query": "restore a backup"}, "POST /projects/{projectId}/backups/", "[destructive]"),
        ("search_api", {"query": "zzzqq"}, "No operation matches.", "toolset_read"),
        ("describe_api", {"name": "deploymentCreate"}, CREATE, "- commit (body, string, required)"),
        (
            "describe_api",
            {"method": "post", "path": "/v1/projects/p1/deployments?a=1"},
            CREATE,
            "Returns 200",
        ),
        (
            "describe_api",
            {"path": "/tokens"},
            "2 match, in this order: GET /tokens, POST",
            "api/token.create",
        ),
        ("toolset_read", {}, "backup: 2 tools\n", "deployment: 6 tools"),
        ("toolset_read", {"domain": "Deployments"}, "## deployment_list", "Output keys: id, state"),
        ("read_skill", {}, "first-deployment: ", "live address"),
        ("read_skill", {"name": "first-deployment"}, "## First", "Reference files: troubleshooting.md"),
        ("read_skill", {"name": "first_deployment", "file": "troubleshooting.md"}, "## ", "/troubleshooting"),
    ],
)
def test_answers(engine, tool, arguments, start, part):
    text = call(engine, tool, **arguments).text
    assert text.startswith(start)
    assert part in text


@pytest.mark.parametrize(
    ("tool", "arguments", "code", "remedy"),
    [
        ("documentation_search", {}, "empty_query", "Send a question"),
        ("documentation_search", {"query": "a", "token_budget": 1}, "unknown_argument", "tokenBudget"),
        ("documentation_read", {"title": "Scopes"}, "missing_argument", "url"),
        ("documentation_read", {"url": 7}, "invalid_argument", "quotes"),
        ("documentation_read", {"url": f"{SITE}en/tokns"}, "not_found", f"matches: {SITE}en/tokens/"),
        ("documentation_read", {"url": f"{SITE}en/tokens/#scope"}, "not_found", "matches: scopes"),
        ("documentation_read", {"url": "/tokens"}, "not_found", "documentation_search"),
        ("documentation_read", {"url": "scope_mising"}, "not_found", "matches: scope_missing"),
        ("search_api", {"query": "a", "limit": 101}, "invalid_argument", "range"),
        ("describe_api", {"method": "GET"}, "missing_argument", "or name"),
        ("describe_api", {"name": "deployment.creat"}, "not_found", "matches: deployment.create"),
        ("toolset_read", {"domain": "deplyment"}, "not_found", "matches: deployment"),
        ("read_skill", {"name": "first-deploy"}, "not_found", "matches: first-deployment"),
        ("read_skill", {"name": "first-deployment", "file": "trouble.md"}, "not_found", "troubleshooting.md"),
        ("read_skill", {"file": "troubleshooting.md"}, "missing_argument", "name"),
        ("fetch", {"id": "nothing"}, "not_found", "Call search "),
        ("fetch", {"id": "000000.1"}, "stale_cursor", "Call search"),
    ],
)
def test_refusals_give_a_code_and_the_next_call(engine, tool, arguments, code, remedy):
    error = refused(engine, tool, **arguments)
    assert error.code == code
    assert remedy in error.remedy


def test_every_link_leads_to_its_text(engine):
    for entry in engine.snapshot.all_entries():
        text = call(engine, "documentation_read", url=entry.url, tokenBudget=4800).text
        assert all(piece.text.strip() in text for piece in entry.pieces), entry.url


def test_links_that_are_shared_or_differ_only_in_their_query(index_of):
    config = '[[source]]\npath = "a"\n[[source]]\npath = "b"\n[[source]]\npath = "errors.yaml"\n'
    files = {
        "docbudget.toml": config + 'link = "https://example.com/errors?code={name}"',
        "errors.yaml": "errors:\n- {code: too_big, cause: Too big.}\n- {code: too_old, cause: Too old.}\n",
        **{f"{name}/page.md": f"# Page\n\n## Setup\n\nText of {name}.\n" for name in "ab"},
    }
    engine = engine_of(index_of(files))
    test_every_link_leads_to_its_text(engine)
    assert refused(engine, "documentation_read", url="https://example.com/errors?code=x").code == "not_found"


def test_search_api_gives_one_line_each_and_no_schema(engine):
    lines = call(engine, "search_api", query="deployment", limit=3).text.splitlines()
    assert len(lines) == 3
    assert all("]: " in line and "string" not in line for line in lines)


@pytest.mark.parametrize(
    ("query", "absent"), [("deploy with Pulumi", "Pulumi"), ("GET /v2/clusters", "GET /v2/clusters")]
)
def test_search_api_says_what_the_docs_lack_to_the_caller_and_the_log(engine, query, absent):
    reply = call(engine, "search_api", query=query, limit=2)
    assert reply.text.startswith(f"Not found: {absent}.")
    assert reply.findings.is_doubtful and reply.findings.not_found == [absent]
    assert len(reply.findings.links) == 2


def test_example_calls_hold_what_is_required(engine):
    for domain in call(engine, "toolset_read").text.splitlines():
        for block in call(engine, "toolset_read", domain=domain.partition(":")[0]).text.split("\n\n"):
            schema, example = (json.loads(line.partition(": ")[2]) for line in block.splitlines()[2:4])
            assert list(example["arguments"]) == schema.get("required", [])


def test_a_domain_holds_its_tools_then_its_unpaired_operations(hard):
    assert "key: 1 tool, 1 API operation" in call(hard, "toolset_read").text
    text = call(hard, "toolset_read", domain="keys").text
    assert text.index("## key_create") < text.index("## POST /search")


def test_a_shared_name_says_so_first(hard):
    assert call(hard, "describe_api", name="search", tokenBudget=100).text.startswith("2 match")


def test_lists_hold_at_most_100(hard):
    first, second = parts(hard, "toolset_read", 4800, domain="widgets")[:2]
    assert first.count("## ") <= 100
    assert "/widgets0 " in first and "/widgets0 " not in second
    assert (
        len(call(hard, "search_api", query="widgets", limit=100, tokenBudget=4800).text.splitlines()) <= 100
    )
    listed, following = read_resource(hard, "docs", "docs://operations").text.split("\n\nNext page: ")
    rest = read_resource(hard, "docs", following).text
    assert len(listed.splitlines()) == 100
    assert len({*listed.splitlines(), *rest.splitlines()}) == 133


def test_research_search_then_fetch(engine):
    best = json.loads(call(engine, "search", query="revoke a personal token").text)["results"][0]
    fetched = json.loads(call(engine, "fetch", id=best["id"]).text)
    assert list(best) == ["id", "title", "url"]
    assert fetched.pop("text")
    assert fetched == best
    assert call(engine, "search", query="zzzqq").text == '{"results":[]}'


@pytest.mark.parametrize(
    ("uri", "part", "times"),
    [
        ("acme://errors", f"{SITE}errors#", 20),
        ("acme://operations/", "]: ", 25),
        ("acme://pages/https%3A%2F%2Fdocs.quayside.example%2Fen%2Ftokens%2F%23scopes", "› Scopes", 1),
        (f"acme://pages/{SITE}en/tokens/", "## Scopes", 1),
    ],
)
def test_resources(engine, uri, part, times):
    assert read_resource(engine, "acme", uri).text.count(part) == times


@pytest.mark.parametrize("uri", ["docs://errors", "acme://error", "acme://pages/nowhere"])
def test_unknown_resources(engine, uri):
    with pytest.raises(NotFoundError):
        read_resource(engine, "acme", uri)


@pytest.mark.parametrize("name", TOOLS)
def test_definitions_are_flat_and_read_only(engine, name):
    tool = definition(TOOLS[name], engine.snapshot, "acme")
    properties = tool["inputSchema"]["properties"]
    assert {each["type"] for each in properties.values()} <= {"string", "integer", "array"}
    assert all(each["description"] for each in properties.values())
    assert not any(word in json.dumps(tool) for word in ("anyOf", "oneOf", "allOf", "$ref"))
    assert tool["annotations"]["readOnlyHint"]
    assert tool["_meta"]["acme/tokenBudget"] == properties["tokenBudget"]["default"]
    assert ("outputSchema" in tool) == (name in ("search", "fetch"))


def test_the_description_names_the_platform_and_its_contents(engine):
    text = definition(TOOLS["documentation_search"], engine.snapshot, "acme")["description"]
    assert "Quayside documentation (25 operations, 20 error codes" in text
