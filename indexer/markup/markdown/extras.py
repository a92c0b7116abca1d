"""Attribute lists, footnotes, abbreviations, definition lists, and markers for a table of contents."""

import re

from markdown_it import MarkdownIt
from markdown_it.rules_inline import StateInline
from mdit_py_plugins.deflist import deflist_plugin
from mdit_py_plugins.footnote import footnote_plugin
from mdit_py_plugins.footnote.index import footnote_def

from indexer.document.tree import Anchor, Paragraph
from indexer.markup.markdown.rules import add_block_rule, emit, emit_inline
from indexer.markup.markdown.state import State

# The library's rule takes any `{word}` for attributes, and not the `{: …}` of Python-Markdown and kramdown.
_ATTRIBUTES = r"""\{(?::[^{}\n]*+|[ \t]*+(?:[.#][^\W\d]|[\w-]++=["'\w])[^{}\n]*+)\}"""
_INLINE_ATTRIBUTES = re.compile(
    rf"(?:(?<=[)\]`*_])|(?<=>)(?=\{{:)){_ATTRIBUTES}|(?<=\s)(?=\{{(?::? ?#[^\W\d]|: ?\.)){_ATTRIBUTES}$"
)
_MARKER = re.compile(rf"(?:\[\[?_?(?i:toc)_?\]\]?|(?=\{{[:.# ]){_ATTRIBUTES})[ \t]*")
_ABBREVIATION = re.compile(r"\*\[([^\[\]]+)\]: *([^*]*)")
_ID = re.compile(r"""[{:\s](?:#|id=["']?)([^\s"'}]+)""")


def extras_plugin(md: MarkdownIt) -> None:
    md.use(deflist_plugin).use(footnote_plugin, inline=False, move_to_end=False)
    md.block.ruler.disable("footnote_def")
    add_block_rule(md, footnote, "[")
    add_block_rule(md, abbreviation, "*")
    add_block_rule(md, marker_line, "[{")
    md.inline.ruler.push("attribute_list", attribute_list)


def footnote(state: State, line: int, end: int, silent: bool) -> bool:
    """The library's rule, measured from the footnote's own column, which a wrapper may have moved."""
    outer, state.blkIndent = state.blkIndent, max(state.blkIndent, min(state.margin, state.sCount[line]))
    is_footnote = footnote_def(state, line, end, silent)
    state.blkIndent = outer
    return is_footnote


def abbreviation(state: State, line: int, _end: int, silent: bool) -> bool:
    match = state.match(_ABBREVIATION, line)
    if match and not silent:
        emit(state, Paragraph([f"{match[1]}: {match[2]}"]))
        state.line = line + 1
    return bool(match)


def marker_line(state: State, line: int, _end: int, silent: bool) -> bool:
    match = state.match(_MARKER, line)
    if match and not silent:
        emit(state, *map(Anchor, _ID.findall(match[0])))
        state.line = line + 1
    return bool(match)


def attribute_list(state: StateInline, silent: bool) -> bool:
    match = state.src[state.pos] == "{" and _INLINE_ATTRIBUTES.match(state.src, state.pos, state.posMax)
    # After a bracket that is only text, the braces are text too.
    if not match or (state.pending.endswith((")", "]")) and not silent):
        return False
    if not silent:
        emit_inline(state, *map(Anchor, _ID.findall(match[0])))
    state.pos = match.end()
    return True
