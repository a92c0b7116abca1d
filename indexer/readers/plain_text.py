"""Plain text, where short title-like lines divide the sections."""

import re
from itertools import groupby
from textwrap import dedent

from indexer.document import pieces
from indexer.document.limits import check_length
from indexer.document.nodes import inline_text
from indexer.document.tree import Code, Heading, ItemList, Node, Paragraph
from indexer.readers.llms_full import read_llms_full
from indexer.readers.page import Page, page_entries
from indexer.sites.links import page_link
from indexer.sites.source_file import SourceFile
from indexer.sources.tree_file import PassedOver
from search.index.model import Entry

_NOT_DOCUMENTATION = re.compile(r"licen[cs]e|notice|copying|robots|requirements|constraints|cmakelists", re.I)
_ITEM = re.compile(r"[ \t]*(?:[-*•·–]|(\d{1,9})[.)])\s+")
_BEFORE_ITEM = re.compile(r"\n(?=[ \t]*(?:[-*•·–]|\d+[.)])\s)")
_UNDERLINED = re.compile(r"(?:[=~-]{3,}\n)?(?![=~-]{3})([^\n]+)\n *[=~-]{3,}(?:\n|$)")
_TITLE = re.compile(r"(?:\d+(?:\.\d+)*[.)]? +)?[^\W\d_][^\n={}|/\\]{0,78}(?<![.,;:!。，：])")
_LONGEST_TITLE_WORDS = 10
_DEEPEST_TITLE = 6
_DEEPEST_LIST = 10
_CODE_INDENT = 4


def read_text(file: SourceFile) -> list[Entry]:
    name = file.relative.name.lower()
    if name.startswith("llms") and (name != "llms.txt" or file.required):
        return read_llms_full(file)
    if name == "llms.txt":
        raise PassedOver("a list of links, not a page")
    if _NOT_DOCUMENTATION.match(name) and not file.required:
        raise PassedOver("not documentation")
    check_length(file.text)
    return page_entries(file, Page(page_link(file), _nodes(file.text)))


def _nodes(text: str) -> list[Node]:
    lines = "\n".join(line.rstrip() for line in text.split("\n"))
    blocks = [block.strip("\n") for block in lines.split("\n\n") if block.strip()]
    nodes: list[Node] = []
    # The lists that the next item may join, each with its indentation.
    lists: list[tuple[int, ItemList]] = []
    prose_indent = 0
    for block, following in zip(blocks, [*blocks[1:], ""], strict=False):
        last = nodes[-1] if nodes else None
        if _indent(block) >= prose_indent + _CODE_INDENT and not _ITEM.match(block) and _takes_code(last):
            nodes.append(Code(block))
            continue
        prose_indent = _indent(block)
        if underlined := _UNDERLINED.match(block):
            title, block = underlined[1], block[underlined.end() :]
        elif _is_title(block.strip(), following) and not any(_continues(block, each) for _, each in lists):
            title, block = block, ""
        else:
            title = ""
        if title := pieces.one_line(title):
            # A title with no text of its own encloses the next, and is found through it.
            level = min(last.level + 1, _DEEPEST_TITLE) if isinstance(last, Heading) else 2 if nodes else 1
            nodes.append(Heading(level, title, title, title))
            lists.clear()
        for paragraph in filter(None, _BEFORE_ITEM.split(block)):
            _add_paragraph(paragraph, nodes, lists)
    return _joined_code(nodes)


def _add_paragraph(text: str, nodes: list[Node], lists: list[tuple[int, ItemList]]) -> None:
    item = _ITEM.match(text)
    if not item:
        nodes.append(Paragraph([text]))
        lists.clear()
        return
    indent = _indent(text)
    while lists and (lists[-1][0] > indent or len(lists) > _DEEPEST_LIST):
        lists.pop()
    if lists and lists[-1][0] == indent and not _continues(text, lists[-1][1]):
        lists.pop()
    if not lists or lists[-1][0] < indent:
        opened = ItemList([], int(item[1]) if item[1] else None)
        (lists[-1][1].items[-1] if lists else nodes).append(opened)
        lists.append((indent, opened))
    lists[-1][1].items.append([Paragraph([text[item.end() :]])])


def _continues(text: str, items: ItemList) -> bool:
    item = _ITEM.match(text)
    expected = None if items.start is None else str(items.start + len(items.items))
    return item is not None and item[1] == expected


def _indent(block: str) -> int:
    return len(block[: len(block) - len(block.lstrip())].expandtabs(_CODE_INDENT))


def _takes_code(last: Node | None) -> bool:
    """Indentation alone may be a quotation; after a colon it is a sample."""
    return isinstance(last, Code) or (isinstance(last, Paragraph) and inline_text(last.content).endswith(":"))


def _joined_code(nodes: list[Node]) -> list[Node]:
    joined: list[Node] = []
    for is_code, group in groupby(nodes, key=lambda node: isinstance(node, Code)):
        run = list(group)
        samples = [each.text for each in run if isinstance(each, Code)]
        joined += [Code(dedent("\n\n".join(samples)))] if is_code else run
    return joined


def _is_title(block: str, following: str) -> bool:
    is_short = following and _TITLE.fullmatch(block) and len(block.split()) <= _LONGEST_TITLE_WORDS
    is_prose = block[:1].islower() or re.search(r"[^\W\d]{4}[.!?] ", block)
    # Numbered lines that follow one another are steps.
    return bool(is_short) and not is_prose and not (_ITEM.match(block) and _ITEM.match(following))
