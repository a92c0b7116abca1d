"""reStructuredText pages."""

from indexer.readers.page import Page, page_entries
from indexer.sites.links import page_url
from indexer.sites.source_file import SourceFile
from search.index.model import Entry


def read_rst(file: SourceFile) -> list[Entry]:
    # Importing docutils takes a tenth of a second, which other projects need not pay.
    from indexer.markup.sphinx.rst import parse_rst

    nodes, scope = parse_rst(file)
    url = page_url(file, scope.front)
    scope.report_autodoc()
    return page_entries(file, Page(url, nodes, front=scope.front))
