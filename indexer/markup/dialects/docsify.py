"""Docsify's `!>` and `?>` callouts, and its embedded files."""

import re

from markdown_it import MarkdownIt

from indexer.markup.markdown.document import Flavour
from indexer.markup.markdown.excerpts import Selection
from indexer.markup.markdown.include_forms import Include
from indexer.markup.markdown.includes import include
from indexer.markup.markdown.rules import add_block_rule, wrap_paragraph
from indexer.markup.markdown.state import State

_CALLOUTS = {"!>": "warning", "?>": "tip"}
_EMBED = re.compile(r"""\[[^\]]*\]\((\S+)\s+["'](:include\b[^"']*)["']\)[ \t]*""")
_NO_TEXT = re.compile(r":type=(?:iframe|video|audio)|\.(?:html?|mp[34]|ogg)\s")


def _plugin(md: MarkdownIt) -> None:
    add_block_rule(md, docsify_callout, "!?", interrupts=False)
    add_block_rule(md, docsify_embed, "[")


def docsify_callout(state: State, line: int, end: int, _silent: bool) -> bool:
    start = state.start(line)
    kind = _CALLOUTS.get(state.src[start : start + 2])
    if kind:
        state.resume_at(start + 2, line)
        wrap_paragraph(state, kind, end)
    return bool(kind)


def docsify_embed(state: State, line: int, _end: int, silent: bool) -> bool:
    match = state.match(_EMBED, line)
    if match and not silent:
        path, options = match.groups()
        if ":type=code" in options or not _NO_TEXT.search(f"{path} {options}"):
            fragment = "".join(re.findall(r":fragment=(\S+)", options)[:1])
            include(state, Include(path, Selection(fragment), is_code=":type=code" in options), line)
        state.line = line + 1
    return bool(match)


DOCSIFY = Flavour(_plugin)
