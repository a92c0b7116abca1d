import shutil

import pytest

from docbudget.rebuilding import rebuilding
from search import DocSearch
from tests.support import wait_until, write_files


@pytest.fixture
def watched(docbudget, here, monkeypatch, caplog):
    """Builds `site/docs` from the folder `project`, into an index outside it, and watches."""
    monkeypatch.setattr("docbudget.rebuilding.log_json_to_stderr", lambda: None)
    write_files(here, {"first/docs/a.md": "# Glaze\n\nDip the bowl.", "project/other.txt": ""})
    (here / "project/site").symlink_to(here / "first")
    monkeypatch.chdir(here / "project")
    docbudget("build", "site/docs", "--out", here / "index")
    monkeypatch.chdir(here)
    with rebuilding(here / "index", None):
        yield lambda word: word in DocSearch.open(here / "index").search("bowl").text


@pytest.mark.parametrize(("removed", "made"), [("first", "first"), ("project", "project/site")])
def test_a_folder_above_the_source_is_removed_and_made_again(watched, here, caplog, removed, made):
    shutil.rmtree(here / removed)
    wait_until(lambda: "rebuild_failed" in caplog.messages)
    for word in ("Fire", "Cool"):
        write_files(here / made, {"docs/a.md": f"# Glaze\n\n{word} the bowl."})
        wait_until(lambda word=word: watched(word))


def test_a_link_above_the_source_is_pointed_elsewhere(watched, here):
    write_files(here, {"second/docs/a.md": "# Glaze\n\nFire the bowl."})
    (here / "next").symlink_to(here / "second")
    (here / "next").replace(here / "project/site")
    wait_until(lambda: watched("Fire"))
