"""`[[answer]]`, `x-keywords` and `instructions`: what an owner mends with."""

import json
from dataclasses import fields
from pathlib import Path

import pytest

from indexer.discovery.config import Config
from search import DocSearch
from search.errors import InputError
from search.index.snapshot import Snapshot
from search.server.settings import load_settings
from search.tools.teaching import instructions
from tests.support import BASE_URL, build_index, write_files

OPERATIONS = {
    "post": {"operationId": "ignite", "summary": "Light the burner"},
    "delete": {"operationId": "quench", "summary": "Shut off the gas", "x-keywords": "all stop, mayday"},
}
FILES = {
    "docs/shelves.md": "# Shelves\n\nStore them on edge.\n\n## Care\n\n### Wash\n\nBrush on alumina.\n",
    "docs/lid.md": "# Open the lid\n\nTo open the lid, lift the latch.\n\n## Pots\n\nPots go under it.\n",
    "docs/old/lid.md": "# Cover\n\nIt was a slab.\n",
    "api.json": json.dumps({"openapi": "3.1.0", "paths": {"/burner": OPERATIONS}}),
}
SOURCES = f'base_url = "{BASE_URL}"\n[[source]]\npath = "docs"\n'
SOURCES += '[[source]]\npath = "api.json"\nlink = "api"\n'


@pytest.fixture
def build(tmp_path):
    def build(url=None, questions=("pots welded down",), pin=False, top="", **flags):
        answer = f"[[answer]]\nurl = {json.dumps(url)}\nquestions = {json.dumps(questions)}\n"
        config = top + SOURCES + (f"{answer}pin = {json.dumps(pin)}\n" if url else "")
        write_files(tmp_path, {**FILES, "docbudget.toml": config})
        return build_index(tmp_path / "index", config=tmp_path / "docbudget.toml", **flags)

    return build


def titles(report, query):
    return [each.title for each in DocSearch.open(report.index).search(query).excerpts]


@pytest.mark.parametrize(
    ("url", "title"),
    [
        (f"{BASE_URL}shelves.md#wash", "Shelves › Care › Wash"),
        ("/shelves.md#care", "Shelves › Care › Wash"),
        ("shelves.md", "Shelves"),
        ("ignite", "POST /burner (ignite)"),
        ("POST /burner", "POST /burner (ignite)"),
    ],
)
def test_questions_find_one_entry_and_are_never_shown(build, url, title):
    report = build(url)
    assert (report.warnings, titles(report, "welded")) == ([], [title])
    assert titles(report, "why is my pot welded down?")[0] == title
    assert "welded" not in DocSearch.open(report.index).search("pots welded down").text


def test_a_word_of_a_question_does_not_displace_the_section_about_it(build):
    assert titles(build("shelves.md#wash"), "pots")[0] == "Open the lid › Pots"


def test_a_pin_holds_for_its_question_alone(build):
    report = build("shelves.md#wash", "Open the lid", pin=True)
    assert titles(report, "how do I open the lid?")[:2] == ["Shelves › Care › Wash", "Open the lid"]
    assert titles(report, "open the lid latch")[0] == "Open the lid"


@pytest.mark.parametrize(
    ("url", "warning"),
    [
        (f"{BASE_URL}shelfs.md", f"no page has this link. The nearest is {BASE_URL}shelves.md"),
        ("shelves.md#wush", "no such anchor. The nearest is wash"),
        ("lid.md", "2 pages end so"),
        (f"{BASE_URL}api", 'Name one, as in url = "POST /burner"'),
    ],
)
def test_a_url_that_names_no_one_entry_is_a_warning(build, url, warning):
    (said,) = build(url).warnings
    assert url in said and warning in said
    with pytest.raises(InputError, match="--strict"):
        build(url, strict=True)


def test_a_rebuild_follows_the_config_and_reads_only_what_it_touches(build):
    plain = build()
    mended = build("shelves.md#wash")
    assert mended.reused == 3 and titles(mended, "welded")
    assert build().id == plain.id != mended.id


def test_keywords_find_their_operation(build):
    assert titles(build(), "mayday") == ["DELETE /burner (quench)"]


def test_the_owners_instructions_follow_ours_and_make_a_new_release(build):
    plain, report = build(), build(top='instructions = "Prefer the v2 API."\n')
    assert report.id != plain.id
    assert instructions(Snapshot.open(Path(report.index)), "essential").endswith(".\n\nPrefer the v2 API.")
    with pytest.raises(InputError, match="instructions has 2,001 characters"):
        build(top=f'instructions = "{"a" * 2001}"\n')
    with pytest.raises(InputError, match="answer 1: url or questions is empty"):
        build("shelves.md", [" "])


def test_a_server_takes_a_config_with_every_key_of_a_build(tmp_path):
    (path := tmp_path / "docbudget.toml").write_text("".join(f"[{each.name}]\n" for each in fields(Config)))
    assert load_settings(path) == load_settings()
