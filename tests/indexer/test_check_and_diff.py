import json
import re

import pytest

from indexer.review.check import findings
from search.errors import InputError
from search.index.layout import current_generation
from search.index.snapshot import Snapshot
from tests.support import BASE_URL, run, write_files

TARGET = '# Target\n\nText.\n\n## Part\n\nMore <a id="inner"></a>text.'


def spec(**paths):
    return json.dumps(
        {"openapi": "3.1.0", "paths": {f"/{path}": {"get": get} for path, get in paths.items()}}
    )


def found(result):
    return [(each.check, each.message) for each in findings(Snapshot.open(result.index))]


@pytest.mark.parametrize(
    ("link", "problem"),
    [
        ("b.mdx#part", ""),
        ("/guide/b#inner", ""),
        ("./b#target", ""),
        ("#title", ""),
        ("logo.png", ""),
        ("https://x.example/absent", ""),
        ("/oldest", ""),
        ("/api-reference/list-keys#query-limit", ""),
        ("/guide/absent", "leads to no page in the index."),
        ("/guide/b#absent", "leads to no such anchor."),
    ],
)
def test_internal_links(built, link, problem):
    moves = [{"source": "/oldest", "destination": "/old"}, {"source": "/old", "destination": "/guide/b"}]
    files = {
        "docs.json": json.dumps({"navigation": {"openapi": "api.json"}, "redirects": moves}),
        "api.json": spec(keys={"summary": "List keys"}),
        "guide/a.mdx": f"# Title\n\nSee [this]({link}).",
        "guide/b.mdx": TARGET,
    }
    result = built(files, base_url="https://docs.example.com/docs/")
    assert found(result) == ([("broken_link", f"{link} {problem}")] if problem else [])


BUILT = {
    "index.html": '<h1 id="title">Title</h1>',
    "b/index.html": '<h2 id="part">Part</h2>',
    "api/index.html": "",
}


@pytest.mark.parametrize(
    ("changes", "expected"),
    [
        ({}, []),
        (
            {"b/index.html": '<h2 id="other">Part</h2>'},
            [("missing_anchor", f"{BASE_URL}manual/b/#part names no anchor of the built page.")],
        ),
        ({"b/index.html": None}, [("missing_page", f"{BASE_URL}manual/b/ is not in the built site.")]),
        ({"api/index.html": None}, [("broken_link", "api/ leads to no page in the index.")]),
    ],
)
def test_links_are_held_against_the_built_site(built, tmp_path, changes, expected):
    files = {"index.md": "# Title\n\nSee the [generated pages](api/).", "b.md": TARGET}
    index = built(files, site="mkdocs", base_url=f"{BASE_URL}manual/").index
    site = write_files(
        tmp_path / "site", {name: text for name, text in (BUILT | changes).items() if text is not None}
    )
    assert [(each.check, each.message) for each in findings(Snapshot.open(index), site)] == expected


def test_the_command_takes_the_built_site(built, tmp_path):
    index = built({"b.md": TARGET}, site="mkdocs").index
    site = write_files(tmp_path / "site", {"b/index.html": ""})
    done = run("indexer", "check", "--index", index, "--site-root", site)
    assert (done.returncode, done.stdout.partition(":")[0]) == (1, "missing_anchor")
    with pytest.raises(InputError, match="absent: no such folder"):
        findings(Snapshot.open(index), site / "absent")


def test_what_would_hurt_search(built):
    files = {
        "api.json": spec(a={}, b={"summary": "Read", "x-error-codes": ["key_missing", "key_lost"]}),
        "errors.json": '{"key_missing": "Send a key."}',
    }
    assert found(built(files)) == [
        ("no_description", "GET /a has no summary or description."),
        ("unknown_error", "GET /b names the error key_lost, which no catalogue has."),
    ]


def test_the_sample_has_no_finding(sample_index):
    assert findings(Snapshot.open(sample_index)) == []


def test_check_fails_on_a_finding_unless_ignored_and_on_damage(built):
    index = built({"a.md": TARGET}, base_url=None).index

    def check(*arguments):
        done = run("indexer", "check", "--index", index, "--json", *arguments)
        return done.returncode, [each["check"] for each in json.loads(done.stdout)["findings"]]

    assert check() == (1, ["no_public_link"])
    assert check("--ignore", "no_public_link") == (0, [])
    (current_generation(index) / "sources.json").write_text("{}")
    assert check() == (1, ["checksums"])


def test_diff_lists_changes_and_can_fail_on_removals(built):
    same = {"same.md": "# Same\n\nUnchanged."}
    old = built({**same, "api.json": spec(a={}, b={}), "a.md": TARGET})
    new = built(
        {
            **same,
            "api.json": spec(b={"summary": "Read"}, c={}),
            "a.md": TARGET + " Again.",
            "errors.json": '{"key_missing": "Send a key."}',
        }
    )
    done = run("indexer", "diff", old.index, new.index, "--json", "--fail-on-removed")
    assert done.returncode == 1
    assert json.loads(done.stdout) == {
        "operations": {"added": ["GET /c"], "removed": ["GET /a"], "changed": ["GET /b"]},
        "errors": {"added": ["key_missing"], "removed": [], "changed": []},
        "pages": {"added": [], "removed": [], "changed": ["https://docs.example.com/a.md"]},
    }
    done = run("indexer", "diff", old.index, new.index)
    assert done.returncode == 0
    assert "  removed GET /a\n" in done.stdout


def test_diff_names_the_required_inputs_that_an_operation_gains_and_loses(built):
    def index(parameter, field):
        owner = {"type": "object", "required": [field], "properties": {"email": {}, "name": {}}}
        body = {"type": "object", "required": ["owner"], "properties": {"owner": owner}}
        operation = {
            "parameters": [{"name": each, "in": "query", "required": each == parameter} for each in "ab"],
            "requestBody": {"required": True, "content": {"application/json": {"schema": body}}},
        }
        return built(
            {"api.json": json.dumps({"openapi": "3.1.0", "paths": {"/k": {"post": operation}}})}
        ).index

    said = (
        "  changed POST /k: gains the required input b, owner.name; loses the required input a, owner.email"
    )
    assert said in run("indexer", "diff", index("a", "email"), index("b", "name")).stdout.split("\n")


def test_diff_keeps_apart_the_products_that_share_a_name(index_of):
    def api(title, *required):
        parameters = [{"name": each, "in": "query", "required": True} for each in required]
        paths = {"/k": {"get": {"summary": title, "parameters": parameters}}}
        return json.dumps({"openapi": "3.1.0", "info": {"title": title}, "paths": paths})

    config = "".join(f'[[source]]\nname = "{each}"\npath = "{each}"\n' for each in ("kiln", "wheel"))
    same = {"docbudget.toml": config, "kiln/api.json": api("Kiln", "id"), "kiln/start.md": "# Kiln\n\nFire."}
    old = index_of({**same, "wheel/api.json": api("Wheel"), "wheel/start.md": "# Wheel\n\nSpin."})
    new = index_of({**same, "wheel/api.json": api("Wheel", "id")})
    done = run("indexer", "diff", old, new, "--fail-on-removed")
    assert done.returncode == 1 and "kiln" not in done.stdout
    assert "  changed wheel: GET /k: gains the required input id\n" in done.stdout
    assert re.search(r"  removed wheel: \S*start.md\n", done.stdout)
