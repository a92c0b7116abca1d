"""An excerpt in the making."""

from dataclasses import dataclass

from search.index.model import Label, Piece
from search.index.tokens import TokenCounter
from search.pack.excerpt import Excerpt, join_pieces
from search.pack.headers import Costs, Header


@dataclass(slots=True)
class Draft:
    label: Label
    costs: Costs
    # The numbers of all its pieces.
    whole: range
    header: Header
    relevance: float
    pieces: dict[int, Piece]

    def excerpt(self, counter: TokenCounter) -> Excerpt:
        title, url = self.header.texts(self.label, self.costs, counter)
        return Excerpt(self.label.kind, title, url, join_pieces(self.pieces, self.whole))
