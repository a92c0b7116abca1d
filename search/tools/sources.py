"""The `source` argument of the tools that look entries up."""

import numpy as np

from search.errors import NotFoundError
from search.index.analysis import name_key, term_id
from search.query.request import echo
from search.tools.suggestions import near
from search.tools.tool import Call


def entries_of_source(call: Call) -> set[int] | None:
    """Those of the product that the call names, or None if it names none."""
    asked, snapshot = call.text("source"), call.engine.snapshot
    if not asked:
        return None
    sources = snapshot.manifest.sources
    named = [term_id(each) for each in sources if name_key(each) == name_key(asked)]
    if not named:
        raise NotFoundError(f"No source is {echo(asked)}.", f"Call again without it.{near(asked, sources)}")
    return set(np.flatnonzero(np.isin(snapshot.entries["source"], named)).tolist())
