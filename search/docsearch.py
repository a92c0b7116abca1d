"""The library's face: open an index, and search it within a token budget."""

import os
from dataclasses import dataclass

from search import weights
from search.errors import RequestError
from search.index.layout import DEFAULT_INDEX
from search.index.location import Location
from search.index.snapshot import Snapshot
from search.pack import notices
from search.pack.answer import Answer, Packer
from search.pack.excerpt import Excerpt
from search.pack.formats import FORMATS, Format, checked_format
from search.query.concepts import ConceptFinder
from search.query.interpretation import Interpretation, interpret
from search.query.request import DEFAULT_BUDGET, Request, checked_budget
from search.rank.ranking import rank

MAX_HEADROOM = 2.0


@dataclass(frozen=True)
class SearchResult:
    """`text` is the whole answer, and `tokens` its count. `notice` is the part that is no excerpt."""

    text: str
    tokens: int
    excerpts: list[Excerpt]
    notice: str = ""


class DocSearch:
    """One release of an index. It is safe to share between threads, and never changes once open."""

    def __init__(self, engine: "Engine") -> None:
        self._engine = engine

    @classmethod
    def open(cls, index: str | os.PathLike[str] = DEFAULT_INDEX, *, headroom: float = 1.0) -> "DocSearch":
        """With a `headroom` of 1.5, answers hold at most two thirds of their budget."""
        return cls(Engine(Location(index).open(), headroom))

    def search(
        self,
        query: str,
        token_budget: int | float | str = DEFAULT_BUDGET,
        kind: str | None = None,
        language: str | None = None,
        version: str | None = None,
        *,
        format: str = "markdown",
    ) -> SearchResult:
        """Raises `RequestError`, a `ValueError`, for an empty query or a budget outside 100 to 4,800."""
        budget = self._engine.usable(checked_budget(token_budget))
        request = Request.checked(query, kind, language, version)
        answer, _ = self._engine.answer(request, budget, checked_format(format))
        return SearchResult(answer.text, answer.tokens, answer.excerpts, answer.notice)


class Engine:
    """What `DocSearch` and the tools share: interpret, rank, pack."""

    def __init__(self, snapshot: Snapshot, headroom: float = 1.0) -> None:
        self.snapshot = snapshot
        self._headroom = checked_headroom(headroom)
        self._finder = ConceptFinder(snapshot)

    def usable(self, budget: int) -> int:
        return int(budget / self._headroom)

    def interpret(self, request: Request) -> Interpretation:
        return interpret(request, self.snapshot, self._finder)

    def answer(
        self, request: Request, budget: int, form: Format = FORMATS["markdown"]
    ) -> tuple[Answer, Interpretation]:
        snapshot, query = self.snapshot, self.interpret(request)
        if query.is_doubtful:
            budget = min(budget, weights.DOUBTFUL_BUDGET)
        ranking = None if query.scope.obstacle else rank(snapshot, query, budget)
        if ranking is None:
            return notices.no_match(request, query, snapshot, budget, form), query
        packer = Packer(snapshot, ranking, budget, form, query.concepts.terms)
        return packer.pack(notices.caveats(request, query, snapshot, ranking.has_quotation)), query

    def best_entries(self, request: Request) -> tuple[list[int], Interpretation]:
        query = self.interpret(request)
        ranking = rank(self.snapshot, query, DEFAULT_BUDGET)
        if ranking is None:
            return [], query
        order = (-ranking.relevance).argsort(kind="stable")
        return ranking.entries[order[ranking.relevance[order] > 0]].tolist(), query


def checked_headroom(headroom: float) -> float:
    if not 1 <= headroom <= MAX_HEADROOM:
        raise RequestError(
            f"headroom is {headroom}.", f"Use a number from 1 to {MAX_HEADROOM:g}, such as 1.5."
        )
    return headroom
