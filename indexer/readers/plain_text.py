"""Plain text, where short title-like lines divide the sections."""

import re

from indexer import pieces
from indexer.markup.headings import Heading
from indexer.markup.sections import Section
from indexer.readers.llms_full import read_llms_full
from indexer.readers.page import Page, page_entries
from indexer.sites.links import page_link
from indexer.source_file import PassedOver, SourceFile
from search.index.model import Entry

_NOT_DOCUMENTATION = re.compile(r"licen[cs]e|notice|copying|robots|requirements|constraints|cmakelists", re.I)
_ITEM = re.compile(r" *(?:[-*•·–]|(\d{1,9})[.)])\s+")
_BEFORE_ITEM = re.compile(r"\n(?= *(?:[-*•·–]|\d+[.)])\s)")
_UNDERLINE = re.compile(r"\n[=~-]{3,}$")
_TITLE = re.compile(r"(?:\d+(?:\.\d+)*[.)]? +)?[^\W\d_][^\n={}|/\\]{0,78}(?<![.,;:!。，：])")
_LONGEST_TITLE_WORDS = 10


def read_text(file: SourceFile) -> list[Entry]:
    name = file.relative.name.lower()
    if name.startswith("llms") and (name != "llms.txt" or file.required):
        return read_llms_full(file)
    if name == "llms.txt":
        raise PassedOver("a list of links, not a page")
    if _NOT_DOCUMENTATION.match(name) and not file.required:
        raise PassedOver("not documentation")
    blocks = [block.strip() for block in re.split(r"\n\s*\n", file.text) if block.strip()]
    sections = [Section()]
    for position, block in enumerate(blocks, start=1):
        is_next_step = position > 1 and _follows(block, blocks[position - 2]) and bool(sections[-1].pieces)
        if position < len(blocks) and not is_next_step and _is_title(block, blocks[position]):
            title = pieces.one_line(_UNDERLINE.sub("", block))
            sections.append(Section(Heading(1 if position == 1 else 2, title, title, title)))
            continue
        for paragraph in _BEFORE_ITEM.split(block):
            item = _ITEM.match(paragraph)
            marker = item and (f"{item[1]}. " if item[1] else "- ")
            sections[-1].pieces += pieces.prose(paragraph[item.end() if item else 0 :], marker)
    return page_entries(file, Page(page_link(file), sections, [""] * len(sections)))


def _follows(block: str, previous: str) -> bool:
    this, last = _ITEM.match(block), _ITEM.match(previous)
    return bool(this and last and this[1] and last[1] and int(this[1]) == int(last[1]) + 1)


def _is_title(block: str, following: str) -> bool:
    if _UNDERLINE.search(block) and block.count("\n") == 1:
        return True
    is_short = _TITLE.fullmatch(block) and len(block.split()) <= _LONGEST_TITLE_WORDS
    # Numbered lines that follow one another are steps.
    return bool(is_short) and not block[0].islower() and not (_ITEM.match(block) and _ITEM.match(following))
