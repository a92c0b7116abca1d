import json
import math
import re

import pytest

from tests.support import ROOT, count, run


@pytest.mark.parametrize("flags", [[], ["--json"]])
def test_all_of_stdout_fits(sample_index, flags):
    done = run("search", "query", "déploiement", "--index", sample_index, "--budget", 100, *flags, LC_ALL="C")
    assert (done.returncode, done.stderr) == (0, "")
    assert 40 < count(done.stdout) <= 100
    if flags:
        assert list(json.loads(done.stdout)["excerpts"][0]) == ["kind", "title", "url", "text"]


def test_it_prints_what_the_library_returns_and_explains_on_stderr(sample_index, sample):
    done = run("search", "query", "remove a project", "--index", sample_index, "--budget", 200, "--explain")
    assert done.stdout.rstrip("\n") == sample.search("remove a project", 200).text
    terms, excerpts, left_out = done.stderr.replace("Left out", "Excerpts").split("Excerpts")
    assert "remove: importance" in terms and "delete ×0.7" in terms
    assert "score 1.00  cost " in excerpts
    assert " tokens of " in left_out


def test_the_explanation_adds_up(sample_index):
    told = run("search", "query", "retry after a rate limit", "--index", sample_index, "--explain").stderr
    importance, *factors = map(
        float,
        re.search(r"rate: importance (\S+) = weight (\S+) × idf (\S+) × topicality (\S+),", told).groups(),
    )
    assert importance == pytest.approx(math.prod(factors), rel=0.01)
    first, second, *_ = re.findall(r"score (\S+) .*\n +best piece (\S+) = .*: (.*)", told)
    assert float(second[0]) == pytest.approx(float(second[1]) / float(first[1]), abs=0.01)
    assert first[2].startswith("'Past that, the API answers 429")


@pytest.mark.parametrize(
    ("arguments", "status", "said"),
    [
        (["xylophone"], 0, "No match."),
        (["--dry-run"], 0, "without moving traffic"),
        (["xylophone", "--also", "wildcard", "--also", "zither"], 0, "Wildcard host names"),
        ([""], 1, "The query is empty."),
        (["x" * 4001], 1, "limit is 4,000"),
        (["token", "--index", "absent"], 1, "absent: no index here"),
        (["token", "--budget", "99"], 2, "from 100 to 4800"),
        (["token", "--kind", "page"], 2, "operation, error, resource"),
    ],
)
def test_exit_codes(sample_index, arguments, status, said):
    done = run("search", "query", "--index", sample_index, *arguments)
    assert done.returncode == status
    assert said in (done.stderr if status else done.stdout)
    assert "Traceback" not in done.stderr


def test_eval_gates_a_pipeline_and_lists_the_misses(sample_index, tmp_path):
    questions = tmp_path / "questions.jsonl"
    questions.write_text(
        '{"query": "wildcard", "url": "domains/#certificates"}\n\n'
        '{"query": "wildcard", "name": "token.list"}\n'
    )
    done = run(
        "search",
        "eval",
        questions,
        "--index",
        sample_index,
        "--budget",
        100,
        300,
        "--fail-under",
        0.6,
        "--json",
    )
    report = json.loads(done.stdout)
    assert (done.returncode, report["passed"]) == (1, False)
    assert [(each["budget"], each["recall"]) for each in report["budgets"]] == [(100, 0.5), (300, 0.5)]
    assert [miss["id"] for miss in report["budgets"][0]["misses"]] == ["3"]


def test_the_sample_answers_its_own_questions(sample_index):
    done = run(
        "search", "eval", ROOT / "corpus" / "queries.jsonl", "--index", sample_index, "--fail-under", 1
    )
    assert done.returncode == 0, done.stdout
