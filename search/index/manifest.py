"""The manifest: what an index holds, how it was made, and the checksum of each of its files."""

import hashlib
from dataclasses import dataclass, field
from pathlib import Path

import orjson

from search.errors import IndexUnavailableError

# The manifest, `entries.jsonl` and `passages.jsonl`. A change needs a migration and a test fixture.
FORMAT_VERSION = 1
# All other files. On a mismatch they are derived again from those three when the index is opened.
DERIVED_VERSION = 1

MANIFEST = "manifest.json"
REBUILD = "Run `python -m indexer build` again."


@dataclass
class Profile:
    """The choices of a build that searches depend on."""

    encoding: str
    name: str = ""
    synonyms: dict[str, list[str]] = field(default_factory=dict)


@dataclass
class Manifest:
    profile: Profile
    # Follows from the content alone, so cursors stay valid across replicas and identical rebuilds.
    id: str
    counts: dict[str, int]
    languages: list[str]  # the commonest first
    versions: list[str]
    files: dict[str, str]
    format: int = FORMAT_VERSION
    derived: int = DERIVED_VERSION

    def write(self, folder: Path) -> None:
        (folder / MANIFEST).write_bytes(orjson.dumps(self, option=orjson.OPT_INDENT_2))

    @classmethod
    def read(cls, folder: Path) -> "Manifest":
        try:
            record = orjson.loads((folder / MANIFEST).read_bytes())
            if record["format"] > FORMAT_VERSION:
                raise IndexUnavailableError(
                    f"{folder}: this index has format {record['format']}, from a newer release of docbudget; "
                    f"this one reads up to format {FORMAT_VERSION}.",
                    "Upgrade docbudget, or build the index again.",
                )
            manifest = cls(**{**record, "profile": Profile(**record["profile"])})
            intact = manifest.id == content_id(manifest.profile, manifest.files)
        except (OSError, ValueError, KeyError, TypeError) as error:
            raise damaged(folder / MANIFEST, "it cannot be read") from error
        if not intact:
            raise damaged(folder / MANIFEST, "its id does not match its content")
        return manifest

    def verify(self, folder: Path) -> None:
        for name, expected in self.files.items():
            path = folder / name
            if not path.is_file():
                raise damaged(path, "it is missing")
            if checksum(path) != expected:
                raise damaged(path, "its checksum differs")


def content_id(profile: Profile, files: dict[str, str]) -> str:
    content = [
        profile.encoding,
        profile.name,
        profile.synonyms,
        files["entries.jsonl"],
        files["passages.jsonl"],
    ]
    return hashlib.sha256(orjson.dumps(content)).hexdigest()[:16]


def checksum(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def damaged(path: Path, reason: str) -> IndexUnavailableError:
    return IndexUnavailableError(f"{path}: the index is damaged: {reason}.", REBUILD)
