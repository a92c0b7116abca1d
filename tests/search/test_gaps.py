"""`misses`, on the log of a real service."""

import json
import tomllib

import anyio
import pytest

from search.evaluation.gaps import gaps, wordings
from search.evaluation.logged import read_log
from search.evaluation.questions import read_questions
from search.server.service import Service
from search.server.settings import load_settings
from search.tools.catalogue import SEARCH, TOOLS
from tests.server.support import app_client, rpc
from tests.support import run
from tests.tools.support import SITE

SECRET = "hunter2zq"
ASKED = [
    *[("ada", {"query": "Terraform project"})] * 4,
    ("ada", {"query": "Kubernetes deployment"}),
    ("bob", {"query": "deploy to Kubernetes"}),
    ("bob", {"url": f"{SITE}en/deployments/"}),
    ("cyd", {"query": "kubernetes"}),
    ("cyd", {"query": "revoke a token"}),
    ("cyd", {"url": f"{SITE}en/tokens/"}),
    ("dee", {"query": "revoke a token", "alternatives": ["wildcard certificates"]}),
    ("dee", {"query": "padlock", "alternatives": ["certificates", f"DB_PASSWORD={SECRET}"]}),
    ("eve", {"query": f"password={SECRET}"}),
]


@pytest.fixture(scope="module")
def log(sample_index, tmp_path_factory):
    path = tmp_path_factory.mktemp("log") / "queries.jsonl"
    service = Service(load_settings(index=sample_index, query_log=str(path)))
    for caller, arguments in ASKED:
        tool = SEARCH if "query" in arguments else TOOLS["documentation_read"]
        anyio.run(service.call, tool, arguments, "markdown", f"token:{caller}")
    assert b'docbudget_doubtful_total{tool="documentation_search"} 0.0' not in service.metrics.exposition()
    return path


def test_like_questions_are_one_gap_and_callers_count_before_repeats(log):
    first, second, *_ = gaps(read_log(log)[0])
    assert (first.callers, len(first.questions), first.not_found[0]) == (3, 3, "Kubernetes")
    assert "deploy" in first.nearest and first.read_next == f"{SITE}en/deployments/"
    assert (second.questions, second.callers, second.count) == (["Terraform project"], 1, 4)


def test_the_log_names_no_caller_and_no_secret(log):
    assert SECRET not in log.read_text() and "token:" not in log.read_text()


def test_callers_are_told_apart_over_mcp(sample_index, tmp_path):
    path = tmp_path / "queries.jsonl"
    for address in ("127.0.0.1", "127.0.0.1", "127.0.0.2"):
        client = app_client(sample_index, address, query_log=str(path))
        rpc(client, "tools/call", {"name": SEARCH.name, "arguments": {"query": "Terraform"}})
    assert [(each.count, each.callers) for each in gaps(read_log(path)[0])] == [(3, 2)]


def test_only_an_alternative_that_made_the_difference_is_offered(log):
    (found,) = wordings(read_log(log)[0])
    assert (found.url, found.words) == (f"{SITE}en/domains/#certificates", ["padlock"])
    assert found.synonyms == {"certificates": ["padlock"]}
    text = run("search", "misses", log).stdout
    pasted = tomllib.loads(text[text.index("# Only") :])
    assert pasted == {"answer": [{"url": found.url, "questions": ["padlock"]}]}


def test_questions_are_added_beside_the_owners_own(log, tmp_path):
    (path := tmp_path / "gaps.jsonl").write_text('{"query": "Terraform project", "url": "mine"}')
    for _ in range(2):
        assert run("search", "misses", log, "--questions", path).returncode == 0
    questions = {each.query.lower(): each.needs for each in read_questions(path)}
    assert len(questions) == len(read_questions(path))
    assert questions["terraform project"][0][0].url == "mine"
    assert questions["kubernetes deployment"] == [] and questions["padlock"][0][0].url


def test_an_earlier_releases_log_still_reads(tmp_path):
    old = {"time": "2026-01-05T10:00:00.000+00:00", "tool": "documentation_search", "tokens": 20}
    asked = [("Zebra stripes", False), ("the stripe of zebras", False), ("tokens", True)]
    lines = [json.dumps({**old, "query": query, "matched": matched}) for query, matched in asked]
    (path := tmp_path / "old.jsonl").write_text("\n".join([*lines, "[]", '{"time": "20']))
    searches, unreadable = read_log(path)
    assert (len(searches), unreadable) == (3, 2)
    assert [(each.count, each.callers) for each in gaps(searches)] == [(2, 2)]
