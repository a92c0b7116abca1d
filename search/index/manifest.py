"""The manifest: what an index holds, how it was made, and the checksum of each of its files."""

import hashlib
import re
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

import orjson

from search.errors import IndexUnavailableError

# The manifest, `entries.jsonl` and `passages.jsonl`. A change needs a migration and a test fixture.
FORMAT_VERSION = 3
# All other files. On a mismatch they are derived again from those three when the index is opened.
DERIVED_VERSION = 13

MANIFEST = "manifest.json"
REBUILD = "Run `docbudget build` again."
_HASHING_THREADS = 4
# A relative path that cannot leave its folder.
FILE_NAME = re.compile(r"(?:\w[\w-]*/)*\.?\w[\w.-]*", re.ASCII)


@dataclass
class BuildOptions:
    """The choices of a build that searches depend on."""

    encoding: str
    name: str = ""
    synonyms: dict[str, list[str]] = field(default_factory=dict)
    # A link may name a page by its source file. Formats 1 and 2 do not store these suffixes.
    page_suffixes: Sequence[str] = (".md", ".mdx", ".markdown", ".rst")
    # The owner's words for agents.
    instructions: str = ""


@dataclass
class Manifest:
    profile: BuildOptions
    # Follows from the content alone, so cursors stay valid across replicas and identical rebuilds.
    id: str
    counts: dict[str, int]
    languages: list[str]  # the commonest first
    versions: list[str]
    files: dict[str, str]
    # The names of the products, where the sources have any.
    sources: list[str] = field(default_factory=list)
    # How many of the resources are API objects.
    objects: int = 0
    format: int = FORMAT_VERSION
    derived: int = DERIVED_VERSION

    def write(self, folder: Path) -> None:
        record = asdict(self)
        record["seal"] = _seal(record)
        (folder / MANIFEST).write_bytes(orjson.dumps(record, option=orjson.OPT_INDENT_2))

    @classmethod
    def read(cls, folder: Path) -> "Manifest":
        try:
            record = orjson.loads((folder / MANIFEST).read_bytes())
            if record["format"] > FORMAT_VERSION:
                raise IndexUnavailableError(
                    f"{folder}: this index has format {record['format']}, from a newer version of docbudget; "
                    f"this one reads up to format {FORMAT_VERSION}.",
                    "Upgrade docbudget, or build the index again.",
                )
            is_sealed = _seal(record) == record.pop("seal")
            manifest = cls(**{**record, "profile": BuildOptions(**record["profile"])})
            intact = is_sealed and manifest.id == content_id(manifest.profile, manifest.files)
        except OSError as error:
            raise damaged(folder / MANIFEST, f"it cannot be read ({error.strerror})") from error
        except (ValueError, KeyError, TypeError) as error:
            raise damaged(folder / MANIFEST, "it is not a manifest") from error
        if not intact or manifest.format < 1:
            raise damaged(folder / MANIFEST, "it was changed after the build")
        if not all(map(FILE_NAME.fullmatch, manifest.files)):
            raise damaged(folder / MANIFEST, "it lists a file outside the index")
        return manifest

    def verify(self, folder: Path) -> None:
        # Hashing lets other threads run, so files are checked side by side.
        with ThreadPoolExecutor(_HASHING_THREADS) as pool:
            list(pool.map(_verify_file, (folder / name for name in self.files), self.files.values()))


def _verify_file(path: Path, expected: str) -> None:
    try:
        if not path.is_file():
            raise damaged(path, "it is missing")
        if checksum(path) != expected:
            raise damaged(path, "its checksum differs")
    except OSError as error:
        raise damaged(path, f"it cannot be read ({error.strerror})") from error


def _seal(record: dict[str, Any]) -> str:
    """Covers what neither the id nor a file's checksum does."""
    facts = [record["counts"], record["languages"], record["versions"], sorted(record["files"])]
    return hashlib.sha256(orjson.dumps(facts, option=orjson.OPT_SORT_KEYS)).hexdigest()[:16]


def content_id(profile: BuildOptions, files: dict[str, str]) -> str:
    checksums = files["entries.jsonl"], files["passages.jsonl"]
    content = [profile.encoding, profile.name, profile.synonyms, *checksums]
    # An index of an earlier release has none, and keeps its id.
    content += [profile.instructions] if profile.instructions else []
    return hashlib.sha256(orjson.dumps(content)).hexdigest()[:16]


def checksum(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def damaged(path: Path, reason: str) -> IndexUnavailableError:
    return IndexUnavailableError(f"{path}: the index is damaged: {reason}.", REBUILD)
