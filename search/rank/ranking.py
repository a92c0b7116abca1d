"""Turns scores into what the packer needs: a value per token for each piece."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from search import weights
from search.index.analysis import term_id
from search.index.snapshot import Integers, Snapshot
from search.query.interpretation import Interpretation
from search.rank.arrays import Floats
from search.rank.candidates import ERROR, find_passages, find_quotations, neighbouring_operations
from search.rank.matching import Matcher
from search.rank.scoring import Scores

# Above the value of any piece that is only ranked.
_PINNED = 2
_ERROR_TOKENS = 100
_PIECES_OF_RAISERS = 3


@dataclass
class Ranking:
    entries: Integers
    rows: NDArray[Any]
    # Relative to the best, which has 1. A pinned entry has more, and noise has 0.
    relevance: Floats
    # Where each entry's pieces start in the arrays below.
    entry_starts: Integers
    pieces: Integers
    piece_entry: Integers
    costs: Floats
    densities: Floats
    # Positions in `entries`.
    pinned: list[int]
    has_quotation: bool


def rank(snapshot: Snapshot, query: Interpretation, budget: int) -> Ranking | None:
    matcher = Matcher(query.concepts, snapshot.postings.size)
    quotations = find_quotations(snapshot, query)
    passages = find_passages(snapshot, query, matcher, budget, list(quotations))
    if not len(passages):
        return None
    scores = Scores(snapshot, matcher, passages)
    if (
        scores.focus < weights.BROAD
        and query.concepts.typed > 2
        and not query.mentions.pinned
        and not quotations
    ):
        best_entry = scores.entries.item(scores.piece_entry[scores.piece_scores.argmax()])
        if neighbours := neighbouring_operations(snapshot, query, best_entry, budget, len(scores.entries)):
            scores = Scores(snapshot, matcher, np.union1d(passages, neighbours))

    is_multilingual = len(snapshot.manifest.languages) > 1
    piece_scores = scores.piece_scores * _entry_factors(scores, query, is_multilingual)[scores.piece_entry]
    if quotations:
        _put_first(piece_scores, scores, [piece for pieces in quotations.values() for piece in pieces])
    if query.concepts.typed == 1 and len(query.concepts.found) > 1:
        _put_secondary_second(piece_scores, scores)
    entry_scores = np.maximum.reduceat(piece_scores, scores.entry_starts)
    pinned: list[int] = [scores.entries.searchsorted(each).item() for each in query.mentions.pinned]
    if is_multilingual:
        is_kept = _one_language_a_page(scores, entry_scores, query)
        entry_scores *= is_kept
        pinned = [each for each in pinned if is_kept[each]] or pinned[:1]
    best = max(entry_scores.item(entry_scores.argmax()), 1e-9)
    relevance = entry_scores / best
    is_look_up = query.mentions.is_look_up and pinned
    floor = weights.NOISE_FLOOR_BESIDE_A_NAME if is_look_up else weights.NOISE_FLOOR * scores.focus**2
    relevance[relevance < floor] = 0

    densities = np.exp(weights.SHARPNESS * np.minimum(piece_scores / best - 1, 0))
    densities *= _satiety(densities, scores)
    if scores.has_names:
        _favour_briefs(densities, scores, relevance)
    densities *= np.sign(relevance)[scores.piece_entry]
    for order, entry in enumerate(pinned):
        relevance[entry] = _PINNED + len(pinned) - 1 - order
        _pin(densities, scores, entry, in_order=query.mentions.is_only_names)
    return Ranking(
        scores.entries,
        scores.entry_rows,
        relevance,
        scores.entry_starts,
        scores.pieces,
        scores.piece_entry,
        scores.piece_costs,
        densities,
        pinned,
        bool(quotations),
    )


def _entry_factors(scores: Scores, query: Interpretation, is_multilingual: bool) -> Floats:
    factors = scores.entry_rows["weight"].astype(np.float64)
    if query.mentions.boosted:
        boosted = scores.entries.searchsorted(query.mentions.boosted)
        # A deprecated operation often keeps the plainer name.
        factors[boosted[~scores.entry_rows["is_secondary"][boosted]]] *= weights.NAME_BOOST
    if scores.has_names and not query.is_about_a_failure:
        factors[scores.entry_rows["kind"] == ERROR] *= weights.UNASKED_ERROR
    if is_multilingual:
        factors[scores.entry_rows["language"] == term_id(query.concepts.language)] *= weights.LANGUAGE_BOOST
    return factors


def _pin(densities: Floats, scores: Scores, entry: int, *, in_order: bool) -> None:
    """Its lines come before all others: in order, unless the rest of the query points to some of them."""
    own = (scores.piece_entry == entry).nonzero()[0]
    if scores.entry_rows["kind"][entry] == ERROR:
        end = scores.piece_costs[own].cumsum().searchsorted(_ERROR_TOKENS) + 1
        # Past its cause and next call, the list of all that raise it is cut short.
        rows = scores.piece_rows[own[end:]]
        densities[own[end:]] *= (rows["lists_raisers"] == 0) | (rows["needs"] < _PIECES_OF_RAISERS)
        own, in_order = own[:end], True
    densities[own] = _PINNED + (0 if in_order else densities[own]) + 1 / (1 + scores.piece_places()[own])


def _put_secondary_second(piece_scores: Floats, scores: Scores) -> None:
    """A changelog that has an identifier as a heading still says less than the reference that explains it."""
    is_secondary = scores.entry_rows["is_secondary"][scores.piece_entry]
    if is_secondary.any() and not is_secondary.all():
        share = piece_scores[~is_secondary].max() / piece_scores[is_secondary].max()
        if weights.OVERTAKES_SECONDARY < share <= 1:
            piece_scores[is_secondary] *= 0.9 * share


def _put_first(piece_scores: Floats, scores: Scores, pieces: list[int]) -> None:
    quoted, best = scores.pieces.searchsorted(pieces), piece_scores.max()
    piece_scores[np.isin(scores.piece_entry, scores.piece_entry[quoted])] += best / 2
    piece_scores[quoted] += best


def _satiety(densities: Floats, scores: Scores) -> Floats:
    """The more that an entry or a passage has already said, the less its next piece adds."""
    said = np.ones(len(densities))
    for group, starts in (
        (scores.piece_entry, scores.entry_starts),
        (scores.piece_passage, scores.passage_starts),
    ):
        # By group, then best first: a density is above 0 and at most 1.
        grouped = (group - densities).argsort(kind="stable")
        costs = scores.piece_costs[grouped]
        before = np.add.accumulate(costs) - costs
        said[grouped] *= before - (before[starts] - weights.SATIETY_TOKENS)[group]
    return weights.SATIETY_TOKENS / np.sqrt(said)


def _favour_briefs(densities: Floats, scores: Scores, relevance: Floats) -> None:
    """Many operations get their first line, and only the best get their details. A schema is all detail."""
    is_api = scores.entry_rows["is_named"] & (scores.entry_rows["kind"] != ERROR)
    if is_api.any():
        sharpness = weights.BROAD_SHARPNESS + (weights.SHARPNESS - weights.BROAD_SHARPNESS) * scores.focus
        briefs = np.exp(sharpness * (relevance - 1))
        details = np.exp(weights.DETAIL_DECAY * (scores.focus - 1)) * briefs**2
        firsts = scores.entry_starts[scores.is_operation]
        # A schema that is the best match must still lead.
        densities *= np.where(is_api & (scores.is_operation | (relevance < 1)), details, 1.0)[
            scores.piece_entry
        ]
        densities[firsts] = briefs[scores.is_operation]


def _one_language_a_page(scores: Scores, entry_scores: Floats, query: Interpretation) -> NDArray[np.bool_]:
    """Of a page's translations, keep the one that matches best, with a bias to the query's language."""
    rows, asked = scores.entry_rows, term_id(query.concepts.language)
    pages = list(zip(rows["translation"].tolist(), rows["kind"].tolist(), strict=True))
    languages = rows["language"].tolist()
    biased = entry_scores * np.where(rows["language"] == asked, weights.TRANSLATION_BOOST, 1)
    chosen: dict[tuple[int, int], int] = {}
    for entry in np.argsort(-biased, kind="stable").tolist():
        chosen.setdefault(pages[entry], languages[entry])
    return np.array([chosen[page] == language for page, language in zip(pages, languages, strict=True)])
