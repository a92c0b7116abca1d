"""Sites as the common hosts and generators serve them."""

import pytest

from search import DocBudgetError, DocSearch
from tests.commands.mock_site import Reply, html, moved, page

GLAZE = "# Glaze\n\nDip the bowl for three seconds.\n"
SHELL = html('<div id="app">Loading…</div><script src="app.js"></script>')


def meta(**values):
    return "".join(f'<meta name="{name}" content="{value}">' for name, value in values.items())


@pytest.fixture
def search(docbudget):
    def search(text, **options):
        docbudget("build")
        return DocSearch.open(".docbudget").search(text, **options)

    return search


def test_listings_and_links_together_give_the_pages(site, fetch, saved, docbudget):
    site.pages = {f"/{name}": page(name) for name in ("curated", "mapped", "linked")} | {
        "/": page("Home", "", "linked", "gone"),
        "/llms.txt": "- [a](/curated)\n- [b](/llms-small.txt)\n- [c](/api/pots.json)",
        "/llms-small.txt": "# All of it, in short",
        "/llms-full.txt": "# Full\nSource: /full\n\nOnly here.\n",
        "/api/pots.json": '{"openapi": "3.1.0"}',
        "/sitemap.xml": site.sitemap("/mapped"),
    }
    fetch()
    assert sorted(saved()) == ["/", "/api/pots.json", "/curated", "/full", "/linked", "/mapped"]
    assert "7 pages known: 6 saved (4 HTML, 1 Markdown, 1 JSON), 1 left out." in docbudget("fetch")
    fetch("/", "--via", "sitemap", "--allow-removal")
    assert list(saved()) == ["/mapped"]


@pytest.mark.parametrize(
    ("root", "default", "other", "head"),
    [
        (moved("/en/stable/"), "/en/stable/", "/en/latest/", ""),
        (moved("/en/blue/"), "/en/blue/", "/en/red/", meta(**{"readthedocs-version-slug": "blue"})),
        (
            html("", '<noscript><meta http-equiv="refresh" content="1; url=2.0/"></noscript>'),
            "/2.0/",
            "/dev/",
            "",
        ),
    ],
)
def test_a_root_that_leads_to_a_version_gives_that_version(site, fetch, saved, root, default, other, head):
    site.pages = {"/": root, "/sitemap.xml": site.sitemap(default, other)}
    for version in (default, other):
        site.pages |= {version: page("Home", "", "a.html", head=head), f"{version}a.html": page("A")}
    assert "not in the default version" in fetch()["skipped"][site.url + other]
    assert sorted(saved()) == [default, f"{default}a.html"]


def test_a_version_elsewhere_on_the_site_is_not_another_version(site, fetch, saved):
    site.pages = {"/": moved("/docs/v2/"), "/docs/v2/": page("Home", "", "/api/v1/"), "/api/v1/": page("API")}
    fetch()
    assert sorted(saved()) == ["/api/v1/", "/docs/v2/"]


def test_links_that_need_an_account_are_named_and_stop_nothing(site, fetch):
    site.pages = {f"/account/{number}": Reply(401) for number in range(12)}
    site.pages["/"] = page("Home", "", *site.pages)
    assert list(fetch()["skipped"].values()) == ["HTTP 401"] * 12


def test_two_addresses_that_lead_to_a_page_that_is_never_the_same(site, fetch, saved):
    site.pages = {"/": page("Home", "", "a", "b"), "/a": moved("/now"), "/b": moved("/now")}
    site.pages["/now"] = lambda request: Reply(body=page("Now", str(request.client_address)), delay=0.1)
    fetch()
    assert sorted(saved()) == ["/", "/now"]


@pytest.mark.parametrize("unreleased", ["next", "canary"])
def test_docusaurus_gives_the_version_with_no_prefix(site, fetch, search, unreleased):
    versions = {"/docs/": "2.0", "/docs/1.0/": "1.0", f"/docs/{unreleased}/": "current"}
    for folder, name in versions.items():
        head = meta(docusaurus_version=name, docusaurus_tag=f"docs-default-{name}")
        site.pages[f"{folder}glaze"] = page("Glaze", f"Dip it as in {name}", head=head)
    site.pages["/sitemap.xml"] = site.sitemap(*site.pages)
    site.pages["/docs/glaze.md"] = "# Glaze\n\nDip it as in current."
    fetch()
    for asked, text in ((None, "2.0"), ("1.0", "1.0"), ("next", "current")):
        assert [each.text for each in search("dip", version=asked).excerpts] == [f"Dip it as in {text}."]


@pytest.mark.parametrize(
    "twin",
    [
        f"> ## Documentation Index\n> It is at https://kiln.example/llms.txt\n\n{GLAZE}",
        f"> For the complete documentation index, see [llms.txt](/llms.txt).\n\n{GLAZE}",
        f"> For clean Markdown of any page, append .md.\n> See /llms.txt.\n\n{GLAZE}",
        f"<AgentInstructions>\n\n## Feedback\n\nSend it.\n</AgentInstructions>\n{GLAZE}",
        f"{GLAZE}\n---\n\n# Agent Instructions: Querying This Documentation\n\nAsk the bowl.\n",
        f"{GLAZE}\nBuilt with [Mintlify](https://mintlify.com).\n",
        GLAZE.replace("\n\n", "\n\nexport const Bowl = ({size}) => {\n  return <b>{size}</b>;\n};\n\n"),
    ],
)
def test_what_a_host_adds_to_a_twin_is_no_text(site, fetch, search, twin):
    site.pages = {"/llms.txt": "- [Glaze](/glaze.md)", "/glaze": page("Glaze"), "/glaze.md": twin}
    fetch()
    site.log.clear()
    assert (fetch()["changed"], site.asked(200)) == (0, [])
    found = search("glaze bowl index feedback mintlify markdown").excerpts
    assert [(each.url, each.text) for each in found] == [
        (f"{site.url}/glaze", "Dip the bowl for three seconds.")
    ]


def test_a_page_about_such_additions_keeps_them(site, fetch, saved):
    twin = f"{GLAZE}\n```md\n> For the documentation index, see /llms.txt\n```\n"
    site.pages = {"/": page("Glaze"), "/index.md": twin}
    fetch()
    assert saved() == {"/": twin}


def test_markdown_is_asked_for_by_its_media_type(site, fetch, saved):
    markdown = Reply(body=GLAZE, headers={"Content-Type": "text/markdown"})
    site.pages = {
        "/": page("Home", "", "glaze"),
        "/glaze": lambda request: markdown if request.headers["Accept"] == "text/markdown" else page("Glaze"),
    }
    for _ in range(2):
        fetch()
        assert saved() == {"/": site.pages["/"], "/glaze": GLAZE}


@pytest.mark.parametrize(
    ("twin", "is_taken"),
    [
        ("# Glaze\n\n## Mix\n\nOne two three four five six seven eight nine ten.", True),
        ("# Glaze\n\n## Mix\n\n<Steps />", False),
        ("# Glaze\n\n## Mix it\n\nOne two three four five six seven eight nine ten.", False),
    ],
)
def test_a_twin_must_have_the_pages_text_and_anchors(site, fetch, saved, twin, is_taken):
    text = '<h1>Glaze</h1><h2 id="mix">Mix</h2><p>One two three four five six seven eight nine ten.</p>'
    site.pages = {"/": html(text), "/index.md": twin}
    fetch()
    assert saved() == {"/": twin if is_taken else html(text)}


def test_an_index_and_a_source_lead_to_pages_and_are_none(site, fetch, saved):
    site.pages = {
        "/llms.txt": "- [More](/lists/en.md)",
        "/lists/en.md": "# English\n\n- [A](/_sources/a.rst.txt)\n- [B](/b/index.md)\n",
        "/_sources/a.rst.txt": "A\n=\n",
        "/a.html": page("A"),
        "/b/": page("B"),
    }
    fetch()
    assert sorted(saved()) == ["/a.html", "/b/"]


def test_a_twin_under_another_name_than_its_page_is_not_a_second_page(site, fetch, saved):
    site.pages = {"/": page("Glaze", "Dip the bowl for three seconds"), "/01-glaze.md": GLAZE}
    site.pages["/llms.txt"] = "- [Glaze](/01-glaze.md)"
    fetch()
    assert list(saved()) == ["/"]


@pytest.mark.parametrize("flags", [(), ("--via", "llms-full.txt")])
def test_a_stated_twin_links_to_its_page(site, fetch, search, flags):
    site.pages = {"/llms-full.txt": f"---\nurl: /glaze.md\n---\n{GLAZE}", "/glaze": SHELL}
    fetch("/", *flags)
    assert [each.url for each in search("bowl").excerpts] == [f"{site.url}/glaze"]


def test_pages_that_differ_in_their_query(site, fetch, saved):
    links = ("?page=a", "?page=b&utm_source=x", "?theme=dark")
    site.pages = {"/?page=a": page("A"), "/?page=b": page("B")}
    site.pages |= dict.fromkeys(("/", "/?theme=dark"), page("Home", "", *links))
    fetch()
    assert sorted(saved()) == ["/", "/?page=a", "/?page=b"]


def test_an_endless_calendar_is_cut_short_and_named(site, fetch):
    def day(request):
        number = int(request.path.partition("=")[2] or 0)
        return (
            page(f"Day {number}", "", f"?day={number + 1}") if request.path[:2] in ("/", "/?") else Reply(404)
        )

    site.otherwise = day
    assert list(fetch()["skipped"]) == [f"{site.url}/?day=21"]


def test_one_page_of_a_manual(site, fetch, saved):
    for ending in ("", "/"):
        site.pages[f"/manual/a{ending}"] = page("A", "", "/manual/b", "/shop")
    site.pages |= {"/manual/b": page("B"), "/shop": page("Shop")}
    assert fetch("/manual/a/")["notes"][0].endswith(f"fetch {site.url}/manual/")
    fetch("/manual/a")
    assert sorted(saved()) == ["/manual/a", "/manual/b"]


@pytest.mark.parametrize("charset", ["nonsense", "hex", "idna", "undefined", "utf-16"])
def test_a_charset_that_cannot_be_right_stops_nothing(site, fetch, charset):
    odd = Reply(body=page("Odd"), headers={"Content-Type": f"text/html; charset={charset}"})
    site.pages = {"/": page("Home", "", "odd"), "/odd": odd}
    assert fetch()["known"] == 2


def test_a_shell_says_so(site, fetch):
    site.pages = {"/": SHELL}
    with pytest.raises(DocBudgetError, match="a script draws it"):
        fetch()
    site.pages = {"/": page("Home", "", "app"), "/app": SHELL}
    assert "a script draws it" in fetch()["skipped"][f"{site.url}/app"]


def test_the_files_that_a_shell_draws_are_taken(site, fetch, saved):
    site.pages = {
        "/docs/": html("<script>window.$docsify = {}; draw('openapi.json')</script>"),
        "/docs/README.md": "# Kiln\n\nSee [glazes](/how/glaze).",
        "/docs/_sidebar.md": "- [Home](/)\n- [How](how/)",
        "/docs/how/README.md": "# How",
        "/docs/how/glaze.md": GLAZE,
        "/docs/openapi.json": "{}",
    }
    fetch("/docs/")
    assert set(saved()) == site.pages.keys() - {"/docs/", "/docs/_sidebar.md"}


def test_a_reference_may_hold_a_brace_or_a_space(site, fetch, search):
    site.pages = {
        "/openapi.yaml": "openapi: 3.0.0\npaths:\n  /pots/{id}:\n    $ref: paths/one pot_{id}.yaml\n",
        "/paths/one%20pot_{id}.yaml": "get: {summary: Show a pot, operationId: showPot}\n",
    }
    site.pages["/paths/one%20pot_%7Bid%7D.yaml"] = site.pages["/paths/one%20pot_{id}.yaml"]
    fetch("/openapi.yaml")
    assert "GET /pots/{id}" in search("showPot").text


@pytest.mark.parametrize(
    ("charset", "text"), [("ISO-8859-2", "Příliš žluťoučký kůň"), ("KOI8-R", "Обжиг идёт медленно")]
)
@pytest.mark.parametrize("head", ["", '<meta charset="windows-1252">'])
def test_a_charset_that_only_the_header_states(site, fetch, search, charset, text, head):
    headers = {"Content-Type": f"text/html; charset={charset}"}
    site.pages = {"/": Reply(body=page("Kiln", text, head=head).encode(charset), headers=headers)}
    for _ in range(2):
        fetch()
        assert text in search("kiln").text
