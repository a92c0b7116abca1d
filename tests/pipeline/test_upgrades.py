"""`fixtures/format-N` holds what a docbudget with that format wrote. Add a folder; never rebuild one."""

import json
import re
import shutil
from pathlib import Path

import pytest

from search import DocSearch
from search.errors import InputError
from search.index import manifest, snapshot
from search.index.layout import current_generation
from search.index.manifest import Manifest, checksum
from search.index.snapshot import Snapshot
from search.releases.store import Store
from search.server import personal_tokens
from search.server.personal_tokens import TokenFile
from tests.pipeline.helpers import contents

FIXTURES = Path(__file__).parent / "fixtures"


def rewrite(generation, pattern, change):
    """Changes files as another version might have written them, with true checksums."""
    described = Manifest.read(generation)
    for path in generation.glob(pattern):
        path.write_bytes(change(path.read_bytes()))
    files = {name: checksum(generation / name) for name in described.files}
    assert files != described.files
    described.files = files
    described.write(generation)


@pytest.fixture(params=["as written", "other analysis", "other segments", "other metadata"])
def index(request, tmp_path, monkeypatch, version):
    index = shutil.copytree(FIXTURES / f"format-{version}" / "index", tmp_path / "index")
    generation = current_generation(index)
    if request.param != "as written":
        # So that each variant has only its own reason to migrate.
        monkeypatch.setattr(snapshot, "DERIVED_VERSION", Manifest.read(generation).derived)
    if request.param == "other analysis":
        monkeypatch.setattr(snapshot, "DERIVED_VERSION", manifest.DERIVED_VERSION + 1)
        rewrite(generation, "*.t[ae]*", lambda _: b"?")
    elif request.param == "other segments":
        rewrite(
            generation, "postings/*", lambda data: re.sub(rb'(index_format_version":)\d', rb"\g<1>1", data)
        )
    elif request.param == "other metadata":
        rewrite(generation, "postings/meta.json", lambda _: b'{"segments": "of another shape"}')
    return index


@pytest.mark.parametrize("version", range(1, manifest.FORMAT_VERSION + 1))
def test_an_earlier_index_opens_whole_and_is_only_read(index):
    before = contents(index)
    opened, docs = Snapshot.open(index), DocSearch.open(index)
    assert opened.manifest.counts == {"operation": 1, "error": 2, "resource": 3}
    assert (opened.manifest.profile.name, opened.manifest.languages) == ("Tiny", ["en", "fr"])
    lines = (current_generation(index) / "passages.jsonl").read_bytes().splitlines()
    entries = list(opened.all_entries())
    stored = [tuple(piece[:2]) for line in lines for piece in json.loads(line)]
    assert [piece[:2] for entry in entries for piece in entry.pieces] == stored
    assert "keyId" in entries[0].operation.input_schema["properties"]
    for query, link, text in [
        ("POST /keys/{keyId}/rotate", "api/key.rotate", "valid for one hour"),
        ("key_expired", "errors#key_expired", "too old"),
        ("restoring backups", "en/backups/#restore-a-backup", "tiny restore --latest"),
        ("snapshot every night", "en/backups/", "kept for a month"),
        ("donnees conservees", "fr/backups/", "chaque nuit"),
    ]:
        best = docs.search(query).excerpts[0]
        assert link in best.url
        assert text in best.text
    assert contents(index) == before


def test_format_2_keeps_its_structure(monkeypatch):
    monkeypatch.setattr(snapshot, "DERIVED_VERSION", manifest.DERIVED_VERSION + 1)
    docs = DocSearch.open(FIXTURES / "format-2" / "index")
    text = docs.search("restore a backup", code_language="python").excerpts[0].text
    assert "latest=True" in text and "--latest" not in text and "Newer data is lost" in text
    assert docs.search("disaster recovery").excerpts[0].title == "Backups"


def test_an_earlier_index_is_migrated_from_a_published_artifact(tmp_path, monkeypatch):
    Store(str(tmp_path)).publish(current_generation(FIXTURES / "format-1" / "index"))
    monkeypatch.setattr(snapshot, "DERIVED_VERSION", manifest.DERIVED_VERSION + 1)
    assert "too old" in DocSearch.open(tmp_path).search("key_expired").text


@pytest.mark.parametrize("version", range(1, personal_tokens.FORMAT_VERSION + 1))
def test_an_earlier_token_file_keeps_its_meaning(version):
    tokens = TokenFile(FIXTURES / f"format-{version}" / "tokens.json")
    for state in ("active", "revoked", "expired"):
        assert tokens.find(f"dbt_fixture-{state}").state == state


def test_a_newer_token_file_is_refused(tmp_path):
    (tmp_path / "tokens.json").write_text(json.dumps({"format": personal_tokens.FORMAT_VERSION + 1}))
    with pytest.raises(InputError, match="newer version"):
        TokenFile(tmp_path / "tokens.json").records()
