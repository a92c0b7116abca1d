"""What came of reading one file."""

from dataclasses import dataclass, field

from indexer.sources.audience import Restricted
from search.index.batch import Batch
from search.index.model import Entry

# The `api_identity` of a description that has no title, so that only its content tells a copy.
UNTITLED = "untitled"


@dataclass
class Outcome:
    warnings: list[str] = field(default_factory=list)
    consulted: dict[str, str] = field(default_factory=dict)
    restricted: list[Restricted] = field(default_factory=list)
    included: list[str] = field(default_factory=list)
    passed_over: str = ""
    failure: str = ""
    # Ready to write. Operations and errors wait in `entries`: other files may add to them.
    batch: Batch | None = None
    entries: list[Entry] = field(default_factory=list)
    api_identity: str = ""
