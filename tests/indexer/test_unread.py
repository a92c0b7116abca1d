"""What a build cannot read or link is named, and so is what `check` finds left of a generator's syntax."""

import pytest

from indexer.review.check import findings
from search.errors import InputError
from search.index.snapshot import Snapshot

PAGE = "# Title\n\nSome text.\n"
REPOSITORY = {"package.json": "{}", "README.md": PAGE}
MKDOCS = {**REPOSITORY, "site/mkdocs.yml": "site_name: K", "site/docs/a.md": PAGE}


@pytest.mark.parametrize(
    ("files", "words"),
    [
        ({**REPOSITORY, "docs/a.adoc": "= A", "docs/b.adoc": "= B"}, "2 AsciiDoc files are not indexed"),
        ({**REPOSITORY, "docs/manual.pdf": "%PDF"}, "1 PDF file is not indexed"),
        (
            {**MKDOCS, "x/antora.yml": "", "x/modules/ROOT/pages/examples/a.adoc": ""},
            "Antora is not followed",
        ),
        ({**REPOSITORY, "docs/.vuepress/config.js": "", "docs/a.md": PAGE}, "1 page is linked by file path"),
        ({"config.toml": 'base_url = "/"', "templates/a.html": "", "content/a.md": PAGE}, "Zola is not"),
        ({**MKDOCS, "docs/a.md": PAGE, "docs/b.md": PAGE}, "2 pages are outside every site"),
        ({"book.toml": "[preprocessor.cmdrun]", "src/SUMMARY.md": "[A](a.md)", "src/a.md": PAGE}, "(cmdrun)"),
        (
            {"book.toml": "", "src/SUMMARY.md": "[A](a.md)\n[B](b.md)", "src/a.md": PAGE},
            "lacks 1 of the pages",
        ),
        ({"book.toml": "[book]\nsrc = pages", "pages/a.md": PAGE}, "book.toml: not valid TOML"),
        ({"book.toml": '[book]\nsrc = "made"', "pages/a.md": PAGE}, "none of this site's pages"),
        ({**MKDOCS, "b/docfx.json": '{"build": {"content" "*.md"}}', "b/a.md": PAGE}, "docfx.json:1"),
        ({"_quarto.yml": "website:\n\ttitle: K", "a.qmd": PAGE}, "_quarto.yml:2: not valid YAML"),
        ({"docfx.json": '{"metadata": [{"src": "."}], "build": {"content": "*.md"}}', "a.md": PAGE}, "API"),
    ],
)
def test_what_is_left_out_is_warned_of(read, files, words):
    assert words in "\n".join(read(files).warnings)


def test_figures_samples_and_a_changelog_are_no_lost_documentation(read):
    others = ("site/docs/img/plan.pdf", "tests/a.adoc", "paper/draft.pdf", "CHANGELOG.adoc", "docs/notes.md")
    assert read({**MKDOCS, **dict.fromkeys(others, "Text.")}).warnings == []


def test_a_page_that_its_site_leaves_out_is_not_in_an_unread_format(read):
    files = {"_quarto.yml": "book: {chapters: [a.Rmd]}", "a.Rmd": PAGE, "b.Rmd": PAGE}
    assert read(files).warnings == []


def test_a_benchmarks_schema_is_not_the_products(read):
    assert list(read({**MKDOCS, "benchmark/big.graphql": "type Query {"}).pages) == ["site/docs/a.md"]


@pytest.mark.parametrize(
    ("template", "links"),
    [
        ("{path}.html", ["guide/index.html", "guide/my%20start.html#own"]),
        ("/m/{path}/", ["m/guide/", "m/guide/my%20start/#own"]),
        (
            "https://k.dev/?p={path}",
            ["https://k.dev/?p=guide/index", "https://k.dev/?p=guide/my%20start#own"],
        ),
    ],
)
def test_a_template_links_the_pages_of_any_generator(read, template, links):
    files = {
        ".vuepress/config.js": "",
        "guide/index.md": PAGE,
        "guide/my start.md": "## Part {#own}\n\nText.",
    }
    result = read(files, page_link=template)
    assert (result.links, result.warnings) == (links, [])


@pytest.mark.parametrize("template", ["page.html", "{name}.html"])
def test_a_template_needs_the_path(read, template):
    with pytest.raises(InputError, match="must hold"):
        read({"a.md": PAGE}, page_link=template)


def checks(result):
    return [(each.check, each.file) for each in findings(Snapshot.open(result.index))]


def test_check_finds_template_syntax_outside_code(built):
    files = {
        "a.md": "# A\n\nInstall {{ site.version }} now.",
        "b.md": "# B\n\nText.\n\n## Part \\{#part\\}\n\nText.",
        "c.md": "# C\n\nWrite `{% if %}`, or greet with {{name}}.\n\n```\n{{ value }}\n```",
    }
    assert checks(built(files)) == [("template_syntax", "a.md"), ("template_syntax", "b.md")]


@pytest.mark.parametrize(("sound", "is_found"), [(2, True), (4, False)])
def test_check_tells_when_most_anchors_fail(built, sound, is_found):
    links = ["Read [this](b.md#gone)."] * 3 + ["Read [that](b.md#part)."] * sound
    result = built({"a.md": "# A\n\n" + "\n\n".join(links), "b.md": f"{PAGE}\n## Part\n\nText."})
    assert (("failing_anchors", "a.md") in checks(result)) == is_found
