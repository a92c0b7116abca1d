import json
import subprocess
import sys

import pytest

from indexer.building import workers
from search import DocSearch
from search.index.snapshot import Snapshot
from tests.support import BASE_URL, SAMPLE_CONFIG, build_index, environment, run, write_files

PAGE = "# Title\n\nSome text.\n"
FRENCH = (
    "# Jetons\n\nUn jeton donne accès à votre projet. Vous pouvez le retirer à tout moment depuis le compte."
)
SITE = {
    "a.md": '# A\n\n--8<-- "part.md"\n\n--8<-- "other.md"\n',
    "b.md": "# B\n\nText of b.",
    "part.md": "Shared words.",
    "other.md": "Other words.",
    "errors.json": '{"key_missing": "Send a key."}',
}


def entries(index):
    return list(Snapshot.open(index).all_entries())


@pytest.mark.parametrize(
    ("name", "text", "flag", "language"),
    [
        ("a.md", FRENCH, None, "fr"),
        ("a.md", PAGE, None, "en"),
        ("it/a.md", FRENCH, None, "it"),
        ("a.it.md", FRENCH, None, "it"),
        ("it/a.md", f"---\nlang: de-DE\n---\n{FRENCH}", None, "de"),
        ("it/a.md", f"---\nlang: de\n---\n{FRENCH}", "es", "es"),
    ],
)
def test_a_declared_language_wins_over_a_detected_one(built, name, text, flag, language):
    assert [each.language for each in built({name: text}, language=flag).entries] == [language]


@pytest.mark.parametrize(("setting", "default"), [("", "1.10"), ('default_version = "1.9"', "1.9")])
def test_a_search_uses_one_version(built, setting, default):
    files = {f"{each}/a.md": f"# Quota\n\nThe quota of {each} applies." for each in ("1.2", "1.9", "1.10")}
    docs = DocSearch.open(built({**files, "docbudget.toml": f'{setting}\n[[source]]\npath = "."'}).index)
    assert [each.url for each in docs.search("quota").excerpts] == [f"{default}/a.md"]
    assert [each.url for each in docs.search("quota", version="1.2").excerpts] == ["1.2/a.md"]


def test_years_and_a_lone_folder_are_not_versions(built):
    result = built({f"{folder}/a.md": f"# A\n\nIn {folder}." for folder in ("2023", "2024", "api/v1")})
    assert [each.version for each in result.entries] == ["", "", ""]


def test_globs_choose_the_files(built):
    config = '[[source]]\npath = "."\ninclude = ["*.md"]\nexclude = ["old/"]\nweight = 2'
    result = built({"docbudget.toml": config, "new/a.md": PAGE, "old/b.md": FRENCH, "c.txt": "Text."})
    assert [(each.file, each.weight) for each in result.entries] == [("new/a.md", 2)]


@pytest.mark.parametrize(
    ("changes", "reused"),
    [
        ({}, 2),
        ({"b.md": "# B\n\nNew text."}, 1),
        ({"b.md": None}, 1),
        ({"part.md": "New shared words."}, 1),
        ({"part.md": None}, 1),
        ({"a.md": PAGE}, 1),
        ({"errors.json": '{"key_invalid": "Check it."}'}, 2),
        ({"docs.json": '{"navigation": {}}'}, 0),
    ],
)
def test_a_rebuild_equals_a_full_build(tmp_path, changes, reused):
    docs = write_files(tmp_path / "docs", SITE)
    build_index(tmp_path / "again", docs, base_url=BASE_URL)
    for name, text in changes.items():
        (docs / name).unlink() if text is None else (docs / name).write_text(text)
    again, full = (build_index(tmp_path / out, docs, base_url=BASE_URL) for out in ("again", "full"))
    assert entries(tmp_path / "again") == entries(tmp_path / "full")
    assert (again.id, again.warnings, again.reused) == (full.id, full.warnings, reused)


def test_worker_processes_build_the_same_index(tmp_path, monkeypatch, sample_index):
    monkeypatch.setattr(workers, "_BYTES_A_WORKER", 1)
    monkeypatch.setattr(workers, "_MOST_WORKERS", 2)
    build_index(tmp_path / "index", config=SAMPLE_CONFIG)
    assert entries(tmp_path / "index") == entries(sample_index)


@pytest.mark.parametrize("script", ["-", "unguarded.py"])
def test_workers_do_not_run_the_callers_script(tmp_path, sample_index, script):
    text = """
from indexer.building import workers
from tests.support import SAMPLE_CONFIG, build_index, Path
workers._BYTES_A_WORKER, workers._MOST_WORKERS = 1, 2
print("started")
build_index(Path("index"), config=SAMPLE_CONFIG)
"""
    write_files(tmp_path, {"unguarded.py": text})
    options = {"cwd": tmp_path, "env": environment(), "capture_output": True, "text": True, "timeout": 120}
    done = subprocess.run([sys.executable, script], input=text, **options)
    assert (done.stdout, done.stderr) == ("started\n", "")
    assert entries(tmp_path / "index") == entries(sample_index)


def test_the_command_reads_the_config_in_the_working_folder(tmp_path):
    write_files(tmp_path, {**SITE, "docbudget.toml": '[[source]]\npath = "."'})
    done = run("indexer", "build", "--json", "--verbose", cwd=tmp_path)
    assert done.returncode == 0
    assert json.loads(done.stdout)["counts"] == {"operation": 0, "error": 1, "resource": 2}
    assert "passed over: part.md: read as part of another file" in done.stderr
    assert len(entries(tmp_path / ".docbudget")) == 3


@pytest.mark.parametrize(
    ("arguments", "status", "message"),
    [
        (["absent"], 1, "absent: no such file or folder"),
        (["openapi.json"], 1, "openapi.json:1: not valid JSON"),
        (["--colour"], 2, "--colour"),
    ],
)
def test_a_failed_command_leaves_the_old_index(tmp_path, arguments, status, message):
    write_files(tmp_path, {"a.md": PAGE, "openapi.json": "{"})
    before = build_index(tmp_path / ".docbudget", tmp_path / "a.md").id
    done = run("indexer", "build", *arguments, cwd=tmp_path)
    assert (done.returncode, done.stdout) == (status, "")
    assert message in done.stderr
    assert "Traceback" not in done.stderr
    assert Snapshot.open(tmp_path / ".docbudget").manifest.id == before
