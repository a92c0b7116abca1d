"""The Markdown or HTML that specs and catalogues hold in their description fields."""

import re
from functools import lru_cache
from inspect import cleandoc

from indexer.document import pieces
from indexer.document.rendering import node_pieces
from indexer.markup.markdown.document import parse_markdown
from search.index.model import Form, Piece

_HAS_MARKUP = re.compile(r"[\n<\[\\]|&#?\w+;|^\W")


def description(value: object) -> list[Piece]:
    return list(_pieces(value)) if isinstance(value, str) else []


def description_line(value: object) -> str:
    """A description run into one line, for a parameter or a field."""
    found = description(value)
    return pieces.one_line(" ".join(each.text for each in found if each.form != Form.FENCE))


# Specs repeat the same descriptions through their references.
@lru_cache(maxsize=4096)
def _pieces(text: str) -> tuple[Piece, ...]:
    if not _HAS_MARKUP.search(text):
        return tuple(pieces.prose(text))
    # Docstrings indent their prose, so indentation does not mean code here.
    return tuple(node_pieces(parse_markdown(cleandoc(text), has_indented_code=False)))
