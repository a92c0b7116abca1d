"""Turns the sections of a page, whatever its format, into entries."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from indexer.markup.sections import Section
from indexer.pieces import NO_DESCRIPTION, labelled, one_line
from indexer.readers.flat_errors import code_headings, is_about_errors, table_errors
from indexer.sites.links import with_anchor
from indexer.source_file import SourceFile
from search.index.model import Entry

_EXTERNAL = re.compile(r"[a-z][a-z0-9+.-]*:|//", re.IGNORECASE)
_LONGEST_TITLE = 300


@dataclass
class Page:
    url: str
    sections: list[Section]
    # The generator's id for each section's heading.
    ids: Sequence[str]
    title: str = ""
    description: str = ""
    language: str = ""


def page_entries(file: SourceFile, page: Page) -> list[Entry]:
    """Sections without text give entries too: they keep a page's outline and anchors."""
    top = _top_section(page.sections)
    top_title = top.heading.title if top.heading else ""
    first_h1 = (each.heading.title for each in page.sections if each.heading and each.heading.level == 1)
    page_title = one_line(page.title) or top_title or next(first_h1, "") or _title_from_name(file)
    page_title = page_title[:_LONGEST_TITLE]
    errors = code_headings(page.sections, is_about_errors(str(file.relative), page_title))
    description = one_line(page.description)[:_LONGEST_TITLE]
    entries: list[Entry] = []
    trail: list[tuple[int, str]] = []
    error_level = 0
    for position, (section, generated_id) in enumerate(zip(page.sections, page.ids, strict=True)):
        level, name = (section.heading.level, section.heading.title) if section.heading else (0, "")
        anchors = [each for each in (section.stated_anchor, generated_id) if each]
        is_top = section is top or not level
        url = page.url if is_top or not anchors else with_anchor(page.url, anchors[0])
        entry = Entry(
            "resource",
            name[:_LONGEST_TITLE] or page_title,
            url,
            section.pieces,
            page_title=page_title,
            language=page.language,
            heading_level=level,
            anchors=[*(anchors if is_top else anchors[1:]), *section.other_anchors],
            links=_internal_links(section.links, file.site.redirects),
        )
        trail = [each for each in trail if each[0] < level]
        entry.context = " ".join(title for _, title in trail if title != page_title)
        trail.append((level, entry.name))
        if error_level and level > error_level and position not in errors:
            _absorb(entries[-1], entry)
            continue
        error_level = level if position in errors else 0
        if error_level:
            entries.append(errors[position].applied_to(entry))
            continue
        if entry.pieces:
            entry.context, description = f"{entry.context} {description}".strip(), ""
        listed = table_errors(file, section, entry)
        if level or entry.pieces or entry.anchors:
            entries.append(entry)
        entries += listed
    return entries


def _internal_links(links: list[str], redirects: Mapping[str, str]) -> list[str]:
    followed = (redirects.get(link.partition("#")[0], link) for link in links)
    return [link for link in dict.fromkeys(followed) if link and not _EXTERNAL.match(link)]


def _top_section(sections: list[Section]) -> Section:
    """The section that the page's own link opens on."""
    first = sections[min(1, len(sections) - 1)]
    return first if not sections[0].pieces and first.heading and first.heading.level == 1 else sections[0]


def _title_from_name(file: SourceFile) -> str:
    stem = file.relative.name.split(".")[0]
    name = file.relative.parent.name if stem.lower() in ("index", "_index", "readme") else ""
    return re.sub(r"[-_]+", " ", name or stem).strip().capitalize() or file.relative.name


def _absorb(error: Entry, subsection: Entry) -> None:
    """`Cause` and `Solution` under an error's heading are part of that error."""
    if error.pieces == [NO_DESCRIPTION]:
        error.pieces = []
    error.pieces += labelled(subsection.name, subsection.pieces)
    error.links += subsection.links
    error.anchors += [subsection.url.partition("#")[2], *subsection.anchors]
