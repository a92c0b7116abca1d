"""Plain Markdown, divided at its headings into sections of pieces."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import pairwise
from typing import Any

from markdown_it import MarkdownIt
from markdown_it.token import Token

from indexer import pieces
from indexer.markup import inline
from indexer.markup.headings import ANCHOR_TAG, Heading
from indexer.markup.limits import TooDeepError as TooDeepError
from search.index.model import Piece

MAX_NESTING = 40
_ALERT = re.compile(r"\[!([A-Za-z]+)\]")
_RULE = re.compile("[-:]+")
_ANCHOR_MARK = re.compile("\ue000([^\ue001]*)\ue001")


def anchor_mark(name: str) -> str:
    """Stands for `<a id>` in text whose tags have been removed."""
    return f"\ue000{name}\ue001"


@dataclass
class Table:
    header: list[str]
    rows: list[list[str]]
    span: slice  # of the section's pieces


@dataclass
class Section:
    """The first section of a page has no heading."""

    heading: Heading | None = None
    # The id of an anchor in or just before the heading, and those in the text.
    stated_anchor: str = ""
    other_anchors: list[str] = field(default_factory=list)
    pieces: list[Piece] = field(default_factory=list)
    tables: list[Table] = field(default_factory=list)
    links: list[str] = field(default_factory=list)

    def add_table(self, header: list[str], rows: list[list[str]]) -> None:
        start = len(self.pieces)
        self.pieces += pieces.table(header, rows)
        self.tables.append(Table(header, rows, slice(start, len(self.pieces))))


def _block_parser(*disabled: str) -> MarkdownIt:
    # Inline parsing halves the speed, so it is left to the text that needs it.
    options = {"html": False, "maxNesting": 2 * MAX_NESTING + 2}
    return MarkdownIt("commonmark", options).enable("table").disable(["inline", "text_join", *disabled])


_MARKDOWN, _MDX = _block_parser(), _block_parser("code")


def split_sections(markdown: str, *, indented_code: bool = True) -> list[Section]:
    env: dict[str, Any] = {}
    tokens = (_MARKDOWN if indented_code else _MDX).parse(markdown, env)
    return _Splitter(env).split(iter(tokens))


class _Splitter:
    def __init__(self, env: dict[str, Any]) -> None:
        self._env = env
        self._sections = [Section()]
        self._trailing_anchor = ""
        # The marker of each open list item, until its first text takes it.
        self._markers: list[str | None] = []
        self._next_numbers: list[int] = []

    def split(self, tokens: Iterator[Token]) -> list[Section]:
        for token in tokens:
            section = self._sections[-1]
            if token.level > 2 * MAX_NESTING:
                raise TooDeepError(MAX_NESTING)
            match token.type:
                case "inline":
                    self._paragraph(token.content)
                case "heading_open":
                    self._heading(int(token.tag[1]), next(tokens).content)
                case "fence" | "code_block":
                    section.pieces += pieces.code(token.content, token.info)
                    self._trailing_anchor = ""
                case "table_open":
                    self._table(tokens)
                case "ordered_list_open":
                    self._next_numbers.append(int(token.attrs.get("start", 1)))
                case "ordered_list_close":
                    self._next_numbers.pop()
                case "list_item_open" if token.info:
                    # Authors often number every step `1.` and let the renderer count.
                    self._markers.append(f"{self._next_numbers[-1]}. ")
                    self._next_numbers[-1] += 1
                case "list_item_open":
                    self._markers.append("- ")
                case "list_item_close":
                    self._markers.pop()
        return self._sections

    def _heading(self, level: int, source: str) -> None:
        own = ANCHOR_TAG.findall(source) + _ANCHOR_MARK.findall(source)
        heading = Heading.parse(level, _ANCHOR_MARK.sub("", source), self._env)
        self._sections.append(Section(heading, own[0] if own else self._trailing_anchor, own[1:]))
        self._trailing_anchor = ""

    def _paragraph(self, source: str) -> None:
        text = self._text(source)
        if alert := _ALERT.match(text):
            text = f"{alert[1].capitalize()}:{text[alert.end() :]}"
        marker = None
        if self._markers:
            marker = "  " * (len(self._markers) - 1) + (self._markers[-1] or "  ")
        if found := pieces.prose(text, marker):
            self._sections[-1].pieces += found
            if self._markers:
                self._markers[-1] = None

    def _table(self, tokens: Iterator[Token]) -> None:
        rows: list[list[str]] = []
        while (token := next(tokens)).type != "table_close":
            if token.type == "tr_open":
                rows.append([])
            elif token.type == "inline":
                rows[-1].append(self._text(token.content).strip())
        # Tables with no blank line between them are parsed as one, with rules among its rows.
        rules = [
            at for at, row in enumerate(rows) if at > 1 and _RULE.fullmatch("".join(row)) and "---" in row[0]
        ]
        for start, end in pairwise([1, *rules, len(rows) + 1]):
            self._sections[-1].add_table(rows[start - 1], rows[start + (start > 1) : end - 1])

    def _text(self, source: str) -> str:
        section = self._sections[-1]
        self._trailing_anchor = ""
        if "\ue000" in source and (anchors := _ANCHOR_MARK.findall(source)):
            section.other_anchors += anchors
            self._trailing_anchor = anchors[-1] if source.endswith("\ue001") else ""
            source = _ANCHOR_MARK.sub("", source)
        return inline.clean(source, self._env, section.links)
