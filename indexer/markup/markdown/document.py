"""Parses one page, or one description."""

from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

from markdown_it import MarkdownIt

from indexer.document.tree import Node
from indexer.markup.markdown.builder import build
from indexer.markup.markdown.mkdocstrings import warn_of_documented_objects
from indexer.markup.markdown.parser import parser
from indexer.markup.markdown.state import Context, State
from indexer.sites.source_file import SourceFile


class Flavour(NamedTuple):
    """A language that is built on Markdown, such as MyST."""

    dialect: Callable[[MarkdownIt], None] | None = None
    # Runs once the whole page is read.
    finish: Callable[[list[Node], Context], list[Node]] | None = None
    # What the generator does to the text of a page or an include, with its front matter, before it parses it.
    prepare: Callable[[str, SourceFile, Mapping[str, Any]], str] | None = None
    has_indented_code: bool = True


PLAIN = Flavour()


def parse_markdown(
    text: str,
    file: SourceFile | None = None,
    *,
    front: Mapping[str, Any] | None = None,
    first_line: int = 1,
    has_indented_code: bool = True,
    is_comment: bool = False,
    flavour: Flavour = PLAIN,
) -> list[Node]:
    """Without a file, nothing is included and no generator's own syntax is run."""
    is_mdx = file is not None and (file.path.suffix.lower() == ".mdx" or file.site.is_mdx)
    context = Context(
        parser(flavour.dialect),
        parser(flavour.dialect, reads_emphasis=True),
        file,
        dict(front or {}),
        is_mdx=is_mdx,
        has_indented_code=has_indented_code and flavour.has_indented_code and not is_mdx,
        is_comment=is_comment,
        paths=[file.path] if file else [],
        first_line=first_line,
        prepare=flavour.prepare,
    )
    nodes = build(State(context.prepared(text), context, []).read_all(), context)
    if flavour.finish:
        nodes = flavour.finish(nodes, context)
    warn_of_documented_objects(context)
    # The context and its environment refer to each other, which would keep the file in memory.
    context.env.clear()
    return nodes
