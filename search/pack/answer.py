"""An answer, with what it was made from."""

from dataclasses import dataclass, field

from search.index.model import EntryNumber
from search.pack.draft import Draft
from search.pack.excerpt import Excerpt
from search.pack.formats import Content
from search.rank.candidates import Candidate
from search.rank.ranking import Ranking
from search.rank.scoring import Shares


@dataclass
class Answer(Content):
    text: str = ""
    tokens: int = 0
    ranking: Ranking | None = None
    # Each excerpt's entry, and what it was made from.
    shown: list[Candidate] = field(default_factory=list)
    drafts: list[Draft] = field(default_factory=list)
    # The entries that `more` names.
    leads: list[EntryNumber] = field(default_factory=list)
    # How sure the ranking was of those that were taken whole.
    sureness: dict[Candidate, float] = field(default_factory=dict)
    # For want of room: an entry's number and the tokens that its next pieces needed.
    missed: list[tuple[EntryNumber, int]] = field(default_factory=list)

    @property
    def best_first(self) -> list[Excerpt]:
        excerpts = dict(zip(self.shown, self.excerpts, strict=True))
        return list(filter(None, map(excerpts.get, self.ranking.order))) if self.ranking else []

    @property
    def relevance(self) -> list[float]:
        """Each excerpt's share of the best score."""
        return self.ranking.relevance[self.shown].tolist() if self.ranking else []

    @property
    def shares(self) -> list[Shares]:
        return [self.ranking.shares(each) for each in self.shown] if self.ranking else []
