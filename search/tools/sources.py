"""The `source` argument of the tools that look entries up."""

from search.errors import NotFoundError
from search.index.analysis import name_key
from search.query.request import echo
from search.tools.suggestions import near
from search.tools.tool import Call


def entries_of_source(call: Call) -> set[int] | None:
    """Those of the product that the call names, or None if it names none."""
    asked, snapshot = call.text("source"), call.engine.snapshot
    if not asked:
        return None
    sources = [snapshot.head(number).source for number in range(len(snapshot.entries))]
    found = {number for number, name in enumerate(sources) if name_key(name) == name_key(asked)}
    if not found:
        raise NotFoundError(f"No source is {echo(asked)}.", f"Call again without it.{near(asked, sources)}")
    return found
