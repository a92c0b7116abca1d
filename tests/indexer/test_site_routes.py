"""The pages and the links of the generators whose routes follow a navigation, a template or a glob."""

import json

import pytest
import yaml

from search import DocSearch
from search.index.snapshot import Snapshot
from tests.support import BASE_URL

PAGE = "# Title\n\nSome text.\n"
DOCSIFY = '<script>window.$docsify = {%s}</script><script src="//cdn/docsify@%s"></script>'
DOCUS = {"nuxt.config.ts": "export default defineNuxtConfig({extends: ['docus']})"}


def page(front="title: T"):
    return f"---\n{front}\n---\n{PAGE}"


def fern(**config):
    return {"fern/fern.config.json": "{}", "fern/docs.yml": yaml.dump(config)}


def pages(*names, text=PAGE):
    return dict.fromkeys(names, text)


def test_jekyll(read):
    config = {
        "permalink": "/:categories/:year/:title/",
        "timezone": "America/Los_Angeles",
        "exclude": ["*.draft.md", "old"],
        "include": ["_pages"],
        "collections": {"docs": {"output": True}, "notes": {}},
        "defaults": [{"scope": {"path": "office"}, "values": {"published": False}}],
    }
    files = {
        "_config.yml": yaml.dump(config),
        "Gemfile": "gem 'jekyll'",
        "bare.md": PAGE,
        "news/_posts/2020-01-01-Hello.md": page("date: 2020-01-01 02:00:00 +0100\ncategories: Kilns"),
        **pages("index.md", "_pages/a.md", "_docs/b/c.md", "_notes/d.md", "x/e.draft.md", text=page()),
        **pages("old/f.md", "office/g.md", "_posts/2999-01-01-soon.md", text=page()),
    }
    assert read(files).pages == {
        "index.md": "",
        "_pages/a.md": "_pages/a/",
        "_docs/b/c.md": "docs/b/c/",
        "news/_posts/2020-01-01-Hello.md": "news/kilns/2019/Hello/",
    }


def test_github_pages_renders_files_with_no_front_matter(read):
    files = {"_config.yml": "theme: minima", **pages("README.md", "LICENSE.md", "a/README.md", "a/index.md")}
    assert read(files).pages == {"README.md": "", "a/README.md": "a/README.html", "a/index.md": "a/"}


def test_jekyll_states_its_base_twice_and_is_built_by_its_own_gems(read):
    config = "url: https://k.dev/kiln\nbaseurl: /kiln"
    files = {"_config.yml": config, ".nojekyll": "", "Gemfile": "gem 'jekyll'", "a.md": page()}
    assert read(files, base_url=None).links == ["https://k.dev/kiln/a.html"]


@pytest.mark.parametrize(
    ("config", "anchors"),
    [
        ("", ["2-été", "t-chaud", "section", "3-été"]),
        ("kramdown: {input: kramdown}", ["t", "t-chaud", "section", "t-1"]),
    ],
)
def test_kramdown_has_its_own_ids_inside_html(read, config, anchors):
    inside = '<div markdown="1">\n\n## 2. Été chaud\n\nB.\n\n<div>\nx\n</div>\n\n## 窑\n\nC.\n\n</div>'
    result = read({"_config.yml": config, "a.md": f"## 2. Été\n\nA.\n\n{inside}\n\n## 3. Été\n\nD.\n"})
    assert [each.anchor for each in result.entries] == anchors


def test_mdbook(read):
    summary = "[A](<my a.md>)\n\n# Part\n- [B (old)](./b/README.md)\n  - [C](b/c.md)\n<!-- - [D](d.md) -->"
    config = '[book]\nsrc = "p"\n[output.html.search.chapter]\n"b/c.md" = {enable = false}'
    files = {
        "book.toml": config,
        "p/SUMMARY.md": summary,
        **pages("p/my a.md", "p/b/README.md", "p/b/c.md", "p/d.md"),
    }
    assert read(files).pages == {"p/my a.md": "my%20a.html", "p/b/README.md": "b/index.html"}


def test_gitbook_follows_the_summary_and_not_the_folders(read):
    summary = (
        "# Table of contents\n\n* [Home](README.md)\n\n"
        "## Heat & Time\n\n* [A](x/a/README.md)\n  * [B](y/b.md)\n\n"
        '## More <a href="#extra" id="extra"></a>\n\n* [C](c.md)\n\n***\n\n* [D](d.md)\n'
    )
    files = {"SUMMARY.md": summary, **pages("README.md", "x/a/README.md", "y/b.md", "c.md", "d.md")}
    assert sorted(read(files).pages.values()) == ["", "d", "extra/c", "heat-and-time/a", "heat-and-time/a/b"]


def test_gitbook_sections(read):
    def section(path, **others):
        space = {"type": "space", "path": "en", "content": {"directory": f"./{path}"}}
        return {"type": "section", "path": path, "children": [space], **others}

    config = {"$schema": "gitbook", "site": {"structure": [section("main", default=True), section("api")]}}
    files = {"docs.yaml": yaml.dump(config), **pages("main/SUMMARY.md", "api/SUMMARY.md", text="* [A](a.md)")}
    assert read({**files, **pages("main/a.md", "api/a.md")}).pages == {"main/a.md": "a", "api/a.md": "api/a"}


def test_fern_products_and_versions(read):
    versions = [{"display-name": f"v{each}", "slug": f"v{each}", "path": f"v/{each}.yml"} for each in (2, 1)]
    latest = [
        {
            "section": "OAuth2 & Keys",
            "path": "../s.mdx",
            "contents": [{"page": "What's New", "path": "../a.mdx"}],
        },
        {"folder": "../../docs/Guides"},
        {"changelog": "../log"},
        {"page": "Hidden", "path": "../h.mdx", "hidden": True},
    ]
    files = {
        **fern(products=[{"display-name": "Kiln", "versions": versions}]),
        "fern/v/2.yml": yaml.dump({"navigation": latest}),
        "fern/v/1.yml": yaml.dump({"navigation": [{"page": "Old", "path": "../old.mdx"}]}),
        "fern/old.mdx": page("slug: past/start"),
        **pages("fern/s.mdx", "fern/a.mdx", "fern/h.mdx", "fern/log/2024-03-07.mdx"),
        **pages("docs/Guides/index.mdx", "docs/Guides/deep/my_b.mdx", "docs/Guides/_c.mdx"),
    }
    assert {each.url.removeprefix(BASE_URL): each.in_default_version for each in read(files).entries} == {
        "kiln/v2/o-auth-2-keys": True,
        "kiln/v2/o-auth-2-keys/whats-new": True,
        "kiln/v2/guides": True,
        "kiln/v2/guides/deep/myb": True,
        "kiln/v2/changelog/2024/3/7": True,
        "kiln/v1/past/start": False,
    }


def test_fern_operations(read):
    paths = {
        "/a": {"get": {"tags": ["Pots"], "operationId": "potsListAll"}},
        "/b": {"get": {"x-fern-sdk-group-name": ["tallPots"], "x-fern-sdk-method-name": "get"}},
        "/c": {"get": {"tags": ["Lids"], "summary": "Count the lids"}},
    }
    layout = [{"section": "Extras", "contents": ["GET /c"]}]
    files = {
        **fern(navigation=[{"api": "API Reference", "layout": layout}]),
        "fern/openapi/openapi.json": json.dumps({"openapi": "3.1.0", "paths": paths}),
    }
    assert read(files).links == [
        f"api-reference/{each}" for each in ("pots/list-all", "tall-pots/get", "extras/count-the-lids")
    ]


def test_fern_gives_each_channel_a_page(read):
    channels = {"liveHeat": {}, "b": {"x-fern-sdk-group-name": "tallPots"}, "c": {}}
    operations = {key: {"action": "send", "channel": {"$ref": f"#/channels/{key}"}} for key in channels}
    files = {
        **fern(navigation=[{"api": "API"}]),
        "fern/generators.yml": "api: {specs: [{asyncapi: events.json, overrides: more.yml}]}",
        "fern/events.json": json.dumps({"asyncapi": "3.0.0", "channels": channels, "operations": operations}),
        "fern/more.yml": "channels: {c: {x-fern-display-name: Nice Name}}",
    }
    assert read(files).links == ["api/live-heat/live-heat", "api/tall-pots/tall-pots", "api/c/nice-name"]


def test_fern_hides_no_page_by_its_front_matter(read):
    files = {**fern(navigation=[{"page": "A", "path": "a.md"}]), "fern/a.md": page("hidden: true")}
    assert read(files).links == ["a"]


def test_docus_locales_and_drafts(read):
    config = "export default {extends: ['docus'], i18n: {locales: ['en', {code: 'fr'}]}}"
    names = ("en/1.a/index.md", "fr/1.a/2.Été.md", "en/1.2/b.md", "en/c.draft.md", "other.md")
    result = read({"nuxt.config.ts": config, **pages(*(f"content/{each}" for each in names))})
    assert sorted(result.pages.values()) == ["en/1.2/b", "en/a", "fr/a/ete"]


def test_nuxt_content_collections(read):
    collection = "defineCollection({type: 'page', source: {include: '1.docs/**/*', prefix: '/manual'}})"
    files = {
        "nuxt.config.ts": "export default {modules: ['@nuxt/content']}",
        "content.config.ts": f"export default {{collections: {{docs: {collection}}}}}",
        **pages("content/1.docs/2.a.md", "content/b.md"),
    }
    assert read(files).pages == {"content/1.docs/2.a.md": "manual/a"}


def test_docsify_routes_are_pages_of_their_own(built):
    files = {
        "index.html": DOCSIFY % ("homepage: 'home.md'", 4),
        "home.md": PAGE,
        "guide/README.md": "# Guide\n\nFirst read [the limits](guide/start?id=limits).",
        "guide/start.md": f"{PAGE}\n## Limits\n\nForty pots.",
    }
    result = built(files)
    assert result.links == ["#/", "#/guide/", "#/guide/start", "#/guide/start?id=limits"]
    snapshot = Snapshot.open(result.index)
    assert len(snapshot.page_urls) == 3
    assert [snapshot.head(each).name for each in snapshot.links["target"]] == ["Limits"]
    assert (
        DocSearch.open(result.index).search("forty", token_budget=100).excerpts[0].url.endswith("?id=limits")
    )


@pytest.mark.parametrize(
    ("script", "ids"),
    [
        ("docsify@4/lib/docsify.js", ["pots-amp-lids", "hot-🔥", "a", "b"]),
        ("docsify@5/dist/docsify.min.js", ["pots--lids", "hot-", "a-docsify-ignore", "b-"]),
        ("/dist/docsify.js", ["pots--lids", "hot-", "a-docsify-ignore", "b-"]),
    ],
)
def test_docsify_ids_follow_its_own_version_and_not_a_plugins(read, script, ids):
    scripts = "".join(f'<script src="{each}"></script>' for each in (script, "x/dist/docsify-tabs.min.js"))
    headings = ["Pots & [lids](x.md)", "Hot 🔥", "A {docsify-ignore}", "B <!-- {docsify-ignore} -->"]
    result = read({"index.html": scripts, "a.md": "".join(f"## {each}\n\nText.\n\n" for each in headings)})
    assert [each.anchor for each in result.entries] == ids


def test_docfx_takes_comments_and_several_groups(read):
    config = '{"build": {"content": [ // both\n{"files": "a/**.md", "dest": "x"}, {"files": ["*.md"]},]}}'
    result = read({"docfx.json": config, **pages("a/b/c.md", "d.md", "toc.md", "e/f.md")})
    assert (result.pages, result.warnings) == ({"a/b/c.md": "x/a/b/c.html", "d.md": "d.html"}, [])


def test_docfx_numbers_each_included_file_by_itself(read):
    files = {
        "docfx.json": '{"build": {"content": "a.md"}}',
        "a.md": "[!include[b](b.md)]\n\n[!include[b](b.md)]\n\n## Last\n\nText.",
        "b.md": "## Output\n\nText.\n\n## Output\n\nText.",
    }
    assert read(files).links == ["a.html#output", "a.html#output-1", "a.html", "a.html", "a.html#last"]


@pytest.mark.parametrize(
    "files",
    [
        {
            "docfx.json": '{"build": {"content": [{"files": "*.md", "src": "src"}]}}',
            "src/a.md": f"{PAGE}\n[!include[b](b.md)]\n\n[!include[c](c.md)]",
        },
        {
            "book.toml": "",
            "src/SUMMARY.md": "[A](a.md)\n[B](b.md)",
            "src/a.md": f"{PAGE}\n{{{{#include b.md}}}}\n\n{{{{#include c.md}}}}",
        },
    ],
)
def test_a_page_that_the_site_leads_to_stays_one_when_it_is_included(built, files):
    result = built({**files, "src/b.md": page("uid: b"), "src/c.md": PAGE})
    assert {each.file for each in result.entries} == {"src/a.md", "src/b.md"}


def test_a_site_with_two_configs_is_found_once(read):
    files = {
        ".gitbook.yaml": "root: docs",
        "docs/SUMMARY.md": "# Table of contents\n* [A](a.md)\n* [B](b.md)",
    }
    assert len(read({**files, "docs/a.md": PAGE}).warnings) == 1


def test_a_quarto_book_has_only_its_chapters(read):
    config = "book: {chapters: [index.qmd, {part: Heat, chapters: [a/b.qmd]}], appendices: [c.Rmd, d/e.qmd]}"
    files = {
        "_quarto.yml": config,
        "d/_metadata.yml": "draft: true",
        "c.Rmd": page("output-file: extra.html"),
        **pages("index.qmd", "a/b.qmd", "d/e.qmd", "f.qmd"),
    }
    assert read(files).pages == {"index.qmd": "index.html", "a/b.qmd": "a/b.html", "c.Rmd": "extra.html"}


@pytest.mark.parametrize(
    ("path", "form", "is_shown"),
    [
        ("b.qmd", "%s", True),
        ("unlisted.qmd", "%s", False),
        ("b.qmd", "---\ndraft: true\n---\n%s", False),
        ("b.qmd", "<!--\n%s\n-->", False),
        ("b.qmd", "::: {.content-hidden}\n%s\n:::", False),
    ],
)
def test_a_quarto_reference_shows_only_a_published_title(read, path, form, is_shown):
    files = {
        "_quarto.yml": "book: {chapters: [index.qmd, b.qmd]}",
        "index.qmd": "# Start\n\nSee @sec-plan for more.\n",
        "b.qmd": PAGE,
        path: form % "## Merger {#sec-plan}\n\nText.",
    }
    start = next(each for each in read(files).entries if each.file == "index.qmd")
    assert ("Merger" in "".join(each.text for each in start.pieces)) == is_shown


@pytest.mark.parametrize(
    ("files", "path", "anchors"),
    [
        ({"_config.yml": ""}, "a.md", ["2-whats-new--v12", "dry_run--été", "twice", "twice-1"]),
        ({"book.toml": ""}, "src/a.md", ["2-whats-new--v12", "dry_run--été", "twice", "twice-1"]),
        ({".gitbook.yaml": ""}, "a.md", ["id-2.-whats-new-v1.2", "dry_run-and-ete", "twice", "twice-1"]),
        (DOCUS, "content/a.md", ["_2-whats-new-v12", "dry_run-été", "twice", "twice-1"]),
        (
            {"index.html": DOCSIFY % ("", 4)},
            "a.md",
            ["_2-what39s-new-v12", "dry_run-amp-été", "twice", "twice-1"],
        ),
        (
            {"index.html": DOCSIFY % ("", 5)},
            "a.md",
            ["_2-whats-new----v12", "dry_run--été", "twice", "twice-1"],
        ),
        (
            {"_quarto.yml": "website: {title: K}"},
            "a.md",
            ["whats-new-v1.2", "dry_run-été", "twice", "twice-1"],
        ),
    ],
)
def test_heading_ids(read, files, path, anchors):
    headings = ["2. What's new -- v1.2", "`dry_run` & été", "Twice", "Twice"]
    result = read({**files, path: "".join(f"## {each}\n\nText.\n\n" for each in headings)})
    assert [each.anchor for each in result.entries] == anchors


@pytest.mark.parametrize(
    ("files", "link"),
    [
        ({"_config.yml": "url: https://k.dev\nbaseurl: /m", "a.md": PAGE}, "https://k.dev/m/a.html"),
        ({"book.toml": '[output.html]\ncname = "k.dev"', "src/a.md": PAGE}, "https://k.dev/a.html"),
        (
            {"index.html": DOCSIFY % ("routerMode: 'history'", 4), "CNAME": "k.dev", "a.md": PAGE},
            "https://k.dev/a",
        ),
        (
            {
                **fern(instances=[{"url": "k.dev/m"}], navigation=[{"page": "A", "path": "a.md"}]),
                "fern/a.md": PAGE,
            },
            "https://k.dev/m/a",
        ),
    ],
)
def test_the_address_comes_from_the_config(read, files, link):
    assert read(files, base_url=None).links == [link]


def test_a_docusaurus_locale_has_its_own_address_and_ids_may_be_escaped(read):
    i18n = "{defaultLocale: 'en', locales: ['en', 'fr'], localeConfigs: {fr: {url: 'https://k.fr'}}}"
    files = {
        "docusaurus.config.js": f"export default {{url: 'https://k.dev', i18n: {i18n}}}",
        "docs/a.md": "## One \\{#x\\}\n\nText.",
        "i18n/fr/docusaurus-plugin-content-docs/current/a.md": "## Un <!-- #x -->\n\nTexte.",
    }
    found = [(each.name, each.url) for each in read(files, base_url=None).entries]
    assert found == [("One", "https://k.dev/docs/a#x"), ("Un", "https://k.fr/docs/a#x")]


def test_hugo_counts_only_real_sections(read):
    files = {
        "hugo.yaml": "permalinks: {a: '/:sections/:filename/'}",
        **pages("content/a/b/_index.md", "content/a/b/c/d.md"),
    }
    assert read(files).pages["content/a/b/c/d.md"] == "a/b/d/"


def test_mkdocs_hands_a_folders_settings_down_and_builds_no_mdx(read):
    files = {
        "mkdocs.yml": "plugins: [meta]\nmarkdown_extensions: [pymdownx.smartsymbols]",
        "docs/old/.meta.yml": "search: {exclude: true}",
        "docs/old/b.md": "---\nsearch: {exclude: false}\n---\n## Kiln (tm) (c)\n\nText.",
        **pages("docs/old/deep/c.md", "docs/d.mdx"),
    }
    assert read(files).links == ["old/b/#kiln-tm"]


def test_mintlify_names_operations_and_headings_as_its_code_does(read):
    operations = {"/a/{id}/b": {"get": {"tags": ["Q & A"]}}, "/c": {"get": {"summary": "Unlisted"}}}
    groups = [
        {"openapi": "o.json", "pages": ["p", {"pages": ["GET /a/{id}/b"]}]},
        {"openapi": "https://k.dev/o"},
    ]
    files = {
        "docs.json": json.dumps({"navigation": {"groups": groups}}),
        "o.json": json.dumps({"openapi": "3.1.0", "paths": operations}),
        "p.mdx": "## `--fast(x)`\n\nText.\n\n##### Deep\n\nText.",
    }
    result = read(files)
    assert result.links == ["api-reference/q-&-a/get-a-b", "o.json#get-c", "p#fast-x", "p"]
    assert "https://k.dev/o is remote" in result.warnings[0]


def test_fumadocs_needs_no_next_js(read):
    files = {"vite.config.ts": "import mdx from 'fumadocs-mdx/vite'", "content/docs/a.mdx": PAGE}
    assert read(files).links == ["docs/a"]
