"""Joins the scores of a query and of its alternatives, each of which is ranked on its own."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from search import weights
from search.rank.arrays import Floats
from search.rank.evidence import Evidence
from search.rank.scoring import Scores

# A query that only names an entry holds no word of any passage.
_LEAST_SAY = 0.001


@dataclass
class Phrasing:
    """The query, or one of its alternatives."""

    evidence: Evidence
    scores: Scores
    is_guess: bool

    @property
    def text(self) -> str:
        return self.evidence.query.text

    @property
    def say(self) -> float:
        """A phrasing counts as far as some passage holds it, so a guess at words that the docs lack fades."""
        return max(self.evidence.focus, _LEAST_SAY) * (weights.ALTERNATIVE if self.is_guess else 1.0)

    @cached_property
    def votes(self) -> Floats:
        """Each entry's share of this phrasing's best score. A guess pins nothing, but backs what it names."""
        votes: Floats = self.scores.of_entries / self.scores.of_entries.max()
        if self.is_guess:
            votes[self.evidence.found.among(self.evidence.query.mentions.pinned)] = 1
        return votes


def fused_scores(phrasings: list[Phrasing]) -> Floats:
    """For each piece. The phrasings' votes add up for its entry, within which the strongest counts most."""
    found = phrasings[0].evidence.found
    of_entries = np.sum([each.say * each.votes for each in phrasings], axis=0)
    backing = [each.say * each.scores.of_pieces / each.scores.of_pieces.max() for each in phrasings]
    of_pieces = np.linalg.norm(backing, weights.BACKING_NORM, axis=0)
    fused: Floats = (
        of_pieces * (of_entries / np.maximum.reduceat(of_pieces, found.entry_starts))[found.piece_entry]
    )
    return fused
