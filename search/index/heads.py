"""What is searched of an entry besides its text."""

import re
from functools import lru_cache
from pathlib import PurePosixPath

from search.index.model import Entry

_PATH_PARAMETER = re.compile(r"\{[^}]*\}")
# These say how a repository is laid out, and nothing of a page's subject.
_LAYOUT = re.compile(
    r"docs?|documentation|content|src|source|pages|_?index|readme|[a-z]{2}-[a-z]{2}|en|v?[\d.]+", re.I
)


def heading_of(entry: Entry) -> str:
    """What its author calls it in words."""
    return entry.operation.summary if entry.operation and entry.name == entry.operation.route else entry.name


def searched_head(entry: Entry) -> tuple[str, ...]:
    """The text of each of `batch.HEAD_FIELDS`."""
    name = " ".join([entry.name, *entry.aliases])
    context = entry.context if entry.page_title == entry.name else f"{entry.page_title} {entry.context}"
    if entry.operation and entry.name == entry.operation.route:
        # The segments before the last one only say where the thing acted on belongs.
        *parents, last = _PATH_PARAMETER.sub("", entry.operation.path).rstrip("/").split("/")
        name = " ".join([entry.operation.summary, entry.operation.method, last, *entry.aliases])
        context += " ".join(["", *parents])
    elif entry.operation:
        context += f" {entry.operation.summary}"
    path = path_names(entry.file) if entry.is_section else ()
    return (
        name,
        context,
        " ".join(entry.headings),
        " ".join(entry.keywords),
        "\n".join(entry.questions),
        " ".join([entry.source, *path]),
    )


@lru_cache(maxsize=1)
def path_names(file: str) -> tuple[str, ...]:
    """A page's folders and its own name, which say where it stands in its site."""
    path = PurePosixPath(file)
    return tuple(each for each in (*path.parent.parts, path.stem) if not _LAYOUT.fullmatch(each))
