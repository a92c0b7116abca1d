"""Paragraphs, fences and tables, where generators accept more than CommonMark's rules for them do."""

import re
from itertools import pairwise
from typing import cast

from markdown_it import MarkdownIt, rules_block
from markdown_it.parser_block import RuleFuncBlockType

from indexer.document.tree import Code
from indexer.markup.markdown.includes import included_sample
from indexer.markup.markdown.rules import FIRST_CHARACTERS, INTERRUPTS, emit
from indexer.markup.markdown.state import State
from indexer.markup.markdown.tags import attributes

_UNDERLINE = re.compile(r"(=+|-+)[ \t]*")
_OPENING_FENCE = re.compile(r"(`{3,}+(?!.*`)|~{3,}+)(.*)")
# Converters from HTML glue the next paragraph's anchor to the fence, and authors a closing tag.
_CLOSING_FENCE = re.compile(r"(`{3,}+|~{3,}+)[ \t]*+(<a (?:id|name)=.*|</[A-Z]\w*>\s*|\{\{[<%] ?/.*)?")
_LANGUAGE = re.compile(r"[ \t{.]*+([\w+#-]*+)(?!=)(.*)")
_FILE_NAME = re.compile(r"\[([^\]]+)\]|^:(?!line-numbers|no-line)(\S+)")
_OPTIONS = re.compile(
    r"""[\w-]+=(?:"[^"]*"|'[^']*'|\{[^{}]*\}|\S*)|\{[^{}]*\}|\b(?:lines|wrap|expandable|twoslash)\b"""
)
_CELL_BORDER = re.compile(r"\|(?<!\\\|)")
_CODE_OR_BORDER = re.compile(r"`[^`]*`|(\|)(?<!\\\|)")
_RULE_ROW = re.compile(r"[|:\s]*+-{3}[-|:\s]*+")


def blocks_plugin(md: MarkdownIt) -> None:
    FIRST_CHARACTERS["fence"] = "`~"
    for rule, alt in ((paragraph, []), (fence, INTERRUPTS), (table, ["paragraph", "reference"])):
        md.block.ruler.at(rule.__name__, cast("RuleFuncBlockType", rule), {"alt": alt})
    md.block.ruler.disable("lheading")


def paragraph(state: State, line: int, _end: int, _silent: bool) -> bool:
    """Or an underlined heading. Inside a wrapper, a deeply indented block interrupts it too."""
    (interrupts,) = state.md.block.ruler.getRules("paragraph")
    parent, state.parentType = state.parentType, "paragraph"
    last, underline = line + 1, None
    while last < state.lineMax and not state.isEmpty(last):
        # A negative column marks a line that a quotation has already found to be lazy.
        if state.sCount[last] >= 0 and not state.is_code_block(last):
            underline = state.match(_UNDERLINE, last) if state.sCount[last] >= state.blkIndent else None
            if underline or interrupts(state, last, state.lineMax, True):
                break
        last += 1
    state.parentType = parent
    state.line = last + bool(underline)
    if underline:
        state.push("heading_open", "h1" if underline[1][0] == "=" else "h2", 1)
    state.push("inline", "", 0).content = state.getLines(line, last, state.blkIndent, False).strip(" \t\n")
    if underline:
        state.push("heading_close", "", -1)
    return True


def fence(state: State, line: int, end: int, silent: bool) -> bool:
    opening = state.match(_OPENING_FENCE, line)
    if not opening or silent:
        return bool(opening)
    marker, info = opening.groups()
    column = state.sCount[line]
    deepest = max(column, state.blkIndent) + 3
    last, closing = line + 1, None
    while last < end and (state.sCount[last] >= state.blkIndent or state.isEmpty(last)):
        is_candidate = state.src.startswith(marker, state.start(last)) and state.sCount[last] <= deepest
        if is_candidate and (closing := state.match(_CLOSING_FENCE, last)):
            break
        last += 1
    text = state.code(line + 1, last, column)
    if info.strip() == "mdx-code-block":
        # Docusaurus unwraps these: they hide MDX from editors.
        state.context.first_line += line + 1
        State(text, state.context, state.tokens, state.level + 2).read_all()
        state.context.first_line -= line + 1
    else:
        emit(state, Code(included_sample(state, text, line), *_language_and_title(info, state)))
    if closing:
        state.resume_at(closing.end(1), last)
    else:
        state.line = last
    return True


def _language_and_title(info: str, state: State) -> tuple[str, str]:
    match = _LANGUAGE.match(info)
    language, rest = match.groups() if match else ("", info)
    if not rest.strip():
        return language, ""
    stated = attributes(rest) if "=" in rest else {}
    title = next(filter(None, map(stated.get, ("title", "filename", "tab", "label"))), "")
    words = _OPTIONS.sub("", rest)
    if not title and (name := _FILE_NAME.search(words)):
        title = name[1] or name[2]
    # Elsewhere, bare words are options for the highlighter.
    elif not title and (state.context.generator.titles_fences or state.open_tags["<CodeGroup"]):
        title = " ".join(words.split())
    return language, title


def table(state: State, line: int, end: int, silent: bool) -> bool:
    """The library's rule finds it, but would drop the cells of a row that is wider than the header."""
    if line + 1 >= end or not state.src.startswith(("|", "-", ":"), state.start(line + 1)):
        return False
    is_table = rules_block.table(state, line, end, True)
    if not is_table or silent:
        return is_table
    (interrupts,) = state.md.block.ruler.getRules("blockquote")
    last = line + 2
    while last < end and not state.isEmpty(last) and state.sCount[last] >= state.blkIndent:
        if state.is_code_block(last) or interrupts(state, last, end, True):
            break
        last += 1
    # Tables with no blank line between them are found as one, with rules among its rows.
    starts = [line]
    for at in range(line + 3, last):
        if at > starts[-1] + 2 and state.match(_RULE_ROW, at):
            starts.append(at - 1)
    for first, stop in pairwise([*starts, last]):
        header = _cells(state.text(first))
        rows = [_row(state.text(at), len(header)) for at in range(first + 2, stop)]
        state.push("table", "", 0).meta["rows"] = [header, *rows]
    state.line = last
    return True


def _row(text: str, width: int) -> list[str]:
    cells = _cells(text)
    if len(cells) > width:
        # Most often a code span holds a bar that is not escaped.
        escaped = _CODE_OR_BORDER.sub(lambda match: match[1] or _CELL_BORDER.sub(r"\\|", match[0]), text)
        cells = _cells(escaped)
    return cells if len(cells) <= width else [*cells[: width - 1], " ".join(cells[width - 1 :])]


def _cells(text: str) -> list[str]:
    cells = _CELL_BORDER.split(text.strip().removeprefix("|"))
    if len(cells) > 1 and not cells[-1]:
        cells.pop()
    return [cell.strip().replace("\\|", "|") for cell in cells]
