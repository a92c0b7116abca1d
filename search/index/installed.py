"""Tells when the packages that an index was built from have been upgraded or removed."""

import hashlib
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path

import orjson

from search.errors import DocBudgetError
from search.index.layout import current_generation

# Not in the manifest, so never published: it names paths of this machine.
_FILE = "installed.json"


def save_installed(index: Path, records: Mapping[str, Path]) -> None:
    """`records` has, for each package, a file that changes or goes with an upgrade."""
    stored = {name: (str(path.absolute()), _digest(path)) for name, path in records.items()}
    # A later build may have replaced the generation already.
    with suppress(OSError, DocBudgetError):
        if stored:
            (current_generation(index) / _FILE).write_bytes(orjson.dumps(stored))


def outdated_packages(index: Path) -> list[str]:
    with suppress(OSError, ValueError, DocBudgetError):
        stored = orjson.loads((current_generation(index) / _FILE).read_bytes())
        return [name for name, (path, digest) in stored.items() if _digest(Path(path)) != digest]
    return []


def _digest(path: Path) -> str:
    with suppress(OSError):
        return hashlib.sha256(path.read_bytes()).hexdigest()
    return ""
