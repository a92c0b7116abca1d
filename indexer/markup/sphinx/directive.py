"""A directive as either syntax writes it, and small ways to make nodes."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Protocol

from indexer.document.tree import Anchor, Inline, Node, Paragraph
from indexer.markup.sphinx.scope import Scope

_OPTION = re.compile(r":([\w-]+):(?:\s+(.*)|$)")


class DirectiveSyntax(Protocol):
    """reStructuredText or MyST: how the text inside a directive is read."""

    scope: Scope

    def blocks(self, text: str, line: int) -> list[Node]: ...

    def inline(self, text: str) -> Inline: ...


@dataclass(frozen=True)
class Directive:
    name: str
    argument: str
    options: dict[str, str]
    body: str
    line: int
    body_line: int
    syntax: DirectiveSyntax

    @property
    def scope(self) -> Scope:
        return self.syntax.scope

    def children(self) -> list[Node]:
        return self.syntax.blocks(self.body, self.body_line) if self.body else []

    def content(self, skipped_words: int = 0) -> list[Node]:
        """For a directive whose text may start on its first line."""
        first = "".join(self.argument.split(None, skipped_words)[skipped_words:])
        return self.syntax.blocks(f"{first}\n\n{self.body}", self.line) if first else self.children()

    def title(self) -> Inline:
        return self.syntax.inline(self.argument)


Handler = Callable[[Directive], list[Node]]


def split_options(lines: Sequence[str]) -> tuple[list[str], dict[str, str]]:
    """The lines that are no options, and the options."""
    others: list[str] = []
    options: dict[str, list[str]] = {}
    value: list[str] | None = None
    for line in lines:
        if option := _OPTION.match(line):
            value = options[option[1].lower()] = [option[2] or ""]
        elif value is not None and line.startswith(" "):
            value.append(line)
        else:
            value = None
            others.append(line)
    return others, {name: " ".join(map(str.strip, parts)).strip() for name, parts in options.items()}


def paragraph(content: Inline) -> list[Node]:
    return [Paragraph(content)] if any(content) else []


def led_by(lead: Inline, nodes: list[Node]) -> list[Node]:
    """The lead goes into the first paragraph, so that no answer parts them."""
    first = next((node for node in nodes if not isinstance(node, Anchor)), None)
    if not isinstance(first, Paragraph):
        return [Paragraph(lead), *nodes]
    first.content = [*lead, " ", *first.content]
    return nodes
