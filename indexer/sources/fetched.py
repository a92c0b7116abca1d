"""What a fetched folder says about itself: where it came from, and each file's real address."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

import orjson

from search.errors import InputError
from search.files import load_table, read_bytes

RECORD = ".docbudget-fetch.json"
# Format 1 kept neither a download's charset nor a repository's list of files, so a fetch reuses none of it.
FORMAT = 2


@dataclass
class PageVersion:
    name: str
    is_default: bool
    # The pages of one collection are versions of each other.
    collection: str


@dataclass
class SavedFile:
    # Where it was downloaded from, and where a reader is sent. They differ for a page's Markdown.
    url: str
    address: str
    sha256: str = ""
    # Follows from the media type: `.html`, `.md`, `.mdx`, `.txt`, `.json`, `.yaml` or `.xml`.
    suffix: str = ""
    # The server's validators, and the sitemap's date.
    etag: str = ""
    last_modified: str = ""
    listed_as_of: str = ""
    version: PageVersion | None = None


@dataclass
class FetchRecord:
    url: str
    # By relative path. Empty for a repository, whose own config gives the addresses.
    files: dict[str, SavedFile] = field(default_factory=dict)
    # The other downloads, by URL. They are kept only so that the next run need not repeat them.
    consulted: dict[str, SavedFile] = field(default_factory=dict)
    # What made the site, which decides the anchors of its Markdown twins.
    generator: str = ""
    # A repository's commit, the ref that led to it, and the relative path of each of its files.
    commit: str = ""
    ref: str = ""
    committed: list[str] = field(default_factory=list)
    format: int = 1

    def write(self, folder: Path) -> None:
        (folder / RECORD).write_bytes(orjson.dumps(self, option=orjson.OPT_INDENT_2 | orjson.OPT_SORT_KEYS))


class FetchedPage(NamedTuple):
    address: str
    generator: str
    version: PageVersion | None


def read_record(folder: Path) -> FetchRecord | None:
    path = folder / RECORD
    if not path.is_file():
        return None
    try:
        return load_table(FetchRecord, orjson.loads(read_bytes(path)), str(path))
    except (orjson.JSONDecodeError, InputError) as error:
        raise InputError(f"{path}: the file is damaged.", "Remove its folder, and fetch again.") from error


def fetched_pages(folder: Path) -> dict[str, FetchedPage]:
    """By relative path. Empty unless the folder is the copy of a site."""
    record = read_record(folder) or FetchRecord("")
    return {
        path: FetchedPage(saved.address, record.generator, saved.version)
        for path, saved in record.files.items()
    }


def enclosing_copy(path: Path) -> Path | None:
    """The fetched folder that the path is, or lies in."""
    path = path.resolve()
    return next((each for each in (path, *path.parents) if (each / RECORD).is_file()), None)
