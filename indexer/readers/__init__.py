"""One reader for each input format. A file's format follows from its name, then from its content."""

import re
from collections.abc import Callable
from pathlib import PurePosixPath

from indexer.language import detected_language, path_language
from indexer.readers.built_html import read_html
from indexer.readers.error_catalogue import read_csv
from indexer.readers.markdown import read_markdown
from indexer.readers.plain_text import read_text
from indexer.readers.rst import read_rst
from indexer.readers.structured import read_structured
from indexer.source_file import PassedOver, SourceFile
from search.index.model import Entry

READERS: dict[str, Callable[[SourceFile], list[Entry]]] = {
    **dict.fromkeys((".md", ".mdx", ".markdown"), read_markdown),
    **dict.fromkeys((".json", ".yaml", ".yml"), read_structured),
    **dict.fromkeys((".csv", ".tsv"), read_csv),
    **dict.fromkeys((".html", ".htm"), read_html),
    ".rst": read_rst,
    ".txt": read_text,
}

# A changelog names everything once, and explains little.
_CHANGELOG = re.compile(
    r"(?:^|/)(?:change-?log|changes|release[-_ ]?notes|journal-des-modifications)\b", re.I
)
_CHANGELOG_WEIGHT = 0.7


def read_entries(file: SourceFile) -> list[Entry]:
    """A file's entries, with the language, version and weight that they take from it."""
    reader = READERS.get(file.path.suffix.lower())
    if reader is None:
        raise PassedOver(f"not a documentation format ({', '.join(READERS)})")
    entries = reader(file)
    if not any(entry.pieces for entry in entries):
        raise PassedOver("holds no text")
    in_path, neutral_path = path_language(file.relative)
    language = file.source.language or entries[0].language or detected_language(entries, in_path)
    is_changelog = _CHANGELOG.search(str(file.relative)) is not None
    weight = file.source.weight * (_CHANGELOG_WEIGHT if is_changelog else 1)
    translation_key = _translation_key(neutral_path)
    for entry in entries:
        entry.language = language
        entry.version, entry.in_default_version = file.version, file.in_default_version
        entry.weight *= weight
        entry.is_secondary |= is_changelog
        entry.translation_key = entry.translation_key or translation_key
        entry.file = str(file.relative)
    return entries


def _translation_key(path: PurePosixPath) -> str:
    return re.sub(r"^i18n/docusaurus-plugin-content-docs/current/", "docs/", str(path.with_suffix("")))
