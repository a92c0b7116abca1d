import hashlib
import io
import json
import os
import shutil
import sys
import tarfile
import tempfile

import pytest

from search.errors import IndexUnavailableError
from search.index.layout import current_generation
from search.releases.location import Location
from search.releases.store import Store
from tests.pipeline.helpers import answer, contents, flip_a_byte
from tests.server.support import running
from tests.support import free_port, run, wait_until, write_files


@pytest.fixture(params=["folder", pytest.param("s3", marks=pytest.mark.services)])
def destination(request, tmp_path):
    return request.getfixturevalue("bucket") if request.param == "s3" else str(tmp_path / "published")


def publish(edition, destination):
    return Store(str(destination)).publish(current_generation(edition.index))


def replace_artifact(folder, *members):
    """Publishes these (header, content) pairs under a true checksum."""
    record = json.loads((folder / "current.json").read_text())
    with tarfile.open(folder / record["artifact"], "w:gz") as tar:
        for member, content in members:
            member.size = len(content)
            tar.addfile(member, io.BytesIO(content))
    record["sha256"] = hashlib.sha256((folder / record["artifact"]).read_bytes()).hexdigest()
    (folder / "current.json").write_text(json.dumps(record))


def test_publish_list_and_roll_back(destination, old, new):
    def command(*arguments):
        result = run("indexer", "publish", destination, "--json", *arguments)
        assert result.returncode == 0, result.stderr
        return json.loads(result.stdout)

    assert command("--index", old.index)["id"] == old.id
    location = Location(destination)
    first = location.stamp()
    publish(new, destination)
    assert (answer(destination), location.stamp() != first) == (new.answer, True)

    assert command("--release", old.id)["id"] == old.id
    assert (answer(destination), location.stamp()) == (old.answer, first)
    listed = command("--list")
    assert (listed["current"], [each["id"] for each in listed["releases"]]) == (old.id, [old.id, new.id])


def test_an_unknown_release_is_refused_with_a_near_match(destination, old):
    with pytest.raises(IndexUnavailableError, match="no such published release"):
        Store(destination).current()
    publish(old, destination)
    with pytest.raises(IndexUnavailableError, match=f"Did you mean '{old.id}'"):
        Store(destination).make_current(old.id[:-1])


@pytest.mark.services
def test_a_missing_bucket_or_a_bad_endpoint_is_one_message(bucket, old, monkeypatch):
    with pytest.raises(IndexUnavailableError, match=r"NoSuchBucket.*Check its address"):
        publish(old, "s3://no-such-bucket/index")
    monkeypatch.setenv("AWS_ENDPOINT_URL", "not an address")
    with pytest.raises(IndexUnavailableError, match="Invalid endpoint"):
        Store(bucket)


def test_another_scheme_is_not_taken_for_a_folder():
    with pytest.raises(IndexUnavailableError, match="gs:// addresses are not supported"):
        Store("gs://docs/index")


def test_a_damaged_index_is_not_published(old, tmp_path):
    generation = shutil.copytree(current_generation(old.index), tmp_path / "generation")
    flip_a_byte(generation / "entries.jsonl")
    with pytest.raises(IndexUnavailableError, match="checksum differs"):
        Store(str(tmp_path / "published")).publish(generation)
    assert not (tmp_path / "published").exists()


def test_a_damaged_artifact_is_neither_opened_nor_made_current(old, new, tmp_path):
    flip_a_byte(tmp_path / publish(old, tmp_path).artifact)
    with pytest.raises(IndexUnavailableError, match="checksum differs"):
        answer(tmp_path)
    publish(new, tmp_path)
    with pytest.raises(IndexUnavailableError, match="checksum differs"):
        Store(str(tmp_path)).make_current(old.id)
    assert answer(tmp_path) == new.answer


@pytest.mark.parametrize("pointer", ["", "[]", '{"id": 1, "artifact": "../x", "sha256": 1, "published": 1}'])
def test_a_damaged_pointer_is_named_and_publishing_mends_it(old, tmp_path, pointer):
    publish(old, tmp_path)
    (tmp_path / "current.json").write_text(pointer)
    with pytest.raises(IndexUnavailableError, match=r"current\.json is damaged"):
        answer(tmp_path)
    publish(old, tmp_path)
    assert answer(tmp_path) == old.answer


def test_publishing_replaces_none_of_the_users_files(old, tmp_path):
    before = contents(write_files(tmp_path, {"current.json": "{}", "releases/v1.json": "{}"}))
    with pytest.raises(IndexUnavailableError, match="not docbudget's"):
        publish(old, tmp_path)
    assert contents(tmp_path) == before
    (tmp_path / "current.json").unlink()
    assert [publish(old, tmp_path)] == Store(str(tmp_path)).listing().releases


@pytest.mark.parametrize(
    ("name", "kind"),
    [
        ("../../escaped", tarfile.REGTYPE),
        ("postings/../../../escaped", tarfile.REGTYPE),
        ("{tmp}/escaped", tarfile.REGTYPE),
        ("postings", tarfile.SYMTYPE),
        ("postings", tarfile.LNKTYPE),
        ("postings", tarfile.FIFOTYPE),
    ],
)
def test_unpacking_writes_nowhere_but_its_own_folder(old, tmp_path, monkeypatch, name, kind):
    published, scratch = tmp_path / "published", tmp_path / "scratch"
    publish(old, published)
    member = tarfile.TarInfo(name.format(tmp=scratch))
    member.type, member.linkname = kind, str(scratch)
    replace_artifact(published, (member, b""), (tarfile.TarInfo("postings/escaped"), b"x"))
    scratch.mkdir()
    monkeypatch.setattr(tempfile, "tempdir", str(scratch))
    with pytest.raises(IndexUnavailableError, match="not a plain file within its folder"):
        answer(published)
    assert not list(scratch.iterdir())


def test_a_newer_artifact_is_refused_by_its_published_name(old, tmp_path):
    artifact = publish(old, tmp_path).artifact
    replace_artifact(tmp_path, (tarfile.TarInfo("manifest.json"), b'{"format": 999}'))
    with pytest.raises(IndexUnavailableError, match=f"{artifact}: .*newer version"):
        answer(tmp_path)


@pytest.mark.parametrize(
    "flags", [("--release", ""), ("--release", " "), ("--keep", 0), ("--list", "--keep", 1)]
)
def test_flags_that_make_no_sense_publish_nothing(old, tmp_path, flags):
    result = run("indexer", "publish", tmp_path / "published", "--index", old.index, *flags)
    assert result.returncode in (1, 2) and flags[0] in result.stderr
    assert not list(tmp_path.iterdir())


def test_a_built_index_or_nothing_is_no_destination(old, new):
    before = contents(new.index)
    for destination in (new.index, current_generation(new.index), ""):
        with pytest.raises(IndexUnavailableError, match=r"is a built index|is empty"):
            publish(old, destination)
    assert contents(new.index) == before


def test_an_empty_destination_lists_nothing(destination):
    result = run("indexer", "publish", destination, "--list", "--json")
    assert (result.returncode, json.loads(result.stdout)) == (0, {"current": None, "releases": []})


@pytest.mark.parametrize("damage", ["", "{}", "the other record"])
def test_a_damaged_record_blocks_only_its_own_release(old, new, tmp_path, damage):
    first, _ = publish(old, tmp_path), publish(new, tmp_path)
    damage = json.dumps(vars(first)) if damage == "the other record" else damage
    write_files(tmp_path, {f"releases/{new.id}.json": damage, "current.json": "torn"})
    result = run("indexer", "publish", tmp_path, "--list")
    assert (result.returncode, result.stdout.split()) == (0, [old.id, first.published])
    assert f"{new.id}.json is damaged" in result.stderr
    with pytest.raises(IndexUnavailableError, match=f"{new.id}.json is damaged"):
        Store(str(tmp_path)).make_current(new.id)
    Store(str(tmp_path)).make_current(old.id)
    assert answer(tmp_path) == old.answer


def test_the_same_index_adds_nothing_unless_its_artifact_is_damaged(old, new, tmp_path):
    published = tmp_path / "published"
    first = publish(old, published)
    before = contents(published)
    rebuilt = current_generation(old.build_into(tmp_path / "rebuilt"))
    assert (Store(str(published)).publish(rebuilt), contents(published)) == (first, before)
    publish(new, published)
    assert (publish(old, published), answer(published)) == (first, old.answer)
    flip_a_byte(published / first.artifact)
    publish(old, published)
    assert answer(published) == old.answer


def test_keep_removes_the_oldest_but_never_the_current_release(destination, old, new, index_of):
    def pruned(*flags):
        return json.loads(run("indexer", "publish", destination, "--json", *flags).stdout)["removed"]

    publish(old, destination), publish(new, destination)
    assert pruned("--index", index_of({"a.md": "# A\n\nThird."}), "--keep", 3) == []
    assert pruned("--release", old.id, "--keep", 1) == [new.id]
    assert (len(Store(destination).listing().releases), answer(destination)) == (2, old.answer)
    assert "://" in destination or len(os.listdir(f"{destination}/releases")) == 4  # noqa: PTH208


def test_sigterm_during_a_publish_leaves_no_temporary_folder(old, tmp_path):
    published, scratch = tmp_path / "published", tmp_path / "scratch"
    published.mkdir(), scratch.mkdir()
    # Holds the publish in the middle of its upload.
    stalled = "import shutil, time, indexer.cli as cli; real = shutil.copyfile; "
    stalled += "shutil.copyfile = lambda a, b: (real(a, b), time.sleep(60)); cli.main()"
    command = [sys.executable, "-c", stalled, "publish", published, "--index", old.index]
    with running(command, tmp_path / "log", {"TMPDIR": scratch}) as process:
        wait_until(lambda: list(published.rglob(".partial-*")))
        assert list(scratch.iterdir())
        process.terminate()
        assert process.wait(60) == 143
    assert [*scratch.iterdir(), *filter(os.path.isfile, published.rglob("*"))] == []


@pytest.mark.services
@pytest.mark.parametrize(
    "endpoint", ["http://me:hunter2@127.0.0.1:{port}", "me:hunter2@127.0.0.1", "http://me:hun/ter2@[x"]
)
def test_an_endpoints_password_is_in_no_error(bucket, monkeypatch, endpoint):
    monkeypatch.setenv("AWS_ENDPOINT_URL", endpoint.format(port=free_port()))
    with pytest.raises(IndexUnavailableError) as caught:
        Store(bucket).current()
    assert "ter2" not in str(caught.value)
