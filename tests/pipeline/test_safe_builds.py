import itertools
import json
import shutil
import signal
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest
import tantivy

from search.errors import IndexUnavailableError
from search.index.layout import LOCK, current_generation, new_generation
from search.index.manifest import Manifest
from search.index.postings import FOLDER, PostingsWriter
from search.index.writer import IndexWriter
from tests.pipeline.helpers import answer, contents, under_load
from tests.server.support import running
from tests.support import run, write_files


@pytest.fixture(scope="module")
def doomed_builds(tmp_path_factory):
    """Yields the exit code and output of a build struck at each moment in turn, up to its last."""
    # No bytecode: a full disk would leave it cut short.
    command = [sys.executable, "-B", "-m", "tests.pipeline.doomed_build"]
    log = tmp_path_factory.mktemp("doomed") / "log"
    with running(command, log, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as process:

        def doomed_builds(arguments, disaster, step):
            for moment in itertools.count(0, step):
                order = {"arguments": arguments, "disaster": disaster, "moment": moment}
                print(json.dumps(order), file=process.stdin, flush=True)
                code, output = json.loads(process.stdout.readline())
                if "struck" not in output:
                    assert code == 0, output
                    return
                yield code, output

        yield doomed_builds


def assert_clean(index):
    assert {path.name for path in index.iterdir()} == {"CURRENT", LOCK, current_generation(index).name}


def test_a_killed_build_leaves_a_whole_index_and_the_next_build_clean(doomed_builds, old, new, tmp_path):
    out, answers = old.build_into(tmp_path / "index"), []
    for code, _ in doomed_builds(new.arguments(out), "kill", step=5):
        assert code == -signal.SIGKILL
        answers.append(answer(out))
        assert_clean(old.build_into(out))
    assert set(answers) == {old.answer, new.answer}
    assert answers == sorted(answers, key=new.answer.__eq__)


def test_a_killed_first_build_leaves_no_index_or_a_whole_one(doomed_builds, new, tmp_path):
    out, kills = tmp_path / "index", 0
    for code, _ in doomed_builds(new.arguments(out), "kill", step=7):
        kills += code == -signal.SIGKILL
        if not (out / "CURRENT").exists():
            with pytest.raises(IndexUnavailableError, match="no index here"):
                answer(out)
            assert_clean(new.build_into(out))
        assert answer(out) == new.answer
        shutil.rmtree(out)
    assert kills > 5


def test_a_full_disk_is_reported_and_leaves_the_old_index(doomed_builds, old, new, tmp_path):
    out, failures = old.build_into(tmp_path / "index"), 0
    for code, output in doomed_builds(new.arguments(out), "full disk", step=5):
        if code == 0:
            break  # all was written by then
        failures += 1
        assert code == 1, output
        assert "cannot write the index" in output
        assert "Traceback" not in output
        assert answer(out) == old.answer
        assert_clean(out)
    assert failures > 3
    assert answer(out) == new.answer


@pytest.mark.parametrize(
    ("message", "reason"),
    [
        ("An IO error occurred: 'No space left on device (os error 28)'", "No space left on device"),
        ("A worker thread encountered an error (io::Error most likely) or panicked.", "a write failed"),
    ],
)
def test_a_failed_write_in_tantivy_is_told_as_one(tmp_path, message, reason):
    with pytest.raises(IndexUnavailableError, match=f"write the index: {reason}"), new_generation(tmp_path):
        raise ValueError(message)


def test_a_bug_is_not_told_as_a_full_disk(tmp_path):
    with pytest.raises(ValueError, match="a bug"), new_generation(tmp_path):
        raise ValueError("a bug")


def test_a_failed_build_stops_writing_before_its_folder_is_removed(old, tmp_path, monkeypatch):
    still_referenced = []

    def interrupted(writer):
        still_referenced.append(writer)
        raise KeyboardInterrupt

    monkeypatch.setattr(PostingsWriter, "finish", interrupted)
    profile = Manifest.read(current_generation(old.index)).profile
    with pytest.raises(KeyboardInterrupt), IndexWriter(tmp_path, profile) as writer:
        writer.finish()
    # tantivy refuses a second writer for as long as the first one lives.
    second = tantivy.Index.open(str(tmp_path / FOLDER)).writer()
    assert second.commit_opstamp == 0


def test_racing_processes_both_succeed(old, new, tmp_path):
    out = tmp_path / "index"
    with ThreadPoolExecutor() as pool:
        results = list(pool.map(lambda edition: run("indexer", *edition.arguments(out)), (old, new)))
    assert [result.returncode for result in results] == [0, 0], results
    assert answer(out) in (old.answer, new.answer)
    assert_clean(out)


def test_a_reader_always_opens_a_whole_index_while_builds_race(old, new, tmp_path):
    out = old.build_into(tmp_path / "index")
    with under_load(lambda: answer(out)) as answers, ThreadPoolExecutor(2) as pool:
        list(pool.map(lambda edition: edition.build_into(out), (old, new) * 5))
    assert answers
    assert set(answers) <= {old.answer, new.answer}
    assert_clean(out)


@pytest.mark.parametrize(
    "names",
    [["notes.md"], ["CURRENT"], ["CURRENT", LOCK], ["manifest.json"], ["release-0123456789abcdef/notes.md"]],
)
def test_a_folder_of_other_files_is_refused_and_left_intact(old, tmp_path, names):
    before = contents(write_files(tmp_path, dict.fromkeys(names, "mine")))
    with pytest.raises(IndexUnavailableError, match="holds other files"):
        old.build_into(tmp_path)
    assert contents(tmp_path) == before


def test_a_file_as_out_is_left_intact(old, tmp_path):
    out = write_files(tmp_path, {"out": "mine"}) / "out"
    result = run("indexer", *old.arguments(out))
    assert (result.returncode, out.read_text()) == (1, "mine")
    assert "cannot write the index" in result.stderr


def test_files_beside_an_index_survive_a_build(old, new, tmp_path):
    names = [".gitkeep", "CURRENT.next", "notes.md", "release-notes/1.md"]
    old.build_into(write_files(tmp_path, {".gitkeep": "mine"}))
    new.build_into(write_files(tmp_path, dict.fromkeys(names[1:], "mine")))
    assert answer(tmp_path) == new.answer
    assert {(tmp_path / name).read_text() for name in names} == {"mine"}
