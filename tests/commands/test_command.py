import json
import re
import subprocess
import sys
import unicodedata

import pytest
import yaml
from hypothesis import given
from hypothesis import strategies as st
from typer.main import get_command

import indexer.cli
from docbudget.commands import app
from search import DocBudgetError
from search.cli import commands
from search.docsearch import Engine
from search.releases.location import Location
from search.terminal import printable, without_credentials
from search.tools.catalogue import TOOLS
from tests.server.support import Server, listening
from tests.support import count, environment, free_port, run, wait_until, write_files

HOSTILE = "\x1b[2J\x9b\u202e"


def test_every_verb_is_there_under_a_help_that_opens_with_the_two_commands(docbudget):
    verbs = {verb for each in (indexer.cli.app, commands.app) for verb in get_command(each).commands}
    assert set(get_command(app).commands) == verbs | {"add", "fetch", "read", "skill"}
    assert re.findall(r"docbudget (\w+)", docbudget("--help"))[:2] == ["build", "connect"]
    assert "python -m" not in docbudget("publish", "--help")


def test_query_imports_no_more_than_searchs_own(sample_index):
    def imported(package):
        done = run(package, "query", "roll back", "--index", sample_index, PYTHONPROFILEIMPORTTIME=1)
        return done.stdout, {line.split("|")[-1].strip() for line in done.stderr.split("\n")}

    (answer, modules), (expected, needed) = imported("docbudget"), imported("search")
    assert "Roll back" in answer
    assert (answer, modules - needed) == (expected, {"docbudget"})


def test_read_is_the_tools_twin_part_by_part(docbudget, index_of):
    steps = "".join(f"Turn valve {number} until it clicks.\n\n" for number in range(25))
    index = index_of({"valves.md": f"# Valves\n\n{steps}"})
    engine, link = Engine(Location(index).open()), "https://docs.example.com/valves"
    link = next(each for each in engine.snapshot.page_urls if each.startswith(link))
    parts, cursor = [], ""
    while cursor or not parts:
        parts.append(docbudget("read", link, "--index", index, "--budget", 100, "--cursor", cursor))
        reply = TOOLS["documentation_read"].call(engine, {"url": link, "cursor": cursor, "tokenBudget": 100})
        assert parts[-1].strip() == reply.text.strip() and count(parts[-1]) <= 100
        cursor = reply.next_cursor
    assert len(parts) > 1 and "valve 24" in parts[-1]
    assert run("docbudget", "read", link, "--index", index, "--budget", 5).returncode == 2
    assert run("docbudget", "read", "/nowhere", "--index", index).returncode == 1


def test_the_skills_commands_run_from_another_folder(docbudget, here, tmp_path):
    write_files(
        here,
        {
            "docs/a.md": "# Glaze\n\nYour question is about LINK.",
            "docbudget.toml": 'name = "Kiln: \\"{x}\\""',
        },
    )
    docbudget("build", "docs", "--config", "docbudget.toml", "--out", "it's here")
    docbudget("skill", "--index", "it's here")
    text = (here / ".claude/skills/docbudget/SKILL.md").read_text()
    front = yaml.safe_load(text.split("---")[1])
    assert front["name"] == "docbudget" and 'Kiln: "{x}"' in front["description"]
    assert count(text) < 500

    def output(command):
        return subprocess.check_output(["sh", "-c", command], cwd=tmp_path, env=environment(), text=True)

    query, read = re.findall(r"```sh\n(.*)", text)
    assert "Your question" in output(read.replace("LINK", output(query).split("\n")[1]))


def test_a_skill_replaces_only_its_own_file(docbudget, here, sample_index):
    arguments = ["skill", "--index", sample_index, "--out"]
    docbudget(*arguments, "skill"), docbudget(*arguments, "skill/SKILL.md")
    assert (here / "skill/SKILL.md").read_text() == docbudget(*arguments, "-")
    write_files(here, {"skill/SKILL.md": "Mine"})
    with pytest.raises(DocBudgetError, match="left alone"):
        docbudget(*arguments, "skill")


def test_watch_repeats_the_last_build_and_outlives_a_failed_one(docbudget, here):
    write_files(here, {"a.md": "# Glaze\n\nDip the bowl."})
    docbudget("build", ".", "--base-url", "https://kiln.example/")
    port, log = free_port(), here / "server.txt~"
    with (
        listening(
            [sys.executable, "-m", "docbudget", "serve", "--watch", "--port", port], port, log
        ) as process,
        Server(process, port, log) as server,
    ):
        write_files(here, {"openapi.yaml": "openapi: 3.0.0\npaths: ["})
        wait_until(lambda: server.events("rebuild_failed"))
        assert "Dip the bowl" in server.get("/v1/search?query=bowl").text
        (here / "openapi.yaml").unlink()
        write_files(here, {"new/b.md": "# Firing\n\nHeat slowly."})
        wait_until(lambda: "https://kiln.example/new/b" in server.get("/v1/search?query=heat").text)
        process.terminate()
        assert process.wait(60) == 0
    assert len(server.events("rebuilt")) <= 3


def test_watch_needs_to_know_the_sources(docbudget):
    with pytest.raises(DocBudgetError, match="docbudget build SOURCE"):
        docbudget("serve", "--watch")


def test_names_from_files_stay_text_on_the_terminal(here):
    paths = {f"/pots{HOSTILE}": {"get": {"responses": {"200": {"$ref": f"gone{HOSTILE}.json"}}}}}
    page = "# A\n\nSee [b](b\u202e\x9b.md)."
    write_files(here, {"old/a.md": page, "new/a.md": page, f"new/{HOSTILE}.md": page})
    write_files(here, {"new/openapi.json": json.dumps({"openapi": "3.0.0", "paths": paths})})
    question = {"id": HOSTILE, "query": HOSTILE, "needs": [[{"passage": "absent"}]]}
    write_files(here, {"queries.jsonl": json.dumps(question)})
    steps = [
        ("build", "old", "--out", "before"),
        ("build", "new", "--verbose"),
        ("check",),
        ("check", "--json"),
        ("diff", "before", ".docbudget"),
        ("query", f"pots{HOSTILE}"),
        ("query", "pots", HOSTILE),
        ("eval", "queries.jsonl"),
        ("read", f"GET /pots{HOSTILE}"),
        ("build", HOSTILE),
    ]
    outputs = [done.stdout + done.stderr for done in (run("docbudget", *each, cwd=here) for each in steps)]
    assert [
        step for step, text in zip(steps, outputs, strict=True) if set(text) & set("\x1b\x9b\u202e")
    ] == []
    assert all("\\u202e" in outputs[at] for at in (1, 7))
    assert not any("Traceback" in text for text in outputs)


@given(st.text(st.characters(max_codepoint=0x206F)))
def test_printable_text_has_no_control_and_json_keeps_its_value(text):
    line = printable(json.dumps(text, ensure_ascii=False), keep="")
    assert json.loads(line) == text
    steering = {"LRE", "RLE", "LRO", "RLO", "PDF", "LRI", "RLI", "FSI", "PDI", "B"}
    assert not [
        each
        for each in line
        if unicodedata.category(each) == "Cc" or unicodedata.bidirectional(each) in steering
    ]


@pytest.mark.parametrize("user", ["me:pw", "token", ":p@ss", "me:a/b"])
def test_credentials_leave_a_url_and_nothing_else_does(user):
    rest = "host:9000/a and https://host:8080/@scope/pkg"
    assert without_credentials(f"At redis://{user}@{rest}") == f"At redis://***@{rest}"
