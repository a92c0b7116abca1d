import json
import re

import pytest

from search.errors import InputError
from search.files import MAX_FILE_BYTES
from tests.support import build_index, write_files

PAGE = "# Title\n\nSome text.\n"
SOURCE = '[[source]]\npath = "a.md"\n'
ALIASES = "a: &a [1, 1]\n" + "".join(f"a{n}: &a [*a, *a, *a, *a]\n" for n in range(30))
WIDE = {"allOf": [{"minimum": n} for n in range(600)]}

UNREADABLE = {
    "json": ("api.json", '{"openapi": "3.0.0",\n"paths": }', "api.json:2: not valid JSON"),
    "yaml": ("api.yaml", "openapi: 3.0.0\npaths:\n\t/a: 1", "api.yaml:3: not valid YAML"),
    "paths": ("api.yaml", "openapi: 3.0.0\npaths: [a]", "api.yaml:2: 'paths' is not a map"),
    "empty": ("openapi.yaml", "", "openapi.yaml:1: the file is empty"),
    "header": ("errors.csv", "a,b\n1,2", "errors.csv:1: no header row"),
    "quote": ("errors.csv", 'code,cause\na_b,"Open\nc_d,Next\n', "errors.csv:2: a quote is opened"),
    "aliases": ("openapi.yaml", ALIASES, "openapi.yaml:12: aliases expand past the limit of 5,000,000"),
    "references": (
        "api.json",
        json.dumps({"swagger": "2.0", "definitions": {"W": WIDE}}),
        "expands past the limit of 500 parts",
    ),
    **{
        f"{depth} deep {suffix}": (f"openapi.{suffix}", "[" * depth + "]" * depth, "limit of 200 levels")
        for depth in (300, 50_000)
        for suffix in ("json", "yaml")
    },
}


@pytest.mark.parametrize(("name", "text", "message"), UNREADABLE.values(), ids=UNREADABLE)
def test_an_unreadable_spec_or_catalogue_fails_the_build(built, name, text, message):
    with pytest.raises(InputError, match=re.escape(message)):
        built({"a.md": PAGE, name: text})


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("b.md", "> " * 500 + "text", "limit of 40 levels"),
        ("b.html", "<div>" * 300 + "text", "limit of 200 levels"),
        ("b.html", "<ul><li>" * 200_000, "limit of 200 levels"),
        ("b.md", bytes(range(256)) * 9, "not a text file"),
        ("b.md", '--8<-- "_includes/c.md"\n' * 2001, "includes pass the limit"),
    ],
    ids=["quotes", "elements", "lists", "binary", "includes"],
)
def test_an_unreadable_page_fails_only_when_named_or_strict(tmp_path, name, content, message):
    docs = write_files(tmp_path / "docs", {"a.md": PAGE, name: content, "_includes/c.md": "Text."})
    (warning,) = build_index(tmp_path / "index", docs).warnings
    assert name in warning
    assert message in warning
    for source, strict in [(docs / name, False), (docs, True)]:
        with pytest.raises(InputError, match=message):
            build_index(tmp_path / "index", source, strict=strict)


def test_a_file_over_the_size_limit_is_refused_unread(tmp_path):
    with (tmp_path / "a.md").open("wb") as file:
        file.truncate(MAX_FILE_BYTES + 1)
    with pytest.raises(InputError, match="limit of 128 MB"):
        build_index(tmp_path / "index", tmp_path / "a.md")


@pytest.mark.parametrize("unit", ["word ", "a", "![", "<a b=", "{{ "])
def test_one_huge_line_loses_nothing(built, unit):
    line = "x " + (unit * 10_000).strip()
    assert built({"a.md": f"# Title\n\n{line}"}).lines() == [line]


@pytest.mark.parametrize("ignore_file", [".gitignore", ".other"])
def test_links_neither_loop_nor_leave_the_source(tmp_path, ignore_file):
    files = {"docs/a.md": PAGE, f"docs/{ignore_file}": "build/", "outside.md": "# Outside\n\nText."}
    write_files(tmp_path, files)
    for name, target in {"loop": ".", "self.md": "self.md", "out.md": "../outside.md"}.items():
        (tmp_path / "docs" / name).symlink_to(target)
    report = build_index(tmp_path / "index", tmp_path / "docs")
    assert (report.counts["resource"], len(report.passed_over)) == (1, 4)
    assert report.warnings == [f"{tmp_path}/docs/out.md:1: links to outside the source; not read."]


@pytest.mark.parametrize(
    ("config", "message"),
    [
        (SOURCE + 'base_ulr = "/"', "unknown key 'base_ulr'.*base_url"),
        (SOURCE + 'site = "mkdoc"', "unknown site 'mkdoc'.*mkdocs"),
        (SOURCE + 'link = "{nmae}"', "unknown part {nmae}.*name"),
        (SOURCE + 'error_fields = { couse = "a" }', "unknown key 'couse'.*cause"),
        (SOURCE + 'weight = "heavy"', "source 1: 'weight'"),
        (SOURCE + "weight = 0", "weight is 0"),
        (SOURCE + 'language = "?"', "is not a language"),
        (SOURCE + 'base_url = "docs.example.com"', "is not a base URL"),
        (SOURCE + 'pairs_with = "absent.yaml"', "absent.yaml: no such file"),
        (SOURCE + "weight =", "not valid TOML.*line 3|not valid TOML.*end of document"),
        ('default_version = "9"\n' + SOURCE, "default_version is '9'"),
        ('encoding = "gpt9"\n' + SOURCE, "gpt9.*o200k_base"),
        ("", "lists no source"),
    ],
)
def test_a_wrong_config_names_the_cause(built, config, message):
    with pytest.raises(InputError, match=f"(?s){message}"):
        built({"a.md": PAGE, "docbudget.toml": config})
