"""An Overlay changes the spec that it extends or stands beside."""

import json

import pytest

from search.errors import InputError
from search.index.snapshot import Snapshot
from tests.support import build_index, write_files

SPEC = """
openapi: 3.1.0
info: {title: Kiln, version: "1"}
paths:
  /pots:
    get: &listing
      summary: List
      parameters: [{name: a, in: query, x-old: true}, {name: b, in: query, x-old: true}, {name: c, in: query}]
  /jugs: {get: *listing}
  /debug: {post: {summary: Dump}}
"""
HIDE = {"target": "$.paths['/debug']", "remove": True}


def overlay(*actions, **beside):
    return json.dumps({"overlay": "1.1.0", "info": {}, **beside, "actions": actions}, indent=1)


def test_actions_apply_in_order_and_only_to_what_they_select(built):
    actions = [
        {"target": "$.paths['/pots'].get.parameters[?@['x-old'] == true]", "remove": True},
        {"target": "$.paths['/pots'].get.parameters", "update": {"name": "d", "in": "query"}},
        {"target": "$.paths['/pots'].get", "update": {"parameters": [{"name": "e", "in": "query"}]}},
        {"target": "$.paths['/pots'].get.summary", "update": "List pots"},
        {"target": "$.paths", "update": {"/bowls": {}}},
        {"target": "$.paths['/bowls']", "copy": "$.paths['/debug']"},
        HIDE,
    ]
    result = built({"api.yaml": SPEC, "public.json": overlay(*actions)})
    assert result.lines("GET /pots") == ["List pots", "- c (query)", "- d (query)", "- e (query)"]
    assert result.lines("GET /jugs") == ["List", "- a (query)", "- b (query)", "- c (query)"]
    assert result.names("operation") == ["GET /pots", "GET /jugs", "POST /bowls"]
    assert not result.warnings


@pytest.mark.parametrize(
    ("name", "beside", "changed"),
    [
        ("far/away/o.json", {"extends": "../../v1/a.yaml"}, ["v1/a.yaml"]),
        ("v1/o.json", {}, ["v1/a.yaml", "v1/b.yaml"]),
        ("v1/b.overlay.json", {}, ["v1/b.yaml"]),
        ("v1/o.json", {"extends": "https://example.com/b.yaml"}, ["v1/b.yaml"]),
        ("v2/overlays/o.json", {}, ["v2/a.yaml"]),
    ],
)
def test_which_specs_it_changes(read, name, beside, changed):
    specs = dict.fromkeys(("v1/a.yaml", "v1/b.yaml", "v2/a.yaml"), SPEC)
    entries = read({**specs, name: overlay(HIDE, **beside)}).entries
    assert sorted(specs.keys() - {each.file for each in entries if each.name == "POST /debug"}) == changed


@pytest.mark.parametrize("named", [["api.yaml"], ["o.json"], ["o.json", "api.yaml"]])
def test_either_or_both_may_be_named(tmp_path, named):
    write_files(tmp_path, {"api.yaml": SPEC, "o.json": overlay(HIDE).encode("utf-16")})
    build_index(tmp_path / "index", *(tmp_path / each for each in named))
    assert [each.name for each in Snapshot.open(tmp_path / "index").all_entries()] == [
        "GET /pots",
        "GET /jugs",
    ]


def test_what_is_not_applied_is_a_warning(built):
    files = {"api.yaml": SPEC, "a.json": overlay(HIDE, HIDE), "b.json": overlay(HIDE, extends="gone.yaml")}
    assert built(files).warnings == [
        "b.json:1: the overlay is not applied: gone.yaml, which it extends, is not in the source.",
        "a.json:10: the action on $.paths['/debug'] matches nothing.",
    ]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (overlay({"target": "$.paths[", "remove": True}), r"o\.json:6: the action on \$\.paths\[ cannot"),
        (overlay({"target": "$", "remove": True}), "would remove the whole document"),
        (overlay({"target": "$.info", "copy": "$.paths.*"}), "selects 3 values"),
        (overlay(HIDE)[:-5], r"o\.json:\d+: not valid JSON"),
    ],
)
def test_a_broken_overlay_fails_the_build_since_it_may_hide_something(built, text, cause):
    with pytest.raises(InputError, match=cause):
        built({"api.yaml": SPEC, "o.json": text})


def test_a_file_named_as_an_overlay_is_not_passed_over_in_silence(built):
    with pytest.raises(InputError, match=r"api\.overlay\.yaml:1: the overlay has no list of 'actions'"):
        built({"api.yaml": SPEC, "api.overlay.yaml": ""})
    unversioned = built({"api.yaml": SPEC, "overlay.json": json.dumps({"actions": [HIDE]})})
    assert unversioned.names("operation") == ["GET /pots", "GET /jugs"]
    others = {"overlay.yaml": "replicas: {{ count }\n", "map-overlay.yaml": "target:\n  $ref: '#/a'\n"}
    assert not built({"api.yaml": SPEC, **others}).warnings


def test_an_action_with_a_misspelt_verb_is_a_warning(built):
    result = built({"api.yaml": SPEC, "o.json": overlay({"target": "$.paths['/debug']", "delete": True})})
    assert result.warnings == [
        "o.json:6: the action on $.paths['/debug'] has no update, remove or copy, and changes nothing."
    ]
