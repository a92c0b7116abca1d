"""The `source` argument of the tools that look entries up."""

from collections.abc import Container

import numpy as np

from search.errors import NotFoundError
from search.index.model import EntryNumber
from search.index.snapshot import Snapshot
from search.query.filters import products_named, sources_here
from search.query.request import echo
from search.text.analysis import term_id


def entries_of_source(snapshot: Snapshot, source: str) -> Container[EntryNumber]:
    """Those of the product with this name, or all if there is no name."""
    if not source:
        return set(snapshot.entry_numbers())
    named = [term_id(each) for each in products_named(source, snapshot.manifest)]
    if not named:
        raise NotFoundError(f"No source is named {echo(source)}.", sources_here(snapshot.manifest))
    return set(snapshot.entries_where(np.isin(snapshot.entries["source"], named)))
