"""The one list of input formats. A file's format follows from its name; its reader judges its content."""

from collections.abc import Callable
from dataclasses import dataclass
from enum import Enum, auto
from pathlib import PurePath

from indexer.code.languages import LANGUAGES
from indexer.readers.built_html import read_html
from indexer.readers.code import read_code
from indexer.readers.error_catalogue import read_csv
from indexer.readers.markdown import read_markdown
from indexer.readers.notebook import read_notebook
from indexer.readers.plain_text import read_text
from indexer.readers.rst import read_rst
from indexer.readers.structured import read_structured
from indexer.sites.source_file import SourceFile
from search.index.model import Entry


class FileRole(Enum):
    # A page's source, which a generator publishes at a route of its own.
    PAGE = auto()
    # A finished page, which a site serves as it is.
    SERVED = auto()
    # A spec or a catalogue, which counts wherever it lies.
    API = auto()
    # Source code, which counts only where a source names it or its package.
    CODE = auto()


@dataclass(frozen=True)
class InputFormat:
    suffixes: tuple[str, ...]
    read: Callable[[SourceFile], list[Entry]]
    role: FileRole
    # Whether it is a page only to the generators that list it in their `own_suffixes`.
    needs_generator: bool = False
    # Whether its files use each other's definitions, and so are given their `peers`.
    spans_files: bool = False


# These two libraries take longer to import than a small build takes to run.
def _read_graphql(file: SourceFile) -> list[Entry]:
    from indexer.readers.graphql_schema import read_graphql

    return read_graphql(file)


def _read_proto(file: SourceFile) -> list[Entry]:
    from indexer.readers.protobuf import read_proto

    return read_proto(file)


FORMATS = [
    InputFormat((".md", ".mdx", ".markdown"), read_markdown, FileRole.PAGE),
    InputFormat((".rst",), read_rst, FileRole.PAGE, needs_generator=True),
    InputFormat((".qmd",), read_markdown, FileRole.PAGE, needs_generator=True),
    InputFormat((".ipynb",), read_notebook, FileRole.PAGE, needs_generator=True),
    InputFormat((".html", ".htm"), read_html, FileRole.SERVED),
    InputFormat((".txt",), read_text, FileRole.SERVED),
    InputFormat((".json", ".yaml", ".yml"), read_structured, FileRole.API),
    InputFormat((".csv", ".tsv"), read_csv, FileRole.API),
    InputFormat((".graphql", ".graphqls", ".gql"), _read_graphql, FileRole.API, spans_files=True),
    InputFormat((".proto",), _read_proto, FileRole.API, spans_files=True),
    *(InputFormat(each.suffixes, read_code, FileRole.CODE) for each in LANGUAGES.values()),
]


def format_of(suffix: str) -> InputFormat | None:
    return next((each for each in FORMATS if suffix.lower() in each.suffixes), None)


def role_of(path: PurePath) -> FileRole | None:
    found = format_of(path.suffix)
    return found.role if found else None


def page_suffixes(*, on_every_site: bool = False) -> tuple[str, ...]:
    pages = (each for each in FORMATS if each.role is FileRole.PAGE)
    return tuple(
        suffix for each in pages if not (on_every_site and each.needs_generator) for suffix in each.suffixes
    )
