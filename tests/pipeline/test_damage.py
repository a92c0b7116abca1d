import json
import shutil
from pathlib import Path

import pytest

from search.errors import IndexUnavailableError
from search.index.layout import current_generation
from search.index.manifest import FORMAT_VERSION, MANIFEST, Manifest
from tests.pipeline.helpers import answer, flip_a_byte
from tests.support import run

DAMAGE = {
    "removed": Path.unlink,
    "emptied": lambda path: path.write_bytes(b""),
    "cut short": lambda path: path.write_bytes(path.read_bytes()[:-3]),
    "one bit": flip_a_byte,
    "grown": lambda path: path.write_bytes(path.read_bytes() + b"\xff"),
}


@pytest.fixture
def index(old, tmp_path):
    return shutil.copytree(old.index, tmp_path / "index")


def change_manifest(index, **changes):
    path = current_generation(index) / MANIFEST
    path.write_text(json.dumps(json.loads(path.read_text()) | changes))


@pytest.mark.parametrize("damage", DAMAGE)
def test_damage_to_any_file_is_named(index, damage):
    for path in filter(Path.is_file, list(current_generation(index).rglob("*"))):
        # No search reads the list of the files that were left out.
        if path.name == "passed-over.json":
            continue
        whole = path.read_bytes()
        if not whole and damage not in ("removed", "grown"):
            continue
        DAMAGE[damage](path)
        with pytest.raises(IndexUnavailableError, match=r"the index is damaged.*docbudget build") as caught:
            answer(index)
        # A changed checksum in the manifest looks like a change to the file that it covers.
        assert path.name in str(caught.value) or path.name == MANIFEST
        path.write_bytes(whole)


@pytest.mark.parametrize(
    "changes",
    [
        {"languages": ["fr"]},
        {"counts": None},
        {"files": []},
        {"format": "1"},
        {"format": 0},
        {"profile": {"encoding": "cl100k_base"}},
        {"surprise": 1},
    ],
)
def test_a_changed_manifest_is_damage(index, changes):
    change_manifest(index, **changes)
    with pytest.raises(IndexUnavailableError, match=r"manifest\.json: the index is damaged"):
        answer(index)


def test_a_manifest_cannot_name_a_file_outside_its_folder(index):
    generation = current_generation(index)
    manifest = Manifest.read(generation)
    manifest.files["../CURRENT"] = "0"
    manifest.write(generation)
    with pytest.raises(IndexUnavailableError, match="outside the index"):
        answer(index)


@pytest.mark.parametrize("pointer", [b"", b"\xff\x00", b"../elsewhere", b"release-0000000000000000"])
def test_a_damaged_pointer_is_named_and_a_build_mends_it(index, new, pointer):
    (index / "CURRENT").write_bytes(pointer)
    with pytest.raises(IndexUnavailableError, match="the index is damaged"):
        answer(index)
    assert answer(new.build_into(index)) == new.answer
    assert len(list(index.glob("release-*"))) == 1


def test_a_build_reuses_nothing_of_a_damaged_index(index, old):
    flip_a_byte(current_generation(index) / "passages.jsonl")
    assert answer(old.build_into(index)) == old.answer


@pytest.mark.parametrize("command", [("query", "key"), ("serve", "--port", "0")])
def test_an_index_from_a_newer_version_is_refused_in_one_line(index, command):
    change_manifest(index, format=FORMAT_VERSION + 1, files="anything", surprise=1)
    result = run("search", *command, "--index", index, cwd=index)
    assert (result.returncode, result.stdout, result.stderr.count("\n")) == (1, "", 1)
    assert "newer version" in result.stderr
    assert "Upgrade docbudget" in result.stderr
