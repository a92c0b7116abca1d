"""A Markdown page, in the flavour that its site writes."""

from collections.abc import Mapping
from typing import Any

from indexer.document.tree import Node
from indexer.markup.markdown.document import Flavour, parse_markdown
from indexer.markup.sphinx.myst import finish_myst, myst_plugin
from indexer.sites.source_file import SourceFile

_MYST = Flavour(myst_plugin, finish_myst)


def parse_page(text: str, file: SourceFile, front: Mapping[str, Any], first_line: int) -> list[Node]:
    flavour = _MYST if file.site.is_myst else None
    return parse_markdown(text, file, front=front, first_line=first_line, flavour=flavour)
