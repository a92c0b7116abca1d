"""What other people's programs are written against. Names may be added, but none may go."""

import re
import sys
from contextlib import suppress
from dataclasses import fields

import pytest

import indexer.cli
import search
import search.cli
from search.server.settings import Settings
from tests.support import ROOT

NAMES = """
DocBudgetError DocSearch Excerpt IndexUnavailableError RequestError SearchResult add_tools create_app
"""
ROUTES = """
/openapi.json /docs /mcp /v1/search /v1/documentation_read /v1/search_api /v1/describe_api /v1/toolset_read
/v1/read_skill /v1/research/search /v1/research/fetch /healthz /readyz /metrics /
"""
SETTINGS = """
index host port workers profile headroom meta_prefix resource_scheme public public_url allowed_hosts
allowed_origins trusted_proxies max_body_bytes tokens_file oauth_issuer oauth_audience oauth_jwks_url
oauth_scope calls_per_minute calls_per_hour freeze_seconds redis_url query_log
"""
FLAGS = {
    "indexer": "version",
    "indexer build": "config out base-url site language encoding strict verbose json",
    "indexer check": "index ignore json",
    "indexer diff": "fail-on-removed json",
    "indexer publish": "index release list json",
    "search": "version",
    "search query": "index budget kind language version explain json",
    "search eval": "index budget fail-under json",
    "search serve": "index host port config workers public headroom",
    "search stdio": "index profile config headroom",
    "search catalogue": "index profile config out",
    "search connect": "",
    "search misses": "limit json",
    "search token new": "days file config json",
    "search token list": "file config json",
    "search token revoke": "file config",
}


def test_names():
    assert set(NAMES.split()) <= set(search.__all__)
    assert all(getattr(search, name) for name in search.__all__)


def test_routes(old):
    assert set(ROUTES.split()) <= {route.path for route in search.create_app(old.index).routes}


def test_settings_stay_and_are_documented():
    names = {field.name for field in fields(Settings)}
    assert set(SETTINGS.split()) <= names
    page = (ROOT / "docs" / "configuration.md").read_text(encoding="utf-8")
    assert not [name for name in names if f"| `{name}` |" not in page]


@pytest.mark.parametrize("command", FLAGS)
def test_flags(command, monkeypatch, capsys):
    monkeypatch.setattr(sys, "argv", [*command.split(), "--help"])
    with suppress(SystemExit):
        (indexer.cli if command.startswith("indexer") else search.cli).main()
    shown = re.sub(r"\x1b\[[\d;]*m", "", capsys.readouterr().out)
    assert {"help", *FLAGS[command].split()} <= set(re.findall(r"--([a-z-]+)", shown))
