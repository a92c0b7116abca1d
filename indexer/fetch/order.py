"""What the user asks of a fetch."""

from dataclasses import dataclass, field
from enum import StrEnum
from pathlib import Path

from indexer.fetch.limits import Limits


class Via(StrEnum):
    """In order of preference."""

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
