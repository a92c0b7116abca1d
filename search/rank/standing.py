"""The priors that no query changes. Each gives a number for every entry of the index, once."""

import numpy as np

from search.index.model import RESOURCE
from search.index.snapshot import Snapshot
from search.rank.arrays import Floats, runs

_SECTION_TERMS = 10, 80, 200


def links_to_page(snapshot: Snapshot) -> Floats:
    """How many other pages link to the entry's page, or to any of its sections."""
    return np.log(snapshot.inbound["pages_of_page"].astype(np.float64) + 1)


def late_on_page(snapshot: Snapshot) -> Floats:
    """A page says the main things first, and comes to special cases later."""
    rows = snapshot.entries
    page_starts, page_of = runs(rows["page"])
    places = np.arange(len(rows)) - page_starts[page_of]
    lateness: Floats = np.log(places + 1.0) * ((rows["kind"] == RESOURCE) & ~rows["is_card"])
    return lateness


def substance(snapshot: Snapshot) -> Floats:
    """BM25 favours the shortest text, but a section of a line or two seldom holds an answer."""
    least, usual, most = _SECTION_TERMS
    terms = np.diff(snapshot.first_body_term[snapshot.first_passage])
    logarithms: Floats = np.log(terms.clip(least, most) / usual) * ~snapshot.entries["is_card"]
    return logarithms


def source_weight(snapshot: Snapshot) -> Floats:
    """The config's weight, which is lower for what is deprecated."""
    return np.log(snapshot.entries["weight"].astype(np.float64))


_PRIORS = (links_to_page, late_on_page, substance, source_weight)
STANDING = [each.__name__ for each in _PRIORS]


def standing(snapshot: Snapshot) -> Floats:
    """A row for each entry, and a column for each of STANDING."""
    return np.column_stack([each(snapshot) for each in _PRIORS])
