"""An operation's answer is enough to write the call."""

import json
import re

import pytest

from bench.calls.judge import CHECKS, judge
from tests.indexer.specs import INTEGER, STRING, holding, ref, requiring, spec
from tests.support import count
from tests.tools.support import call, engine_of, parts, refused

LONG = "It is described at such length that a small budget cannot hold the words as well as the name. "
REFUSED = {"401": {"description": "No key.", "x-error-codes": ["missing_key"]}}
OPTIONS = {f"option{n}": {**STRING, "description": LONG} for n in range(12)}
OPTIONS["cooling"] = {**INTEGER, "description": "Hours to wait before the lid opens."}
SCHEMAS = {
    "Shared": {"required": ["size", "image"], "properties": {"size": STRING, "image": INTEGER, **OPTIONS}},
    "Single": {"allOf": [requiring(name={**STRING, "pattern": "^[a-z]{3}$"}), ref("Shared")]},
    "Several": {"allOf": [requiring(names={"items": STRING, "minItems": 2}), ref("Shared")]},
}


def operation(name, summary, schema=None, **beside):
    body = {"requestBody": {"required": True, **holding(schema)}} if schema else {}
    return {"operationId": name, "summary": summary, "responses": REFUSED, **body, **beside}


MANY = requiring(**{f"needed{n}": {**STRING, "description": LONG} for n in range(14)})
PATHS = {
    "/kilns": {"post": operation("addKiln", "Create a kiln", {"oneOf": [ref("Single"), ref("Several")]})},
    "/kilns/{id}": {"get": operation("getKiln", "Read a kiln")},
    "/kilns/{id}/rules": {"put": operation("setRules", "Set the rules", {"items": {"enum": ["slow"]}})},
    "/clays": {"post": operation("addClay", "Mix clay", MANY, description=LONG * 20)},
    "/files": {"post": operation("upload", "Upload", servers=[{"url": "https://files.example.com"}])},
    "/tasks": {"delete": operation("dropTasks", "Delete tasks")},
    **{f"/shelves{n}": {"get": operation(f"shelf{n}", "List shelves")} for n in range(40)},
}
KEY = {"securitySchemes": {"key": {"type": "apiKey", "in": "header", "name": "X-Key"}}}
SERVERS = [{"url": "https://api.example.com/studio"}]
HOOKS = {"cooled": {"post": {"summary": "It has cooled"}}}
SPEC = spec(PATHS, SCHEMAS, components=KEY, security=[{"key": []}], servers=SERVERS, webhooks=HOOKS)
ERRORS = "code,status,cause,next\nmissing_key,401,No key was sent.,Send X-Key.\n"
SERVER, AUTH = "Server: https://api.example.com/studio", "Auth: header `X-Key: <key>`"


@pytest.fixture(scope="module")
def kiln(index_of):
    return engine_of(index_of({"api.json": SPEC, "errors.csv": ERRORS}))


def searched(engine, query, budget=1200):
    return call(engine, "documentation_search", query=query, tokenBudget=budget).text


def described(engine, name, budget=1200):
    return call(engine, "describe_api", name=name, tokenBudget=budget).text


@pytest.mark.parametrize("ask", [searched, described])
def test_a_card_gives_required_inputs_then_access_then_an_example_then_the_rest(kiln, ask):
    text = ask(kiln, "POST /kilns")
    wanted = ["Create a kiln", "- size (body, string, required)", "- image (body, integer, required)"]
    wanted += ["required, only for Single", "required, only for Several", SERVER, AUTH]
    wanted += ["Example: POST /kilns {", "- option0 (", "- Error 401 missing_key"]
    places = [text.index(each) for each in wanted]
    assert places == sorted(places)


@pytest.mark.parametrize("ask", [searched, described])
@pytest.mark.parametrize("budget", [100, 130, 160, 300])
def test_every_required_input_is_shown_or_counted_before_anything_optional(kiln, ask, budget):
    text = ask(kiln, "POST /clays", budget)
    shown = len(re.findall(r"(?m)^- needed\d+ \(body, string, required\)", text))
    missing = re.search(r"(\d+) required inputs? left out\.", text)
    assert shown + (int(missing[1]) if missing else 0) == 14
    assert bool(missing) == (budget < 300)
    assert not missing or LONG.strip() not in text


def test_the_optional_input_that_the_query_asks_about_comes_first(kiln):
    assert "- cooling (body, integer): Hours" in searched(
        kiln, "POST /studio/kilns hours before the lid opens", 250
    )
    assert "- option9 (body, string): It is" in searched(kiln, "addKiln option9 cooling", 250)
    text = searched(kiln, "POST https://api.example.com/studio/kilns", 250)
    assert "- option0 (" in text and "cooling" not in text


def test_the_best_match_of_a_question_can_be_called(kiln):
    text = searched(kiln, "list shelves", 300)
    assert all(each in text for each in (SERVER, AUTH))


@pytest.mark.parametrize("query", ["POST /clays/7", "wedge the clay"])
def test_a_guides_opening_and_warnings_come_before_optional_inputs(index_of, query):
    paths = {"/clays/{id}": {"post": operation("wedge", "Wedge", {"properties": OPTIONS})}}
    guide = "# Wedge the clay\n\n`POST /clays/{id}`\n\nIt drives out air.\n\nIt is old.\n\n"
    guide += "> [!WARNING]\n> It is slow."
    text = searched(engine_of(index_of({"api.json": spec(paths), "clay.md": guide})), query, 100)
    assert "It drives out air." in text and "Warning: It is slow." in text and "cooling" not in text


def test_what_operations_share_is_said_once_and_a_host_of_its_own_is_marked(kiln):
    text = searched(kiln, "getKiln upload dropTasks")
    assert (text.count(SERVER), text.count(AUTH)) == (1, 1)
    assert "Server: https://files.example.com (not the API's usual one)" in text


@pytest.mark.parametrize(
    "query",
    [
        "DELETE /tasks/",
        "DELETE /v2/tasks",
        "DELETE /studio/tasks?all=1",
        "curl -X DELETE 'https://api.example.com/studio/tasks'",
    ],
)
def test_a_route_matches_after_its_servers_path_or_a_version(kiln, query):
    assert searched(kiln, query, 100).startswith("## DELETE /tasks")


@pytest.mark.parametrize(
    ("query", "route"),
    [
        ("DELETE /kilns/x/tasks", "DELETE /kilns/x/tasks"),
        ("why does DELETE /other/tasks fail?", "DELETE /other/tasks"),
        ("curl -X DELETE https://api.example.com/studio/kilns/x/tasks", "DELETE /studio/kilns/x/tasks"),
        ("PUT /tasks", "PUT /tasks"),
    ],
)
@pytest.mark.parametrize("budget", [100, 1200])
def test_any_other_route_is_not_found_and_the_nearest_are_offered_as_such(kiln, query, route, budget):
    notice = searched(kiln, query, budget).partition("\n")[0]
    assert notice.startswith(f"Not found: {route}. Nearest routes: ")
    assert "DELETE /tasks" in notice


def test_describe_api_refuses_a_route_that_only_ends_like_one(kiln):
    error = refused(kiln, "describe_api", method="DELETE", path="/kilns/x/tasks")
    assert str(error).startswith("Not found:")
    assert "DELETE /tasks" in error.remedy


def test_an_error_opens_with_its_cause_and_a_read_lists_all_that_raise_it(kiln):
    excerpt = searched(kiln, "missing_key", 4800).split("\n\n")[0].splitlines()
    assert excerpt[2:4] == ["Status 401. No key was sent.", "Next: Send X-Key."]
    assert excerpt[4].endswith(f" and {len(PATHS) - 3} more") and count(excerpt[4]) < 30
    read = " ".join(parts(kiln, "documentation_read", 100, url="missing_key"))
    assert set(re.findall(r" (/[^\s,]+)", read)) == set(PATHS)


def test_an_array_body_is_one_argument(kiln):
    block = call(kiln, "toolset_read", domain="kilns", tokenBudget=4800).text.partition("(setRules)")[2]
    example = json.loads(re.search("Example call: (.*)", block)[1])
    assert example == {"name": "setRules", "arguments": {"id": "<id>", "body": ["slow"]}}


def test_the_specs_own_schemas_accept_every_card_and_example(kiln, tmp_path):
    (path := tmp_path / "api.json").write_text(SPEC)
    tally = judge(path, kiln)
    assert [tally.share(each) for each in CHECKS] == [f"{len(PATHS)}/{len(PATHS)}"] * len(CHECKS)


def test_that_check_fails_when_the_spec_asks_for_something_else(kiln, tmp_path):
    changed = SPEC.replace('"image"', '"picture"').replace("X-Key", "X-Pass").replace("files.", "uploads.")
    (path := tmp_path / "api.json").write_text(changed)
    faults = {each.split(": ")[1] for each in judge(path, kiln).remaining}
    assert faults == {"required", "server", "auth", "example"}
