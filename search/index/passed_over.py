"""The files that a build left out, and why.

They are kept beside a generation but not in its manifest, so are never published: they name drafts, and
paths of the machine that built it.
"""

import os
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path

import orjson

from search.errors import DocBudgetError
from search.index.layout import current_generation

_FILE = "passed-over.json"


def save_passed_over(generation: Path, reasons: Mapping[str, str]) -> None:
    named = {os.fsencode(path).decode(errors="replace"): reason for path, reason in reasons.items()}
    (generation / _FILE).write_bytes(orjson.dumps(named))


def passed_over(index: str | os.PathLike[str]) -> dict[str, str]:
    """Empty for a published index."""
    with suppress(OSError, ValueError, DocBudgetError):
        return dict(orjson.loads((current_generation(Path(index)) / _FILE).read_bytes()))
    return {}
