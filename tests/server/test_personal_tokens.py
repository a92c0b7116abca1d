import json
import shutil

import pytest
from mcp import Client
from mcp.client.oauth import BearerAuth

from search.errors import InputError
from search.server.personal_tokens import TokenFile
from search.tools.catalogue import TOOLS
from tests.server.support import ACTIVE_TOKEN, SEARCH, TOKENS, app_client, bearer, problem, rpc, serving
from tests.support import run


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("guarded")
    shutil.copy(TOKENS, folder / "docbudget-tokens.json")
    return folder


@pytest.fixture(scope="module")
def guarded(sample_index, folder):
    """The token file in its working folder is what lets it start off loopback."""
    with serving(sample_index, "--host", "0.0.0.0", folder=folder) as client:
        yield client


def test_no_start_off_loopback_without_authentication(sample_index, tmp_path):
    result = run("search", "serve", "--index", sample_index, "--host", "0.0.0.0", cwd=tmp_path)
    assert result.returncode == 1
    assert "--public" in result.stderr and "Traceback" not in result.stderr


def test_a_token_from_new_to_revoked(guarded, folder):
    secret = run("search", "token", "new", "ci", "--days", 1, cwd=folder).stdout.strip()
    assert guarded.get(SEARCH, headers=bearer(secret)).status_code == 200
    listed = run("search", "token", "list", "--json", cwd=folder).stdout
    assert secret not in listed + (folder / "docbudget-tokens.json").read_text()
    tokens = json.loads(listed)["tokens"]
    assert [each["state"] for each in tokens] == ["active", "expired", "revoked", "active"]

    assert run("search", "token", "revoke", tokens[-1]["id"], cwd=folder).returncode == 0
    assert problem(guarded.get(SEARCH, headers=bearer(secret))) == (401, "invalid_token")
    assert guarded.get(SEARCH, headers=bearer(ACTIVE_TOKEN)).status_code == 200


@pytest.mark.parametrize(
    ("token", "cause"),
    [
        ("dbt_fixture-expired", "expired"),
        ("dbt_fixture-revoked", "revoked"),
        ("dbt_x", "not valid"),
        ("x", "not valid"),
    ],
)
def test_refused_tokens(guarded, token, cause):
    response = guarded.get(SEARCH, headers=bearer(token))
    assert problem(response) == (401, "invalid_token")
    assert cause in response.json()["detail"]


@pytest.mark.parametrize(
    "path", [*(tool.route for tool in TOOLS.values()), "/playground/search", "/playground/index", "/mcp"]
)
def test_every_route_with_content_needs_a_token(guarded, path):
    response = rpc(guarded, "tools/list") if path == "/mcp" else guarded.get(path)
    assert problem(response) == (401, "missing_token")
    assert "resource_metadata=" in response.headers["www-authenticate"]


@pytest.mark.parametrize("path", ["/", "/playground.js", "/openapi.json", "/healthz", "/readyz", "/metrics"])
def test_open_routes_reveal_no_content(guarded, path):
    response = guarded.get(path)
    assert response.status_code == 200
    assert "quayside" not in response.text.lower()


def test_the_openapi_docs_ask_for_a_token(guarded):
    assert guarded.get("/openapi.json").json()["paths"]["/v1/search"]["get"]["security"]


@pytest.mark.anyio
async def test_the_sdk_client_with_a_token(guarded):
    async with Client(f"{guarded.base_url}/mcp", auth=BearerAuth(ACTIVE_TOKEN)) as client:
        assert not (await client.call_tool("documentation_search", {"query": "token"})).is_error


def test_a_new_file_is_private_and_an_unknown_name_gets_a_near_match(tmp_path):
    tokens = TokenFile(tmp_path / "tokens.json")
    tokens.issue("laptop", 1)
    assert tokens.path.stat().st_mode & 0o077 == 0
    with pytest.raises(InputError, match="Did you mean 'laptop'"):
        tokens.revoke("labtop")


@pytest.mark.parametrize("content", ["{", "[]", '{"format": 2, "tokens": []}', None])
def test_a_damaged_file_lets_nobody_in(sample_index, tmp_path, content):
    path = shutil.copy(TOKENS, tmp_path / "tokens.json")
    client = app_client(sample_index, tokens_file=path)
    assert client.get(SEARCH, headers=bearer(ACTIVE_TOKEN)).status_code == 200
    path.write_text(content) if content else path.unlink()
    assert problem(client.get(SEARCH, headers=bearer(ACTIVE_TOKEN))) == (503, "tokens_unavailable")
    with pytest.raises(InputError):
        app_client(sample_index, tokens_file=path)
