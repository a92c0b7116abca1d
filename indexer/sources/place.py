"""Where a page stands among the folders that a site publishes."""

from dataclasses import dataclass
from pathlib import Path, PurePosixPath
from typing import NamedTuple


@dataclass(frozen=True)
class Mount:
    """A folder of pages, and where the site serves it."""

    folder: Path
    # Empty, or ends with a slash.
    prefix: str = ""
    # Empty unless the site has several.
    language: str = ""
    version: str = ""
    is_default_version: bool = False
    # Mounts of one collection are versions and translations of each other.
    collection: str = ""
    include: tuple[str, ...] = ()
    exclude: tuple[str, ...] = ()
    # Where it is published, if that is not below the site's own address.
    address: str = ""


class Place(NamedTuple):
    """Where a page stands in its site. The path is the same for its translations."""

    mount: Mount
    path: PurePosixPath
