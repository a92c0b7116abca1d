"""Releases: generations of an index that are published to a folder or an S3-compatible bucket.

releases/<id>-<checksum>.tar.gz   an index, never changed once written
releases/<id>.json                its name, checksum and time
current.json                      a copy of one of those, written last
"""

import re
import shutil
import tarfile
import tempfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path

import orjson

from search.errors import IndexUnavailableError, did_you_mean
from search.index.layout import is_built_index
from search.index.manifest import FILE_NAME, MANIFEST, REBUILD, Manifest, checksum
from search.releases.destinations import CHUNK_BYTES, Bucket, Folder
from search.terminal import without_credentials

POINTER = "current.json"
_ARTIFACT = re.compile(r"releases/([0-9a-f]+)-[0-9a-f]+\.tar\.gz")
_RECORD = re.compile(r"releases/[0-9a-f]{16}\.json")
_PUBLISH = "Run `docbudget publish` again."


class _DamagedRecordError(IndexUnavailableError):
    """The store answers, but this one record cannot be used."""


@dataclass(frozen=True)
class Release:
    id: str
    artifact: str
    sha256: str
    published: str


@dataclass(frozen=True)
class Releases:
    current: str | None
    # The oldest first.
    releases: list[Release]
    # What is wrong with each record that cannot be read.
    warnings: list[str]


class Store:
    def __init__(self, location: str) -> None:
        _check_location(location)
        self._location = location
        with self._scratch():
            self._files = Bucket(location) if "://" in location else Folder(Path(location))

    def publish(self, generation: Path) -> Release:
        manifest = Manifest.read(generation)
        manifest.verify(generation)
        with self._scratch() as scratch:
            self._refuse_foreign_pointer(scratch)
        release = self._already_published(manifest) or self._upload(generation, manifest)
        self._point_at(release)
        return release

    def make_current(self, release_id: str) -> Release:
        with self._scratch():
            known = {Path(name).stem: name for name in self._record_names()}
        if release_id not in known:
            remedy = did_you_mean(release_id, known) if known else _PUBLISH
            raise IndexUnavailableError(f"{self._location}: no release '{release_id}'.", remedy)
        release = self._read(known[release_id])
        with self.unpacked(release) as generation:
            Manifest.read(generation).verify(generation)
        self._point_at(release)
        return release

    def prune(self, keep: int) -> list[str]:
        """Removes all but the newest `keep` releases and the current one. Returns the ids removed."""
        releases = self.listing().releases
        current = self.current()
        removed = [each.id for each in releases[:-keep] if each.id != current.id]
        recorded = {each.id for each in releases}
        needed = {current.artifact, *(each.artifact for each in releases if each.id not in removed)}
        with self._scratch():
            # Records first, so that none is ever left without its artifact.
            for release_id in removed:
                self._files.remove(_record_name(release_id))
            # An artifact with no record may be another pipeline's, half-way through its publish.
            for name in self._files.names("releases"):
                if (found := _ARTIFACT.fullmatch(name)) and found[1] in recorded and name not in needed:
                    self._files.remove(name)
        return removed

    def current(self) -> Release:
        return self._read(POINTER)

    def listing(self) -> Releases:
        with self._scratch():
            names = self._record_names()
        records, warnings = {}, []
        for name in (*names, POINTER):
            try:
                records[name] = self._read(name)
            except _DamagedRecordError as error:
                warnings.append(error.cause)
            except IndexUnavailableError as error:
                if not isinstance(error.__cause__, FileNotFoundError):
                    raise
        current = records.pop(POINTER, None)
        releases = sorted(records.values(), key=lambda each: each.published)
        return Releases(current.id if current else None, releases, warnings)

    @contextmanager
    def unpacked(self, release: Release) -> Iterator[Path]:
        """The release's files, in a scratch folder that lasts for the block."""
        where = f"{self._location}: {release.artifact}"
        with self._scratch() as scratch:
            archive, generation = scratch / "artifact", scratch / "generation"
            self._files.get(release.artifact, archive)
            if checksum(archive) != release.sha256:
                raise IndexUnavailableError(f"{where} is damaged: its checksum differs.", _PUBLISH)
            try:
                _unpack(archive, generation)
            except (tarfile.TarError, EOFError, zlib.error) as error:
                raise IndexUnavailableError(f"{where} is not an index: {error}.", _PUBLISH) from error
            try:
                yield generation
            except IndexUnavailableError as error:
                # The scratch folder is gone by the time anyone reads the message.
                remedy = _PUBLISH if error.remedy == REBUILD else error.remedy
                raise IndexUnavailableError(error.cause.replace(str(generation), where), remedy) from error

    def _already_published(self, manifest: Manifest) -> Release | None:
        """Not if that copy is damaged, or from a docbudget whose files a server would derive again."""
        with suppress(IndexUnavailableError):
            release = self._read(_record_name(manifest.id))
            with self.unpacked(release) as generation:
                stored = Manifest.read(generation)
            if (stored.id, stored.format, stored.derived) == (manifest.id, manifest.format, manifest.derived):
                return release
        return None

    def _upload(self, generation: Path, manifest: Manifest) -> Release:
        with self._scratch() as scratch:
            archive = scratch / "artifact"
            with tarfile.open(archive, "w:gz", compresslevel=3, dereference=True) as tar:
                for name in (MANIFEST, *manifest.files):
                    tar.add(generation / name, name, filter=_anonymous)
            digest = checksum(archive)
            now = datetime.now(UTC).isoformat(timespec="milliseconds")
            release = Release(manifest.id, f"releases/{manifest.id}-{digest[:12]}.tar.gz", digest, now)
            self._files.put(archive, release.artifact)
        self._write(release, _record_name(release.id))
        return release

    def _point_at(self, release: Release) -> None:
        with suppress(IndexUnavailableError):
            if self.current() == release:
                return
        self._write(release, POINTER)

    def _record_names(self) -> list[str]:
        return sorted(filter(_RECORD.fullmatch, self._files.names("releases")))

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

    def _read(self, name: str) -> Release:
        with self._scratch() as scratch:
            self._files.get(name, scratch / "record")
            try:
                record = orjson.loads((scratch / "record").read_bytes())
                if _ARTIFACT.fullmatch(record["artifact"]) and name in (POINTER, _record_name(record["id"])):
                    return Release(*(str(record[key]) for key in ("id", "artifact", "sha256", "published")))
            except (ValueError, KeyError, TypeError):
                pass
        raise _DamagedRecordError(f"{self._location}: {name} is damaged.", _PUBLISH)

    def _write(self, release: Release, name: str) -> None:
        with self._scratch() as scratch:
            (scratch / "record").write_bytes(orjson.dumps(release))
            self._files.put(scratch / "record", name)

    @contextmanager
    def _scratch(self) -> Iterator[Path]:
        try:
            # Windows cannot remove the files of an open index.
            with tempfile.TemporaryDirectory(prefix="docbudget-", ignore_cleanup_errors=True) as scratch:
                yield Path(scratch)
        except FileNotFoundError as error:
            raise IndexUnavailableError(f"{self._location}: no such published release.", _PUBLISH) from error
        except OSError as error:
            raise IndexUnavailableError(
                f"{self._location}: {error.strerror or error}.",
                "Check its address, credentials and free space.",
            ) from error


def _check_location(location: str) -> None:
    remedy = "Use a folder, or s3://bucket/prefix."
    if not location.strip():
        raise IndexUnavailableError("The destination is empty.", remedy)
    if "://" in location and not location.startswith("s3://"):
        raise IndexUnavailableError(f"{location.partition('://')[0]}:// addresses are not supported.", remedy)
    if (shown := without_credentials(location)) != location:
        raise IndexUnavailableError(f"{shown}: an address takes no credentials.", "Set the AWS_* variables.")
    if "://" not in location and is_built_index(Path(location)):
        raise IndexUnavailableError(
            f"{location} is a built index, and servers would not see what is published there.",
            "Name another folder as the destination, and the index with --index.",
        )


def _record_name(release_id: str) -> str:
    return f"releases/{release_id}.json"


def _anonymous(member: tarfile.TarInfo) -> tarfile.TarInfo:
    member.uid, member.gid, member.uname, member.gname, member.mode = 0, 0, "", "", 0o644
    return member


def _unpack(archive: Path, folder: Path) -> None:
    """Only plain files with plain names are written; an archive's modes and owners are ignored."""
    with tarfile.open(archive, "r|gz", bufsize=CHUNK_BYTES) as tar:
        for member in tar:
            is_plain = member.isfile() and FILE_NAME.fullmatch(member.name)
            if not is_plain or (content := tar.extractfile(member)) is None:
                raise tarfile.TarError(f"{member.name[:100]!r} is not a plain file within its folder")
            target = folder / member.name
            target.parent.mkdir(parents=True, exist_ok=True)
            with target.open("wb") as file:
                shutil.copyfileobj(content, file, CHUNK_BYTES)
