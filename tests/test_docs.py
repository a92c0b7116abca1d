"""The manual's commands run, and it mentions everything that there is."""

import re
import shlex
import shutil
import subprocess
import sys
import time
from dataclasses import fields
from pathlib import Path

import pytest

from indexer.config import Config, Source
from search.server.settings import Settings
from search.tools.catalogue import TOOLS
from tests.support import ROOT, environment, free_port, is_listening, run
from tests.test_public_surface import COMMANDS

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
MANUAL = "\n".join(page.read_text() for page in PAGES)
SERVE = "python -m search serve"


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```$", page.read_text(), re.MULTILINE | re.DOTALL)


@pytest.fixture
def checkout(tmp_path, sample_index):
    shutil.copytree(ROOT / "corpus", tmp_path / "corpus")
    shutil.copytree(sample_index, tmp_path / ".docbudget")
    return tmp_path


@pytest.mark.parametrize("page", [page for page in PAGES if blocks(page, "sh")], ids=lambda page: page.name)
def test_the_commands_run(page, checkout):
    lines = [line.partition("  #")[0].strip() for block in blocks(page, "sh") for line in block.split("\n")]
    # `make` and the virtual environment are what runs this very test.
    targets = [line.split()[1] for line in lines if line.startswith("make ")]
    assert all(f"\n{target}:" in (ROOT / "Makefile").read_text() for target in targets)
    script = [line for line in lines if line != SERVE and not line.startswith(("make ", "source "))]
    python = f'python() {{ {shlex.quote(sys.executable)} "$@"; }}'
    done = subprocess.run(
        ["bash", "-euo", "pipefail", "-c", "\n".join([python, *script])],
        cwd=checkout,
        env=environment(),
        capture_output=True,
        text=True,
        timeout=300,
    )
    assert done.returncode == 0, done.stdout + done.stderr


def test_serve_needs_no_arguments(checkout):
    port = free_port()
    command = [sys.executable, *SERVE.split()[1:]]
    with subprocess.Popen(
        command, cwd=checkout, env=environment(DOCBUDGET_PORT=port), stderr=subprocess.DEVNULL
    ) as server:
        try:
            while server.poll() is None and not is_listening(port):
                time.sleep(0.1)
            assert server.poll() is None
        finally:
            server.terminate()


def test_the_readme_shows_the_real_answer(checkout, monkeypatch, capsys):
    readme = ROOT / "README.md"
    query = next(line for line in readme.read_text().split("\n") if line.startswith("python -m search query"))
    assert run(*shlex.split(query)[2:], cwd=checkout).stdout.strip() == blocks(readme, "text")[0].strip()
    monkeypatch.chdir(checkout)
    exec(blocks(readme, "python")[0], {})
    assert "https://docs.quayside.example/" in capsys.readouterr().out


def test_everything_is_documented():
    commands = [f"python -m {' '.join(command.split()[:2])}" for command in COMMANDS]
    keys = [f"`{field.name}`" for shape in (Settings, Source, Config) for field in fields(shape)]
    tables = {"`source`", "`synonyms`", "`server`"}
    names = [*commands, *(set(keys) - tables), *TOOLS, *(tool.route for tool in TOOLS.values())]
    assert [name for name in names if name not in MANUAL] == []


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_to_files(page):
    targets = re.findall(r"\]\((?!https?:|#)([^)#\s]+)", re.sub(r"`[^`]*`", "", page.read_text()))
    assert [each for each in targets if not Path(page.parent, each).exists()] == []
