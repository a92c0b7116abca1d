"""The passages worth scoring closely."""

import re

import numpy as np

from search import weights
from search.index.analysis import analyzer, fold, is_cjk, tokenize
from search.index.model import KINDS
from search.index.snapshot import Integers, Snapshot
from search.query.interpretation import Interpretation
from search.rank.matching import Matcher

OPERATION, ERROR, RESOURCE = map(KINDS.index, ("operation", "error", "resource"))
_TOKENS_A_BRIEF = 40
_FEWEST_HITS = 16
_TOKENS_A_HIT = 50
# The best hits bring the passages around them, so that an excerpt can run on.
_HITS_WITH_NEIGHBOURS = 3
_PASSAGES_A_PIN = 12
_PHRASE_HITS = 30
# A term in fewer passages than this is quick to search for.
_COMMON = 1000


def find_passages(
    snapshot: Snapshot, query: Interpretation, matcher: Matcher, budget: int, quoted: list[int]
) -> Integers:
    """In index order, so that an entry's passages and a page's entries lie together."""
    # Operations are short, so more of them fit in an answer.
    limit = _FEWEST_HITS * (2 if snapshot.manifest.counts["operation"] else 1) + budget // _TOKENS_A_HIT
    hits = _hits(snapshot, matcher, query.scope.filters, limit) if matcher.searched else []
    chosen = {*hits, *quoted}
    for hit in hits[:_HITS_WITH_NEIGHBOURS]:
        siblings = snapshot.passages_of(snapshot.entry_of_passage.item(hit))
        chosen.update(each for each in (hit - 1, hit + 1) if each in siblings)
    for entry in (*query.mentions.pinned, *query.mentions.boosted):
        chosen.update(snapshot.passages_of(entry)[:_PASSAGES_A_PIN])
    # An operation or an error is shown from its first line.
    entries = snapshot.entry_of_passage[list(chosen)]
    chosen.update(snapshot.first_passage[entries[snapshot.entries["kind"][entries] != RESOURCE]].tolist())
    return np.array(sorted(chosen), np.int64)


def _hits(snapshot: Snapshot, matcher: Matcher, filters: list[list[str]], limit: int) -> list[int]:
    """Very common terms take most of tantivy's time, so they only find candidates when the others find too
    few. They still count when candidates are scored."""
    postings, searched = snapshot.postings, matcher.searched
    floor = weights.COMMON_TERM * max([worth for _, worth, _ in searched.values()])
    telling = {
        term: boost
        for term, (boost, worth, frequency) in searched.items()
        if worth >= floor or frequency < _COMMON
    }
    hits = postings.best(telling, filters, limit)
    if len(hits) == limit or len(telling) == len(searched):
        return hits
    return postings.best({term: boost for term, (boost, _, _) in searched.items()}, filters, limit)


def neighbouring_operations(
    snapshot: Snapshot, query: Interpretation, entry: int, budget: int, found: int
) -> list[int]:
    """When few operations share a word with a task, those that stand near the best one in its file."""
    room, rows = budget // _TOKENS_A_BRIEF, snapshot.entries
    if room <= found or rows["kind"][entry] != OPERATION:
        return []
    others = np.array(snapshot.names.operations)
    others = others[rows["translation"][others] == rows["translation"][entry]]
    nearest = others[abs(others - entry).argsort(kind="stable")[:room]].tolist()
    return [snapshot.first_passage.item(each) for each in query.scope.within(nearest, snapshot)]


def find_quotations(snapshot: Snapshot, query: Interpretation) -> dict[int, list[int]]:
    """The pieces that hold a quoted phrase word for word, under their passages."""
    found: dict[int, list[int]] = {}
    for phrase in query.phrases:
        wanted = _words(phrase)
        for passage in _passages_with_terms(snapshot, phrase, query.scope.filters):
            entry, first = snapshot.entry_of_passage.item(passage), snapshot.first_piece.item(passage)
            pieces = [
                first + at
                for at, piece in enumerate(snapshot.passage(passage))
                if wanted in _words(piece.text)
            ]
            if (
                not pieces
                and passage == snapshot.first_passage[entry]
                and wanted in _words(snapshot.head(entry).name)
            ):
                pieces = [first]
            if pieces:
                found.setdefault(passage, []).extend(pieces)
    return found


def _passages_with_terms(snapshot: Snapshot, phrase: str, filters: list[list[str]]) -> list[int]:
    """Stop words are not indexed, so these may hold other ones than the phrase does."""
    tokens = tokenize(phrase)
    spellings = {tuple(analyzer(language).term_ids(tokens)) for language in snapshot.manifest.languages}
    passages = set()
    for terms in filter(None, spellings):
        if any(map(is_cjk, tokens)):
            # A run's terms depend on where it starts, so they are not in the phrase's order.
            passages.update(snapshot.postings.best(dict.fromkeys(terms, 1.0), filters, _PHRASE_HITS))
        else:
            passages.update(snapshot.postings.with_phrase(terms, filters, _PHRASE_HITS))
    return sorted(passages)


def _words(text: str) -> str:
    words = re.findall(r"[\u3040-\u9fff\uac00-\ud7af]|[^\W_\u3040-\u9fff\uac00-\ud7af]+", fold(text))
    return f" {' '.join(words)} "
