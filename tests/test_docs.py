"""The manual's commands run, and it mentions everything that there is."""

import re
import shlex
import shutil
import subprocess
import sys
from dataclasses import fields

import pytest

from indexer.discovery.config import Answer, Config
from indexer.markup.markdown import document, parser
from indexer.readers import formats
from indexer.sites.generators import GENERATORS
from indexer.sources.source import Source
from search import DocSearch, weights
from search.docsearch import Engine
from search.index.snapshot import Snapshot
from search.query.request import Request
from search.rank import signals
from search.server.settings import Settings
from search.tools.catalogue import TOOLS
from tests.server.support import listening
from tests.support import BASE_URL, ROOT, environment, free_port, run
from tests.test_public_surface import VERBS

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
MANUAL_OF_COMMANDS = (ROOT / "docs" / "commands.md").read_text()
MANUAL = "\n".join(page.read_text() for page in PAGES)
# A verb that would wait for ever, or call another host, only has its flags checked.
SHELL = f"""
python() {{
  if [[ $1 == -m && ${{3:-}} =~ ^(serve|stdio|fetch)$ ]]; then set -- "$@" --help; fi
  {shlex.quote(sys.executable)} "$@"
}}
docbudget() {{ python -m docbudget "$@"; }}
"""


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```$", page.read_text(), re.MULTILINE | re.DOTALL)


def shell(lines, folder):
    return subprocess.run(
        ["bash", "-euo", "pipefail", "-c", "\n".join([SHELL, *lines])],
        cwd=folder,
        # `connect --write` changes files in the user's home.
        env=environment(HOME=folder / ".home", XDG_CONFIG_HOME=folder / ".home", CODEX_HOME=folder / ".home"),
        capture_output=True,
        text=True,
        timeout=300,
    )


@pytest.fixture
def checkout(tmp_path, sample_index):
    shutil.copytree(ROOT / "corpus", tmp_path / "corpus")
    shutil.copytree(sample_index, tmp_path / ".docbudget")
    return tmp_path


@pytest.mark.parametrize("page", [page for page in PAGES if blocks(page, "sh")], ids=lambda page: page.name)
def test_the_commands_run(page, checkout):
    lines = [line for block in blocks(page, "sh") for line in block.split("\n")]
    # `make` and the virtual environment are what runs this very test.
    targets = [line.split()[1] for line in lines if line.startswith("make ")]
    assert all(f"\n{target}:" in (ROOT / "Makefile").read_text() for target in targets)
    done = shell([line for line in lines if not line.startswith(("make ", "source ", "pip "))], checkout)
    assert done.returncode == 0, done.stdout + done.stderr
    if page.name == "improving.md":
        quoted = [line for block in blocks(page, "text") for line in block.split("\n") if line != "…"]
        assert [line for line in quoted if line not in done.stdout + done.stderr] == []


def test_a_wrong_flag_fails_even_where_the_verb_is_not_run(tmp_path):
    assert shell(["docbudget serve --wacth"], tmp_path).returncode == 2


def test_serve_needs_no_arguments(checkout):
    port = free_port()
    command = [sys.executable, "-m", "docbudget", "serve"]
    with listening(command, port, checkout / "log", {"DOCBUDGET_PORT": port}) as server:
        assert server.poll() is None


def test_the_readme_shows_the_real_answer(checkout, monkeypatch, capsys):
    readme = ROOT / "README.md"
    query = next(line for line in readme.read_text().split("\n") if line.startswith("docbudget query"))
    assert run(*shlex.split(query), cwd=checkout).stdout.strip() == blocks(readme, "text")[0].strip()
    monkeypatch.chdir(checkout)
    exec(blocks(readme, "python")[0], {})
    assert "https://docs.quayside.example/" in capsys.readouterr().out


def test_the_worked_examples_work(index_of, monkeypatch):
    made = {}
    examples = blocks(ROOT / "docs" / "architecture.md", "python")
    (listed,) = (each for each in examples if each.startswith("InputFormat("))
    for example in examples:
        if example is not listed:
            exec(example, made)
    monkeypatch.setattr(parser, "_DIALECTS", (*parser._DIALECTS, made["docsify_plugin"]))
    monkeypatch.setattr(document, "parser", parser.parser.__wrapped__)
    monkeypatch.setitem(GENERATORS, "mdbook", made["MdBook"])
    monkeypatch.setattr(signals, "PRIORS", signals.PRIORS._replace(of_pieces=[made["list_item"]]))
    monkeypatch.setitem(weights.SIGNALS, "list_item", 0.1)
    monkeypatch.setattr(formats, "FORMATS", [*formats.FORMATS, eval(listed, vars(formats) | made)])
    page = "# Winch\n\n- Oil the winch.\n\n!> Mind your fingers.\n"
    files = {
        "book.toml": '[book]\nsrc = "pages"\n',
        "pages/deck/README.md": f"{page}\nThen check [the sails](../rig.gmi#sails).",
        "pages/rig.gmi": "# Rig\n\n## Sails\nDry the canvas.\n",
    }
    snapshot = Snapshot.open(index := index_of(files))
    assert DocSearch.open(index).search("canvas").excerpts[0].url == f"{BASE_URL}rig.html#sails"
    assert [snapshot.head(each).name for each in snapshot.links["target"]] == ["Sails"]
    answer, _ = Engine(snapshot).answer(Request.checked("oil"), 300)
    assert answer.excerpts[0].url == f"{BASE_URL}deck/index.html"
    assert "Warning: Mind your fingers." in answer.excerpts[0].text
    assert "list_item" in answer.shares[0].priors


def test_the_table_of_commands_has_every_verb_and_flag():
    rows = re.findall(r"(?m)^\| `docbudget ([a-z ]+?)(?: [A-Z[].*?)?` \|.*\| (.*) \|$", MANUAL_OF_COMMANDS)
    assert {verb: flags.replace("`", "") for verb, flags in rows} == VERBS


def test_everything_is_documented():
    keys = [f"`{field.name}`" for shape in (Settings, Source, Answer, Config) for field in fields(shape)]
    tables = {"`source`", "`synonyms`", "`answer`", "`server`"}
    names = [*(set(keys) - tables), *TOOLS, *(tool.route for tool in TOOLS.values())]
    assert [name for name in names if name not in MANUAL] == []


def test_the_readme_lists_every_page():
    readme = PAGES[0].read_text()
    assert [page.name for page in PAGES[1:] if f"](docs/{page.name}) |" not in readme] == []


def anchors(page):
    headings = re.findall(r"(?m)^#+ (.*)", page.read_text())
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_to_files_and_headings(page):
    prose = re.sub(r"`[^`]*`", "", page.read_text())
    for name, anchor in re.findall(r"\]\((?!https?:)([^)#\s]*)#?([^)\s]*)\)", prose):
        target = page.parent / name if name else page
        assert target.exists() and (not anchor or anchor in anchors(target)), f"{name}#{anchor}"
