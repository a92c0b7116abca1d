"""Turns scores into what the packer needs: a value per token for each piece."""

from dataclasses import dataclass

import numpy as np

from search import weights
from search.index.analysis import term_id
from search.index.model import KINDS
from search.index.snapshot import Integers, Snapshot
from search.query.interpretation import Interpretation
from search.rank.arrays import Floats
from search.rank.candidates import find_passages, find_quotations
from search.rank.matching import Matcher
from search.rank.scoring import Scores

_OPERATION = KINDS.index("operation")
# Once the entry asked for by name is answered, only close matches are worth the caller's tokens.
_NOISE_FLOOR_BESIDE_A_NAME = 0.6


@dataclass
class Ranking:
    entries: Integers
    # Relative to the best, which has 1. A pinned entry has more, and noise has 0.
    relevance: Floats
    # Where each entry's pieces start in the arrays below.
    entry_starts: Integers
    pieces: Integers
    piece_entry: Integers
    costs: Integers
    densities: Floats
    # Positions in `entries`.
    pinned: list[int]


def rank(snapshot: Snapshot, query: Interpretation, budget: int) -> Ranking | None:
    matcher = Matcher(query.concepts.found, snapshot.postings.size)
    matcher.unknown = query.concepts.typed - int((matcher._positions > 0).sum())
    quotations = find_quotations(snapshot, query)
    passages = find_passages(snapshot, query, matcher, budget, list(quotations))
    if not len(passages):
        return None
    scores = Scores(snapshot, matcher, passages)
    room = budget // 40 - len(scores.entries)
    top = scores.entries[scores.passage_entry[scores.passage_scores.argmax()]]
    if scores.focus < weights.SIB and room > 0 and snapshot.entries["kind"][top] == 0:
        sib = np.flatnonzero((snapshot.entries["translation"] == snapshot.entries["translation"][top]) & (snapshot.entries["kind"] == 0))
        sib = sib[np.argsort(abs(sib - top), kind="stable")][: budget // 40]
        passages = np.union1d(passages, snapshot.first_passage[sib])
        scores = Scores(snapshot, matcher, passages)
    entry_weights = scores.entry_rows["weight"].astype(np.float64)
    if query.mentions.boosted:
        entry_weights[scores.entries.searchsorted(query.mentions.boosted)] *= weights.NAME_BOOST
    piece_scores = (scores.passage_scores.repeat(scores.piece_counts) + scores.piece_bonus) * entry_weights[scores.piece_entry]
    if quotations:
        quoted = scores.pieces.searchsorted([piece for pieces in quotations.values() for piece in pieces])
        best = piece_scores.max()
        piece_scores[np.isin(scores.piece_entry, scores.piece_entry[quoted])] += best / 2
        piece_scores[quoted] += best

    entry_scores = np.maximum.reduceat(piece_scores, scores.entry_starts)
    pinned = scores.entries.searchsorted(query.mentions.pinned).tolist()
    kept = _one_language_a_page(scores, entry_scores, query) if len(snapshot.manifest.languages) > 1 else True
    best = max((entry_scores * kept).max(), 1e-9)
    relevance = entry_scores * kept / best
    relevance[relevance < (_NOISE_FLOOR_BESIDE_A_NAME if query.mentions.is_only_names else weights.NOISE_FLOOR * scores.focus**2)] = 0
    pinned = [each for each in pinned if kept is True or kept[each]] or pinned[:1]

    densities = np.exp(weights.SHARPNESS * np.minimum(piece_scores / best - 1, 0))
    costs = scores.piece_rows["cost"].astype(np.int64)
    for power, group, starts in ((weights.DE, scores.piece_entry, scores.entry_starts), (weights.DP, np.arange(len(passages)).repeat(scores.piece_counts), scores._passage_starts)):
        if power:
            order = np.lexsort((-densities, group))
            before = costs[order].cumsum() - costs[order]
            before -= before[starts][group]
            densities[order] *= (1 + before / weights.DT) ** -power
    densities *= (np.maximum(costs,15) / 30) ** -weights.LEN
    _favour_first_lines(scores, relevance, densities)
    densities *= relevance[scores.piece_entry] > 0
    for order, entry in enumerate(pinned):
        relevance[entry] = 2 + len(pinned) - order
        own = scores.piece_entry == entry
        densities[own] = 2 + 1 / (1 + scores.piece_place[own])
    costs = scores.piece_rows["cost"].astype(np.int64)
    return Ranking(
        scores.entries, relevance, scores.entry_starts, scores.pieces, scores.piece_entry, costs, densities, pinned
    )


def _favour_first_lines(scores: Scores, relevance: Floats, densities: Floats) -> None:
    """Many operations get a brief, and only the best get their details."""
    is_operation = scores.entry_rows["kind"] == _OPERATION
    if not is_operation.any():
        return
    briefs = np.exp((weights.OPSHARP + (weights.SHARPNESS - weights.OPSHARP) * scores.focus) * (relevance - 1))
    detail = np.where(scores.entry_rows['is_named'] & (scores.entry_rows['kind'] != 1), np.exp(-weights.DETAIL * (1 - scores.focus)) * briefs, 1.0)
    densities *= detail[scores.piece_entry]
    densities[scores.entry_starts[is_operation]] = weights.BRIEF * briefs[is_operation] * (35 / (20 + scores.piece_rows['cost'][scores.entry_starts[is_operation]])) ** weights.BLEN


def _one_language_a_page(scores: Scores, entry_scores: Floats, query: Interpretation) -> "np.ndarray":
    """Of a page's translations, keep the one that matches best, with a bias to the query's language."""
    rows, asked = scores.entry_rows, term_id(query.concepts.language)
    pages = list(zip(rows["translation"].tolist(), rows["kind"].tolist(), strict=True))
    languages = rows["language"].tolist()
    biased = entry_scores * np.where(rows["language"] == asked, weights.QUERY_LANGUAGE_BOOST, 1)
    chosen: dict[tuple[int, int], int] = {}
    for entry in np.argsort(-biased, kind="stable").tolist():
        chosen.setdefault(pages[entry], languages[entry])
    return np.array([chosen[page] == language for page, language in zip(pages, languages, strict=True)])
