"""The library's face: open an index, and search it within a token budget."""

import os
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field, replace

from search import weights
from search.errors import RequestError
from search.index.layout import DEFAULT_INDEX
from search.index.model import EntryNumber
from search.index.snapshot import Snapshot
from search.pack import notices
from search.pack.answer import Answer
from search.pack.excerpt import Excerpt, Lead
from search.pack.formats import FORMATS, Format, checked_format
from search.pack.packer import Packer
from search.query.cursor import earlier_budgets, next_cursor
from search.query.interpretation import Interpretation, Interpreter
from search.query.request import DEFAULT_BUDGET, MAX_HEADROOM, Request, checked_budget
from search.rank.doubt import is_doubtful
from search.rank.ranking import Ranker, Ranking
from search.rank.standing import standing
from search.releases.location import Location

Ranked = tuple[Interpretation, Ranking | None]


@dataclass(frozen=True)
class SearchResult:
    """`text` is the whole answer, and `tokens` its count. `notice` holds its caveats and hints.

    `excerpts` are best first, while `text` has the numbered steps of one page in their order.
    """

    text: str
    tokens: int
    excerpts: list[Excerpt]
    notice: str = ""
    # Good matches that did not fit, each with a title and a url, and the cursor for what comes next.
    more: list[Lead] = field(default_factory=list)
    cursor: str = ""


class DocSearch:
    """An index as it was when opened. It never changes, and is safe to share between threads."""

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
        source: str | None = None,
        code_language: str | None = None,
        cursor: str | None = None,
        alternatives: Sequence[str] | str | None = None,
    ) -> SearchResult:
        """Raises `RequestError`, a `ValueError`, for an empty query or a budget outside 100 to 4,800.

        `alternatives` are up to five other phrasings, such as the words that the docs would use.
        """
        budget = self._engine.usable(checked_budget(token_budget))
        request = Request.checked(query, kind, language, version, source, code_language, cursor, alternatives)
        answer, _ = self._engine.answer(request, budget, checked_format(format))
        return SearchResult(
            answer.text, answer.tokens, answer.best_first, answer.notice, answer.more, answer.cursor
        )


class Engine:
    """What `DocSearch` and the tools share: interpret, rank, pack."""

    def __init__(self, snapshot: Snapshot, headroom: float = 1.0) -> None:
        self.snapshot = snapshot
        self._headroom = checked_headroom(headroom)
        self._interpreter, self._ranker = Interpreter(snapshot), Ranker(snapshot, standing(snapshot))

    def usable(self, budget: int) -> int:
        return int(budget / self._headroom)

    def answer(
        self, request: Request, budget: int, answer_format: Format = FORMATS["markdown"]
    ) -> tuple[Answer, Interpretation]:
        """With a cursor, the answers before it are made again, so that no server has to remember them."""
        snapshot = self.snapshot
        budgets = [*earlier_budgets(request, snapshot.manifest.id, answer_format.name), budget]
        shown: set[EntryNumber] = set()
        said: set[int] = set()
        for count, each in enumerate(budgets, start=1):
            query, ranking = self.rank(request, shown)
            if ranking is None:
                return notices.no_match(request, query, snapshot, budget, answer_format), query
            room = min(each, weights.DOUBTFUL_BUDGET) if count == 1 and is_doubtful(ranking) else each
            cursor = next_cursor(request, snapshot.manifest.id, answer_format.name, budgets[:count])
            answer = Packer(snapshot, ranking, room, answer_format).pack(
                notices.caveats(request, ranking, snapshot, room), cursor, said
            )
            if count < len(budgets):
                shown.update(ranking.found.entries[answer.shown].tolist())
                for draft in answer.drafts:
                    said.update(draft.material.rows["digest"][list(draft.pieces)].tolist())
        return answer, query

    def rank(self, request: Request, shown: Collection[EntryNumber] = ()) -> Ranked:
        """A product that the query names is searched alone, unless only others come close."""
        products = self._interpreter.products_meant(request)
        query, ranking = self._rank_within(products, request, shown)
        # A later page goes by what the first one found.
        first = self._rank_within(products, request, ())[1] if products and shown else ranking
        focus = first.focus if first else 0
        if products and focus < weights.PRODUCT_FOCUS and not (first and first.pinned):
            elsewhere, others = self._rank_within([], replace(request, query=query.words), shown)
            if others and others.focus > focus:
                elsewhere.lacking = products
                return elsewhere, others
        return query, ranking

    def _rank_within(self, products: list[str], request: Request, shown: Collection[EntryNumber]) -> Ranked:
        def ranked(language_is_topic: bool) -> Ranked:
            query, *guesses = (
                self._interpreter.interpret(text, request, products, language_is_topic=language_is_topic)
                for text in (request.query, *request.alternatives)
            )
            return query, None if query.filters.obstacle else self._ranker.rank(query, guesses, shown)

        query, ranking = ranked(language_is_topic=False)
        if query.is_without_language and not (
            ranking and ranking.leads_with_a_sample_in(query.code_language)
        ):
            # With no sample for it to pick, a language's name is what the question is about.
            return ranked(language_is_topic=True)
        return query, ranking


def checked_headroom(headroom: float) -> float:
    if not 1 <= headroom <= MAX_HEADROOM:
        raise RequestError(
            f"headroom is {headroom}.", f"Use a number from 1 to {MAX_HEADROOM:g}, such as 1.5."
        )
    return headroom
