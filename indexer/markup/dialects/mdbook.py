"""mdBook's hidden lines of code, its helpers, and the fences of mdbook-admonish."""

import re

from markdown_it import MarkdownIt

from indexer.document.nodes import walk
from indexer.document.tree import Admonition, Code, Node
from indexer.markup.markdown.document import Flavour
from indexer.markup.markdown.include_forms import Include
from indexer.markup.markdown.includes import include
from indexer.markup.markdown.rules import add_block_rule, emit, nested
from indexer.markup.markdown.state import Context, State

_HELPER = re.compile(r"\{\{\s*#(title|playground)\s+(\S+).*\}\}[ \t]*")
_ADMONISH = re.compile(r"(`{3,}|~{3,}) *admonish\b *(\w+\b(?!=))?(.*)")
_HIDDEN_RUST = re.compile(r"^[ \t]*#(?: .*)?(?:\n|\Z)", re.MULTILINE)


def _plugin(md: MarkdownIt) -> None:
    add_block_rule(md, mdbook_helper, "{")
    add_block_rule(md, mdbook_admonish, "`~")


def mdbook_helper(state: State, line: int, _end: int, silent: bool) -> bool:
    match = state.match(_HELPER, line)
    if match and not silent:
        if match[1] == "playground":
            include(state, Include(match[2], is_code=True), line)
        state.line = line + 1
    return bool(match)


def mdbook_admonish(state: State, line: int, end: int, silent: bool) -> bool:
    match = state.match(_ADMONISH, line)
    if match and not silent:
        closers = (at for at in range(line + 1, end) if state.text(at).rstrip() == match[1])
        last = next(closers, end)
        title = "".join(re.findall(r'"([^"]*)"', match[3])[:1])
        body = nested(state, state.code(line + 1, last, state.sCount[line]), line + 1)
        emit(state, Admonition((match[2] or "note").lower(), title, body))
        state.line = min(last + 1, end)
    return bool(match)


def _hide_lines(nodes: list[Node], page: Context) -> list[Node]:
    assert page.file is not None
    prefixes = page.file.site.variables["hidelines"]
    for node in walk(nodes):
        if not isinstance(node, Code):
            continue
        if prefix := prefixes.get(node.language):
            node.text = re.sub(rf"(?m)^[ \t]*{re.escape(prefix)}.*\n?", "", node.text)
        elif node.language in ("rust", "rs"):
            node.text = re.sub(r"(?m)^([ \t]*)##", r"\1#", _HIDDEN_RUST.sub("", node.text))
    return nodes


MDBOOK = Flavour(_plugin, _hide_lines)
