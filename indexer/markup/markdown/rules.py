"""What a dialect's rules are written with. A dialect is a markdown-it plugin."""

from collections.abc import Callable
from typing import cast

from markdown_it import MarkdownIt
from markdown_it.parser_block import RuleFuncBlockType
from markdown_it.rules_block import StateBlock
from markdown_it.rules_inline import StateInline

from indexer.document.tree import Anchor, Inline, Link, Node
from indexer.markup.markdown.builder import build
from indexer.markup.markdown.inline import read_inline
from indexer.markup.markdown.state import Context, State
from indexer.markup.markdown.tags import Syntax, Tag

BlockRule = Callable[[State, int, int, bool], bool]

INTERRUPTS = ["paragraph", "reference", "blockquote", "list"]
# By a block rule's name, the characters that its blocks start with. One that is not here is always tried.
FIRST_CHARACTERS = {"blockquote": ">", "hr": "*-_", "list": "*-+0123456789", "reference": "[", "heading": "#"}


def add_block_rule(
    md: MarkdownIt, rule: BlockRule, first_characters: str, *, interrupts: bool = True
) -> None:
    """Rules are tried in the order in which they are added, and before CommonMark's.

    A rule may end in the middle of a line, with `State.resume_at`.
    """
    FIRST_CHARACTERS[rule.__name__] = first_characters
    alt = INTERRUPTS if interrupts else []
    md.block.ruler.before("table", rule.__name__, cast("RuleFuncBlockType", rule), {"alt": alt})


def context(state: StateBlock | StateInline) -> Context:
    return cast("Context", state.env["context"])


def emit(state: StateBlock, *nodes: Node) -> None:
    state.push("nodes", "", 0).meta["nodes"] = nodes


def emit_tag(state: State, tag: Tag) -> None:
    """Call it once the state is past the tag."""
    state.push("tag", "", 0).meta["tag"] = tag
    if tag.closes:
        state.open_tags[tag.key] = max(0, state.open_tags[tag.key] - 1)
    elif not tag.is_empty:
        state.open_tags[tag.key] += 1
        state.open_margin()


def wrap_paragraph(state: State, kind: str, end: int) -> None:
    """Reads the lines from here to the next blank one as an admonition."""
    first = state.line
    # A sample may hold blank lines, so it is left to follow the admonition.
    stops = (at for at in range(first, end) if state.isEmpty(at) or state.text(at).startswith(("```", "~~~")))
    last = next(stops, end)
    state.push("container_open", "", 1).meta["tag"] = Tag(Syntax.INDENTED, kind)
    line_max, state.lineMax = state.lineMax, last
    state.md.block.tokenize(state, first, last)
    state.lineMax, state.line = line_max, last
    state.push("container_close", "", -1)


def emit_inline(state: StateInline, *parts: str | Link | Anchor) -> None:
    state.push("parts", "", 0).meta["parts"] = parts


def nested(state: StateBlock, text: str, line: int = 0) -> list[Node]:
    """The nodes of Markdown that a rule has cut out, which began on `line`."""
    page = context(state)
    page.first_line += line
    tokens = State(text, page, [], state.level + 2).read_all()
    page.first_line -= line
    return build(tokens, page)


def inline_of(state: StateBlock | StateInline, text: str) -> Inline:
    return read_inline(text, context(state))
