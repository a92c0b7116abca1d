"""An excerpt in the making."""

from dataclasses import dataclass

from search.index.model import Entry, Piece
from search.index.tokens import TokenCounter
from search.pack.excerpt import Excerpt, join_pieces
from search.pack.headers import Costs, Header


@dataclass
class Draft:
    entry: Entry
    costs: Costs
    # The numbers of all its pieces.
    whole: range
    header: Header
    relevance: float
    pieces: dict[int, Piece]

    def excerpt(self, counter: TokenCounter) -> Excerpt:
        title, url = self.header.texts(self.entry, self.costs, counter)
        return Excerpt(self.entry.kind, title, url, join_pieces(self.pieces, self.whole))
