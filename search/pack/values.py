"""What each token of a candidate piece is worth to the answer."""

import numpy as np

from search import weights
from search.index.model import ERROR, OPERATION, Form, Role
from search.index.tables import Integers
from search.rank.arrays import Flags, Floats
from search.rank.ranking import Ranking

# Above the value of any piece that is only ranked, and again above the rest of a named entry.
PINNED, _ESSENTIAL = 2, 5
_ERROR_TOKENS = 100
# A line is asked about if it holds this share of what the best line holds of the query.
_ASKED = 0.5


def densities(ranking: Ranking) -> Floats:
    found, policy = ranking.found, ranking.policy
    values: Floats = np.exp(weights.SHARPNESS * np.minimum(ranking.scores.of_pieces / policy.best - 1, 0))
    if np.count_nonzero(found.entry_rows["is_card"]):
        _favour_briefs(values, ranking)
    for entry in policy.pinned:
        _pin(values, ranking, entry)
    return values * policy.allows_piece


def _favour_briefs(values: Floats, ranking: Ranking) -> None:
    """Many operations get their first line, and only the best get their details. A schema is all detail."""
    found, relevance, focus = ranking.found, ranking.relevance, ranking.focus
    sharpness = weights.BROAD_SHARPNESS + (weights.SHARPNESS - weights.BROAD_SHARPNESS) * focus
    briefs = np.exp(sharpness * (relevance - 1))
    details = np.exp(weights.DETAIL_DECAY * (focus - 1)) * briefs**2
    # No call can be written without these, so they are worth as much as the best of the other details.
    roles, opens_line = found.piece_rows["role"], found.piece_rows["form"] != Form.CONTINUATION
    is_needed = (roles == Role.REQUIRED) & opens_line
    values[is_needed] = np.maximum.reduceat(values, found.entry_starts)[found.piece_entry[is_needed]]
    # The best match can be called before another gets its details.
    is_best = (found.is_operation & (relevance >= 1))[found.piece_entry]
    values[is_best & opens_line & (roles >= Role.REQUIRED) & (roles <= Role.EXAMPLE)] = weights.BEST_CALL
    # A schema that is the best match must still lead.
    is_detailed = found.entry_rows["is_card"] & (found.is_operation | (relevance < 1))
    values *= np.where(is_detailed, details, 1.0)[found.piece_entry]
    values[found.entry_starts[found.is_operation]] = briefs[found.is_operation]


def _pin(values: Floats, ranking: Ranking, entry: int) -> None:
    """Its lines come before all others: in order, unless the rest of the query points to some of them."""
    found = ranking.found
    own = (found.piece_entry == entry).nonzero()[0]
    is_in_order = ranking.query.mentions.is_only_names
    if found.entry_rows["kind"][entry] == ERROR:
        # Past its cause and next call, an error's text competes with the rest.
        own, is_in_order = own[: found.piece_costs[own].cumsum().searchsorted(_ERROR_TOKENS) + 1], True
    roles, forms = found.piece_rows["role"][own], found.piece_rows["form"][own]
    is_essential = (roles >= Role.SUMMARY) & (roles <= Role.EXAMPLE) & (forms != Form.CONTINUATION)
    is_operation = found.entry_rows["kind"][entry] == OPERATION
    wanted = 0 if is_in_order else _asked_about(ranking, own, is_essential) if is_operation else values[own]
    values[own] = np.where(is_essential, _ESSENTIAL, PINNED + wanted) + 1 / (1 + found.piece_places[own])


def _asked_about(ranking: Ranking, own: Integers, is_essential: Flags) -> Floats:
    """From 0 to 2 for each piece of a card. The heads of those lines come before their descriptions."""
    rows = ranking.found.piece_rows[own]
    opens_line = rows["form"] != Form.CONTINUATION
    opens_line[0] = True
    lines = np.maximum.reduceat(ranking.piece_match[own] * ~is_essential, opens_line.nonzero()[0])
    shares = lines[opens_line.cumsum() - 1] / (lines.max() or 1)
    if ranking.query.code_language:
        shares[rows["language"] > 0] = 1
    asked: Floats = (shares >= _ASKED) * (shares + 0.5 + 0.5 * opens_line)
    return asked
