"""What the rules know while one page is parsed."""

import re
from bisect import bisect_left
from collections import Counter
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any

from markdown_it import MarkdownIt
from markdown_it.rules_block import StateBlock
from markdown_it.token import Token

from indexer.document.limits import check_length
from indexer.markup.markdown.tags import Tag, closing_keys, tag_at
from indexer.sites.site import Site
from indexer.sites.source_file import SourceFile

MAX_NESTING = 40
# The start and the end of each list, item and quotation count too.
MAX_BLOCKS = 1_000_000
# A list and its item are a level each.
MAX_LEVEL = 2 * MAX_NESTING
_MOST_LINES_OF_A_TAG = 30
# Text pasted from a web page has no-break spaces where a heading or an item needs a plain one.
_NO_BREAK_SPACE = re.compile(r"^([ \t]*+(?:#{1,6}|[-*+]|\d{1,9}[.)]))\xa0", re.MULTILINE)


@dataclass
class Context:
    parser: MarkdownIt
    # It also reads emphasis, which a title leaves out.
    heading_parser: MarkdownIt
    file: SourceFile | None = None
    front: Mapping[str, Any] = field(default_factory=dict)
    is_mdx: bool = False
    has_indented_code: bool = True
    # Whether the text is a comment in a package's code.
    is_comment: bool = False
    # The page, then each file that is being included into the one before it.
    paths: list[Path] = field(default_factory=list)
    # The line, in the last of those files, of the text that is being parsed.
    first_line: int = 1
    prepare: Callable[[str, SourceFile, Mapping[str, Any]], str] | None = None
    env: dict[str, Any] = field(default_factory=dict)
    # The keys of the tags that the page closes outside its code, and of those that are open at this point.
    closed: set[str] = field(default_factory=set)
    opened: Counter[str] = field(default_factory=Counter)
    # After a template tag or a script, `{{ name }}` is filled in by the generator and never shown.
    fills_expressions: bool = False
    is_in_raw: bool = False

    def __post_init__(self) -> None:
        self.env["context"] = self

    @property
    def generator(self) -> type[Site]:
        """It says which syntax is run. Text that is in no file has no generator's."""
        return type(self.file.site) if self.file else Site

    def prepared(self, text: str) -> str:
        return self.prepare(text, self.file, self.front) if self.prepare and self.file else text

    def warn(self, message: str, line: int = 0) -> None:
        """`line` counts from 0, in the text that is being parsed."""
        if self.file:
            self.file.warn(message, self.first_line + line, self.paths[-1])


class State(StateBlock):
    def __init__(self, text: str, context: Context, tokens: list[Token], level: int = 0) -> None:
        check_length(text)
        if "\r" in text or "\0" in text:
            text = re.sub(r"\r\n?", "\n", text).replace("\0", "\ufffd")
        self.verbatim = text = text if text.endswith("\n") else f"{text}\n"
        source = _NO_BREAK_SPACE.sub(r"\1 ", text) if "\xa0" in text else text
        super().__init__(source, context.parser, context.env, tokens)
        self.context = context
        self.level = level
        # Authors indent what a wrapper holds. Indented code is measured from where that starts.
        self.margin = 0
        self.open_tags: Counter[str] = Counter()
        self._searches: dict[str, tuple[int, re.Match[str] | None]] = {}

    @cached_property
    def closed_anywhere(self) -> set[str]:
        """Code counts here, so this only rules a tag out. `Context.closed` has the last word."""
        return closing_keys(self.src)

    def read_all(self) -> list[Token]:
        self.md.block.tokenize(self, 0, self.lineMax)
        return self.tokens

    def is_code_block(self, line: int) -> bool:
        column = self.sCount[line] - 4
        return column >= self.blkIndent and column >= self.margin and self.context.has_indented_code

    def start(self, line: int) -> int:
        return self.bMarks[line] + self.tShift[line]

    def text(self, line: int) -> str:
        return self.src[self.bMarks[line] + self.tShift[line] : self.eMarks[line]]

    def match(self, pattern: re.Pattern[str], line: int) -> re.Match[str] | None:
        """A match of the whole line, after its indentation."""
        return pattern.fullmatch(self.src, self.bMarks[line] + self.tShift[line], self.eMarks[line])

    def search(self, pattern: str, position: int) -> re.Match[str] | None:
        """The next match. Remembering it keeps a page of unclosed openers linear."""
        since, match = self._searches.get(pattern, (len(self.src) + 1, None))
        if position < since or (match and match.start() < position):
            match = re.compile(pattern).search(self.src, position)
            self._searches[pattern] = position, match
        return match

    def tag(self, line: int, end: int) -> tuple[Tag, int] | None:
        """The tag that starts the line, and the position after it."""
        start = self.start(line)
        if self.bMarks[line + 1] <= self.eMarks[line] + 1:
            tag = tag_at(self.src, start, self.eMarks[end - 1])
            return (tag, start + len(tag.source)) if tag else None
        # In a quotation, each of its lines has a marker in front.
        text = "\n".join(map(self.text, range(line, min(end, line + _MOST_LINES_OF_A_TAG))))
        if not (tag := tag_at(text, 0, len(text))):
            return None
        return tag, self.start(line + tag.source.count("\n")) + len(tag.source.rpartition("\n")[2])

    def through(self, position: int, line: int) -> str:
        """From this line to `position`, without what the lists and quotations around it put in front."""
        last = bisect_left(self.eMarks, position, line)
        text = self.code(line, last + 1, self.sCount[line])
        return text[: len(text) - 1 - (self.eMarks[last] - position)]

    def code(self, first: int, end: int, indent: int) -> str:
        source, self.src = self.src, self.verbatim
        text = self.getLines(first, end, indent, True)
        self.src = source
        return text

    def resume_at(self, position: int, line: int) -> None:
        """End the block that began on `line`. What is left of its last line starts the next block."""
        column = self.sCount[line]
        line = bisect_left(self.eMarks, position, line)
        position = self.skipSpaces(position)
        if position >= self.eMarks[line]:
            self.line = line + 1
        else:
            self.line, self.bMarks[line], self.tShift[line], self.sCount[line] = line, position, 0, column

    def open_margin(self) -> None:
        self.margin = max(self.margin, self.sCount[self.skipEmptyLines(self.line)])
