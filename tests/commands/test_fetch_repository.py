import json
import os
import subprocess
import tomllib

import pytest

from indexer.fetch.repository import Repository, version_named_by
from indexer.sources.fetched import RECORD
from search import DocBudgetError, DocSearch
from tests.commands.mock_site import Reply, moved
from tests.support import write_files


def commit(repository, files, *tags):
    write_files(repository, files)
    git = ["git", "-C", repository, "-c", "user.name=Test", "-c", "user.email=test@example.com"]
    steps = [["init", "-b", "main"], ["add", "-Af"], ["commit", "-m", "Edit"]]
    for step in [*steps, *(["tag", "-a", "-m", tag, tag] for tag in tags)]:
        subprocess.run([*git, *step], check=True, capture_output=True)


@pytest.fixture
def origin(tmp_path, here):
    folder = tmp_path / "kiln"
    commit(folder, {"docs/glaze.md": "# Glaze\n\nDip the bowl once.", "notes.md": "# Bowl\n\nA bowl."}, "v1")
    commit(folder, {"docs/glaze.md": "# Glaze\n\nDip the bowl twice."})
    return folder


def test_a_ref_and_a_folder(docbudget, origin, here):
    docbudget(
        "fetch", origin.as_uri(), "--ref", "v1", "--folder", "docs", "--base-url", "https://kiln.example/"
    )
    docbudget("build")
    [excerpt] = DocSearch.open(".docbudget").search("bowl").excerpts
    assert (excerpt.text, excerpt.url.startswith("https://kiln.example/glaze")) == (
        "Dip the bowl once.",
        True,
    )
    assert sorted(each.name for each in (here / "fetched/kiln").iterdir()) == [RECORD, "docs", "notes.md"]


def test_a_second_run_follows_the_branch_and_writes_only_after_a_commit(docbudget, origin, here):
    def fetch():
        commit_id = json.loads(docbudget("fetch", f"{origin}#main:docs", "--json"))["commit"]
        return commit_id, (here / "fetched/kiln").stat().st_ino

    first = fetch()
    assert fetch() == first
    (origin / "docs/glaze.md").unlink()
    commit(origin, {"docs/firing.md": "# Firing"})
    assert fetch()[0] != first[0]
    assert [each.name for each in (here / "fetched/kiln/docs").iterdir()] == ["firing.md"]
    config = tomllib.loads((here / "docbudget.toml").read_text())
    options = {"url": origin.as_uri(), "ref": "main", "folder": "docs"}
    assert config == {"source": [{"name": "kiln", "path": "fetched/kiln/docs", "fetch": options}]}


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        (("--ref", "v9"), "git failed.*v9"),
        (("--ref=--upload-pack=x",), "not a ref"),
        (("--folder", "manual"), "no folder 'manual'"),
        (("--folder", "../.."), "not inside"),
        (("--folder", "outside"), "no folder 'outside'"),
        (("--max-megabytes", 1), "more than 1 MB"),
    ],
)
def test_a_failure_leaves_the_old_copy(docbudget, origin, here, flags, cause):
    docbudget("fetch", origin, "--ref", "v1")
    (origin / "outside").symlink_to(here)
    commit(origin, {"large.txt": "x" * 2_000_000})
    with pytest.raises(DocBudgetError, match=cause):
        docbudget("fetch", origin, *flags)
    assert "once" in (here / "fetched/kiln/docs/glaze.md").read_text()
    assert [each.name for each in (here / "fetched").iterdir()] == ["kiln"]


def test_nothing_is_written_through_a_link_in_the_repository(docbudget, origin, here):
    (here / "mine").write_text("Mine")
    (origin / RECORD).symlink_to(here / "mine")
    commit(origin, {})
    docbudget("fetch", origin)
    assert (here / "mine").read_text() == "Mine"


def test_which_addresses_are_repositories():
    github = Repository.named("https://github.com/acme/kiln/tree/v2/site/docs", "", "")
    assert github == Repository("https://github.com/acme/kiln", "v2", "site/docs")
    assert (
        Repository.named("git+https://me:pw@git.example.com/kiln", "", "").public_url
        == "https://git.example.com/kiln"
    )
    assert Repository.named("git@git.example.com:acme/kiln", "", "").ref == "HEAD"
    assert Repository.named("https://docs.example.com/git/", "", "") is None


def source(here):
    return tomllib.loads((here / "docbudget.toml").read_text())["source"][0]


@pytest.mark.parametrize("flags", [(), ("--folder", "docs")])
def test_a_committed_file_is_indexed_whatever_is_ignored(docbudget, origin, here, flags):
    commit(
        origin, {".gitignore": "api*.md", "docs/.gitignore": "api*.md", "docs/api.md": "# API\n\nA zebra."}
    )
    commit(here, {".gitignore": "api.md"})
    docbudget("fetch", origin, *flags)
    docbudget("build")
    assert "A zebra." in DocSearch.open(".docbudget").search("zebra").text


@pytest.mark.parametrize("is_of_format_one", [False, True])
def test_a_file_of_the_users_is_not_replaced(docbudget, origin, here, is_of_format_one):
    docbudget("fetch", origin)
    if is_of_format_one:
        record = json.loads((here / "fetched/kiln" / RECORD).read_text())
        (here / "fetched/kiln" / RECORD).write_text(
            json.dumps({key: record[key] for key in ("url", "commit")})
        )
    (origin / "notes.md").unlink()
    commit(origin, {})
    (here / "fetched/kiln/docs/mine.md").write_text("Mine")
    with pytest.raises(DocBudgetError, match=r"such as docs/mine\.md"):
        docbudget("fetch", origin)
    (here / "fetched/kiln/docs/mine.md").unlink()
    docbudget("fetch", origin)
    assert not (here / "fetched/kiln/notes.md").exists()


def test_a_ref_that_is_a_version_is_recorded_and_a_refresh_keeps_to_it(docbudget, origin, here):
    docbudget("fetch", origin, "--ref", "v1")
    docbudget("fetch")
    docbudget("build")
    assert "once" in DocSearch.open(".docbudget").search("dip", version="v1").text
    assert source(here)["version"] == "1"
    docbudget("fetch", origin, "--ref", "main")
    assert "version" not in source(here)


def test_a_ref_does_not_override_the_versions_of_its_site(docbudget, origin, here):
    site = {"docusaurus.config.js": "export default {presets: [['classic', {docs: {}}]]}"}
    old = {"versions.json": '["1.0"]', "versioned_docs/version-1.0/glaze.md": "# Glaze\n\nDip it."}
    commit(origin, site | old, "v2.0")
    docbudget("fetch", origin, "--ref", "v2.0")
    assert "version" not in source(here)


def test_which_refs_are_versions():
    versions = ("v2.1", "2.1", "refs/tags/v2.1", "kiln@2.1", "@acme/kiln@2.1", "kiln-v2.1", "release/2.1")
    assert set(map(version_named_by, versions)) == {"2.1"}
    assert set(map(version_named_by, ("main", "HEAD", "1234567", "fix-123", "2.1-typos", "v2-docs"))) == {""}


@pytest.fixture
def host(site, origin):
    """Serves the repository at `/kiln.git`, by git's own server program."""

    def backend(request):
        path, _, query = request.path.partition("?")
        if not path.startswith("/kiln.git/"):
            return moved(request.path.replace("/kiln/", "/kiln.git/"))
        variables = {
            "PATH": os.environ["PATH"],
            "GIT_PROJECT_ROOT": str(origin),
            "GIT_HTTP_EXPORT_ALL": "1",
            "PATH_INFO": path.removeprefix("/kiln").replace(".git", "/.git", 1),
            "QUERY_STRING": query,
            "REQUEST_METHOD": request.command,
            "CONTENT_TYPE": request.headers["Content-Type"] or "",
        }
        sent = request.rfile.read(int(request.headers["Content-Length"] or 0))
        done = subprocess.run(
            ["git", "http-backend"], env=variables, input=sent, capture_output=True, check=True
        )
        head, _, body = done.stdout.partition(b"\r\n\r\n")
        return Reply(body=body, headers=dict(line.split(": ") for line in head.decode().split("\r\n")))

    site.otherwise = backend
    return site


def test_a_redirect_on_its_own_host_is_followed_with_the_header(docbudget, host, here):
    docbudget("fetch", f"git+{host.url}/kiln", "--header", "Private-Token: hunter2")
    assert "twice" in (here / "fetched/kiln/docs/glaze.md").read_text()
    assert {each["Private-Token"] for each in host.headers_seen} == {"hunter2"}
    assert source(here)["fetch"] == {"url": f"git+{host.url}/kiln", "headers": ["Private-Token"]}


def test_a_redirect_to_another_host_is_named_and_not_followed(docbudget, site, new_site):
    other = new_site()
    site.otherwise = lambda request: moved(other.url + request.path)
    with pytest.raises(DocBudgetError, match=f"another host: {other.url}/kiln.git"):
        docbudget("fetch", f"{site.url}/kiln.git")
    assert not other.log
