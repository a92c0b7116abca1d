"""The signals: each a pure function of the evidence, with its weight in `weights.SIGNALS`.

One gives a number for each candidate entry, passage or piece, or None where it has nothing to say. Those
that do not depend on the query are in `standing.py`.
"""

from collections.abc import Callable

import numpy as np

from search import weights
from search.index.model import ERROR, RESOURCE, Form
from search.rank.arrays import Flags, Floats, runs
from search.rank.evidence import Evidence
from search.text.analysis import term_id

Values = Floats | Flags
Level = tuple[Callable[[Evidence], Values | None], ...]

_FENCE = int(Form.FENCE)


def passage(evidence: Evidence) -> Floats:
    """BM25F of the passage and its entry's head."""
    return evidence.passage_bm25


def page(evidence: Evidence) -> Floats:
    """Each concept where a guide's page holds it best."""
    return _best_of_each(evidence, "page")


def same_api(evidence: Evidence) -> Floats | None:
    """How well an operation's whole file matches. That tells one API from another, so guides and errors get
    what the best one gets."""
    found = evidence.found
    if not found.has_operations:
        return None
    scores = _best_of_each(evidence, "translation")
    return np.where(
        found.is_operation, scores, scores[found.is_operation].max() * ~found.entry_rows["is_card"]
    )


def heading(evidence: Evidence) -> Floats:
    """The entry's own heading or name; the shorter, the more it counts."""
    return evidence.name_match


def parent_headings(evidence: Evidence) -> Floats:
    parents: Floats = evidence.parents_match
    return parents


def page_title(evidence: Evidence) -> Floats:
    """The page's title and description."""
    is_top = evidence.found.entry_rows["is_page_top"]
    titles: Floats = evidence.context_match + weights.OWN_TITLE * evidence.whole_name_match * is_top
    return titles


def keywords(evidence: Evidence) -> Floats:
    """The keywords and tags of the front matter."""
    matches: Floats = evidence.keywords_match
    return matches


def link_sentences(evidence: Evidence) -> Floats:
    """The sentences that link to the entry: how other pages describe it."""
    matches: Floats = evidence.links_match
    return matches


def sentence(evidence: Evidence) -> Floats:
    """The piece's own words."""
    return evidence.sentence_match


def opening(evidence: Evidence) -> Floats:
    """An entry's first sentences say what the rest of it is about, so they share its match."""
    faded: Floats = evidence.passage_bm25[evidence.found.piece_passage] * evidence.nearness_to_start
    return faded


def under_heading(evidence: Evidence) -> Floats:
    """The heading's match, which the first sentences answer."""
    faded: Floats = evidence.name_match[evidence.found.piece_entry] * evidence.nearness_to_start
    return faded


def quotation(evidence: Evidence) -> Floats | None:
    """More than all its words can give for a piece that holds a quoted phrase, and less for its entry."""
    if not evidence.quoted:
        return None
    found = evidence.found
    quoted = found.pieces.searchsorted(evidence.quoted)
    shares = np.isin(found.piece_entry, found.piece_entry[quoted]) * 2.0
    shares[quoted] = 6
    return shares * max(1.0, evidence.passage_bm25.max())


def asked_sample(evidence: Evidence) -> Floats | None:
    """A sample in the language asked for is as good as its passage."""
    if not evidence.sample_languages:
        return None
    found = evidence.found
    is_asked = np.isin(found.piece_rows["language"], evidence.sample_languages)
    scores: Floats = evidence.passage_bm25[found.piece_passage] * is_asked
    return scores


def spelled_name(evidence: Evidence) -> Floats | None:
    """The query spells the entry's name in ordinary words."""
    found, boosted = evidence.found, evidence.query.mentions.boosted
    if not boosted:
        return None
    is_spelled = np.zeros(len(found.entries))
    is_spelled[found.positions(boosted)] = 1
    # A deprecated operation often keeps the plainer name.
    is_spelled[found.entry_rows["is_secondary"]] = 0
    return is_spelled


def query_language(evidence: Evidence) -> Floats | None:
    if len(evidence.snapshot.manifest.languages) == 1:
        return None
    return _is_one_of(evidence, "language", [evidence.query.concepts.language])


def named_product(evidence: Evidence) -> Floats | None:
    """The entry is from a product that the query names."""
    return _is_one_of(evidence, "source", evidence.query.products) if evidence.query.products else None


def release_notes(evidence: Evidence) -> Flags | None:
    """They name everything once and explain little, unless the query asks what changed."""
    rows = evidence.found.entry_rows
    if not np.count_nonzero(rows["is_secondary"]) or evidence.query.is_about_release_notes:
        return None
    are_notes: Flags = rows["is_secondary"] & (rows["kind"] == RESOURCE) & ~rows["is_card"]
    return are_notes


def asked_error(evidence: Evidence) -> Flags | None:
    """An error explains a failure, where a guide only shares its words. A worded name needs no help."""
    rows = evidence.found.entry_rows
    if not np.count_nonzero(is_error := rows["kind"] == ERROR) or not evidence.query.reports_a_failure:
        return None
    are_coded: Flags = is_error & ~rows["is_named_in_words"]
    return are_coded


def unasked_error(evidence: Evidence) -> Flags | None:
    """A name such as `domain_not_verified` is full of the words of how-to questions, and answers none."""
    is_worded = evidence.found.entry_rows["is_named_in_words"]
    return is_worded if np.count_nonzero(is_worded) and not evidence.query.is_about_a_failure else None


def unexplained_code(evidence: Evidence) -> Flags | None:
    """A sample holds many words and explains none. It still comes with the prose that introduces it."""
    if evidence.sample_languages:
        return None
    is_code: Flags = evidence.found.piece_rows["form"] >= _FENCE
    return is_code


def bare_link(evidence: Evidence) -> Flags:
    """A list of links names subjects that other pages explain."""
    is_bare: Flags = evidence.found.piece_rows["is_bare_link"]
    return is_bare


def _best_of_each(evidence: Evidence, column: str) -> Floats:
    """BM25 of each run of entries that share this column, for each of them."""
    starts, run_of = runs(evidence.found.entry_rows[column])
    best = np.maximum.reduceat(evidence.in_passages, evidence.found.first_passage[starts], 1)
    return evidence.matcher.bm25(best)[run_of]


def _is_one_of(evidence: Evidence, column: str, values: list[str]) -> Floats:
    held = evidence.found.entry_rows[column]
    return sum((held == term_id(each) for each in values), np.zeros(len(held)))


OF_ENTRIES: Level = (page, same_api, heading, parent_headings, page_title, keywords, link_sentences)
OF_PASSAGES: Level = (passage,)
OF_PIECES: Level = (sentence, opening, under_heading, quotation, asked_sample)
PRIORS_OF_ENTRIES: Level = (
    spelled_name,
    query_language,
    named_product,
    release_notes,
    asked_error,
    unasked_error,
)
PRIORS_OF_PIECES: Level = (unexplained_code, bare_link)
