"""The priors that no query changes. Each gives a number for every entry of the index, once."""

import numpy as np

from search import weights
from search.index.model import RESOURCE
from search.index.snapshot import Snapshot
from search.rank.arrays import Floats, runs


def links_to_page(snapshot: Snapshot) -> Floats:
    """How many other pages link to the entry's page, or to any of its sections."""
    return np.log(snapshot.inbound["pages_of_page"].astype(np.float64) + 1)


def late_on_page(snapshot: Snapshot) -> Floats:
    """A page says the main things first, and comes to special cases later."""
    rows = snapshot.entries
    page_starts, page_of = runs(rows["page"])
    places = np.arange(len(rows)) - page_starts[page_of]
    return np.where((rows["kind"] == RESOURCE) & ~rows["is_card"], np.log(places + 1.0), 0)


def substance(snapshot: Snapshot) -> Floats:
    """BM25 favours the shortest text, but a section of a line or two seldom holds an answer."""
    least, usual, most = weights.SECTION_TERMS
    terms = np.diff(snapshot.first_body_term[snapshot.first_passage])
    return np.where(snapshot.entries["is_card"], 0, np.log(terms.clip(least, most) / usual))


def source_weight(snapshot: Snapshot) -> Floats:
    """The config's weight, which is lower for what is deprecated."""
    return np.log(snapshot.entries["weight"].astype(np.float64))


# Each prior's numbers, by its name.
Standing = dict[str, Floats]


def standing(snapshot: Snapshot) -> Standing:
    return {each.__name__: each(snapshot) for each in (links_to_page, late_on_page, substance, source_weight)}
