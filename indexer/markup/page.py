"""A Markdown page, in the flavour that its site writes."""

from collections.abc import Mapping
from typing import Any

from indexer.document.tree import Node
from indexer.markup.dialects.docfx import DOCFX
from indexer.markup.dialects.docsify import DOCSIFY
from indexer.markup.dialects.fern import FERN
from indexer.markup.dialects.gitbook import GITBOOK
from indexer.markup.dialects.hugo import HUGO
from indexer.markup.dialects.kramdown import KRAMDOWN
from indexer.markup.dialects.mdbook import MDBOOK
from indexer.markup.dialects.mdc import MDC
from indexer.markup.dialects.mintlify import MINTLIFY
from indexer.markup.dialects.quarto import QUARTO
from indexer.markup.markdown.document import PLAIN, Flavour, parse_markdown
from indexer.markup.sphinx.myst import finish_myst, myst_plugin
from indexer.sites.source_file import SourceFile

# By the name that a generator gives as its `flavour`.
FLAVOURS = {
    "": PLAIN,
    "docfx": DOCFX,
    "docsify": DOCSIFY,
    "fern": FERN,
    "gitbook": GITBOOK,
    "hugo": HUGO,
    "kramdown": KRAMDOWN,
    "mdbook": MDBOOK,
    "mdc": MDC,
    "mintlify": MINTLIFY,
    "quarto": QUARTO,
    "myst": Flavour(myst_plugin, finish_myst),
}


def parse_page(text: str, file: SourceFile, front: Mapping[str, Any], first_line: int) -> list[Node]:
    return parse_markdown(text, file, front=front, first_line=first_line, flavour=FLAVOURS[file.site.flavour])


def prepared_html(text: str, file: SourceFile, front: Mapping[str, Any]) -> str:
    """A generator treats the text of a page that is written in HTML as it does that of any other."""
    prepare = FLAVOURS[file.site.flavour].prepare
    return prepare(text, file, front) if prepare else text
