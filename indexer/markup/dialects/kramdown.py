"""Jekyll's Markdown: kramdown's attribute lists on a line of their own, after Liquid has run."""

import re

from markdown_it import MarkdownIt

from indexer.markup.markdown.components import CALLOUTS
from indexer.markup.markdown.document import Flavour
from indexer.markup.markdown.rules import add_block_rule, wrap_paragraph
from indexer.markup.markdown.state import State
from indexer.markup.markdown.tags import Syntax, Tag
from indexer.sites.site import FrontMatter
from indexer.sites.source_file import SourceFile

_ATTRIBUTE_LIST = re.compile(r"\{:([^{}]*)\}[ \t]*")
_END_OF_COMMENT = r"\{:/(?:comment)?\}"


def _plugin(md: MarkdownIt) -> None:
    add_block_rule(md, kramdown_attributes, "{")


def kramdown_attributes(state: State, line: int, end: int, silent: bool) -> bool:
    """A list belongs to the block that it touches. Most change nothing, and are left to the usual rule."""
    start = state.start(line)
    if state.src.startswith("{::comment}", start) and (closer := state.search(_END_OF_COMMENT, start)):
        if not silent:
            state.resume_at(min(closer.end(), state.eMarks[end - 1]), line)
        return True
    match = state.match(_ATTRIBUTE_LIST, line)
    if not match or silent:
        return bool(match)
    follows_block = line > 0 and not state.isEmpty(line - 1) and bool(state.tokens)
    last = state.tokens[-1].type if follows_block else ""
    kind = next((each for each in re.findall(r"[a-z]+", match[1]) if each in CALLOUTS), "")
    if last == "heading_close" and (name := re.search(r"#([\w-]+)", match[1])):
        state.tokens[-2].content += f" {{#{name[1]}}}"
    elif last.endswith("list_close") and match[1].split()[:1] == ["toc"]:
        del state.tokens[_opener(state) :]
    elif kind and last in ("inline", "blockquote_close"):
        first = _opener(state)
        state.push("container_open", "", 1).meta["tag"] = Tag(Syntax.INDENTED, kind)
        state.tokens.insert(first, state.tokens.pop())
        state.push("container_close", "", -1)
    elif kind and line + 1 < end and not state.isEmpty(line + 1):
        state.line = line + 1
        wrap_paragraph(state, kind, end)
        return True
    else:
        return False
    state.line = line + 1
    return True


def _opener(state: State) -> int:
    """Where the last block starts among the tokens."""
    depth = 0
    for at in reversed(range(len(state.tokens))):
        depth += state.tokens[at].nesting
        if not depth:
            return at
    return 0


def _prepare(text: str, file: SourceFile, front: FrontMatter) -> str:
    if front.get("render_with_liquid") is False or ("{{" not in text and "{%" not in text):
        return text
    # Importing the library takes a tenth of a second, which other sites need not pay.
    from indexer.markup.dialects.liquid import rendered

    return rendered(text, file, front)


KRAMDOWN = Flavour(_plugin, prepare=_prepare)
