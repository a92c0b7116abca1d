"""Who may read what. An index is built for one audience: the public, and the groups that are named."""

from collections.abc import Iterable
from typing import NamedTuple

from indexer.data.values import as_text

# The groups that may read something, of which one is enough. With none, nobody may.
Viewers = tuple[str, ...]

NOBODY: Viewers = ()
# Those who may read the operations that a spec keeps from the public.
INTERNAL: Viewers = ("internal",)
# Every member of a group is one of these.
SIGNED_IN: Viewers = ("signed-in",)
# Why a page is passed over.
RESTRICTED = "restricted"
_EVERYONE = "everyone"


class Restricted(NamedTuple):
    """A page, a block, an operation or a spec that the index's audience may not read."""

    kind: str
    viewers: Viewers
    # An operation's id, by which the tool that calls it is left out too.
    name: str = ""


def stated_viewers(value: object) -> list[Viewers]:
    """The restriction in a setting that lists groups, if it is one. What cannot be read admits nobody."""
    if not value:
        return []
    written = value.split(",") if isinstance(value, str) else value if isinstance(value, list) else []
    names = tuple(filter(None, map(as_text, written)))
    return [] if _EVERYONE in names else [names]


def first_unmet(restrictions: Iterable[Viewers], audience: tuple[str, ...]) -> Viewers | None:
    """Restrictions add up: a page in a restricted section must meet the section's too."""
    groups = {*audience, *SIGNED_IN} if audience else set()
    return next((each for each in restrictions if groups.isdisjoint(each)), None)
