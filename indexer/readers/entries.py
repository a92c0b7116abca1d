"""One reader for each input format. A file's format follows from its name, then from its content."""

import re

from indexer.readers.formats import FORMATS, FileRole, InputFormat, format_of
from indexer.sites.source_file import SourceFile
from indexer.sources.audience import RESTRICTED
from indexer.sources.language import detected_language, path_language
from indexer.sources.tree_file import PassedOver
from search.index.model import Entry
from search.text.languages import language_code

# Release notes name everything once, and explain little.
_NOTES = (
    r"change[-_ ]?logs?|release[-_ ]?notes?|what['’]?s[-_ ]?new|(?:doc(?:ument)?|release|version)[-_ ]history"
    r"|journal[- ]des[- ]modifications|notes[- ]de[- ]version|nouveaut[ée]s|note[- ]di[- ]rilascio"
)
_NOTES_PATH = re.compile(
    rf"(?:^|[/_-])(?:{_NOTES})(?![a-z])|(?:^|/)(?:changes|releases|relnotes)(?:/|\.\w+$)", re.IGNORECASE
)
# In lower case these are ordinary topics.
_NOTES_FILE = re.compile(r"(?:^|/)(?:NEWS|HISTORY)\.\w+$")
_NOTES_TITLE = re.compile(rf"^(?:{_NOTES})\b|\b(?:{_NOTES})\W*$|更新日志|リリースノート", re.IGNORECASE)


def read_entries(file: SourceFile) -> list[Entry]:
    """A file's entries, with the product, site, language, version and weight that they take from it."""
    if not file.admits("spec", file.site.spec_restrictions(file.location)):
        raise PassedOver(RESTRICTED)
    entries = _format(file).read(file)
    # A generated page may generate more.
    for page in file.generated:
        entries += _format(page).read(page)
    if not any(entry.pieces or entry.route or entry.kind != "resource" for entry in entries):
        raise PassedOver("holds no text")
    in_path, neutral_path = _language_in_path(file)
    stated = in_path if file.site.states_languages else ""
    language = file.source.language or entries[0].language or stated or detected_language(entries, in_path)
    site = "/".join(filter(None, (file.product, file.site.label)))
    translation_key = f"{site} {file.version} {neutral_path}"
    path = str(file.relative)
    is_notes = bool(_NOTES_PATH.search(path) or _NOTES_FILE.search(path))
    for entry in entries:
        entry.source, entry.site, entry.file = file.source.name, site, path
        entry.language = language
        entry.version, entry.in_default_version = file.version, file.in_default_version
        entry.weight *= file.source.weight
        if entry.kind == "resource":
            entry.is_secondary |= is_notes or bool(_NOTES_TITLE.search(entry.page_title))
        entry.translation_key = entry.translation_key or translation_key
    return entries


def _format(file: SourceFile) -> InputFormat:
    found = format_of(file.site.read_as(file.place) if file.place else file.relative.suffix)
    if found is None:
        suffixes = (suffix for each in FORMATS if each.role is not FileRole.CODE for suffix in each.suffixes)
        raise PassedOver(f"not a documentation format ({', '.join(suffixes)})")
    return found


def _language_in_path(file: SourceFile) -> tuple[str, str]:
    """The language that the file's place gives it, and a path that its translations share."""
    if file.place and file.site.states_languages:
        mount, path = file.place
        return language_code(mount.language), f"{mount.collection}/{path.with_suffix('')}"
    language, path = path_language(file.relative)
    return language, str(path.with_suffix(""))
