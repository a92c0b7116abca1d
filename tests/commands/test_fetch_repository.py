import json
import subprocess
import tomllib

import pytest

from indexer.fetch.repository import Repository
from indexer.sources.fetched import RECORD
from search import DocBudgetError, DocSearch
from tests.support import write_files


def commit(repository, files, *tags):
    write_files(repository, files)
    git = ["git", "-C", repository, "-c", "user.name=Test", "-c", "user.email=test@example.com"]
    steps = [["init", "-b", "main"], ["add", "-A"], ["commit", "-m", "Edit"]]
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
    assert config == {"source": [{"name": "kiln", "path": "fetched/kiln/docs"}]}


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
