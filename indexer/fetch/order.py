"""What the user asks of a fetch, and what it reports."""

from dataclasses import dataclass, field
from enum import StrEnum
from pathlib import Path

from indexer.fetch.limits import Limits


class Via(StrEnum):
    """The ways in which pages are found."""

    LLMS_FULL = "llms-full.txt"
    LLMS = "llms.txt"
    SITEMAP = "sitemap"
    LINKS = "links"


@dataclass(frozen=True)
class Order:
    url: str
    config: Path
    name: str = ""
    out: Path | None = None
    ref: str = ""
    folder: str = ""
    base_url: str = ""
    via: Via | None = None
    limits: Limits = field(default_factory=Limits)
    include: tuple[str, ...] = ()
    exclude: tuple[str, ...] = ()
    # They may hold secrets.
    headers: tuple[str, ...] = field(default=(), repr=False)
    allows_removal: bool = False


@dataclass
class Fetched:
    name: str
    folder: str
    via: str = "git"
    commit: str = ""
    # The pages and specs that were saved or skipped.
    known: int = 0
    files: int = 0
    # How many of the files have each suffix.
    forms: dict[str, int] = field(default_factory=dict)
    # New ones too.
    changed: int = 0
    removed: int = 0
    removed_pages: list[str] = field(default_factory=list)
    # Each address with the reason.
    skipped: dict[str, str] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)
