"""An excerpt in the making."""

from dataclasses import dataclass
from typing import Any

from search.index.model import Entry, Piece
from search.index.tokens import TokenCounter
from search.pack.excerpt import Excerpt, join_pieces
from search.pack.headers import Header


@dataclass
class Draft:
    entry: Entry
    # Its row in the entries' table, and the numbers of all its pieces.
    row: Any
    whole: range
    header: Header
    relevance: float
    pieces: dict[int, Piece]

    def excerpt(self, counter: TokenCounter) -> Excerpt:
        title, url = self.header.texts(self.entry, self.row, counter)
        return Excerpt(self.entry.kind, title, url, join_pieces(self.pieces, self.whole))
