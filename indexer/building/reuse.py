"""Takes the batches of unchanged files from the previous generation, instead of reading them again."""

import hashlib
import re
import sys
from dataclasses import dataclass
from importlib.metadata import Distribution, distributions
from pathlib import Path

import orjson

from indexer.readers.outcome import Outcome
from indexer.sites.source_file import SourceFile
from indexer.sources.tree_file import fingerprint
from search.errors import IndexUnavailableError
from search.index.batch import STREAMS
from search.index.layout import current_generation
from search.index.manifest import BuildOptions, Manifest

RECORDS = "sources.json"


@dataclass
class Record:
    """How one file's batch was made, and where it lies in each stream. Paths are relative to its source."""

    consulted: dict[str, str]
    included: list[str]
    spans: list[tuple[int, int]]
    warnings: list[str]


class Reuse:
    def __init__(self, index: Path, encoding: str) -> None:
        self._recipe = _recipe(encoding)
        self._settings: dict[int, str] = {}
        self._fingerprints: dict[str, str] = {}
        self._records: dict[str, Record] = {}
        self._written = [0] * len(STREAMS)
        self._previous: dict[str, Record] = {}
        self._streams: list[bytes] = []
        # The previous generation's, until a batch differs from what that holds.
        self._manifest: Manifest | None = None
        self._stored = b""
        try:
            generation = current_generation(index)
            self._stored = (generation / RECORDS).read_bytes()
            stored = orjson.loads(self._stored)
            if stored["recipe"] == self._recipe:
                manifest = Manifest.read(generation)
                manifest.verify(generation)
                self._streams = [(generation / name).read_bytes() for name in STREAMS]
                self._previous = {key: Record(**record) for key, record in stored["files"].items()}
                self._manifest = manifest
        except (IndexUnavailableError, OSError, ValueError, KeyError):
            pass  # with no sound previous generation, every file is read

    def outcome(self, file: SourceFile) -> Outcome | None:
        record = self._previous.get(self._key(file))
        if record is None or any(
            self._fingerprint(file, path) != was for path, was in record.consulted.items()
        ):
            return None
        slices = (stream[start:end] for stream, (start, end) in zip(self._streams, record.spans, strict=True))
        return Outcome(
            record.warnings,
            record.consulted,
            included=record.included,
            batch=dict(zip(STREAMS, slices, strict=True)),
        )

    def note_written(self, file: SourceFile, outcome: Outcome) -> None:
        """Call for every batch, in the order of writing."""
        assert outcome.batch is not None
        starts = self._written
        self._written = [
            start + len(outcome.batch[name]) for start, name in zip(starts, STREAMS, strict=True)
        ]
        ahead = zip(self._streams, STREAMS, starts, strict=False)
        if not all(stream.startswith(outcome.batch[name], start) for stream, name, start in ahead):
            self._manifest = None
        # Files with warnings or restricted parts are read again, so that each build reports them.
        # A package is too slow to read for that, and its warnings stay the same until it is upgraded.
        if not outcome.entries and not outcome.restricted and (file.source.package or not outcome.warnings):
            spans = list(zip(starts, self._written, strict=True))
            self._records[self._key(file)] = Record(
                outcome.consulted, outcome.included, spans, outcome.warnings
            )

    def unchanged(self, options: BuildOptions) -> Manifest | None:
        """The previous generation's manifest, if a new one would be the same."""
        is_same = self._written == list(map(len, self._streams)) and self._record() == self._stored
        previous = self._manifest
        return (
            previous
            if previous and is_same and orjson.dumps(previous.profile) == orjson.dumps(options)
            else None
        )

    def save(self, generation: Path) -> None:
        (generation / RECORDS).write_bytes(self._record())

    def _record(self) -> bytes:
        return orjson.dumps({"recipe": self._recipe, "files": self._records})

    def _key(self, file: SourceFile) -> str:
        if id(file.source) not in self._settings:
            settings = repr((file.source, file.site)).encode(errors="replace")
            self._settings[id(file.source)] = hashlib.sha256(settings).hexdigest()[:16]
        own = (file.version, file.in_default_version, file.relative, file.address)
        return " ".join(map(str, (self._settings[id(file.source)], *own)))

    def _fingerprint(self, file: SourceFile, relative: str) -> str:
        key = f"{file.root}/{relative}"
        if key not in self._fingerprints:
            self._fingerprints[key] = fingerprint(Path(key))
        return self._fingerprints[key]


def _recipe(encoding: str) -> str:
    """Changes with anything that could read the same file differently: our code, Python, and any library.

    A list of the ones that matter would miss the next one, and those that they depend on.
    """
    libraries = sorted(map(_name_and_version, distributions()))
    digest = hashlib.sha256(orjson.dumps([encoding, sys.version, libraries]))
    for package in ("indexer", "search"):
        for path in sorted(Path(sys.modules[package].__path__[0]).rglob("*.py")):
            digest.update(path.read_bytes())
    return digest.hexdigest()


def _name_and_version(library: Distribution) -> list[str]:
    # Parsing each library's whole description would take a tenth of a rebuild.
    return re.findall(r"^(?:Name|Version): .*", (library.read_text("METADATA") or "")[:2000], re.MULTILINE)
