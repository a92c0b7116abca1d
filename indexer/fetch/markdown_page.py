"""A page's Markdown, without what its host adds for agents."""

import re
from functools import cached_property

from httpx2 import URL
from markdown_it import MarkdownIt

from indexer.document.limits import LimitError
from indexer.document.nodes import walk
from indexer.document.rendering import node_pieces
from indexer.document.tree import Heading, Node
from indexer.fetch.addresses import all_resolved
from indexer.fetch.wording import Wording
from indexer.markup.markdown.document import parse_markdown
from indexer.readers.llms_full import outside_code

_FRONT_MATTER = re.compile(r"\s*+---\n(?:[^\n]*+\n){0,200}?---\n")
_TITLE_SETTING = re.compile(r"^title: *(.*)", re.MULTILINE)
_QUOTE = re.compile(r"(?:^>.*+\n?)++", re.MULTILINE)
# Mintlify, GitBook and Fern open each page with a quote that points to the site's index.
_BANNER = re.compile(r"(?i:documentation index|markdown index|clean markdown)")
_BANNER_WITHIN = 1000
_ADDITIONS = [
    re.compile(pattern, re.MULTILINE)
    for pattern in (
        # Mintlify's.
        r"^<AgentInstructions>(?s:.{0,10000}?)</AgentInstructions>\n?",
        r"^(?:Built with|This documentation is built and hosted on) \[Mintlify\].*+\s*+\Z",
        # GitBook's.
        r"^---\n++#++ Agent Instructions(?=: Querying This|\n++This documentation is published)(?s:.*+)",
        # vitepress-plugin-llms's.
        r"^Are you an LLM\? .{0,300}?(?:\.md|llms\.txt).*+\n?",
    )
]
_EXPORT = re.compile(r"^export (?:const \w+ = |(?:default )?function )", re.MULTILINE)
_LINK_ITEM = re.compile(r"\s*+(?:[-*+]|\d+\.) +\**\[[^\n]*\]\(")


class MarkdownPage:
    def __init__(self, served: str) -> None:
        text = _without_additions(served)
        self.text = text
        front = _FRONT_MATTER.match(text)
        self._front, self._body = (front[0], text[front.end() :]) if front else ("", text)

    @property
    def is_mdx(self) -> bool:
        """Mintlify puts the code of the components that a page uses in its Markdown."""
        return bool(outside_code(_EXPORT, self.text))

    @property
    def is_index(self) -> bool:
        """Whether it is, under its headings and its summary, little but a list of links."""
        lines = [line for line in self._body.split("\n") if line.strip() and line[0] not in "#>"]
        links = [line for line in lines if _LINK_ITEM.match(line)]
        return bool(links) and len(links) >= 0.8 * len(lines)

    @cached_property
    def headings(self) -> list[Heading]:
        return [node for node in walk(self._nodes) if isinstance(node, Heading)]

    @cached_property
    def wording(self) -> Wording:
        titles = [each.title for each in self.headings]
        stated = _TITLE_SETTING.search(self._front)
        has_h1 = bool(self.headings) and self.headings[0].level == 1
        title = stated[1] if stated and not has_h1 else next(iter(titles), "")
        try:
            texts = [each.text for each in node_pieces(self._nodes)]
        except LimitError:
            texts = []
        return Wording.of(title, " ".join([*titles, *texts]) or self._body)

    @cached_property
    def _nodes(self) -> list[Node]:
        try:
            return parse_markdown(self._body)
        except LimitError:
            return []  # the build names the limit


def markdown_links(text: str, url: URL) -> list[URL]:
    inline = (child for token in MarkdownIt().parse(text) for child in token.children or ())
    return all_resolved((str(each.attrs["href"]) for each in inline if each.type == "link_open"), url)


def _without_additions(served: str) -> str:
    quotes = (each for each in outside_code(_QUOTE, served) if each.start() < _BANNER_WITHIN)
    found = [each for each in quotes if _BANNER.search(each[0]) and "/llms.txt" in each[0]]
    found += [each for pattern in _ADDITIONS for each in outside_code(pattern, served)]
    kept, start = [], 0
    for match in sorted(found, key=re.Match.start):
        kept.append(served[start : match.start()])
        start = max(start, match.end())
    return "".join([*kept, served[start:]]).lstrip("\n")
