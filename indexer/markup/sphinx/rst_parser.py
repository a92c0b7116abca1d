"""Docutils' parser, made to report directives, roles and titles as they are written.

It runs no directive, so it opens no file and no address, and its global registries play no part.
"""

import re
from functools import cache
from itertools import pairwise
from types import SimpleNamespace
from typing import Any

from docutils import frontend, nodes, statemachine, utils
from docutils.parsers.rst import Parser, states

from indexer.document.limits import TooDeepError, check_length
from indexer.markup.sphinx.scope import MAX_NESTING

MAX_LINES = 100_000
_LINES_A_PART = 2000
# Docutils takes quadratic time over the markup of one paragraph, so a long one is read in parts.
_PART_OF_TEXT = re.compile(r".{1,4000}\Z|.{1,4000}\n|.{1,4000} |.{4000}", re.DOTALL)
_DIRECTIVE = re.compile(r"\.\. +(?:\|(?P<defines>[^|]+)\| +)?(?P<name>\w[\w.+:-]*?) ?::(?: +|$)")


class WrittenDirective(nodes.Element):
    """Has `name`, `lines` and `line`; and `defines`, if it is the value of a substitution."""


class WrittenRole(nodes.TextElement):
    """Has `name`."""


class WrittenTitle(nodes.TextElement):
    """Has the `style` of its adornment."""


class _Inliner(states.Inliner):
    def init_customizations(self, settings: Any) -> None:
        if not hasattr(self, "patterns"):
            # Docutils can make the patterns only in its own class. What it sets up besides them
            # finds addresses in prose, which are already the text to show.
            plain = states.Inliner()
            plain.init_customizations(settings)
            self.patterns = plain.patterns

    def parse(self, text: str, lineno: int, memo: Any, parent: Any) -> Any:
        found: list[nodes.Node] = []
        for part in _PART_OF_TEXT.findall(text):
            has_markup = re.search(r"[`*_|\\]", part)
            found += super().parse(part, lineno, memo, parent)[0] if has_markup else [nodes.Text(part)]
        return found, []

    def interpreted(self, rawsource: str, text: str, role: str, lineno: int) -> Any:
        return [WrittenRole(rawsource, text, name=role)], []


class _AsWritten:
    """Overrides for every state of the parser."""

    state_machine: Any
    parent: Any
    inline_text: Any

    def __init__(self, *arguments: Any, **keywords: Any) -> None:
        super().__init__(*arguments, **keywords)
        self.nested_sm_cache = _IDLE_MACHINES
        self.nested_sm_kwargs = {"state_classes": list(_STATES.values()), "initial_state": "Body"}

    def section(self, title: str, source: str, style: Any, lineno: int, messages: Any) -> None:
        self.parent += WrittenTitle(title, "", *self.inline_text(title, lineno)[0], style=style)

    def explicit_construct(self, match: re.Match[str]) -> Any:
        found = _DIRECTIVE.match(match.string)
        if found is None or found["name"].startswith("_"):
            return super().explicit_construct(match)  # type: ignore[misc]
        line = self.state_machine.abs_line_number()
        block, _, _, blank_finish = self.state_machine.get_first_known_indented(found.end(), strip_top=False)
        written = WrittenDirective(name=found["name"].lower(), lines=list(block), line=line)
        written["defines"] = found["defines"]
        return [written], blank_finish

    def explicit_list(self, blank_finish: bool) -> None:
        """Only checks the spacing of what follows, at the price of a new state machine."""

    def nested_list_parse(self, *arguments: Any, **keywords: Any) -> Any:
        # Making all the states for each list would take a third of the time.
        if (state := keywords.get("initial_state")) in _STATES:
            needed = {state, keywords.get("blank_finish_state") or state}
            keywords["state_machine_kwargs"] = {"state_classes": [_STATES[name] for name in needed]}
        return super().nested_list_parse(*arguments, **keywords)  # type: ignore[misc]


_STATES = {each.__name__: type(each.__name__, (_AsWritten, each), {}) for each in states.state_classes}
_IDLE_MACHINES: list[Any] = []


@cache
def _settings() -> Any:
    settings = frontend.get_default_settings(Parser)
    settings.report_level = settings.halt_level = utils.Reporter.SEVERE_LEVEL + 1
    return settings


def _starts_of_parts(lines: list[str]) -> list[int]:
    """Docutils copies the rest of its input for each list, so a very long page is read in parts.

    A part starts at a directive or an underlined title if it can, since no list or table runs across those.
    """
    starts = [0]
    for at in range(_LINES_A_PART, len(lines) - 1):
        length = at - starts[-1]
        if length >= _LINES_A_PART and not lines[at - 1] and lines[at][:1].strip():
            is_boundary = lines[at].startswith(".. ") or re.fullmatch(r"([^\w\s])\1{3,}", lines[at + 1])
            if is_boundary or length >= 2 * _LINES_A_PART:
                starts.append(at)
    return starts


class RstParser:
    def __init__(self) -> None:
        self._machine: Any = states.RSTStateMachine(list(_STATES.values()), "Body")
        self._inliner = _Inliner()

    def blocks(self, text: str, line: int) -> nodes.document:
        check_length(text, MAX_LINES)
        lines = statemachine.string2lines(text, convert_whitespace=True)
        document = utils.new_document("", _settings())
        try:
            for start, end in pairwise([*_starts_of_parts(lines), len(lines)]):
                self._machine.run(lines[start:end], document, line - 1 + start, inliner=self._inliner)
        except RecursionError:
            raise TooDeepError(MAX_NESTING) from None
        return document

    def inline(self, text: str) -> list[nodes.Node]:
        document = utils.new_document("", _settings())
        self._inliner.init_customizations(document.settings)
        memo = SimpleNamespace(document=document, language=None)
        return list(self._inliner.parse(text, 1, memo, document)[0])
