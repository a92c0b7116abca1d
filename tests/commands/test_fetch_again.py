"""A second run loses nothing, and takes the options of the first."""

import json
import shutil
import tomllib
from pathlib import Path
from socketserver import BaseRequestHandler

import pytest

from search import DocBudgetError, DocSearch
from tests.commands.mock_site import Reply, files, moved, page
from tests.support import run, write_files

NAMES = ("clay", "cones", "glaze", "shelves", "vents", "wax")
FORMAT_ONE = Path(__file__).parent / "fixtures" / "fetched-format-1"


@pytest.fixture
def manual(site):
    site.pages = {f"/{name}": page(name) for name in NAMES} | {"/": page("Home", "", *NAMES)}
    return site


@pytest.mark.parametrize("name", ["notes.md", "ours/notes.md", ".hidden"])
def test_a_file_of_the_users_in_the_copy_stops_the_run(manual, fetch, here, name):
    fetch()
    before = files(write_files(here, {f"fetched/kiln/{name}": "Mine"}))
    with pytest.raises(DocBudgetError, match=f"not fetched, such as {name}"):
        fetch("/", "--allow-removal")
    assert files(here) == before


@pytest.mark.parametrize(
    "text", ["# Page Not Found\n\nThere is no {}.", "Seite fehlt", "# Oups\n\n{} a disparu."]
)
def test_a_host_that_gives_markdown_at_any_address(manual, fetch, saved, text):
    fetch()
    before = saved()
    manual.otherwise = lambda request: (
        text.format(request.path) if request.path.endswith(".md") else Reply(404)
    )
    manual.pages["/llms.txt"] = "- [Clay](/clay.md)\n- [Slip](/slip.md)"
    fetch()
    assert saved() == before


@pytest.mark.parametrize("reply", [Reply(500), Reply(404), page("Oops"), "<urlset><url><loc>http"])
def test_the_pages_of_a_sitemap_that_cannot_be_read_stay(site, fetch, saved, reply):
    children = "".join(f"<sitemap><loc>{site.url}/{each}.xml</loc></sitemap>" for each in "12")
    site.pages = {f"/{name}": page(name) for name in NAMES} | {
        "/sitemap.xml": f"<sitemapindex>{children}</sitemapindex>",
        "/1.xml": site.sitemap(*(f"/{name}" for name in NAMES[:-1])),
        "/2.xml": site.sitemap("/wax"),
    }
    fetch()
    site.pages |= {"/2.xml": reply, "/wax": page("wax", "Changed")}
    result = fetch()
    assert (result["removed"], saved()["/wax"]) == (0, site.pages["/wax"])
    assert "2.xml could not be read" in result["notes"][0]


def test_a_page_behind_a_redirect_that_now_fails_stays(manual, fetch, saved):
    manual.pages |= {"/wax": moved("/resist"), "/resist": page("Resist")}
    fetch()
    manual.pages["/wax"] = Reply(500)
    assert (fetch()["removed"], "/resist" in saved()) == (0, True)
    manual.pages |= {"/wax": moved("/resist"), "/resist": Reply(500)}
    with pytest.raises(DocBudgetError, match="HTTP 500"):
        fetch()


@pytest.mark.parametrize("kind", ["any address", "repeats the address", "known addresses", "redirect"])
def test_a_site_that_is_down_for_maintenance_replaces_nothing(manual, fetch, here, kind):
    manual.pages["/sitemap.xml"] = manual.sitemap(*manual.pages)
    fetch()
    before, notice = files(here), page("Back soon")
    manual.pages, manual.otherwise = {
        "any address": ({}, notice),
        "repeats the address": ({}, lambda request: page("Back soon", f"We are at work on {request.path}")),
        "known addresses": (dict.fromkeys(manual.pages, notice), Reply(404)),
        "redirect": ({"/down": notice}, moved("/down")),
    }[kind]
    with pytest.raises(DocBudgetError, match="--allow-removal"):
        fetch()
    assert files(here) == before


def test_a_large_removal_needs_the_flag(manual, fetch, saved):
    fetch()
    manual.pages["/"] = page("Home", "", *NAMES[:2])
    with pytest.raises(DocBudgetError, match="4 of the copy's 7 pages"):
        fetch()
    assert fetch("/", "--allow-removal")["removed"] == 4
    assert sorted(saved()) == ["/", "/clay", "/cones"]


def test_a_bucket_answers_403_for_a_page_that_is_gone(manual, fetch):
    manual.otherwise = Reply(403)
    fetch()
    del manual.pages["/wax"]
    assert fetch()["removed_pages"] == [f"{manual.url}/wax"]


def test_a_copy_of_format_one_builds_and_is_fetched_again(site, docbudget, here, saved):
    shutil.copytree(FORMAT_ONE, here, dirs_exist_ok=True)
    docbudget("build")
    [excerpt] = DocSearch.open(".docbudget").search("bowl").excerpts
    origin = excerpt.url.removesuffix("/glaze")
    record = here / "fetched/kiln/.docbudget-fetch.json"
    record.write_text(record.read_text().replace(origin, site.url))
    site.pages = {
        "/sitemap.xml": site.sitemap("/", "/glaze", "/firing/"),
        "/": page("Home"),
        "/glaze": page("Glaze"),
        "/glaze.md": "# Glaze\n\nDip the bowl.\n",
        "/firing/": page("Firing", "Heat quickly"),
    }
    [result] = json.loads(docbudget("fetch", "--json"))["sources"]
    assert (result["files"], result["changed"], result["removed"]) == (3, 1, 0)
    docbudget("build")
    assert "Heat quickly" in DocSearch.open(".docbudget").search("heat").text


@pytest.mark.parametrize(
    ("flags", "expected"),
    [
        (("--include", "/guide/*"), ["/guide/", "/guide/deep/a.html"]),
        (("--include", "*.html", "--include", "/blog"), ["/blog/b", "/guide/deep/a.html"]),
        (("--exclude", "/blog/*", "--exclude", "guide/deep"), ["/", "/guide/", "/menu"]),
    ],
)
def test_globs_choose_the_pages_also_on_a_refresh(site, fetch, saved, docbudget, here, flags, expected):
    site.pages = {"/": page("Home", "", "menu", "blog/b"), "/menu": page("Menu", "", "guide/")}
    site.pages |= {"/guide/": page("Guide", "", "deep/a.html"), "/guide/deep/a.html": page("A")}
    site.pages |= {"/blog/b": page("B"), "/llms-full.txt": "# B\nSource: /blog/b\n\nAbout B."}
    fetch("/", *flags)
    assert sorted(saved()) == expected
    shutil.rmtree(here / "fetched")
    docbudget("fetch")
    assert sorted(saved()) == expected


def test_a_refresh_goes_on_after_a_source_fails(site, new_site, docbudget, here):
    other = new_site()
    site.pages, other.pages = {"/": page("One")}, {"/": page("Two")}
    docbudget("fetch", site.url, "--name", "one")
    docbudget("fetch", other.url, "--name", "two", "--out", "vendor/second")
    config = (here / "docbudget.toml").read_text()
    site.pages, other.pages = {}, {"/": page("Two", "Changed")}
    with pytest.raises(DocBudgetError, match=r"1 of 2 sources.*\n  one: .*HTTP 404"):
        docbudget("fetch")
    assert "Changed" in (here / "vendor/second/index.html").read_text()
    assert (here / "docbudget.toml").read_text() == config
    with pytest.raises(DocBudgetError, match="every source's host"):
        docbudget("fetch", "--header", "X-Key: 1")


@pytest.fixture
def private(site, new_site):
    """Gives the other host that the site's pages lead to."""
    other = new_site()
    pages = {"/": page("Home", "", "away", other.url), "/away": moved(other.url)}
    pages["/robots.txt"] = f"Sitemap: {other.url}/sitemap.xml"

    def guarded(request):
        is_known = request.headers["Authorization"] == "Bearer hunter2"
        return pages.get(request.path, Reply(404)) if is_known else Reply(401)

    site.otherwise = guarded
    return other


def test_a_header_goes_to_that_host_alone_and_is_not_saved(private, fetch, docbudget, here):
    assert fetch("/", "--header", "Authorization: Bearer hunter2")["files"] == 1
    assert not private.log
    assert not any(b"hunter2" in content for content in files(here).values() if content)
    with pytest.raises(DocBudgetError, match="header Authorization, whose value is not saved"):
        docbudget("fetch")
    docbudget("fetch", "--header", "Authorization: Bearer hunter2")


def test_the_config_names_the_variable_of_a_header(private, fetch, docbudget, here, monkeypatch):
    monkeypatch.setenv("DOCS_TOKEN", "hunter2")
    fetch("/", "--header", "Authorization: Bearer ${DOCS_TOKEN}")
    fetch()
    docbudget("fetch")
    [source] = tomllib.loads((here / "docbudget.toml").read_text())["source"]
    assert source["fetch"]["headers"] == ["Authorization: Bearer ${DOCS_TOKEN}"]
    monkeypatch.delenv("DOCS_TOKEN")
    with pytest.raises(DocBudgetError, match="DOCS_TOKEN, which is not set"):
        docbudget("fetch")


@pytest.mark.parametrize("header", ["hunter2", "X-Key:", "X-Key: hunter2\r\nHost: a", "X-Key: hunter2é"])
def test_a_bad_header_is_refused_without_its_value(manual, fetch, header):
    with pytest.raises(DocBudgetError, match="header") as refusal:
        fetch("/", "--header", header)
    assert ("hunter2" in str(refusal.value), manual.log) == (False, [])


@pytest.mark.parametrize(("scheme", "cause"), [("socks5", "robots.txt"), ("socks4", "ALL_PROXY")])
def test_a_socks_proxy(manual, new_site, fetch, monkeypatch, here, scheme, cause):
    # It speaks HTTP, and so fails as a SOCKS proxy.
    proxy = new_site()
    proxy.RequestHandlerClass = Refusal
    for name in ("http_proxy", "HTTP_PROXY", "all_proxy", "NO_PROXY"):
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setenv("ALL_PROXY", proxy.url.replace("http", scheme))
    assert fetch()["files"] == 7
    monkeypatch.delenv("no_proxy")
    # In a process of its own, because the client leaves its socket open when the handshake fails.
    done = run("docbudget", "fetch", cwd=here)
    assert (done.returncode, cause in done.stderr, "Traceback" in done.stderr) == (1, True, False)


class Refusal(BaseRequestHandler):
    def handle(self):
        self.request.recv(100)
        self.request.sendall(b"HTTP/1.1 400 Bad Request\r\n\r\n")
