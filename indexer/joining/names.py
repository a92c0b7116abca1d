"""Finds the sections whose heading is the name of a GraphQL field, an rpc or a message's operation."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence

import orjson

from indexer.api.facts import ApiEntry
from indexer.readers.outcome import Outcome
from search.index.batch import ENTRIES, PASSAGES, stored_entries
from search.index.model import Entry
from search.text.analysis import name_key, split_identifier

_LABEL = "query|mutation|subscription|rpc|method|operation|channel|topic|event"
# `openDamper`, `mutation openDamper`, `The openDamper() mutation`.
_HEADING = re.compile(
    rf"(?:the )?(?:(?P<before>{_LABEL}):? )?(?P<name>[^\s()]+)(?:\(\))?(?: \(?(?P<after>{_LABEL})\)?)?", re.I
)


def reopen_named_pages(outcomes: Sequence[Outcome]) -> None:
    """A page is made ready to write before any operation's name is known. These get their entries back."""
    names = Names(outcomes)
    for outcome in outcomes if names else ():
        if outcome.batch and not outcome.entries:
            heads, passages = (outcome.batch[each].splitlines() for each in (ENTRIES, PASSAGES))
            if any(names.in_heading(orjson.loads(each)["name"]) for each in heads):
                outcome.entries = list(stored_entries(iter(heads), iter(passages)))


class Names:
    def __init__(self, outcomes: Sequence[Outcome]) -> None:
        self._drafts: dict[str, list[ApiEntry]] = defaultdict(list)
        for draft in (each for outcome in outcomes for each in outcome.entries):
            if isinstance(draft, ApiEntry) and draft.operation and draft.operation.protocol:
                for name in {draft.name, draft.operation.id, *draft.operation.names}:
                    self._drafts[name].append(draft)

    def __bool__(self) -> bool:
        return bool(self._drafts)

    def fitting(self, section: Entry) -> Iterator[list[ApiEntry]]:
        """The best first. An ordinary word counts only with a label, or under its service's name."""
        heading = self.in_heading(section.name) if section.is_section and section.page_title else None
        if heading is None or section.is_secondary or section.links_to_data_file:
            return
        name, label = heading["name"], (heading["before"] or heading["after"] or "").lower()
        found = [each for each in self._drafts[name] if each.source == section.source]
        around = name_key(" ".join([label, section.page_title, *section.headings])).replace(
            "queries", "query"
        )
        yield [each for each in found if "." in each.name and name_key(each.name.partition(".")[0]) in around]
        if label or "/" in name or len(split_identifier(name)) > 1:
            yield found

    def in_heading(self, heading: str) -> re.Match[str] | None:
        match = _HEADING.fullmatch(heading.replace("`", "").strip())
        return match if match and match["name"] in self._drafts else None
