"""Admonitions and tabs that are marked by punctuation: `:::`, `///`, `!!!`, `===` and `> [!NOTE]`."""

import re

from markdown_it import MarkdownIt, rules_block

from indexer.markup.markdown.components import is_known_name
from indexer.markup.markdown.rules import add_block_rule, emit_tag
from indexer.markup.markdown.state import State
from indexer.markup.markdown.tags import Syntax, Tag, attributes

_FENCED = re.compile(r"(?::{3,}+|/{3,}+(?!\S))[ \t]*+([\w.-]*+)[ \t|]*+(.*)")
_BRACED = re.compile(r"\{([^{}]*)\}$")
_CLASS = re.compile(r"(?<!\S)\.(?:callout-)?([\w-]+)")
_ID = re.compile(r"(?<!\S)#([\w-]+)")
_OPTION = re.compile(r"(type|open|new|select|attrs|markdown): *(.*)")
_INDENTED = re.compile(r'(?:!!!|\?\?\?\+?)[ \t]*+([^\W\d][\w-]*+|(?="))(.*)|===([+!]{0,2})[ \t]++(".*)')
_ALERT = re.compile(r"\[!([A-Za-z]+)\][-+]?")
_DOCFX_TAB = re.compile(r"#{1,6} +\[([^\[\]]+)\]\(#tab/[^()]*\)[ \t]*|(?:---|\*\*\*)[ \t]*")
_END_OF_TAB = Tag(Syntax.INDENTED, "tab", closes=True)
_OTHER_KINDS = ("abstract", "example", "question", "quote", "summary", "todo")
# Docfx writes its embeds and its layout in the same way.
_NO_ALERTS = ("include", "div", "video", "code")


def containers_plugin(md: MarkdownIt) -> None:
    add_block_rule(md, fenced_container, ":/")
    add_block_rule(md, indented_container, "!?=")
    add_block_rule(md, quotation, ">")
    add_block_rule(md, docfx_tab, "#-*")


def fenced_container(state: State, line: int, end: int, silent: bool) -> bool:
    """One line that opens or closes.

    The library's container rule looks ahead for its closing line, and would find one inside a sample.
    """
    match = state.match(_FENCED, line)
    if not match:
        return False
    syntax, name, rest = Syntax(match[0][0]), match[1], match[2].rstrip()
    closes = not (name or rest) or (name.endswith("-end") and not rest.strip(":"))
    if syntax is Syntax.SLASHES and not (
        state.open_tags[syntax] if closes else state.search(r"(?m)^[ \t>]*+/{3,}+[ \t]*$", match.end())
    ):
        return False
    if silent:
        return True
    tag = Tag(syntax, "", closes=True) if closes else _opening(syntax, name, rest)
    state.line = line + 1
    while (
        syntax is Syntax.SLASHES and state.line < end and state.sCount[state.line] >= state.sCount[line] + 4
    ):
        if not (option := state.match(_OPTION, state.line)):
            break
        tag.attributes[option[1]] = option[2].strip()
        state.line += 1
    emit_tag(state, tag)
    return True


def _opening(syntax: Syntax, name: str, rest: str) -> Tag:
    is_empty = rest.endswith(":::")
    title = rest.rstrip(": \t") if is_empty else rest
    values: dict[str, str] = {}
    if braced := _BRACED.search(title):
        title = title[: braced.start()].rstrip()
        values = attributes(braced[1]) | {"id": "".join(_ID.findall(braced[1])[:1])}
        name = name or "".join(_CLASS.findall(braced[1])[:1])
    if name == "html" or re.match(r'[\w-]+="', title):
        title, values = "", values | attributes(title)
    if title:
        values["title"] = title[1:-1] if title[0] + title[-1] in ('""', "[]") else title
    return Tag(syntax, name.lower(), values, is_empty=is_empty)


def indented_container(state: State, line: int, end: int, silent: bool) -> bool:
    """The library's admonition rule has no tabs, and ends at two blank lines, even inside a sample."""
    match = state.match(_INDENTED, line)
    if not match or silent:
        return bool(match)
    name, title = ("tab", match[4]) if match[4] else (match[1].lower() or "note", match[2])
    if match[1] and _is_sentence(name, title.strip()):
        name, title = "note", match[1] + title
    elif title.count('"') > 1:
        title = title[title.index('"') + 1 : title.rindex('"')]
    tag = Tag(
        Syntax.INDENTED, name, {"title": title.strip(), "new": "true" if "!" in (match[3] or "") else ""}
    )
    state.push("container_open", "", 1).meta["tag"] = tag
    first = state.skipEmptyLines(line + 1)
    state.line = line + 1
    if first < end and state.sCount[first] > state.sCount[line]:
        outer, state.blkIndent = state.blkIndent, min(state.sCount[first], state.sCount[line] + 4)
        # Unlike in a list, a line that is not indented is never a lazy continuation.
        last = first
        while last < end and (state.sCount[last] >= state.blkIndent or state.isEmpty(last)):
            last += 1
        line_max, state.lineMax = state.lineMax, last
        state.md.block.tokenize(state, first, last)
        state.blkIndent, state.lineMax, state.line = outer, line_max, last
    state.push("container_close", "", -1)
    return True


def _is_sentence(first_word: str, rest: str) -> bool:
    """In `!!! Never run this`, the first word is no kind of admonition."""
    is_usual = re.fullmatch(r'(?:inline(?: end)?\s*)?(?:".*")?|[a-z -]*".*"', rest)
    return not (is_usual or is_known_name(first_word) or first_word in _OTHER_KINDS)


def quotation(state: State, line: int, end: int, silent: bool) -> bool:
    """One that starts with `[!NOTE]` is an alert."""
    opener, margin = len(state.tokens), state.margin
    if silent:
        return True
    rules_block.blockquote(state, line, end, False)
    state.margin = margin
    first = state.tokens[opener + 1]
    alert = _ALERT.match(first.content) if first.type == "inline" else None
    if alert and alert[1].lower() not in _NO_ALERTS:
        state.tokens[opener].meta["tag"] = Tag(Syntax.INDENTED, alert[1].lower())
        first.content = first.content[alert.end() :].lstrip()
    return True


def docfx_tab(state: State, line: int, _end: int, silent: bool) -> bool:
    """`# [Label](#tab/id)` opens a tab. The next one, or a rule, closes it."""
    match = state.match(_DOCFX_TAB, line)
    if not (match and (match[1] or state.open_tags[_END_OF_TAB.key])):
        return False
    if not silent:
        state.line = line + 1
        emit_tag(state, _END_OF_TAB)
        if match[1]:
            emit_tag(state, Tag(Syntax.INDENTED, "tab", {"title": match[1]}))
    return True
