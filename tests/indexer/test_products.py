"""Several products in one index."""

import json

import pytest

from search import DocSearch
from search.errors import InputError
from tests.support import build_index, write_files

CONFIG = """
source = [
  { name = "kiln", path = "kiln-5", version = "5.0", base_url = "https://kiln.example/5/" },
  { name = "kiln", path = "kiln-4", version = "4.0", base_url = "https://kiln.example/4/" },
  { name = "wheel", path = "wheel", version = "2.1", base_url = "https://wheel.example/" },
  { name = "four", path = "four", language = "fr", base_url = "https://four.example/" },
]
"""


def spec(summary):
    return json.dumps(
        {"openapi": "3.1.0", "paths": {"/jobs": {"get": {"operationId": "listJobs", "summary": summary}}}}
    )


FILES = {
    "docbudget.toml": CONFIG,
    "kiln-5/index.md": "# Limits\n\nSet the timeout on the panel.",
    "kiln-5/api.json": spec("List the firings"),
    "kiln-4/index.md": "# Limits\n\nSet the timeout with a dial.",
    "wheel/index.md": "# Limits\n\nSet the timeout with a pedal.",
    "wheel/api.json": spec("List the spins"),
    "four/index.md": "# Limites\n\nLe timeout se règle sur la porte.",
}


@pytest.fixture(scope="module")
def docs(tmp_path_factory):
    folder = write_files(tmp_path_factory.mktemp("products"), FILES)
    build_index(folder / "index", config=folder / "docbudget.toml")
    return DocSearch.open(folder / "index")


def links(docs, query, **options):
    return [each.url.removeprefix("https://") for each in docs.search(query, **options).excerpts]


def test_neither_a_version_nor_a_translation_hides_another_product(docs):
    expected = {"kiln.example/5/index.md", "wheel.example/index.md", "four.example/index.md"}
    assert set(links(docs, "timeout")) == expected


def test_source_keeps_to_one_product(docs):
    assert links(docs, "timeout", source="Wheel") == ["wheel.example/index.md"]
    assert links(docs, "timeout", source="kiln", version="4.0") == ["kiln.example/4/index.md"]


def test_an_unknown_source_is_answered_with_the_names(docs):
    result = docs.search("timeout", source="oven")
    assert not result.excerpts
    assert all(name in result.text for name in ("kiln", "wheel", "four"))


@pytest.mark.parametrize("name", ["kiln", "wheel"])
def test_a_query_that_names_a_product_prefers_it_and_titles_show_it(docs, name):
    assert docs.search(f"{name} timeout").excerpts[0].title == f"{name} › Limits"


def test_two_products_may_have_an_operation_of_one_name(docs):
    text = docs.search("listJobs").text
    assert "List the firings" in text
    assert "List the spins" in text
    assert "firings" not in docs.search("GET /jobs", source="wheel").text


@pytest.mark.parametrize(
    ("first", "second", "defaults"),
    [
        ("https://kiln.example/", "https://wheel.example/", ["5.0", "2.1"]),
        ("https://kiln.example/v5/", "https://kiln.example/v2/", ["5.0"]),
        ("https://docs.kiln.example/", "https://v2.docs.kiln.example/", ["5.0"]),
        ("", "", ["5.0"]),
    ],
)
def test_without_names_the_address_tells_products_apart(built, first, second, defaults):
    config = f"""source = [{{ path = "a", version = "5.0", base_url = "{first}" }},
        {{ path = "b", version = "2.1", base_url = "{second}" }}]"""
    entries = built({"docbudget.toml": config, "a/a.md": "# A\n\nNew.", "b/a.md": "# A\n\nOld."}).entries
    assert [each.version for each in entries if each.in_default_version] == defaults


def test_a_name_is_one_short_line(built):
    with pytest.raises(InputError, match="not one short line"):
        built({"docbudget.toml": '[[source]]\npath = "."\nname = "a\\nb"'})
