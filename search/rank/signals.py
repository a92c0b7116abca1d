"""The signals: each a pure function of the evidence, with its weight in `weights.SIGNALS`.

One gives a number for each candidate entry, passage or piece, or None where it has nothing to say. Those
that do not depend on the query are in `standing.py`.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from search import weights
from search.index.model import ERROR, RESOURCE, Form
from search.rank.arrays import Flags, Floats, runs
from search.rank.evidence import Evidence
from search.rank.matching import length_norm
from search.rank.retrieval import wordings
from search.text.analysis import term_id
from search.text.literals import opposite_relations, relations

Values = Floats | Flags
Signal = Callable[[Evidence], Values | None]


class Signals(NamedTuple):
    of_entries: list[Signal]
    of_passages: list[Signal]
    of_pieces: list[Signal]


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
    if not found.is_operation.any():
        return None
    scores = _best_of_each(evidence, "translation")
    of_others = np.where(found.entry_rows["is_card"], 0, scores[found.is_operation].max())
    return np.where(found.is_operation, scores, of_others)


def heading(evidence: Evidence) -> Floats:
    """The entry's own heading or name; the shorter, the more it counts."""
    norms = length_norm(evidence.found.terms.names.lengths, weights.HEADING_TERMS)
    return evidence.name_match / norms**weights.HEADING_LENGTH


def parent_headings(evidence: Evidence) -> Floats:
    """The headings that enclose the entry."""
    return evidence.matcher.coverage(evidence.in_parent_headings)


def page_title(evidence: Evidence) -> Floats:
    """The page's title and description. The title is the first section's own heading."""
    own_title = np.where(evidence.found.entry_rows["is_page_top"], evidence.name_match, 0)
    return evidence.matcher.coverage(evidence.in_contexts) + weights.OWN_TITLE * own_title


def keywords(evidence: Evidence) -> Floats:
    """The keywords and tags of the front matter."""
    return evidence.matcher.coverage(evidence.in_keywords)


def listed_question(evidence: Evidence) -> Floats | None:
    """The questions that its owner lists for the entry. A whole one counts for far more than a word."""
    found, listed = evidence.found, evidence.query.mentions.listed
    if not found.terms.questions.lengths.any():
        return None
    closeness = np.array([listed.get(each, 0.0) for each in found.entries.tolist()])
    match = evidence.matcher.coverage(evidence.matcher.count(found.terms.questions))
    scores: Floats = match * (weights.WORD_OF_A_QUESTION + closeness**2)
    return scores


def path(evidence: Evidence) -> Floats:
    """The page's folders and file name, which say where it stands in its site."""
    return evidence.matcher.coverage(evidence.in_paths)


def link_sentences(evidence: Evidence) -> Floats:
    """The sentences that link to the entry: how other pages describe it."""
    return evidence.matcher.coverage(evidence.in_link_sentences)


def sentence(evidence: Evidence) -> Floats:
    """The piece's own words."""
    norms = length_norm(evidence.found.terms.pieces.lengths, weights.SENTENCE_TERMS)
    return evidence.piece_match / norms**weights.SENTENCE_LENGTH


def opening(evidence: Evidence) -> Floats:
    """An entry's first sentences say what the rest of it is about, so they share its match."""
    return _fading(evidence, evidence.passage_bm25[evidence.found.piece_passage])


def under_heading(evidence: Evidence) -> Floats:
    """The heading's match, which the first sentences answer."""
    return _fading(evidence, heading(evidence)[evidence.found.piece_entry])


def quotation(evidence: Evidence) -> Floats | None:
    """More than all its words can give for a piece that holds a quoted phrase, and less for its entry."""
    if not evidence.quoted:
        return None
    found = evidence.found
    quoted = found.pieces.searchsorted(evidence.quoted)
    shares = np.where(np.isin(found.piece_entry, found.piece_entry[quoted]), weights.QUOTED_ENTRY, 0)
    shares[quoted] = weights.QUOTED_PIECE
    return shares * max(1.0, evidence.passage_bm25.max())


def asked_sample(evidence: Evidence) -> Floats | None:
    """A sample in the language asked for is as good as its passage."""
    if not evidence.sample_languages:
        return None
    found = evidence.found
    is_asked = np.isin(found.piece_rows["language"], evidence.sample_languages)
    return np.where(is_asked, evidence.passage_bm25[found.piece_passage], 0)


def spelled_name(evidence: Evidence) -> Flags:
    """The query spells the entry's name in ordinary words. A deprecated one often keeps the plainer name."""
    found = evidence.found
    is_spelled: Flags = (
        np.isin(found.entries, evidence.query.mentions.boosted) & ~found.entry_rows["is_secondary"]
    )
    return is_spelled


def exact_heading(evidence: Evidence) -> Flags:
    """The query is the entry's heading, or the operation's summary, word for word."""
    return np.isin(evidence.found.entry_rows["wording"], wordings(evidence.snapshot, evidence.query))


def opposite_heading(evidence: Evidence) -> Flags | None:
    """The heading says `without a message` where the query says `from a message`, and not that too."""
    language, names = evidence.query.concepts.language, evidence.found.terms.names
    asked = relations(evidence.query.text, language)
    if not (opposite := opposite_relations(asked, language)):
        return None
    return names.holds_any(opposite) & ~names.holds_any(asked.values())


def query_language(evidence: Evidence) -> Flags | None:
    if len(evidence.snapshot.manifest.languages) == 1:
        return None
    return _is_one_of(evidence, "language", [evidence.query.concepts.language])


def named_product(evidence: Evidence) -> Flags | None:
    """The entry is from a product whose name the query may have meant, such as `requests`."""
    return _is_one_of(evidence, "source", evidence.query.products) if evidence.query.products else None


def release_notes(evidence: Evidence) -> Flags | None:
    """They name everything once and explain little, unless the query asks what changed."""
    rows = evidence.found.entry_rows
    if evidence.query.is_about_release_notes:
        return None
    are_notes: Flags = rows["is_secondary"] & (rows["kind"] == RESOURCE) & ~rows["is_card"]
    return are_notes


def asked_error(evidence: Evidence) -> Flags | None:
    """An error explains a failure, where a guide only shares its words. A worded name needs no help."""
    rows = evidence.found.entry_rows
    if not evidence.query.reports_a_failure:
        return None
    are_coded: Flags = (rows["kind"] == ERROR) & ~rows["is_named_in_words"]
    return are_coded


def unasked_error(evidence: Evidence) -> Flags | None:
    """A name such as `domain_not_verified` is full of the words of how-to questions, and answers none."""
    found, query = evidence.found, evidence.query
    if query.is_about_a_failure:
        return None
    is_unasked: Flags = found.entry_rows["is_named_in_words"] & ~np.isin(found.entries, query.mentions.pinned)
    return is_unasked


def unexplained_code(evidence: Evidence) -> Flags | None:
    """A sample holds many words and explains none. One that opens its section is explained by the heading."""
    if evidence.sample_languages:
        return None
    rows = evidence.found.piece_rows
    is_code = np.isin(rows["form"], (Form.FENCE, Form.CODE))
    is_unexplained: Flags = is_code & (rows["tokens_before"] >= weights.OPENING_TOKENS)
    return is_unexplained


def bare_link(evidence: Evidence) -> Flags:
    """A list of links names subjects that other pages explain."""
    is_bare: Flags = evidence.found.piece_rows["is_bare_link"]
    return is_bare


def _fading(evidence: Evidence, values: Floats) -> Floats:
    """Whole for an entry's first piece, and less with the tokens before each later one."""
    faded: Floats = values / (1 + evidence.found.piece_rows["tokens_before"] / weights.OPENING_TOKENS)
    return faded


def _best_of_each(evidence: Evidence, column: str) -> Floats:
    """BM25 of each run of entries that share this column, for each of them."""
    starts, run_of = runs(evidence.found.entry_rows[column])
    firsts = evidence.found.first_passage[starts]
    best = evidence.in_passages.each(lambda table: np.maximum.reduceat(table, firsts))
    return evidence.matcher.bm25(best)[run_of]


def _is_one_of(evidence: Evidence, column: str, values: list[str]) -> Flags:
    return np.isin(evidence.found.entry_rows[column], list(map(term_id, values)))


# A piece's evidence is the sum of these.
EVIDENCE = Signals(
    of_entries=[
        page,
        same_api,
        heading,
        parent_headings,
        page_title,
        keywords,
        listed_question,
        path,
        link_sentences,
    ],
    of_passages=[passage],
    of_pieces=[sentence, opening, under_heading, quotation, asked_sample],
)
# Each of these multiplies it.
PRIORS = Signals(
    of_entries=[
        spelled_name,
        exact_heading,
        opposite_heading,
        query_language,
        named_product,
        release_notes,
        asked_error,
        unasked_error,
    ],
    of_passages=[],
    of_pieces=[unexplained_code, bare_link],
)
