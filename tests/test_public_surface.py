"""What programs are written against. Things may be added here, but never changed or removed."""

import inspect
import re
import tomllib
from dataclasses import fields

import pytest
from typer.main import get_command

import docbudget.commands
import indexer.cli
import search
from search.cli import commands
from search.server.settings import Settings
from search.tools.catalogue import PROFILES, TOOLS
from tests.support import ROOT, run

COMMANDS = {
    "indexer build": "--config --out --base-url --site --language --encoding --audience --page-link "
    "--environment --strict --verbose --json",
    "indexer check": "--index --ignore --site-root --json",
    "indexer diff": "--fail-on-removed --json",
    "indexer publish": "--index --release --list --keep --json",
    "search query": (
        "--index --budget --also --kind --language --version --source --code-language --cursor "
        "--explain --explain-url --json"
    ),
    "search eval": "--index --budget --fail-under --json",
    "search serve": "--index --host --port --config --workers --public --headroom",
    "search stdio": "--index --profile --config --headroom",
    "search catalogue": "--index --profile --config --out",
    "search misses": "--limit --questions --json",
    "search connect": "--url --index --profile --name --token-env --write",
    "search token new": "--days --file --config --json",
    "search token list": "--file --config --json",
    "search token revoke": "--file --config",
}
VERBS = {command.partition(" ")[2]: flags for command, flags in COMMANDS.items()} | {
    "serve": f"{COMMANDS['search serve']} --watch",
    "fetch": "--name --out --config --via --include --exclude --header --ref --folder --base-url "
    "--allow-removal --max-pages --max-megabytes --max-seconds --json",
    "diff": f"{COMMANDS['indexer diff']} --queries --budget --fail-on-worse",
    "add": "--dev --environment --config --json",
    "read": "--index --budget --cursor --source --version --title",
    "skill": "--index --name --out",
}


def leaves(name, command):
    if not hasattr(command, "commands"):
        yield (
            name,
            " ".join(option for each in command.params for option in each.opts if option.startswith("--")),
        )
    for word, child in getattr(command, "commands", {}).items():
        yield from leaves(f"{name} {word}", child)


def flags_in_help(package, verb):
    """For the verbs that parse their own arguments."""
    return " ".join(re.findall(r"(?m)^  (--(?!help)[\w-]+)", run(package, verb, "--help").stdout))


def test_commands_and_flags():
    found = dict(
        [*leaves("indexer", get_command(indexer.cli.app)), *leaves("search", get_command(commands.app))]
    )
    assert found | {"search query": flags_in_help("search", "query")} == COMMANDS


def test_the_verbs_of_docbudget():
    found = {name.strip(): flags for name, flags in leaves("", get_command(docbudget.commands.app))}
    assert found | {verb: flags_in_help("docbudget", verb) for verb in ("query", "read")} == VERBS


def test_scripts():
    scripts = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["scripts"]
    assert list(scripts) == ["docbudget", "docbudget-indexer", "docbudget-search"]


@pytest.mark.parametrize("package", ["docbudget", "indexer", "search"])
def test_version(package):
    assert re.fullmatch(r"docbudget \d+\.\d+\.\d+\n", run(package, "--version").stdout)


def test_library():
    def parameters(function):
        return " ".join(inspect.signature(function).parameters)

    assert " ".join(search.__all__) == (
        "DocBudgetError DocSearch Excerpt IndexUnavailableError RequestError SearchResult "
        "add_tools create_app"
    )
    assert [name for name in vars(search.DocSearch) if not name.startswith("_")] == ["open", "search"]
    assert parameters(search.DocSearch.open) == "index headroom"
    assert (
        parameters(search.DocSearch.search)
        == "self query token_budget kind language version format source code_language cursor alternatives"
    )
    assert parameters(search.create_app) == "index config settings"
    assert parameters(search.add_tools) == "server index profile headroom meta_prefix"
    assert (
        " ".join(each.name for each in fields(search.SearchResult))
        == "text tokens excerpts notice more cursor"
    )
    assert [each.name for each in fields(search.Excerpt)] == ["kind", "title", "url", "text"]


def test_tools():
    assert {name: " ".join(tool.input_schema["properties"]) for name, tool in TOOLS.items()} == {
        "documentation_search": (
            "query alternatives kind language version source codeLanguage cursor tokenBudget"
        ),
        "documentation_read": "url title version source cursor tokenBudget",
        "search_api": "query limit source cursor tokenBudget",
        "describe_api": "method path name source cursor tokenBudget",
        "toolset_read": "domain source cursor tokenBudget",
        "read_skill": "name file source cursor tokenBudget",
        "search": "query tokenBudget",
        "fetch": "id tokenBudget",
    }
    assert {name: len(tools) for name, tools in PROFILES.items()} == {
        "essential": 2,
        "full": 6,
        "research": 2,
    }


def test_settings():
    assert " ".join(each.name for each in fields(Settings)) == (
        "index host port workers profile headroom meta_prefix resource_scheme public public_url "
        "allowed_hosts allowed_origins trusted_proxies max_body_bytes tokens_file oauth_issuer "
        "oauth_audience oauth_jwks_url oauth_scope calls_per_minute calls_per_hour freeze_seconds "
        "redis_url query_log oauth_key_cache_seconds"
    )


def test_routes(sample_index):
    app = search.create_app(sample_index)
    assert " ".join(app.openapi()["paths"]) == (
        "/v1/search /v1/documentation_read /v1/search_api /v1/describe_api /v1/toolset_read /v1/read_skill "
        "/v1/research/search /v1/research/fetch /healthz /readyz /metrics"
    )
    assert {"/", "/mcp", "/docs", "/openapi.json"} <= {route.path for route in app.routes}


def test_an_image_gets_every_package_of_the_wheel():
    wheel = tomllib.loads((ROOT / "pyproject.toml").read_text())["tool"]["hatch"]["build"]["targets"]["wheel"]
    assert {f"!{name}" for name in wheel["packages"]} <= set((ROOT / ".dockerignore").read_text().split())
