import json
import threading

import pytest
from typer.testing import CliRunner

from docbudget.commands import app
from indexer.sources.fetched import fetched_pages
from tests.commands.mock_site import MockSite


@pytest.fixture
def here(tmp_path, monkeypatch):
    """An empty working folder, and a home of its own."""
    for name in ("work", "home"):
        (tmp_path / name).mkdir()
    for name in ("HOME", "USERPROFILE", "APPDATA"):
        monkeypatch.setenv(name, str(tmp_path / "home"))
    for name in ("XDG_CONFIG_HOME", "CODEX_HOME", "DOCBUDGET_INDEX", "DOCBUDGET_CONFIG", "DOCBUDGET_TOKEN"):
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    monkeypatch.chdir(tmp_path / "work")
    return tmp_path / "work"


@pytest.fixture
def docbudget(here):
    """Runs a command in this process, and returns its stdout. A refusal is raised."""

    def docbudget(*arguments):
        result = CliRunner().invoke(app, list(map(str, arguments)), catch_exceptions=False)
        assert result.exit_code == 0, result.output
        return result.stdout

    return docbudget


@pytest.fixture
def new_site():
    sites = []

    def new_site():
        sites.append(site := MockSite())
        threading.Thread(target=site.serve_forever, args=(0.01,)).start()
        return site

    yield new_site
    for site in sites:
        site.shutdown()
        site.server_close()


@pytest.fixture
def site(new_site):
    return new_site()


@pytest.fixture
def fetch(docbudget, site):
    return lambda path="/", *flags: json.loads(
        docbudget("fetch", site.url + path, "--name", "kiln", "--json", *flags)
    )


@pytest.fixture
def saved(here, site):
    """Each saved file's text, by the path of its address."""

    def saved():
        folder = here / "fetched" / "kiln"
        pages = fetched_pages(folder).items()
        return {each.address.removeprefix(site.url): (folder / name).read_text() for name, each in pages}

    return saved
