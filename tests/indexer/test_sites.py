"""Anchors and routes that follow from a generator's defaults."""

import json

import pytest

PAGE = "# Title\n\nSome text.\n"


@pytest.mark.parametrize(
    ("site", "expected"),
    [
        ("github", ["lété-à-nîmes", "twice", "twice-1", "令牌", "2-use-dry_run", "named-own"]),
        ("docusaurus", ["lété-à-nîmes", "twice", "twice-1", "令牌", "2-use-dry_run", "own"]),
        ("vitepress", ["l-ete-a-nimes", "twice", "twice-1", "令牌", "_2-use-dry-run", "own"]),
        ("mintlify", ["l’été-à-nîmes", "twice", "twice-2", "令牌", "2-use-dry_run", "own"]),
        ("mkdocs", ["lete-a-nimes", "twice", "twice_1", "_1", "2-use-dry_run", "own"]),
        ("hugo", ["lété-à-nîmes", "twice", "twice-1", "令牌", "2-use-dry_run", "own"]),
        ("starlight", ["lété-à-nîmes", "twice", "twice-1", "令牌", "2-use-dry_run", "own"]),
    ],
)
def test_heading_ids(read, site, expected):
    headings = ["L'été à Nîmes", "Twice", "Twice", "令牌", "2. Use `dry_run`", "Named {#own}"]
    links = read({"a.md": "".join(f"## {each}\n\nText.\n\n" for each in headings)}, site=site).links
    assert [each.partition("#")[2] for each in links] == expected


@pytest.mark.parametrize(
    ("site", "anchors"),
    [("github", ["part", "part-1"]), ("mkdocs", ["", "part"]), ("mintlify", ["", "part"])],
)
def test_only_github_names_a_heading_that_is_written_as_a_tag(read, site, anchors):
    links = read({"a.md": "<h2>Part</h2>\n\nText.\n\n## Part\n\nText."}, site=site).links
    assert [each.partition("#")[2] for each in links] == anchors


@pytest.mark.parametrize("site", ["nextra", "fumadocs"])
def test_an_id_in_square_brackets_is_no_part_of_the_title(read, site):
    entry = read({"a.mdx": f"{PAGE}\n## Loading [#load]\n\nText."}, site=site).entries[-1]
    assert (entry.name, entry.url.partition("#")[2]) == ("Loading", "load")


@pytest.mark.parametrize(
    ("site", "path", "front", "link"),
    [
        ("github", "guide/My page.md", "", "guide/My%20page.md"),
        ("mkdocs", "guide/start.md", "", "guide/start/"),
        ("mkdocs", "guide/README.md", "", "guide/"),
        ("mkdocs", "start.fr.md", "", "fr/start/"),
        ("mkdocs", "it/docs/start.md", "", "it/start/"),
        ("mkdocs", "docs/en/docs/start.md", "", "start/"),
        ("docusaurus", "01-guide/02-start.md", "", "guide/start"),
        ("docusaurus", "guide/start.md", "id: begin", "guide/begin"),
        ("docusaurus", "guide/start.md", "slug: /top", "top"),
        ("docusaurus", "guide/guide.md", "", "guide/"),
        ("vitepress", "guide/start.md", "", "guide/start.html"),
        ("hugo", "Guide/_index.md", "", "guide/"),
        ("hugo", "fr/guide/start.md", "slug: debut", "fr/guide/debut/"),
        ("hugo", "guide/start.md", "url: /elsewhere/", "elsewhere/"),
        ("mintlify", "guide/start.mdx", "", "guide/start"),
        ("starlight", "My Guide/v1.2.md", "", "my-guide/v12/"),
        ("starlight", "guide/start.md", "slug: begin", "begin/"),
        ("nextra", "guide/index.mdx", "", "guide"),
        ("fumadocs", "(group)/start.mdx", "", "start"),
        ("mkdocs", "start.md", "canonical: https://other.example/a", "https://other.example/a"),
    ],
)
def test_routes(read, site, path, front, link):
    assert read({path: f"---\n{front}\n---\n{PAGE}"}, site=site).links == [link]


@pytest.mark.parametrize(
    ("config", "settings", "path", "link"),
    [
        ("mkdocs.yml", "use_directory_urls: false", "docs/a.md", "a.html"),
        (
            "docusaurus.config.js",
            "export default {presets: [['classic', {docs: {routeBasePath: 'manual'}}]]}",
            "docs/a.md",
            "manual/a",
        ),
        (".vitepress/config.ts", "export default {srcDir: 'src', cleanUrls: true}", "src/a.md", "a"),
        ("hugo.toml", "", "content/a.md", "a/"),
        ("docs.json", '{"navigation": {}}', "a.mdx", "a"),
        ("docs.json", '{"unrelated": 1}', "a.md", "a.md"),
    ],
)
def test_the_site_follows_from_its_config(read, config, settings, path, link):
    assert read({config: settings, path: PAGE}).links == [link]


@pytest.mark.parametrize(
    ("markdown", "site", "link"),
    [
        ('<a id="own"></a>\n\n## Part', "github", "a.md#own"),
        ('## Part<a name="own"></a>', "github", "a.md#own"),
        ('```\ncode\n```<a name="own"></a>\n\n## Part', "github", "a.md#own"),
        ("# Part", "docusaurus", "a"),
        ("Canonical page: https://other.example/a\n\n## Part", "github", "https://other.example/a#part"),
    ],
)
def test_section_links(read, markdown, site, link):
    assert read({"a.md": f"{PAGE}\n{markdown}\n\nMore text."}, site=site).links[-1] == link


def test_without_a_base_url_a_link_is_the_path(built):
    files = {"guide/a.md": f"{PAGE}## Part\nText."}
    assert built(files, site="mkdocs", base_url=None).links == ["guide/a.md", "guide/a.md#part"]


@pytest.mark.parametrize(
    ("site", "path", "text", "reason"),
    [
        ("hugo", "b.md", f"---\ndraft: true\n---\n{PAGE}", "a draft"),
        ("hugo", "_includes/b.md", PAGE, "a partial, not a page"),
        ("docusaurus", "_b.md", PAGE, "a partial, not a page"),
        ("mintlify", "snippets/b.mdx", PAGE, "a snippet, not a page"),
        ("github", "b.html", "{% block nav %}<p>Menu</p>", "a theme's template, not a page"),
        ("github", "LICENSE.txt", "Terms.", "not documentation"),
    ],
)
def test_what_is_not_a_page(built, site, path, text, reason):
    result = built({"a.md": PAGE, path: text}, site=site)
    assert [each.file for each in result.entries] == ["a.md"]
    assert list(result.report.passed_over.values()) == [reason]


@pytest.mark.parametrize(
    ("template", "extra", "in_navigation", "link"),
    [
        (
            "api/{method_slug}/{name}",
            {"externalDocs": {"url": "https://x.example/"}},
            True,
            "api/get/listKeys",
        ),
        ("", {"externalDocs": {"url": "https://x.example/"}}, True, "https://x.example/"),
        ("", {}, True, "reference/api-keys/list-a-teams-keys"),
        ("", {}, False, "spec.json#listKeys"),
    ],
)
def test_an_operations_link_in_order_of_precedence(built, template, extra, in_navigation, link):
    operation = {"operationId": "listKeys", "summary": "List a team's keys", "tags": ["API keys"], **extra}
    navigation = {"openapi": {"source": "/spec.json", "directory": "reference"}} if in_navigation else {}
    files = {
        "docbudget.toml": f'[[source]]\npath = "."\nlink = "{template}"\nbase_url = "https://docs.example.com"',
        "docs.json": '{"navigation": {"$ref": "./navigation.json"}}',
        "navigation.json": json.dumps({"groups": [navigation]}),
        "spec.json": json.dumps({"openapi": "3.1.0", "paths": {"/keys": {"get": operation}}}),
    }
    assert built(files).links == [link]
