"""A repository's root as a source."""

import json
import subprocess

import pytest

from indexer.building.summary import summary_lines
from indexer.discovery.walk import list_files
from indexer.sources.source import Source
from tests.support import run, write_files

PAGE = "# Title\n\nSome text.\n"
SPEC = json.dumps({"openapi": "3.1.0", "paths": {"/pots": {"get": {"operationId": "listPots"}}}})
REPOSITORY = {
    ".git/HEAD": "",
    ".gitignore": "site/\n*.local.md\n",
    "README.md": PAGE,
    "api/openapi.json": SPEC,
    "tests/fixtures/openapi.json": SPEC,
    "node_modules/left/README.md": PAGE,
}
WEBSITE = {
    "website/mkdocs.yml": "site_url: https://kiln.example/manual/",
    "website/docs/guide/start.md": PAGE,
    "website/docs/notes.local.md": PAGE,
    "website/overrides/main.html": "<h1>Menu</h1><p>Links.</p>",
    "website/site/index.html": "<h1>Built</h1><p>Text.</p>",
    "examples/demo/mkdocs.yml": "site_name: Demo",
    "examples/demo/docs/index.md": PAGE,
}
BLOG = {"blog/hugo.toml": 'baseURL = "https://blog.kiln.example"', "blog/content/new.md": PAGE}


def test_a_root_gives_its_sites_and_specs_and_nothing_else(read):
    result = read(REPOSITORY | WEBSITE | BLOG, base_url=None)
    assert result.pages == {
        "api/openapi.json": "api/openapi.json",
        "blog/content/new.md": "https://blog.kiln.example/new/",
        "website/docs/guide/start.md": "https://kiln.example/manual/guide/start/",
    }
    assert result.passed_over.items() >= {
        ("README.md", "outside the site's pages"),
        ("tests/fixtures/openapi.json", "test data, a sample or build output"),
        ("website/docs/notes.local.md", "ignored by git"),
        ("website/site", "ignored by git"),
    }


def test_with_no_site_the_markdown_is_the_docs(read):
    files = {
        "docs/use.md": PAGE,
        "lib/README.md": PAGE,
        "tests/case.md": PAGE,
        "lib/form.html": "<p>A form.</p>",
    }
    assert set(read(REPOSITORY | files).pages) == {
        "README.md",
        "docs/use.md",
        "lib/README.md",
        "api/openapi.json",
    }


def test_an_ignored_folder_is_read_when_it_is_named(read):
    assert read(REPOSITORY | WEBSITE, source="website/site").pages == {"index.html": ""}


@pytest.mark.parametrize(
    "source", ["website", "website/docs", "website/docs/guide", "website/docs/guide/start.md"]
)
def test_a_part_of_a_site_has_the_sites_links(read, source):
    links = read(REPOSITORY | WEBSITE, source=source, base_url=None).links
    assert links == ["https://kiln.example/manual/guide/start/"]


@pytest.mark.parametrize(("source", "link"), [(".", "guide/start/"), ("website/docs/guide", "start/")])
def test_a_base_url_is_where_the_source_is_published(read, source, link):
    assert link in read(WEBSITE, source=source).links


def test_a_base_url_goes_to_the_site_that_states_none(read):
    pages = read(BLOG | {"docs/docs.json": '{"navigation": {}}', "docs/a.mdx": PAGE}).pages
    assert pages == {"blog/content/new.md": "https://blog.kiln.example/new/", "docs/a.mdx": "a"}


@pytest.mark.parametrize(
    ("config", "text"),
    [("config.toml", "port = 80"), ("conf.py", "PORT = 80"), ("next.config.js", "module.exports = {}")],
)
def test_another_programs_config_is_no_site(read, config, text):
    assert read({config: text, "content/a.md": PAGE}).links == ["content/a.md"]


def test_restructured_text_without_a_config_is_sphinx(read):
    assert read({"library/os.rst": "Title\n=====\n\nText."}).links == ["library/os.html"]


def test_the_build_ends_with_a_summary(tmp_path):
    files = {
        "web/docusaurus.config.js": "export default {url: 'https://k.dev', i18n: {locales: ['en', 'fr']}}",
        "web/versions.json": '["1.0"]',
        "web/docs/a.md": PAGE,
        "web/versioned_docs/version-1.0/a.md": PAGE,
        "web/i18n/fr/docusaurus-plugin-content-docs/version-1.0/a.md": "# Titre\n\nDu texte.",
        "web/docs/b.md": f"---\ndraft: true\n---\n{PAGE}",
    }
    done = run("indexer", "build", ".", cwd=write_files(tmp_path, files))
    *lines, passed_over = done.stdout.splitlines()[:4]
    assert passed_over.startswith("Passed over: outside the site's pages (1); ")
    assert passed_over.endswith("; a draft (1)")
    assert lines == [
        "Site web: docusaurus, https://k.dev/",
        "  3 pages; en, fr; versions 1.0 (default), next",
        "  for example https://k.dev/docs/a",
    ]


def test_the_summary_says_when_there_is_no_address(built):
    report = built({"a.html": "<h1>Title</h1><p>Text.</p>"}, base_url=None).report
    assert summary_lines(report.sites, {}, report.restricted)[0].endswith(
        ": files, no address (links are file paths; give --base-url)"
    )


def test_a_committed_file_is_not_ignored(tmp_path):
    write_files(tmp_path, {".gitignore": "api\n", "api/kept.md": PAGE, "api/made.md": PAGE})
    for arguments in (["init", "--quiet"], ["add", "--force", "api/kept.md"]):
        subprocess.run(["git", *arguments], cwd=tmp_path, check=True)
    assert list(map(str, list_files(Source(tmp_path), tmp_path / "out").files)) == ["api/kept.md"]
