"""The caller's other phrasings find what its query does not, and a wrong one costs nothing."""

import json

import pytest

from search import DocSearch, RequestError
from search.cli.explanation import explanation
from search.docsearch import Engine
from search.index.snapshot import Snapshot
from search.query.request import Request
from tests.support import count

FILES = {
    "paint.md": "# Antifouling\n\nBrush two coats of copper paint on the hull.",
    "speed.md": "# Top speed\n\nSet the top speed on the panel, in knots.",
    "ropes.md": "# Ropes\n\nCoil each rope on deck.",
    "api.json": json.dumps(
        {
            "openapi": "3.1.0",
            "paths": {"/berths": {"get": {"operationId": "listBerths", "summary": "Berths"}}},
        }
    ),
}


@pytest.fixture(scope="module")
def index(index_of):
    return index_of(FILES)


@pytest.fixture(scope="module")
def docs(index):
    return DocSearch.open(index)


@pytest.mark.parametrize(
    "guesses", ["antifouling", ["marine growth", "antifouling"], ("copper paint", "", "zorglub")]
)
def test_a_guess_finds_what_shares_no_word_with_the_query(docs, guesses):
    assert [each.title for each in docs.search("barnacles keep growing", alternatives=guesses).excerpts] == [
        "Antifouling"
    ]


def test_words_that_a_guess_replaces_are_not_said_to_be_missing(docs):
    assert docs.search("barnacles on the hull").notice == "Not found: barnacles."
    assert docs.search("barnacles on the hull", alternatives=["antifouling"]).notice == ""


@pytest.mark.parametrize(
    "guess",
    [
        "boat.nonexistent_api",
        "listBerths",
        "GET /berths",
        "PUT /nowhere",
        "ropse",
        "ropes",
        '"no such phrase"',
    ],
)
def test_a_wrong_guess_neither_leads_nor_raises_a_notice(docs, guess):
    result = docs.search("set the top speed", alternatives=[guess])
    assert (result.excerpts[0].title, result.notice) == ("Top speed", "")


def test_the_entry_that_the_query_names_stays_first(docs):
    result = docs.search("listBerths", alternatives=["ropes", "coil rope", "rope on deck"])
    assert result.excerpts[0].kind == "operation"


def test_a_miss_is_admitted_when_no_phrasing_comes_close(docs):
    query, guesses = "panel coats deck", ["knots rope hull", "brush coil speed"]
    assert docs.search(query).notice == ""
    assert docs.search(query, alternatives=guesses).text.startswith("Not found: no passage is close")


@pytest.mark.parametrize("guesses", [list("abcdef"), [1], {"a": "b"}, 7, ["x" * 4001]])
def test_bad_alternatives_are_refused_briefly(docs, guesses):
    with pytest.raises(RequestError, match="alternative") as refusal:
        docs.search("ropes", alternatives=guesses)
    assert count(str(refusal.value)) <= 100


def test_a_cursor_belongs_to_its_alternatives(sample):
    cursor = sample.search("project", 600, alternatives=["deployment"]).cursor
    assert sample.search("project", 600, alternatives=["deployment"], cursor=cursor).excerpts
    with pytest.raises(RequestError, match="not given for these arguments"):
        sample.search("project", 600, cursor=cursor)


def test_the_explanation_says_which_phrasing_found_what(index):
    engine = Engine(Snapshot.open(index))
    explained = explanation(
        *engine.answer(Request.checked("ropes", alternatives=["antifouling"]), 300), engine.snapshot, 300
    )
    assert explained.index("found by 'ropes'") < explained.index("found by 'antifouling'")
    assert "packed whole" in explained
