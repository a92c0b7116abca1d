"""markdown-it with the dialects, and with each line offered only to the rules for its first character."""

from collections.abc import Callable
from functools import cache
from typing import cast

from markdown_it import MarkdownIt, rules_block
from markdown_it.parser_block import RuleFuncBlockType
from markdown_it.ruler import Ruler

from indexer.document.limits import TooDeepError, TooManyError
from indexer.markup.markdown.blocks import blocks_plugin
from indexer.markup.markdown.containers import containers_plugin
from indexer.markup.markdown.elements import elements_plugin
from indexer.markup.markdown.extras import extras_plugin
from indexer.markup.markdown.includes import includes_plugin
from indexer.markup.markdown.mdx import mdx_plugin
from indexer.markup.markdown.mkdocstrings import mkdocstrings_plugin
from indexer.markup.markdown.rules import FIRST_CHARACTERS, INTERRUPTS, BlockRule
from indexer.markup.markdown.state import MAX_BLOCKS, MAX_LEVEL, MAX_NESTING, State
from indexer.markup.markdown.templates import templates_plugin

# Where two read the same line, the earlier one has it.
_DIALECTS = (
    blocks_plugin,
    includes_plugin,
    mkdocstrings_plugin,
    containers_plugin,
    mdx_plugin,
    templates_plugin,
    elements_plugin,
    extras_plugin,
)


@cache
def parser(first_dialect: Callable[[MarkdownIt], None] | None, *, reads_emphasis: bool = False) -> MarkdownIt:
    # Past its own limit the library drops text without a word, so ours must come first.
    md = MarkdownIt("commonmark", {"html": False, "maxNesting": MAX_LEVEL + 4}).enable("table")
    md.disable(["code", "html_block", "html_inline", *([] if reads_emphasis else ["emphasis"])])
    # Targets are never rendered, so they need no escaping.
    md.normalizeLink = str  # type: ignore[method-assign,assignment]
    if first_dialect:
        md.use(first_dialect)
    for dialect in _DIALECTS:
        md.use(dialect)
    md.block.ruler = _ByFirstCharacter(md.block.ruler)
    return md


class _ByFirstCharacter(Ruler[RuleFuncBlockType]):
    """Stands for each chain of rules with one rule, which picks among them."""

    def __init__(self, ruler: Ruler[RuleFuncBlockType]) -> None:
        super().__init__()
        names = dict(zip(ruler.getRules(""), ruler.get_active_rules(), strict=True))
        self._chains = {}
        for chain in ("", *INTERRUPTS):
            rules = [(rule, FIRST_CHARACTERS.get(names[rule])) for rule in ruler.getRules(chain)]
            table = {
                character: [rule for rule, first in rules if first is None or character in set(first)]
                for character in {"", *"".join(FIRST_CHARACTERS.values())}
            }
            picker = _interrupter(table) if chain else _reader(table)
            self._chains[chain] = [cast("RuleFuncBlockType", picker)]

    def getRules(self, chainName: str = "") -> list[RuleFuncBlockType]:  # noqa: N802, N803
        return self._chains[chainName]


def _reader(table: dict[str, list[RuleFuncBlockType]]) -> BlockRule:
    others = table[""]

    def read_block(state: State, line: int, end: int, _silent: bool) -> bool:
        if state.level > MAX_LEVEL:
            raise TooDeepError(MAX_NESTING)
        if len(state.tokens) > MAX_BLOCKS:
            raise TooManyError("blocks", MAX_BLOCKS)
        state.margin = min(state.margin, state.sCount[line])
        if state.is_code_block(line):
            return _indented_code(state, line, end)
        # A rule that ends within the line leaves the rest of it to the others.
        while state.line == line:
            for rule in table.get(state.src[state.bMarks[line] + state.tShift[line]], others):
                if rule(state, line, end, False):
                    break
        return True

    return read_block


def _indented_code(state: State, line: int, end: int) -> bool:
    outer, state.blkIndent = state.blkIndent, max(state.blkIndent, state.margin)
    rules_block.code(state, line, end, False)
    state.blkIndent = outer
    return True


def _interrupter(table: dict[str, list[RuleFuncBlockType]]) -> BlockRule:
    others = table[""]

    def interrupts(state: State, line: int, end: int, _silent: bool) -> bool:
        start = state.bMarks[line] + state.tShift[line]
        for rule in table.get(state.src[start : start + 1], others):
            if rule(state, line, end, True):
                return not state.is_code_block(line)
        return False

    return interrupts
