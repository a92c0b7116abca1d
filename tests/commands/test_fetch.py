import gzip
import json
import sys
import tomllib

import pytest

from indexer.fetch.config_file import repository_name, site_name
from search import DocBudgetError, DocSearch
from tests.commands.mock_site import Reply, files, moved, page
from tests.server.support import running
from tests.support import wait_until, write_files

GLAZE = "# Glaze\n\nDip the bowl for three seconds.\n"


def test_the_report_names_the_first_way_that_gave_a_page(site, fetch):
    site.pages = {
        "/": page("Home", "", "glaze"),
        "/glaze": page("Glaze"),
        "/llms-full.txt": f"# Glaze\nSource: {site.url}/glaze\n\nDip the bowl.\n",
        "/llms.txt": "# Kiln\n\n- [Glaze](/glaze)\n",
        "/sitemap.xml": site.sitemap("/glaze"),
    }
    assert fetch("/", "--via", "links")["via"] == "links"
    for way, path in (("llms-full.txt",) * 2, ("llms.txt",) * 2, ("sitemap", "sitemap.xml")):
        assert fetch()["via"] == way
        del site.pages[f"/{path}"]
    assert fetch()["via"] == "links"


def test_one_file_without_addresses_is_the_last_resort(site, fetch):
    site.pages = {"/": page("Home"), "/llms-full.txt": GLAZE}
    assert fetch()["via"] == "links"
    del site.pages["/"]
    assert fetch()["via"] == "llms-full.txt"


def test_answers_link_to_the_real_pages(site, fetch, docbudget):
    site.pages = {
        "/docs/sitemap.xml": site.sitemap("/docs/old", "/docs/caf%C3%A9?lang=en", "/docs/firing/"),
        "/docs/old": moved("/docs/glaze"),
        "/docs/glaze": page("Glaze", "Dip the bowl"),
        "/docs/caf%C3%A9?lang=en": page("Canteen", "Lunch is at noon"),
        "/docs/firing/": page("Firing", "Heat slowly"),
    }
    fetch("/docs")
    docbudget("build")
    found = [DocSearch.open(".docbudget").search(each).excerpts[0].url for each in ("bowl", "lunch", "heat")]
    assert found == [f"{site.url}/docs/{each}" for each in ("glaze", "caf%C3%A9?lang=en", "firing/")]


@pytest.mark.parametrize(
    ("address", "twin"),
    [
        ("/glaze", "/glaze.md"),
        ("/glaze/", "/glaze.md"),
        ("/glaze/", "/glaze/index.md"),
        ("/glaze.html", "/glaze.md"),
        ("/glaze.html", "/glaze.html.md"),
    ],
)
@pytest.mark.parametrize("listing", ["/llms.txt", "/sitemap.xml", "/"])
def test_a_twin_is_saved_under_its_pages_address(site, fetch, saved, address, twin, listing):
    listings = {
        "/llms.txt": f"- [Glaze]({twin}): how",
        "/sitemap.xml": site.sitemap(address),
        "/": page("Home", "", address),
    }
    site.pages = {address: page("Glaze"), twin: GLAZE, listing: listings[listing]}
    fetch()
    assert saved()[address] == GLAZE


def test_a_twins_anchors_are_those_of_the_sites_generator(site, fetch, docbudget):
    site.pages = {
        "/": page("Home", "", "glaze", head='<meta name="generator" content="VitePress v1.6.3">'),
        "/glaze": page("Glaze"),
        "/glaze.md": GLAZE + "\n## 2. L'été\n\nOpen a window.\n",
    }
    fetch()
    assert f"Site fetched/kiln (kiln): fetched, {site.url}/\n  2 pages" in docbudget("build")
    assert DocSearch.open(".docbudget").search("window").excerpts[0].url == f"{site.url}/glaze#_2-l-ete"


def test_the_pages_of_one_file_link_to_their_own_addresses(site, fetch, docbudget):
    texts = {"glaze": "Dip the bowl.", "firing": "Heat slowly."}
    pages = (f"# {name}\nSource: {site.url}/{name}\n\n{text}\n\n" for name, text in texts.items())
    site.pages = {"/llms-full.txt": "".join(pages)}
    fetch()
    docbudget("build")
    assert DocSearch.open(".docbudget").search("heat").excerpts[0].url == f"{site.url}/firing"


def test_a_twin_that_the_page_names_and_one_without_a_page(site, fetch, saved):
    site.pages = {
        "/llms.txt": "[a](/glaze) [b](/notes.md)",
        "/glaze": page("Glaze", head='<link rel="alternate" type="text/markdown" href="/raw/1.md">'),
        "/raw/1.md": GLAZE,
        "/notes.md": "# Notes",
    }
    fetch()
    assert saved() == {"/glaze": GLAZE, "/notes.md": "# Notes"}


def test_a_site_that_answers_every_address_with_a_page(site, fetch, saved):
    site.pages, site.otherwise = {"/": page("Home", "", "a"), "/a": page("A")}, Reply(body=page("Not found"))
    assert fetch()["via"] == "links"
    assert saved() == site.pages


def test_sitemaps_are_found_through_robots_nested_and_compressed(site, fetch, saved):
    site.pages = {
        "/robots.txt": f"Sitemap: {site.url}/maps/all.xml",
        "/maps/all.xml": f"<sitemapindex><sitemap><loc>{site.url}/1.xml.gz</loc></sitemap></sitemapindex>",
        "/1.xml.gz": gzip.compress(site.sitemap("/docs/a", "/blog/b").encode()),
        "/docs/a": page("A"),
        "/blog/b": page("B"),
    }
    fetch("/docs/")
    assert list(saved()) == ["/docs/a"]


def test_it_stays_on_the_host_and_prefix_and_obeys_the_site(site, new_site, fetch, saved):
    other = new_site()
    links = (
        "a#top",
        "a?x=1",
        "../blog/",
        "/docs-old/",
        "%2e%2e/blog/",
        other.url,
        "away",
        "up",
        "loop",
        "private/x",
        "hidden",
        "logo.png",
        "mailto:a@b",
        "http://[",
    )
    site.pages = {
        "/robots.txt": "User-agent: docbudget\nDisallow: /docs/private/",
        "/docs/": page("Home", "", *links),
        "/docs/a": page("A", "", "index.html"),
        "/docs/away": moved(f"{other.url}/docs/"),
        "/docs/up": moved("/blog/"),
        "/docs/loop": moved("/docs/loop"),
        "/docs/hidden": page("Hidden", head='<meta name="robots" content="noindex">'),
    }
    skipped = fetch("/docs/")["skipped"]
    assert sorted(saved()) == ["/docs/", "/docs/a"]
    assert not other.log
    assert {each for each in site.asked() if not each.startswith("/docs/")} <= {
        "/robots.txt",
        "/sitemap.xml",
        "/docs.md",
    }
    assert not [each for each in site.asked() if "private" in each or "%2e" in each or "png" in each]
    assert skipped[f"{site.url}/docs/private/x"] == "robots.txt forbids it"


@pytest.mark.parametrize(
    ("pages", "cause"),
    [
        ({}, "HTTP 404"),
        ({"/robots.txt": "User-agent: *\nDisallow: /", "/docs/": page("Home")}, "robots.txt forbids"),
        ({"/robots.txt": Reply(500), "/docs/": page("Home")}, "robots.txt: HTTP 500"),
        ({"/docs/": moved("/manual/")}, "leads to .*/manual/, outside"),
        ({"/docs/": Reply(429, headers={"Retry-After": "99999"})}, "passes the time limit"),
    ],
)
def test_a_site_that_gives_nothing_leaves_nothing(site, fetch, here, pages, cause):
    site.pages = pages
    with pytest.raises(DocBudgetError, match=cause):
        fetch("/docs/")
    assert not files(here)


def test_odd_addresses_stay_inside_the_folder_and_apart(site, fetch, saved, here):
    paths = [
        "/a",
        "/A",
        "/a.html",
        "/a.html/b",
        "/.hidden",
        "/con",
        "/x%2Fy",
        "/x%00%1B",
        "/" + "n" * 400,
        "/b//c",
        "/d" * 40,
    ]
    site.pages = {path: page(f"Page {number}") for number, path in enumerate(paths)}
    site.pages["/sitemap.xml"] = site.sitemap(*paths, "/..%2F..%2Fescaped")
    fetch()
    assert saved() == {path: site.pages[path] for path in paths}
    assert sorted(each.name for each in (*here.iterdir(), *(here / "fetched").iterdir())) == [
        "docbudget.toml",
        "fetched",
        "kiln",
    ]


def test_it_waits_as_long_as_a_429_asks(site, fetch, saved):
    site.pages = {
        "/": page("Home", "", "a"),
        "/a": [Reply(429, headers={"Retry-After": "1"}), Reply(502), page("A")],
    }
    fetch()
    refused, again, *_ = (when for path, _, when in site.log if path == "/a")
    assert again - refused >= 1
    assert "/a" in saved()


@pytest.mark.parametrize("has_etags", [True, False])
def test_a_second_run_takes_only_what_changed(site, fetch, saved, here, has_etags):
    site.has_etags = has_etags
    site.pages = {f"/{name}": page(name) for name in "abcd"} | {
        "/sitemap.xml": site.sitemap("/a", "/b", "/c", "/d")
    }
    fetch()
    config = (here / "docbudget.toml").read_text()
    (here / "fetched/kiln/d.html").write_text("edited")
    site.log.clear()
    dated = site.sitemap("/b", "/a", "/d").replace("2024", "2025", 1)
    site.pages |= {"/b": page("b", "Changed"), "/sitemap.xml": dated}
    result = fetch()
    assert sorted(site.asked(200)) == ["/b", "/d", "/sitemap.xml"]
    assert (result["files"], result["changed"], result["removed"]) == (3, 1, 1)
    assert saved() == {path: site.pages[path] for path in ("/a", "/b", "/d")}
    assert (here / "docbudget.toml").read_text() == config


def test_links_are_followed_from_pages_that_did_not_change(site, fetch, saved):
    site.pages = {"/": page("Home", "", "a"), "/a": page("A", "", "b"), "/a.md": GLAZE, "/b": page("B")}
    fetch()
    before = saved()
    site.log.clear()
    fetch()
    assert (saved(), site.asked(200), len(before)) == (before, [], 3)


@pytest.mark.parametrize(
    ("reply", "flags", "cause"),
    [
        (Reply(500), (), "HTTP 500"),
        (Reply(403), (), "HTTP 403"),
        (Reply(body=page("Cut"), headers={"Content-Length": 9999}), (), "complete"),
        (page("B", "", "c", "d"), ("--max-pages", 3), "more than 3 pages"),
        (
            Reply(
                body=gzip.compress(b" " * 2_000_000),
                headers={"Content-Encoding": "gzip", "Content-Type": "text/html"},
            ),
            ("--max-megabytes", 1),
            "more than 1 MB",
        ),
        (Reply(body=page("Slow"), delay=1.5), ("--max-seconds", 1), "more than 1 seconds"),
    ],
    ids=["500", "403", "cut", "pages", "size", "time"],
)
def test_a_failed_run_leaves_the_old_copy_whole(site, fetch, here, reply, flags, cause):
    site.pages = {"/": page("Home", "", "a", "b"), "/a": page("A"), "/b": page("B")}
    fetch()
    before = files(here)
    site.pages |= {"/a": page("A", "Changed"), "/b": reply}
    with pytest.raises(DocBudgetError, match=cause):
        fetch("/", *flags)
    assert files(here) == before


def test_sigterm_leaves_the_old_copy_whole_and_a_second_fetch_is_refused(site, fetch, here, tmp_path):
    site.pages = {"/": page("Home", "", "a"), "/a": page("A")}
    fetch()
    before = files(here)
    site.log.clear()
    site.pages["/a"] = Reply(429, headers={"Retry-After": "600"})
    command = [sys.executable, "-m", "docbudget", "fetch", site.url, "--name", "kiln"]
    with running(command, tmp_path / "log", cwd=here) as process:
        wait_until(lambda: "/a" in site.asked())
        with pytest.raises(DocBudgetError, match="Another fetch"):
            fetch()
        process.terminate()
        assert process.wait(60) == 143
    assert files(here) == before


def test_a_copy_that_a_killed_run_had_moved_aside_comes_back(site, fetch, here):
    site.pages = {"/": page("Home")}
    fetch()
    before = files(here)
    (here / "fetched/.kiln.partial").mkdir()
    (here / "fetched/kiln").rename(here / "fetched/.kiln.partial/old")
    site.pages = {}
    with pytest.raises(DocBudgetError):
        fetch()
    assert files(here) == before


def test_a_spec_comes_with_the_files_that_it_refers_to(site, fetch, docbudget):
    site.pages = {
        "/api/openapi.yml": "openapi: 3.0.0\npaths:\n  /pots:\n    $ref: 'paths/pots.yml'\n",
        "/api/paths/pots.yml": "get: {summary: List the pots, operationId: listPots}\n",
    }
    assert fetch("/api/openapi.yml")["files"] == 2
    assert json.loads(docbudget("build", "--json"))["counts"]["operation"] == 1
    assert (
        DocSearch.open(".docbudget")
        .search("listPots")
        .excerpts[0]
        .url.startswith(f"{site.url}/api/openapi.yml")
    )


def test_a_graphql_schema_is_fetched_by_its_address(site, docbudget):
    site.pages = {"/api/schema.graphql": "type Query { pots: Int }"}
    assert "1 saved (1 GraphQL)" in docbudget("fetch", f"{site.url}/api/schema.graphql")
    docbudget("build")
    assert (
        DocSearch.open(".docbudget").search("pots").excerpts[0].url == f"{site.url}/api/schema.graphql#pots"
    )


def test_the_config_keeps_all_else_and_no_password_is_saved(site, docbudget, here):
    mine = '# Ours\r\n[[source]]\r\npath = "docs"  # hand-written\r\n\r\n[server]\r\nport = 9\r\n'
    write_files(here, {"docbudget.toml": "\ufeff" + mine})
    site.pages = {"/kiln/": page("Home")}
    docbudget("fetch", site.url.replace("//", "//me:hunter2@") + "/kiln/")
    text = (here / "docbudget.toml").read_bytes().decode()
    assert tomllib.loads(text)["source"] == [
        {"path": "docs"},
        {"name": "kiln", "path": "fetched/kiln", "fetch": {"url": f"{site.url}/kiln/"}},
    ]
    assert set(mine.split("\r\n")) <= set(text.split("\r\n"))
    assert not any(b"hunter2" in content for content in files(here).values() if content)


@pytest.mark.parametrize(
    ("mine", "cause"),
    [
        ({"docbudget.toml": "[[source"}, "not valid TOML"),
        ({"docbudget.toml": "source = 1"}, "list of tables"),
        ({"fetched/kiln/notes.md": "Mine"}, "were not fetched"),
    ],
)
def test_the_users_files_are_not_replaced(site, fetch, here, mine, cause):
    before = files(write_files(here, mine))
    with pytest.raises(DocBudgetError, match=cause):
        fetch()
    assert (files(here), site.log) == (before, [])


def test_another_site_does_not_take_a_name_by_accident(site, docbudget):
    site.pages = {"/kiln/v1/": page("One"), "/kiln/v2/": page("Two")}
    docbudget("fetch", f"{site.url}/kiln/v1/")
    with pytest.raises(DocBudgetError, match="Pass another --name"):
        docbudget("fetch", f"{site.url}/kiln/v2/")


@pytest.mark.parametrize(
    "arguments",
    [
        ("",),
        ("docs",),
        ("ftp://127.0.0.1/",),
        ("http://",),
        ("http://127.0.0.1:0x/",),
        ("http://127.0.0.1/", "--name", "../x"),
    ],
)
def test_bad_arguments_are_refused(docbudget, here, arguments):
    with pytest.raises(DocBudgetError, match=r"neither a site|plain name"):
        docbudget("fetch", *arguments)
    assert not files(here)


def test_names_follow_from_addresses():
    sites = (
        "https://docs.kiln.example/en/",
        "https://acme.github.io/kiln/",
        "https://www.kiln.example/openapi.json",
    )
    repositories = ("git@git.example.com:acme/Kiln.git", "https://git.example.com/kiln/docs")
    assert {*map(site_name, sites), *map(repository_name, repositories)} == {"kiln"}
