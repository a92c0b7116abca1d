"""Holds the objects of an index against the `objects.inv` of its built site."""

import re
import zlib
from pathlib import Path

from search.index.snapshot import Snapshot

_HEADER_LINES = 4
_PYTHON_OBJECT = re.compile(r"^(\S+) py:(?!parameter)\w+ (-?\d+) (\S+)", re.MULTILINE)


def published(inventory: Path) -> set[str]:
    """The link of each Python object, relative to the site."""
    text = zlib.decompress(inventory.read_bytes().split(b"\n", _HEADER_LINES)[-1]).decode()
    return {link.replace("$", name) for name, _, link in _PYTHON_OBJECT.findall(text)}


def compare(index: Path, inventory: Path, base_url: str) -> tuple[int, list[str], list[str]]:
    """How many objects the site has, those that the index lacks, and those that only the index has."""
    wanted, present, objects = published(inventory), set(), set()
    for entry in Snapshot.open(index).all_entries():
        page, link = entry.page_url.removeprefix(base_url), entry.url.removeprefix(base_url)
        present |= {link, *(f"{page}#{each}" for each in entry.anchors if each.startswith("module-"))}
        if entry.object_kind and link.endswith(f"#{entry.name}"):
            objects.add(link)
    return len(wanted), sorted(wanted - present), sorted(objects - wanted)
