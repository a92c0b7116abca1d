"""`[text]{.class}`, which Pandoc and MDC share."""

import re

from markdown_it.rules_inline import StateInline

from indexer.document.tree import Anchor
from indexer.markup.markdown.rules import emit_inline, inline_of

_SPAN = re.compile(r"\[((?:[^\[\]]|\[[^\[\]]{0,400}+\]){0,2000}+)\]\{([^{}]{0,1000}+)\}")


def bracketed_span(state: StateInline, silent: bool) -> bool:
    # While a link's text is scanned, a match would count as a link inside that link.
    match = not silent and state.src[state.pos] == "[" and _SPAN.match(state.src, state.pos, state.posMax)
    if not match:
        return False
    anchors = map(Anchor, re.findall(r"(?<!\S)#([\w-]+)", match[2]))
    emit_inline(state, *anchors, *inline_of(state, match[1]))
    state.pos = match.end()
    return True
