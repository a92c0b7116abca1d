"""Reads the query log, of this release or an earlier one."""

from dataclasses import dataclass, field
from datetime import datetime, timedelta
from pathlib import Path

from pydantic import TypeAdapter

from search.errors import as_input_error
from search.tools.findings import Rescue

# A later read is no longer taken for a sequel to its caller's last search.
_SEQUEL = timedelta(minutes=10)


@dataclass
class Search:
    query: str
    matched: bool
    time: datetime | None = None
    caller: str = ""
    doubtful: bool = False
    not_found: list[str] = field(default_factory=list)
    links: list[str] = field(default_factory=list)
    alternatives: list[str] = field(default_factory=list)
    filters: dict[str, str] = field(default_factory=dict)
    rescue: Rescue | None = None
    continued: bool = False
    # What its caller read next.
    reads: list[str] = field(default_factory=list)

    @property
    def wording(self) -> str:
        return " ".join(self.query.split())


@dataclass
class _Read:
    read: str
    time: datetime
    caller: str = ""
    continued: bool = False


def read_log(path: Path) -> tuple[list[Search], int]:
    """The searches, without their later pages, and the number of unreadable lines."""
    searches: list[Search] = []
    latest: dict[str, Search] = {}
    unreadable = 0
    parse = TypeAdapter[Search | _Read](Search | _Read).validate_json
    with as_input_error(path, "Name the file that the query_log setting writes."), path.open("rb") as file:
        for line in filter(bytes.strip, file):
            try:
                record = parse(line)
            except ValueError:
                unreadable += 1
                continue
            if record.continued:
                continue
            if isinstance(record, Search):
                searches.append(record)
                latest[record.caller] = record
            elif (search := latest.get(record.caller)) and _follows(record, search):
                search.reads.append(record.read)
    return searches, unreadable


def _follows(read: _Read, search: Search) -> bool:
    if not read.caller or search.time is None:
        return False
    return read.time.timestamp() - search.time.timestamp() <= _SEQUEL.total_seconds()
