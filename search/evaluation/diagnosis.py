"""At which stage a search lost an entry. `query --explain-url`, `eval` and the playground all ask here."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from enum import StrEnum
from itertools import takewhile
from pathlib import PurePath
from urllib.parse import unquote

from search.docsearch import Engine
from search.errors import NotFoundError
from search.index.model import Entry, EntryNumber
from search.index.page_keys import PageKeys
from search.index.postings import facets
from search.pack.answer import Answer
from search.pack.formats import FORMATS, Format
from search.query.filters import Filters
from search.query.request import MAX_BUDGET, Request
from search.rank.candidates import Candidate
from search.rank.ranking import Ranking
from search.tools.findings import lacking_words
from search.tools.links import Link, in_any_version, pages_ending

_MOST_RIVALS = 3


class Stage(StrEnum):
    """In the order of a search."""

    NOT_INDEXED = "not indexed"
    FILTERED = "filtered"
    NO_CANDIDATE = "no candidate"
    OUTRANKED = "outranked"
    NO_ROOM = "no room"
    SHOWN = "shown"


@dataclass(frozen=True)
class Diagnosis:
    stage: Stage
    reason: str
    # The entry that came furthest, where a link stands for several.
    title: str = ""
    url: str = ""
    # The query's words that it lacks.
    lacks: list[str] = field(default_factory=list)

    def __str__(self) -> str:
        lacks = f" It lacks the words: {', '.join(self.lacks)}." if self.lacks else ""
        return f"{self.stage}: {self.reason}{lacks}"


class Inquest:
    """One search, to be asked about the entries that it was expected to show. `budget` is after headroom."""

    def __init__(
        self, engine: Engine, request: Request, budget: int, answer_format: Format = FORMATS["markdown"]
    ) -> None:
        self._engine, self._snapshot, self._budget = engine, engine.snapshot, budget
        self._request, self._format = replace(request, cursor=""), answer_format
        self.answer, self.query = engine.answer(self._request, budget, answer_format)

    def about_link(self, url: str, passed_over: Mapping[str, str] = {}) -> Diagnosis:
        """`url` may also be a name, or the end of a link on any number of pages, as `eval` takes it.

        `passed_over` names drafts, so it is for the owner alone.
        """
        address = Link(url).address
        pages = pages_ending(self._snapshot, address)
        entries, reason = self._entries_at(url)
        for page in () if entries else pages:
            of_page, reason = self._entries_at(url.replace(address, page, 1))
            entries += of_page
        if entries:
            return self.about(entries)
        left_out = "" if pages else self._why_passed_over(address, passed_over)
        return Diagnosis(Stage.NOT_INDEXED, left_out or reason)

    def about(self, entries: Sequence[EntryNumber]) -> Diagnosis:
        """Of entries that would each do, the one that came furthest."""
        entry = max(entries, key=self._progress)
        head, lacks = self._snapshot.head(entry), lacking_words(self._snapshot, self.query, entry)
        return Diagnosis(*self._fate(entry, head), head.title, head.url, lacks)

    def _entries_at(self, url: str) -> tuple[list[EntryNumber], str]:
        """Or none, and why."""
        try:
            return list(in_any_version(self._snapshot, Link(url))), ""
        except NotFoundError as error:
            _, mark, near = error.remedy.partition(" Near matches:")
            return [], f"{error.cause}{mark}{near}"

    def _why_passed_over(self, address: str, passed_over: Mapping[str, str]) -> str:
        """Names the file or the folder that the build left out, and whose path ends most like the link's."""
        key = PageKeys(self._snapshot.manifest.profile.page_suffixes).of_url
        wanted = key(unquote(address).partition("://")[2].partition("/")[2] or address).split("/")

        def likeness(path: str) -> int:
            names = key(PurePath(path).as_posix()).split("/")[::-1]
            # A file stands for the link's end, and a folder for any part of it.
            ends = [len(wanted)] if PurePath(path).suffix else range(1, len(wanted) + 1)
            pairs = (zip(names, wanted[:end][::-1], strict=False) for end in ends)
            return max(len(list(takewhile(lambda pair: pair[0] == pair[1], each))) for each in pairs)

        path = max(passed_over, key=likeness, default="")
        return f"The build passed over {path}: {passed_over[path]}." if path and likeness(path) else ""

    def _progress(self, entry: EntryNumber) -> tuple[bool, float, bool, bool, bool, int]:
        ranking, candidate = self.answer.ranking, self._candidate(entry)
        return (
            candidate in self.answer.shown,
            float(ranking.relevance[candidate]) if ranking and candidate is not None else 0,
            candidate is not None,
            bool(self.query.filters.within([entry], self._snapshot)),
            bool(self._snapshot.passages_of(entry)),
            -len(lacking_words(self._snapshot, self.query, entry)),
        )

    def _candidate(self, entry: EntryNumber) -> Candidate | None:
        ranking = self.answer.ranking
        return ranking.found.among([entry])[0] if ranking and entry in ranking.found.entries else None

    def _fate(self, entry: EntryNumber, head: Entry) -> tuple[Stage, str]:
        ranking, candidate = self.answer.ranking, self._candidate(entry)
        if ranking is None or candidate is None:
            if reason := self._why_not_searched(entry):
                return Stage.NOT_INDEXED, reason
            if reason := self._why_filtered(entry, head):
                return Stage.FILTERED, reason
            if len(lacking_words(self._snapshot, self.query, entry)) >= self.query.concepts.typed:
                return Stage.NO_CANDIDATE, "It holds none of the query's words."
            return Stage.NO_CANDIDATE, "So many passages hold more of the query that it was not scored."
        if candidate in self.answer.shown:
            return (
                Stage.SHOWN,
                f"It is excerpt {self.answer.shown.index(candidate) + 1} of {len(self.answer.shown)}.",
            )
        if candidate in ranking.order:
            return self._fate_in_packing(ranking, candidate, entry)
        if translation := self._chosen_translation(ranking, head):
            return Stage.FILTERED, f"One language of a page is shown, and {translation} matches better."
        return (
            Stage.OUTRANKED,
            f"It scores too little to be shown beside {self._titles(ranking, ranking.order)}.",
        )

    def _why_not_searched(self, entry: EntryNumber) -> str:
        if not self._snapshot.passages_of(entry):
            return "That heading has no text of its own. Ask about a section under it."
        identities = self._snapshot.entries["identity"]
        first = self._snapshot.entries_where(identities == identities[entry])[0]
        return (
            f"It repeats {self._snapshot.label(first).url}, which is searched in its place."
            if first != entry
            else ""
        )

    def _why_filtered(self, entry: EntryNumber, head: Entry) -> str:
        if self.query.filters.obstacle:
            return f"The search asks for what the index lacks. {self.query.filters.obstacle}"
        request, within = self._request, ", ".join(self.query.within)
        reasons = {
            "kind": f"It is of the kind {head.kind}, and the search is for {request.kind}.",
            "language": f"It is in {head.language}, and the search is in {request.language}.",
            "version": f"It is in version {head.version}, and the search is in {request.version}.",
            "source": f"It is in {head.source or 'no named source'}, and the search is kept to {within}.",
            facets(in_default_version=True)[0]: f"It is in version {head.version}, which is not the default.",
        }
        failed = (
            each for each in self.query.filters.facets if not Filters([each]).within([entry], self._snapshot)
        )
        return " ".join(reasons[each[0].partition(":")[0]] for each in failed)

    def _chosen_translation(self, ranking: Ranking, head: Entry) -> str:
        shown = (self._snapshot.head(ranking.found.entry(each)) for each in ranking.order)
        same_page = (
            each for each in shown if (each.translation_key, each.kind) == (head.translation_key, head.kind)
        )
        return next((each.page_url for each in same_page if each.language != head.language), "")

    def _fate_in_packing(
        self, ranking: Ranking, candidate: Candidate, entry: EntryNumber
    ) -> tuple[Stage, str]:
        """It lacked only room if all that rank above it are shown, and a larger budget shows it too."""
        above = ranking.order[: ranking.order.index(candidate)]
        enough = self._budget_that_shows(entry)
        remedy = f"A budget of {enough} shows it." if enough else "No budget shows it."
        if not above:
            return Stage.NO_ROOM, f"It is the best match, but does not fit. {remedy}"
        place = f"It is number {len(above) + 1}, with {ranking.relevance[candidate]:.0%} of the best score"
        is_next = enough and set(above) <= set(self.answer.shown)
        stage = Stage.NO_ROOM if is_next else Stage.OUTRANKED
        return stage, f"{place}, after {self._titles(ranking, above)}. {remedy}"

    def _budget_that_shows(self, entry: EntryNumber) -> int:
        budget = self._budget
        while budget < MAX_BUDGET:
            budget = min(2 * budget, MAX_BUDGET)
            if entry in _shown(self._engine.answer(self._request, budget, self._format)[0]):
                return budget
        return 0

    def _titles(self, ranking: Ranking, rivals: list[Candidate]) -> str:
        labels = (self._snapshot.label(ranking.found.entry(each)) for each in rivals[:_MOST_RIVALS])
        others = f" and {len(rivals) - _MOST_RIVALS} more" if len(rivals) > _MOST_RIVALS else ""
        return ", ".join(f"“{each.title}”" for each in labels) + others


def _shown(answer: Answer) -> list[int]:
    return answer.ranking.found.entries[answer.shown].tolist() if answer.ranking else []
