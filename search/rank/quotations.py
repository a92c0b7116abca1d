"""The pieces that hold a quoted phrase word for word."""

import re

from search.index.snapshot import Snapshot
from search.query.interpretation import Interpretation
from search.text.analysis import analyzer, fold, is_unspaced, tokenize

_PHRASE_HITS = 30


def find_quotations(snapshot: Snapshot, query: Interpretation) -> dict[int, list[int]]:
    """The pieces that hold a quoted phrase word for word, under their passages."""
    found: dict[int, list[int]] = {}
    for phrase in query.phrases:
        wanted = _words(phrase)
        for passage in _passages_with_terms(snapshot, phrase, query.filters.facets):
            entry, first = snapshot.entry_of(passage), int(snapshot.first_piece[passage])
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
        if any(map(is_unspaced, tokens)):
            # A run's terms depend on where it starts, so they are not in the phrase's order.
            passages.update(snapshot.postings.best(dict.fromkeys(terms, 1.0), filters, _PHRASE_HITS))
        else:
            passages.update(snapshot.postings.with_phrase(terms, filters, _PHRASE_HITS))
    return sorted(passages)


def _words(text: str) -> str:
    words = re.findall(r"[\u3040-\u9fff\uac00-\ud7af]|[^\W_\u3040-\u9fff\uac00-\ud7af]+", fold(text))
    return f" {' '.join(words)} "
