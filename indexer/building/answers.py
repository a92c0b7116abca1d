"""Gives the questions of each `[[answer]]` to the entry that it names.

This comes after all reading, so that a change of questions has only the files that they touch read again.
"""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from urllib.parse import unquote

import orjson

from indexer.building.reading import batches_of
from indexer.discovery.config import Answer
from indexer.readers.outcome import Outcome
from search.index.batch import ENTRIES, PASSAGES, stored_entries
from search.index.model import Entry
from search.index.names import most_similar
from search.index.urls import split_anchor


class _UnresolvedError(Exception):
    """Says why a url names no one entry."""


def attach_answers(answers: Sequence[Answer], outcomes: Sequence[Outcome], encoding: str) -> list[str]:
    """Makes the batches that they touch again. Returns a warning for each answer that leads nowhere."""
    if not answers:
        return []
    targets, warnings = _Targets(outcomes), []
    touched: dict[int, list[Entry]] = {}
    for answer in answers:
        try:
            places = targets.of(answer.url)
        except _UnresolvedError as error:
            warnings.append(f"[[answer]] {answer.url}: {error}")
            continue
        for file, at in places:
            touched[file] = touched.get(file) or _entries(outcomes[file])
            entry = touched[file][at]
            entry.questions += answer.questions
            entry.pinned_for += answer.questions if answer.pin else []
    for (file, entries), batch in zip(
        touched.items(), batches_of([*touched.values()], encoding), strict=True
    ):
        # A file that keeps its entries is not offered to the next build for reuse.
        outcomes[file].batch, outcomes[file].entries = batch, entries
    return warnings


def _entries(outcome: Outcome) -> list[Entry]:
    assert outcome.batch
    return list(stored_entries(*(iter(outcome.batch[each].splitlines()) for each in (ENTRIES, PASSAGES))))


# A file's place among the outcomes, and an entry's in that file.
_Place = tuple[int, int]


class _Targets:
    def __init__(self, outcomes: Sequence[Outcome]) -> None:
        self._heads: dict[_Place, Entry] = {}
        self._with_text: set[_Place] = set()
        self._pages: dict[str, list[_Place]] = defaultdict(list)
        self._names: dict[str, list[_Place]] = defaultdict(list)
        for file, outcome in enumerate(outcomes):
            for at, line in enumerate(outcome.batch[ENTRIES].splitlines() if outcome.batch else ()):
                record = orjson.loads(line)
                self._heads[file, at] = head = Entry.from_record(record)
                self._with_text.update([(file, at)] if record["passages"] else [])
                self._pages[_plain(head.page_url)].append((file, at))
                for name in () if head.is_section else {head.name, *head.aliases}:
                    self._names[name].append((file, at))

    def of(self, url: str) -> list[_Place]:
        """One entry, in each product and version that has the link or the name."""
        address, anchor = split_anchor(url)
        is_a_name = url in self._names and _plain(address) not in self._pages
        places = self._names[url] if is_a_name else self._page(_plain(address))
        if anchor and not is_a_name:
            places = self._anchored(places, unquote(anchor))
        copies: dict[tuple[str, str, str], list[_Place]] = defaultdict(list)
        for place in places:
            head = self._heads[place]
            copies[head.source, head.version, head.language].append(place)
        return [self._one_of(each) for each in copies.values()]

    def _page(self, address: str) -> list[_Place]:
        ending = f"/{address.lstrip('/')}"
        pages = (
            [address]
            if address in self._pages
            else [each for each in self._pages if f"/{each}".endswith(ending)]
        )
        if not pages:
            raise _UnresolvedError(f"no page has this link.{_near(address, self._pages)}")
        if len(pages) > 1:
            raise _UnresolvedError(f"{len(pages)} pages end so, such as {pages[0]}. Give the whole link.")
        return self._pages[pages[0]]

    def _anchored(self, page: list[_Place], anchor: str) -> list[_Place]:
        anchors = {each: unquote(split_anchor(self._heads[each].url)[1]) for each in page}
        found = [each for each in page if anchors[each] == anchor]
        if found := found or [each for each in page if anchor in self._heads[each].anchors]:
            return found
        raise _UnresolvedError(
            f"that page has no such anchor.{_near(anchor, filter(None, anchors.values()))}"
        )

    def _one_of(self, places: list[_Place]) -> _Place:
        """A page, or a heading with no text of its own, stands for the first text that follows."""
        sections = [each for each in places if self._heads[each].is_section]
        if not sections and len(places) > 1:
            name = self._heads[places[0]].name
            raise _UnresolvedError(f'{len(places)} entries have this. Name one, as in url = "{name}".')
        file, at = (sections or places)[0]
        page = self._pages[_plain(self._heads[file, at].page_url)]
        for place in page:
            if place[0] == file and place[1] >= at and place in self._with_text:
                return place
        raise _UnresolvedError("no text stands there.")


def _plain(address: str) -> str:
    return unquote(address).rstrip("/")


def _near(wrong: str, known: Iterable[str]) -> str:
    found = most_similar(wrong, list(known), 1, least_score=60)
    return f" The nearest is {found[0]}" if found else ""
