"""Published releases, in a folder or an S3-compatible bucket.

releases/<id>-<checksum>.tar.gz   an index, never changed once written
releases/<id>.json                its name, checksum and time
current.json                      a copy of one of those, written last
"""

import re
import secrets
import shutil
import tarfile
import tempfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path
from typing import Any, Protocol

import orjson

from search.errors import IndexUnavailableError, did_you_mean
from search.index.layout import sync
from search.index.manifest import FILE_NAME, MANIFEST, REBUILD, Manifest, checksum

POINTER = "current.json"
_ARTIFACT = re.compile(r"releases/[0-9a-f]+-[0-9a-f]+\.tar\.gz")
_RECORD = re.compile(r"releases/[0-9a-f]{16}\.json")
# Large, because after each chunk a busy server makes the reloading thread wait for the GIL.
_CHUNK_BYTES = 1 << 20
_PUBLISH = "Run `python -m indexer publish` again."


@dataclass(frozen=True)
class Publication:
    id: str
    artifact: str
    sha256: str
    published: str


class Files(Protocol):
    """Raises `OSError`, and `FileNotFoundError` for a missing name. A write is atomic."""

    def put(self, source: Path, name: str) -> None: ...
    def get(self, name: str, target: Path) -> None: ...
    def names(self, folder: str) -> list[str]: ...


class Store:
    def __init__(self, location: str) -> None:
        if "://" in location and not location.startswith("s3://"):
            raise IndexUnavailableError(
                f"{location.partition('://')[0]}:// addresses are not supported.",
                "Use a folder, or s3://bucket/prefix.",
            )
        self._location = location
        with self._scratch():
            self._files: Files = _Bucket(location) if "://" in location else _Folder(Path(location))

    def publish(self, release: Path) -> Publication:
        manifest = Manifest.read(release)
        manifest.verify(release)
        with self._scratch() as scratch:
            self._refuse_foreign_pointer(scratch)
            archive = scratch / "artifact"
            with tarfile.open(archive, "w:gz", compresslevel=3, dereference=True) as tar:
                for name in (MANIFEST, *manifest.files):
                    tar.add(release / name, name, filter=_anonymous)
            digest = checksum(archive)
            now = datetime.now(UTC).isoformat(timespec="milliseconds")
            publication = Publication(
                manifest.id, f"releases/{manifest.id}-{digest[:12]}.tar.gz", digest, now
            )
            self._files.put(archive, publication.artifact)
        self._write(publication, f"releases/{publication.id}.json")
        self._write(publication, POINTER)
        return publication

    def make_current(self, release_id: str) -> Publication:
        known = {each.id: each for each in self.history()}
        if release_id not in known:
            remedy = did_you_mean(release_id, known) if known else _PUBLISH
            raise IndexUnavailableError(f"{self._location}: no release '{release_id}'.", remedy)
        with self.unpacked(known[release_id]) as release:
            Manifest.read(release).verify(release)
        self._write(known[release_id], POINTER)
        return known[release_id]

    def current(self) -> Publication:
        return self._read(POINTER)

    def history(self) -> list[Publication]:
        with self._scratch():
            names = [name for name in self._files.names("releases") if _RECORD.fullmatch(name)]
        return sorted(map(self._read, names), key=lambda each: each.published)

    @contextmanager
    def unpacked(self, publication: Publication) -> Iterator[Path]:
        """The release's files, in a scratch folder that lasts for the block."""
        where = f"{self._location}: {publication.artifact}"
        with self._scratch() as scratch:
            archive, release = scratch / "artifact", scratch / "release"
            self._files.get(publication.artifact, archive)
            if checksum(archive) != publication.sha256:
                raise IndexUnavailableError(f"{where} is damaged: its checksum differs.", _PUBLISH)
            try:
                _unpack(archive, release)
            except (tarfile.TarError, EOFError, zlib.error) as error:
                raise IndexUnavailableError(f"{where} is not an index: {error}.", _PUBLISH) from error
            try:
                yield release
            except IndexUnavailableError as error:
                # The scratch folder is gone by the time anyone reads the message.
                remedy = _PUBLISH if error.remedy == REBUILD else error.remedy
                raise IndexUnavailableError(error.cause.replace(str(release), where), remedy) from error

    def _refuse_foreign_pointer(self, scratch: Path) -> None:
        """A damaged pointer is ours to replace only if a release lies beside it."""
        with suppress(FileNotFoundError):
            self._files.get(POINTER, scratch / POINTER)
            if not any(map(_ARTIFACT.fullmatch, self._files.names("releases"))):
                with suppress(IndexUnavailableError):
                    self.current()
                    return
                raise IndexUnavailableError(
                    f"{self._location}: it holds a {POINTER} that is not docbudget's.",
                    "Publish to another folder or prefix.",
                )

    def _read(self, name: str) -> Publication:
        with self._scratch() as scratch:
            self._files.get(name, scratch / "record")
            try:
                record = orjson.loads((scratch / "record").read_bytes())
                if _ARTIFACT.fullmatch(record["artifact"]):
                    return Publication(
                        *(str(record[key]) for key in ("id", "artifact", "sha256", "published"))
                    )
            except (ValueError, KeyError, TypeError):
                pass
        raise IndexUnavailableError(f"{self._location}: {name} is damaged.", _PUBLISH)

    def _write(self, publication: Publication, name: str) -> None:
        with self._scratch() as scratch:
            (scratch / "record").write_bytes(orjson.dumps(publication))
            self._files.put(scratch / "record", name)

    @contextmanager
    def _scratch(self) -> Iterator[Path]:
        try:
            with tempfile.TemporaryDirectory(prefix="docbudget-") as scratch:
                yield Path(scratch)
        except FileNotFoundError as error:
            raise IndexUnavailableError(f"{self._location}: no such published release.", _PUBLISH) from error
        except OSError as error:
            raise IndexUnavailableError(
                f"{self._location}: {error.strerror or error}.",
                "Check its address, credentials and free space.",
            ) from error


def _anonymous(member: tarfile.TarInfo) -> tarfile.TarInfo:
    member.uid, member.gid, member.uname, member.gname, member.mode = 0, 0, "", "", 0o644
    return member


def _unpack(archive: Path, folder: Path) -> None:
    """Only plain files with plain names are written; an archive's modes and owners are ignored."""
    with tarfile.open(archive, "r|gz", bufsize=_CHUNK_BYTES) as tar:
        for member in tar:
            is_plain = member.isfile() and FILE_NAME.fullmatch(member.name)
            if not is_plain or (content := tar.extractfile(member)) is None:
                raise tarfile.TarError(f"{member.name[:100]!r} is not a plain file within its folder")
            target = folder / member.name
            target.parent.mkdir(parents=True, exist_ok=True)
            with target.open("wb") as file:
                shutil.copyfileobj(content, file, _CHUNK_BYTES)


class _Folder:
    def __init__(self, root: Path) -> None:
        self._root = root

    def put(self, source: Path, name: str) -> None:
        target = self._root / name
        target.parent.mkdir(parents=True, exist_ok=True)
        partial = target.with_name(f".partial-{secrets.token_hex(8)}")
        try:
            shutil.copyfile(source, partial)
            sync(partial)
            partial.replace(target)
            sync(target.parent)
        finally:
            partial.unlink(missing_ok=True)

    def get(self, name: str, target: Path) -> None:
        shutil.copyfile(self._root / name, target)

    def names(self, folder: str) -> list[str]:
        return [f"{folder}/{path.name}" for path in (self._root / folder).glob("*")]


class _Bucket:
    """The endpoint and credentials come from the usual `AWS_*` variables and files."""

    def __init__(self, url: str) -> None:
        try:
            import boto3
            from botocore.config import Config
        except ImportError as error:
            raise IndexUnavailableError(
                f"{url}: S3 support is not installed.", "Install docbudget[s3]."
            ) from error
        self._bucket, _, prefix = url.removeprefix("s3://").partition("/")
        self._prefix = prefix.strip("/") and prefix.strip("/") + "/"
        with _as_os_errors():
            config = Config(connect_timeout=5, read_timeout=30, retries={"total_max_attempts": 2})
            self._client: Any = boto3.session.Session().client("s3", config=config)

    def put(self, source: Path, name: str) -> None:
        with _as_os_errors():
            self._client.upload_file(str(source), self._bucket, self._prefix + name)

    def get(self, name: str, target: Path) -> None:
        with _as_os_errors(), target.open("wb") as file:
            body = self._client.get_object(Bucket=self._bucket, Key=self._prefix + name)["Body"]
            shutil.copyfileobj(body, file, _CHUNK_BYTES)

    def names(self, folder: str) -> list[str]:
        with _as_os_errors():
            pages = self._client.get_paginator("list_objects_v2").paginate(
                Bucket=self._bucket, Prefix=f"{self._prefix}{folder}/"
            )
            return [
                item["Key"].removeprefix(self._prefix) for page in pages for item in page.get("Contents", ())
            ]


@contextmanager
def _as_os_errors() -> Iterator[None]:
    from boto3.exceptions import Boto3Error
    from botocore.exceptions import BotoCoreError, ClientError

    try:
        yield
    # A malformed endpoint is a bare ValueError.
    except (Boto3Error, BotoCoreError, ClientError, ValueError) as error:
        raise (FileNotFoundError if "NoSuchKey" in str(error) else OSError)(str(error)) from error
