"""MkDocs' API references: `::: module.name` blocks, and `[text][module.name]` cross-references."""

import re

from markdown_it import MarkdownIt
from markdown_it.rules_inline import StateInline

from indexer.document.nodes import inline_text
from indexer.document.tree import Anchor, Heading, Link, Paragraph
from indexer.markup.markdown.components import is_known_name
from indexer.markup.markdown.rules import add_block_rule, context, emit, emit_inline, inline_of
from indexer.markup.markdown.state import Context, State
from search.index.model import reference_to

_BLOCK = re.compile(r"(#{0,6}) ?:::[ \t]+([^\W\d][\w.:/-]*)[ \t]*")
# `grid[row][column]` is no reference.
_REFERENCE = re.compile(r"(?<![\w\]])\[((?:[^\[\]`]|`[^`]*+`){1,400}+)\]\[((?:[^\W\d][\w.:/#-]{0,400}+)?)\]")
_LINES = "mkdocstrings"


def mkdocstrings_plugin(md: MarkdownIt) -> None:
    add_block_rule(md, documented_object, ":#")
    md.inline.ruler.after("link", "cross_reference", cross_reference)


def documented_object(state: State, line: int, end: int, silent: bool) -> bool:
    """Only its name is known without the code. The indented lines below it are options."""
    match = state.match(_BLOCK, line)
    hashes, name = match.groups() if match else ("", "")
    if not ("." in name or (name and state.context.generator.has_mkdocs_syntax and not is_known_name(name))):
        return False
    if not silent:
        state.env.setdefault(_LINES, []).append(state.context.first_line + line)
        if hashes:
            emit(state, Heading(len(hashes), name, name, name, anchor=name))
        emit(state, Paragraph([Anchor(name), f"`{name}`"]))
        last = line + 1
        while last < end and (state.isEmpty(last) or state.sCount[last] > state.sCount[line]):
            last += 1
        state.line = last
    return True


def warn_of_documented_objects(page: Context) -> None:
    if page.file and (lines := page.env.get(_LINES)):
        blocks = "1 mkdocstrings block was" if len(lines) == 1 else f"{len(lines)} mkdocstrings blocks were"
        page.file.warn(
            f"{blocks} passed over: the text comes from the code. The built HTML has it.", lines[0]
        )


def cross_reference(state: StateInline, silent: bool) -> bool:
    # While a link's text is scanned, a match would count as a link inside that link.
    if silent or state.src[state.pos] != "[" or not context(state).generator.has_mkdocs_syntax:
        return False
    match = _REFERENCE.match(state.src, state.pos, state.posMax)
    if match:
        text = inline_text(inline_of(state, match[1]))
        name = match[2] or "-".join(text.strip("`*").split())
        emit_inline(state, Link(text, reference_to(*dict.fromkeys([name, name.lower()]))))
        state.pos = match.end()
    return bool(match)
