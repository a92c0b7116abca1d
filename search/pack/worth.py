"""What each piece of an entry is worth to the answer, for each token that it costs.

Worth follows from the score, so that the best match has 1. The rules here say where a reader wants the lines
of an entry in another order than their scores give. `--explain` shows the result.
"""

import math
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from search import weights
from search.index.model import ERROR, Form, Role
from search.rank.arrays import Flags, Floats
from search.rank.candidates import Candidate
from search.rank.ranking import Ranking

# The lines of an entry that is named outright come before any that is only ranked, and its essentials first.
NAMED, _ESSENTIAL = 2, 5
_OF_A_CALL = (Role.SUMMARY, Role.REQUIRED, Role.ACCESS, Role.EXAMPLE)


@dataclass
class Scored:
    """All the pieces of one entry. Those outside the passages that were scored have 0."""

    candidate: Candidate
    rows: NDArray[Any]
    relevance: Floats
    # The share of the query that each one's own words hold.
    match: Floats
    # Whether it is in a sample that could only be shown in part.
    is_too_long: Flags

    def opens_a_line_of(self, *roles: Role) -> Flags:
        has_role = np.logical_or.reduce([self.rows["role"] == each.value for each in roles])
        opens: Flags = has_role & (self.rows["form"] != Form.CONTINUATION)
        return opens


def worth_of_entry(ranking: Ranking, candidate: Candidate) -> float:
    """That of its best line. The broader the question, the more operations are worth a brief."""
    sharpness = weights.SHARPNESS
    if ranking.found.is_operation[candidate]:
        sharpness = weights.BROAD_SHARPNESS + (sharpness - weights.BROAD_SHARPNESS) * ranking.focus
    return math.exp(sharpness * (ranking.relevance[candidate] - 1))


def worth_of_pieces(ranking: Ranking, pieces: Scored) -> Floats:
    worth: Floats = np.exp(weights.SHARPNESS * (pieces.relevance - 1))
    of_entry = worth_of_entry(ranking, pieces.candidate)
    if ranking.found.is_operation[pieces.candidate]:
        worth = _of_an_operation(ranking, pieces, worth, of_entry)
    elif not ranking.found.entry_rows["is_card"][pieces.candidate]:
        # A part of a sample is of less use than a whole one.
        worth[pieces.is_too_long] *= weights.CUT_SAMPLE
    elif ranking.relevance[pieces.candidate] < 1:
        # A schema is all detail.
        worth *= _share_of_details(ranking, of_entry)
    return _of_a_named_entry(ranking, pieces, worth) if pieces.candidate in ranking.pinned else worth


def _of_an_operation(ranking: Ranking, pieces: Scored, by_score: Floats, of_brief: float) -> Floats:
    """Many operations get their first line, and only the best get their details."""
    # No call can be written without its required inputs, so they are worth as much as any detail.
    worth = np.where(pieces.opens_a_line_of(Role.REQUIRED), by_score.max(), by_score)
    # The best match can be called before another gets its details.
    if ranking.relevance[pieces.candidate] == 1:
        worth[pieces.opens_a_line_of(*_OF_A_CALL)] = weights.BEST_CALL
        worth[pieces.rows["role"] == Role.OPENING] = by_score.max()
    worth *= _share_of_details(ranking, of_brief)
    worth[0] = of_brief
    return worth


def _share_of_details(ranking: Ranking, of_brief: float) -> float:
    """As focus falls, details give way to more briefs."""
    return float(np.exp(weights.DETAIL_DECAY * (ranking.focus - 1)) * of_brief**2)


def _of_a_named_entry(ranking: Ranking, pieces: Scored, unnamed: Floats) -> Floats:
    """Its lines come in their order, unless the rest of the query points to some of them."""
    is_essential = pieces.opens_a_line_of(*_OF_A_CALL)
    is_error = ranking.found.entry_rows["kind"][pieces.candidate] == ERROR
    if is_error or ranking.query.mentions.is_only_names:
        asked = np.zeros(len(unnamed))
    elif ranking.found.entry_rows["is_card"][pieces.candidate]:
        asked = _asked_lines(ranking, pieces, is_essential)
    else:
        asked = unnamed
    worth = np.where(is_essential, _ESSENTIAL, NAMED + asked) + 1 / (1 + np.arange(len(unnamed)))
    # Past its cause and next call, an error's text competes with the other matches.
    return np.where(is_error & (pieces.rows["tokens_before"] >= weights.ERROR_TOKENS), unnamed, worth)


def _asked_lines(ranking: Ranking, pieces: Scored, is_essential: Flags) -> Floats:
    """From 0 to 2 for each piece of a card. The heads of those lines come before their descriptions."""
    opens_line = pieces.rows["form"] != Form.CONTINUATION
    opens_line[0] = True
    lines = np.maximum.reduceat(np.where(is_essential, 0, pieces.match), np.flatnonzero(opens_line))
    shares = lines[opens_line.cumsum() - 1] / (lines.max() or 1)
    if ranking.query.code_language:
        shares[pieces.rows["language"] > 0] = 1
    return np.where(shares >= weights.ASKED_LINE, shares + np.where(opens_line, 1, 0.5), 0)
