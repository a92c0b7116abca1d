"""Errors that a page lists: one file or one heading for each code, or a table."""

import re
from collections import defaultdict
from dataclasses import dataclass, replace
from pathlib import PurePosixPath

from indexer.document.nodes import inline_text, inlines, walk
from indexer.document.outline import Section
from indexer.document.pieces import NO_DESCRIPTION, prose
from indexer.document.tree import Anchor, Labelled, Link, Node, Table
from indexer.readers.error_catalogue import ABOUT_ERRORS, error_entry, field_roles, is_code, row_fields
from indexer.sites.source_file import SourceFile
from search.index.model import Entry, Form, Piece, Role

# `code`, `code (404)`, `404 Not Found`, `E1001: Token expired`, `Error 1001 - Token expired`.
_HEADING = re.compile(
    r"(?:(?:error|erreur|errore|fehler) (?=\S*\d))?([\w.-]+)(?:\s*[:(–—]\s*|\s+-\s+|\s+|$)(.*?)\)?", re.I
)
# `E0384`, `ERR_NO_DISK`, `QuotaError`.
_FILE_CODE = re.compile(
    r"(?!(?:19|20)\d\d$)(?:[A-Za-z]{1,10}[-_]?)?\d{3,}|[A-Z]+(?:_[A-Z\d]+)+|[A-Z]\w+(?:Error|Exception)"
)
# What went wrong has other names too: `Close codes`, `Decline code`.
_FAILURE_CODES = re.compile(
    r"\b(?:clos(?:e|ure|ing)|disconnect\w*|failure|reject\w*|decline)"
    r"(?:[-_ ](?:event|status|reason))?[-_ ]codes?\b",
    re.I,
)
_FEWEST_CODES = 2
_MANUAL_HEADINGS = ("synopsis", "syntax")


@dataclass
class CodeHeading:
    code: str
    rest: str

    def applied_to(self, section: Entry) -> Entry:
        names_it = is_code(self.rest) and not re.fullmatch(r"[1-5]\d\d", self.rest)
        opening = [] if names_it else prose(f"Status {self.rest}." if self.rest.isdigit() else self.rest)
        return replace(
            section,
            kind="error",
            name=self.code,
            aliases=[self.rest] if names_it else [],
            pieces=_as_summary(opening) + _as_summary(section.pieces[:1]) + section.pieces[1:]
            or [NO_DESCRIPTION],
        )


def _as_summary(pieces: list[Piece]) -> list[Piece]:
    return [each._replace(role=Role.SUMMARY) if each.form == Form.LINE else each for each in pieces]


def is_about_errors(path: str, page_title: str) -> bool:
    page = PurePosixPath(path)
    return _names_errors(f"{page.stem} {page.parent.name} {page_title}")


def _names_errors(text: str) -> bool:
    return bool(ABOUT_ERRORS.search(text) or _FAILURE_CODES.search(text))


def error_sections(
    file: SourceFile, sections: list[Section], page_title: str
) -> list[tuple[Section, CodeHeading | None]]:
    """Each section, with its code if it is an error. An error takes in its `Cause` and `Solution`."""
    codes = _code_headings(sections, is_about_errors(str(file.relative), page_title))
    if not codes and (own := _file_code(file.relative, sections, page_title)):
        return [(_as_one_section(sections, page_title), own)]
    found: list[tuple[Section, CodeHeading | None]] = []
    for position, section in enumerate(sections):
        error, code = found[-1] if found else (section, None)
        if code and section.level > error.level and position not in codes and not section.api_object:
            error.nodes += _as_part(section, section.title)
        else:
            found.append((section, codes.get(position)))
    return found


def _as_part(section: Section, label: str) -> list[Node]:
    return [*map(Anchor, section.anchors), Labelled([label], section.nodes)]


def _as_one_section(sections: list[Section], page_title: str) -> Section:
    parts = (_as_part(each, "" if each.title == page_title else each.title) for each in sections)
    return Section(nodes=[node for part in parts for node in part])


def _file_code(path: PurePosixPath, sections: list[Section], page_title: str) -> CodeHeading | None:
    """The code that a page is named after, where its folder or its title is about errors."""
    if path.stem.lower() in ("index", "_index", "readme"):
        path = path.parent
    name = path.name.partition(".")[0]
    states_it = "_" in name and name == page_title
    if not (_FILE_CODE.fullmatch(name) or states_it) or any(each.api_object for each in sections):
        return None
    spelled = re.search(rf"(?<!\w){re.escape(name)}(?!\w)", page_title, re.IGNORECASE)
    rest = page_title[spelled.end() :] if spelled else page_title
    lead = page_title[: spelled.start()] if spelled else ""
    tables = (
        node for each in sections for node in walk(each.nodes) if isinstance(node, Table) and node.header
    )
    lists_others = any("code" in field_roles([inline_text(each.header[0])], {}) for each in tables)
    if lists_others or not _names_errors(f"{path.parent.name} {lead}"):
        return None
    # A page with no title of its own is titled after its file.
    is_made_up = page_title == re.sub("[-_]+", " ", name).capitalize()
    code = spelled[0] if spelled and not is_made_up else name
    return CodeHeading(code, "" if is_made_up else rest.lstrip(" :–—-"))


def _code_headings(sections: list[Section], page_is_about_errors: bool) -> dict[int, CodeHeading]:
    """The sections that are errors, by position: siblings that are mostly codes, on that subject."""
    found: dict[int, CodeHeading] = {}
    for headings in _siblings_on_subject(sections, page_is_about_errors):
        parsed = {
            at: CodeHeading(*match.groups()) for at, title in headings if (match := _HEADING.fullmatch(title))
        }
        codes = {at for at, each in parsed.items() if _is_code_heading(each)}
        if len(codes) >= max(_FEWEST_CODES, len(headings) / 2):
            # Among codes, a lone lower-case word such as `internal` is one too.
            found |= {
                at: each
                for at, each in parsed.items()
                if at in codes or (each.code.islower() and not each.rest)
            }
    return found


def _siblings_on_subject(sections: list[Section], page_is_about_errors: bool) -> list[list[tuple[int, str]]]:
    """For each level: the position and title of the headings whose page or parents are about errors."""
    siblings: dict[int, list[tuple[int, str]]] = defaultdict(list)
    trail: list[tuple[int, str]] = []
    # The manual of a command that handles errors lists its syntax and parameters, not codes.
    is_manual = any(each.title.lower() in _MANUAL_HEADINGS for each in sections)
    page_is_about_errors &= not is_manual
    for position, section in enumerate(sections):
        if (heading := section.heading) and not section.api_object:
            trail = [each for each in trail if each[0] < heading.level]
            if page_is_about_errors or any(_introduces(title, heading.title) for _, title in trail):
                siblings[heading.level].append((position, heading.title))
            if not is_manual or heading.level > 1:
                trail.append((heading.level, heading.title))
    return list(siblings.values())


def _introduces(parent: str, title: str) -> bool:
    # A rule has exceptions too; those that a program raises have capitals in their names.
    return _names_errors(re.sub("(?i)exception", "", parent) if title.islower() else parent)


def _is_code_heading(heading: CodeHeading) -> bool:
    # `2. Retry` and `HTTP errors` are ordinary headings, and `onError` is a function.
    code = heading.code
    if re.fullmatch(r"-\D.*|[\d.]{1,2}\.?|\d+\.\d[\d.]*|[a-z]+[A-Z]\w*|[A-Z][a-z]+(-[a-z]+)+", code):
        return False
    # Chinese and Japanese have no spaces, so a whole phrase would pass for one name.
    return code.isascii() and is_code(code) and not (heading.rest and code.isalpha() and code.isupper())


def table_errors(file: SourceFile, section: Section, entry: Entry) -> list[Entry]:
    """The errors in a section's tables. Those tables are emptied, so that nothing is indexed twice."""
    errors: list[Entry] = []
    for table in walk(section.nodes):
        if isinstance(table, Table) and (listed := _listed_errors(file, table, entry)):
            errors += [replace(each, page_title=entry.page_title, language=entry.language) for each in listed]
            parts = [part for cell in inlines(table) for part in cell if not isinstance(part, str)]
            marks = [Link("", each.target) if isinstance(each, Link) else each for each in parts]
            table.header, table.rows = [], [[[*marks]]]
    return errors


def _listed_errors(file: SourceFile, table: Table, entry: Entry) -> list[Entry]:
    header = [inline_text(cell).strip() for cell in table.header]
    if not _names_errors(" ".join([file.relative.stem, entry.page_title, entry.name, *header])):
        return []
    names = ["code" if _FAILURE_CODES.fullmatch(each) else each for each in header]
    roles = field_roles(names, file.source.error_fields)
    if "code" not in roles or not {"message", "cause", "next"} & set(roles):
        return []
    rows = ([inline_text(cell).strip() for cell in row] for row in table.rows)
    listed = [error_entry(file, row_fields(roles, row), entry.url) for row in rows if any(row)]
    # A table of HTTP statuses that includes successes lists no errors.
    errors = [
        each for each in listed if each and " " not in each.name and not re.fullmatch(r"2\d\d", each.name)
    ]
    return errors if len(errors) == len(listed) else []
