"""What a fetched folder says about itself: where it came from, and each file's real address."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

import orjson

from search.errors import InputError
from search.files import load_table, read_bytes

RECORD = ".docbudget-fetch.json"


@dataclass
class SavedFile:
    # Where it was downloaded from, and where a reader is sent. They differ for a page's Markdown twin.
    url: str
    address: str
    sha256: str = ""
    # Follows from the media type: `.html`, `.md`, `.txt`, `.json`, `.yaml` or `.xml`.
    suffix: str = ""
    # The server's validators, and the sitemap's date.
    etag: str = ""
    last_modified: str = ""
    listed_as_of: str = ""


@dataclass
class FetchRecord:
    url: str
    # By relative path. Empty for a repository, whose own config gives the addresses.
    files: dict[str, SavedFile] = field(default_factory=dict)
    # Sitemaps and the like, by URL. They are kept only so that the next run need not download them.
    consulted: dict[str, SavedFile] = field(default_factory=dict)
    # What made the site, which decides the anchors of its Markdown twins.
    generator: str = ""
    commit: str = ""

    def write(self, folder: Path) -> None:
        (folder / RECORD).write_bytes(orjson.dumps(self, option=orjson.OPT_INDENT_2 | orjson.OPT_SORT_KEYS))


class FetchedPage(NamedTuple):
    address: str
    generator: str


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
    return {path: FetchedPage(saved.address, record.generator) for path, saved in record.files.items()}
