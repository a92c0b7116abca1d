"""An answer says when it is not what was asked for, and does not spend the budget on it."""

import json
import subprocess
import sys

import pytest

from search import DocSearch
from search.docsearch import Engine
from search.index.snapshot import Snapshot
from search.query.request import Request
from tests.support import BASE_URL, environment


def spec(paths):
    return json.dumps({"openapi": "3.1.0", "paths": paths})


@pytest.mark.parametrize(
    "query",
    [
        '{"error": {"code": "rate_limited", "message": "Too many requests for this project"}}',
        "DELETE /projects/8f3a",
        "localhost:8080/projects/8f3a/backups",
        "token_revoke backup_list member_invite",
    ],
)
def test_a_look_up_is_not_padded(sample, query):
    assert 0 < len(sample.search(query, 4800).excerpts) <= 12


@pytest.mark.parametrize(
    ("query", "notice"),
    [
        ("project_rename", "Not found: project_rename. Near names: project."),
        ("PUT /projects/8f3a", "Not found: PUT /projects/8f3a."),
        ("zorglub flimflam token", "Not found: zorglub, flimflam."),
    ],
)
def test_what_is_unknown_is_named_and_costs_little(sample, query, notice):
    result = sample.search(query, 4800)
    assert result.notice.startswith(notice)
    assert result.tokens <= 480


def test_an_absent_phrase_is_said_to_be(sample):
    assert sample.search('"token project backup"', 300).notice == "Nothing holds that exact phrase."
    assert "too common" in sample.search('"this is not it"').notice


@pytest.mark.parametrize(
    "query", ["how do I bake a cake", "what is the weather like", "how do I configure SAML"]
)
def test_ordinary_words_are_not_bent_into_matches(sample, query):
    assert sample.search(query).excerpts == []


def test_names_that_do_not_fit_are_not_dropped_silently(sample):
    result = sample.search("deployment_rollback deployment_cancel deployment_log backup_restore", 100)
    assert result.notice.endswith("Not all names fit; raise tokenBudget.")


@pytest.mark.parametrize(
    ("query", "code"),
    [
        ("ERROR took 1043 ms code=1042", "1042"),
        ("error 400 phone invalid", "PHONE_INVALID"),
        ('{"code": 400}', "400"),
    ],
)
def test_a_number_is_a_code_only_where_it_is_called_one(index_of, query, code):
    rows = "code,message\n1042,Disk full\n1043,Disk slow\n400,Unknown package\n"
    rows += "PHONE_INVALID,The phone is invalid\n"
    assert DocSearch.open(index_of({"errors.csv": rows})).search(query).excerpts[0].title == code


def test_an_error_does_not_list_every_route(index_of):
    refuses = {"get": {"summary": "Read", "responses": {"404": {"x-error-codes": ["not_found"]}}}}
    files = {
        "openapi.json": spec({f"/things{n}": refuses for n in range(100)}),
        "errors.csv": "code,message\nnot_found,Gone\n",
    }
    text = DocSearch.open(index_of(files)).search("not_found", 4800).excerpts[0].text
    assert "Raised by: GET /things0, " in text
    assert text.count("GET") <= 30 and text.endswith("…")


def test_named_tools_keep_the_parameters_that_they_share(index_of):
    schema = {
        "properties": {"repo": {"type": "string", "description": "The name of the repository"}},
        "required": ["repo"],
    }
    tools = [
        {"name": name, "description": name, "inputSchema": schema} for name in ("make_issue", "list_tags")
    ]
    result = DocSearch.open(index_of({"tools.json": json.dumps(tools)})).search("make_issue list_tags")
    assert ["- repo (string, required)" in each.text for each in result.excerpts] == [True, True]


@pytest.mark.parametrize(
    ("query", "route"),
    [
        *((words, "DELETE /projects/{id}") for words in ("remove a project", "Projekt löschen")),
        ("list invoices", "GET /billing/invoices"),
        ("curl -G -d a=1 https://api.example.com/v1/projects", "GET /projects"),
    ],
)
def test_operations_that_are_easily_confused(index_of, query, route):
    paths = {
        "/projects": {"get": {"summary": "List projects"}, "post": {"summary": "Create a project"}},
        "/projects/{id}": {"delete": {"operationId": "deleteProject", "summary": "Delete a project"}},
        "/projects/{id}/members/{member}": {
            "delete": {"operationId": "removeMember", "summary": "Remove a member from a project"}
        },
        "/invoices": {"get": {"operationId": "listInvoices", "summary": "List invoices", "deprecated": True}},
        "/billing/invoices": {"get": {"operationId": "listBillingInvoices", "summary": "List invoices"}},
    }
    assert (
        DocSearch.open(index_of({"openapi.json": spec(paths)})).search(query).excerpts[0].title.split(" (")[0]
        == route
    )


@pytest.mark.parametrize(
    ("query", "page"), [("max_replicas", "settings.md"), ("auth", "login.md"), ("Sicherung", "de/daten.md")]
)
def test_pages_that_are_easily_confused(index_of, query, page):
    files = {
        "CHANGELOG.md": "# Changelog\n\n## max_replicas\n\nAdded `max_replicas`.",
        "settings.md": "# Settings\n\n| Name | Meaning |\n|-|-|\n| `max_replicas` | The most copies |",
        "people.md": "# Authors\n\nThey wrote it.",
        "login.md": "# Authentication\n\nSend a key.",
        "de/daten.md": "# Daten\n\nDie Datenbanksicherung läuft nachts.",
    }
    assert DocSearch.open(index_of(files)).search(query).excerpts[0].url.endswith(page)


def test_a_closed_pipe_is_no_failure(sample_index):
    command = [sys.executable, "-m", "search", "query", "token", "--index", sample_index]
    with subprocess.Popen(
        command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, env=environment()
    ) as process:
        process.stdout.close()
        assert process.stderr.read() == b""


def test_a_named_error_keeps_its_long_paragraph(index_of):
    sentences = [
        f"Cause number {n} is that replica {n} has fallen behind the primary database." for n in range(20)
    ]
    files = {"errors.json": json.dumps([{"code": "replica_lag", "message": " ".join(sentences)}])}
    text = DocSearch.open(index_of(files)).search("replica_lag", 4800).excerpts[0].text
    assert all(sentence in text for sentence in sentences)


@pytest.mark.parametrize("weight", [0.25, 1, 4])
def test_a_sources_weight_does_not_change_what_is_secondary(index_of, weight):
    files = {
        "docbudget.toml": f'base_url = "{BASE_URL}"\n[[source]]\npath = "site"\nweight = {weight}\n',
        "site/changelog.md": "# Changes\n\n## max_retries\n\nAdded max_retries.",
        "site/clients.md": "# Clients\n\n## Setting max_retries for slow networks and big files\n\nIt is 3.",
        "site/other.md": "# Timeouts\n\nA call ends after a minute.",
    }
    urls = [each.url for each in DocSearch.open(index_of(files)).search("max_retries").excerpts]
    assert "clients" in urls[0] and "changelog" in urls[1]


@pytest.mark.parametrize("name", ["createSigningKey", "signing_key.create"])
def test_three_words_spell_an_operations_name(index_of, name):
    paths = {"/keys": {"post": {"operationId": name}}}
    spec = json.dumps({"openapi": "3.1.0", "info": {}, "paths": paths})
    engine = Engine(Snapshot.open(index_of({"openapi.json": spec})))
    answer, _ = engine.answer(Request.checked("add a signing key"), 300)
    assert "spelled_name" in answer.shares[0].priors


@pytest.mark.parametrize("spec_name", ["a", "z"])
def test_a_named_operation_whose_link_cannot_fit_gives_way(index_of, spec_name):
    name = f"{spec_name}/{'q7x-' * 50}/{'z9k_' * 50}.openapi.json"
    operation = {"get": {"operationId": "listBerths", "summary": "List berths"}}
    files = {name: spec({"/berths": operation}), "m.md": "# Berths\n\nCall listBerths to list berths."}
    result = DocSearch.open(index_of(files)).search("how to use listBerths here", 100)
    assert result.text.startswith("A match was left out: its link alone is over the budget.")
    assert [each.title for each in result.excerpts] == ["Berths"]


def test_many_copies_of_a_text_leave_room_for_a_weaker_match(index_of):
    copies = {
        f"{n}.md": f"# Boat {n}\n\nOil the winch each spring, well before the first trip." for n in range(25)
    }
    other = "# Stores\n\nThe oil for the winch and the pump is kept in the shed behind the harbour office."
    result = DocSearch.open(index_of({**copies, "stores.md": other})).search("oil winch")
    assert [each.title for each in result.excerpts] == ["Boat 0", "Stores"]
