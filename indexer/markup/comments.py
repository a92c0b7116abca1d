"""The markup in a package's comments, which belongs to no site."""

from functools import cache, cached_property

from indexer.document.limits import LimitError
from indexer.document.tree import Code, Node
from indexer.markup.markdown.document import parse_markdown
from indexer.markup.markdown.mkdocstrings import with_doctests_fenced
from indexer.markup.sphinx.rst import Definitions, RstReader
from indexer.markup.sphinx.scope import Scope
from indexer.sites.source_file import SourceFile


class CommentMarkup:
    """A comment that is past a limit stays as it is written, so that it cannot cost the whole package."""

    def __init__(self, file: SourceFile) -> None:
        self._file = file
        # Overrides, twins and shared parameters repeat much of a package's text.
        self.markdown, self.rst = cache(self._read_markdown), cache(self._read_rst)

    def _read_markdown(self, text: str) -> list[Node]:
        try:
            return parse_markdown(with_doctests_fenced(text), is_comment=True)
        except LimitError:
            return [Code(text)]

    def _read_rst(self, text: str) -> list[Node]:
        try:
            return self._rst.blocks(text, 1)
        except LimitError:
            del self._rst
            return [Code(text)]

    @cached_property
    def _rst(self) -> RstReader:
        scope = Scope(self._file, is_comment=True)
        # Authors of docstrings mostly put code between single backticks.
        scope.default_role = "code"
        return RstReader(scope, Definitions())
