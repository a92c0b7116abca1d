"""Picks the passages that are worth scoring closely."""

import numpy as np

from search import weights
from search.index.model import OPERATION, EntryNumber
from search.index.snapshot import Snapshot
from search.index.tables import Integers
from search.query.concepts import Concepts, idf
from search.query.interpretation import Interpretation
from search.text.analysis import analyzer

_PASSAGES_A_PIN = 12
_MOST_LISTED = 3
_MOST_NAMESAKES = 12


def find_passages(
    snapshot: Snapshot, phrasings: list[Interpretation], quotations: list[dict[int, list[int]]], shown: int
) -> Integers:
    """The same at any budget, so that the best match is too. A later page looks past what was `shown`."""
    # Operations are short, so more of them fit in an answer.
    limit = weights.HITS_AMONG_OPERATIONS if snapshot.manifest.counts["operation"] else weights.HITS
    chosen = {passage for each in quotations for passage in each}
    for at, phrasing in enumerate(phrasings):
        chosen.update(_hits(snapshot, phrasing, (weights.HITS_OF_A_GUESS if at else limit) + 2 * shown))
        for entry in (*phrasing.mentions.pinned, *phrasing.mentions.boosted, *_headed_by(snapshot, phrasing)):
            chosen.update(snapshot.passages_of(entry)[:_PASSAGES_A_PIN])
        listed = phrasing.mentions.listed
        for entry in sorted(listed, key=lambda each: -listed[each])[:_MOST_LISTED]:
            chosen.update(snapshot.passages_of(entry)[:_PASSAGES_A_PIN])
    # An operation, an error or an API object is known by its first line.
    entries = snapshot.entry_of_passage[list(chosen)]
    chosen.update(snapshot.first_passage[entries[snapshot.is_reference[entries]]].tolist())
    return np.array(sorted(chosen), np.int64)


def _hits(snapshot: Snapshot, phrasing: Interpretation, limit: int) -> list[int]:
    boosts = _boosts(phrasing.concepts, snapshot.postings.size)
    filters, for_changes = phrasing.filters.facets, phrasing.is_about_release_notes
    return snapshot.postings.best(boosts, filters, limit, for_changes=for_changes) if boosts else []


def wordings(snapshot: Snapshot, phrasing: Interpretation) -> list[int]:
    """Those that a heading with the phrasing's very words would have."""
    return list({analyzer(each).wording(phrasing.words) for each in snapshot.manifest.languages} - {0})


def _headed_by(snapshot: Snapshot, phrasing: Interpretation) -> list[EntryNumber]:
    """A heading that many entries have, such as Example, singles none out."""
    headed = snapshot.entries_where(np.isin(snapshot.entries["wording"], wordings(snapshot, phrasing)))
    allowed = phrasing.filters.within(headed, snapshot) if len(headed) <= _MOST_NAMESAKES else []
    return [each for each in allowed if snapshot.passages_of(each)]


def _boosts(concepts: Concepts, passages: int) -> dict[int, float]:
    boosts = {}
    for concept in concepts.found:
        rarity = idf(concept.frequency, passages)
        for term, (kinship, frequency) in concept.variants.items():
            # tantivy weighs a term by its own rarity, which overrates a rare form of a common word.
            boosts[term] = concept.weight * kinship.weight * min(1.0, rarity / idf(frequency, passages))
    return boosts


def neighbouring_operations(
    snapshot: Snapshot, query: Interpretation, entry: EntryNumber, found: int
) -> list[int]:
    """When few operations share a word with a task, those that stand near the best one in its file."""
    room, rows = weights.HITS_AMONG_OPERATIONS, snapshot.entries
    if room <= found or rows["kind"][entry] != OPERATION:
        return []
    others = np.array(snapshot.names.operations)
    others = others[rows["translation"][others] == rows["translation"][entry]]
    nearest = others[abs(others - entry).argsort(kind="stable")[:room]].tolist()
    return [int(snapshot.first_passage[each]) for each in query.filters.within(nearest, snapshot)]
