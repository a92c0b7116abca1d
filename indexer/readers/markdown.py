"""Markdown and MDX pages, `SKILL.md` guides among them."""

import re
from pathlib import Path

from indexer.markup.page import parse_page
from indexer.readers.page import Page, page_entries, setting
from indexer.sites.links import page_url, web_address
from indexer.sites.site import FrontMatter
from indexer.sites.source_file import SourceFile
from indexer.sources.front_matter import split_front_matter
from search.files import read_text
from search.index.model import Entry
from search.index.urls import split_anchor

_SKILL = "SKILL.md"
_CANONICAL_KEYS = ("canonical", "canonical_url", "canonicalurl", "canonical-url", "online version")
_CANONICAL_LINE = re.compile(
    r"^canonical(?: page| url)?: *<?(https?://[^\s>]+)>? *$", re.IGNORECASE | re.MULTILINE
)
_CANONICAL_LINE_WITHIN = 2000


def read_markdown(file: SourceFile) -> list[Entry]:
    front, body, first_line = split_front_matter(file.text, file, file.path)
    return markdown_entries(
        file, file.site.settings_of(file, front) if file.place else front, body, first_line
    )


def markdown_entries(file: SourceFile, front: FrontMatter, body: str, first_line: int) -> list[Entry]:
    url = page_url(file, front)
    stated = web_address(setting(front, *_CANONICAL_KEYS))
    end_of_opening = body.find("\n", _CANONICAL_LINE_WITHIN - 1)
    if line := _CANONICAL_LINE.search(body, 0, end_of_opening if end_of_opening > 0 else len(body)):
        body = body[: line.start()] + body[line.end() :]
        stated = stated or web_address(line[1])
    nodes = parse_page(body, file, front, first_line)
    page = Page(split_anchor(stated or url)[0], nodes, front=front, generates_ids=True)
    entries = page_entries(file, page)
    if skill_folder := _skill_folder(file):
        _mark_as_skill(file, skill_folder, entries)
    return entries


def _skill_folder(file: SourceFile) -> Path | None:
    folders = (file.root / parent for parent in file.relative.parents)
    return next((folder for folder in folders if file.has_neighbour(folder / _SKILL)), None)


def _mark_as_skill(file: SourceFile, folder: Path, entries: list[Entry]) -> None:
    front, _, _ = split_front_matter(read_text(folder / _SKILL), file, folder / _SKILL)
    for entry in entries:
        entry.skill = setting(front, "name") or folder.resolve().name
        entry.skill_file = file.path.relative_to(folder).as_posix()
        if entry.skill_file == _SKILL and entry.pieces:
            entry.skill_description = setting(front, "description")
            front.pop("description", None)
