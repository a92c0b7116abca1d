"""Runs the questions against an index, and says why each miss is one."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from statistics import fmean

from search.docsearch import Engine
from search.evaluation.diagnosis import Diagnosis, Inquest, Stage
from search.evaluation.recall import Proof, Question, spaced
from search.index.model import EntryNumber
from search.pack.excerpt import joined
from search.query.request import Request
from search.tools.findings import Findings


@dataclass
class Miss:
    id: str
    query: str
    recall: float
    first_url: str
    # Where the first need that is not met was lost, and the same in a sentence or two.
    stage: str
    why: str


@dataclass
class BudgetReport:
    budget: int
    recall: float
    mean_tokens: float
    misses: list[Miss]


@dataclass
class Attempt:
    question: Question
    inquest: Inquest
    recall: float
    unmet: Sequence[Sequence[Proof]]

    @property
    def first_url(self) -> str:
        return next((each.url for each in self.inquest.answer.excerpts), "")

    @property
    def place(self) -> int:
        """That of the first excerpt which meets a need, from 1; or 0."""
        texts = ((f"{each.title}\n{each.text}", [each.url]) for each in self.inquest.answer.excerpts)
        needs = len(self.question.needs)
        return next((at for at, each in enumerate(texts, 1) if len(self.question.unmet(*each)) < needs), 0)


class Examiner:
    def __init__(self, engine: Engine, passed_over: Mapping[str, str] = {}) -> None:
        self._engine, self._passed_over = engine, passed_over

    def report(self, questions: Sequence[Question], budget: int) -> BudgetReport:
        recalls, tokens, misses = [], [], []
        for question in questions:
            attempt = self.attempt(question, budget)
            recalls.append(attempt.recall)
            tokens.append(attempt.inquest.answer.tokens)
            if attempt.recall < 1:
                misses.append(self.miss(attempt))
        return BudgetReport(budget, fmean(recalls), round(fmean(tokens), 1), misses)

    def attempt(self, question: Question, budget: int) -> Attempt:
        request = Request.of({"query": question.query, **question.arguments})
        inquest = Inquest(self._engine, request, budget)
        answer = inquest.answer
        urls = [excerpt.url for excerpt in answer.excerpts]
        if not urls:
            # A near name in a no-match notice is not an answer.
            return Attempt(question, inquest, 0.0, question.needs)
        if not question.needs:
            findings = Findings(self._engine.snapshot, request, inquest.query, answer.ranking, urls)
            return Attempt(question, inquest, 0.0 if findings.is_doubtful else 1.0, [])
        return Attempt(
            question, inquest, question.recall(answer.text, urls), question.unmet(answer.text, urls)
        )

    def miss(self, attempt: Attempt) -> Miss:
        question = attempt.question
        if attempt.unmet:
            diagnosis = self._diagnosis(attempt.inquest, attempt.unmet[0])
            stage, why = str(diagnosis.stage), f"{diagnosis}{f' ({diagnosis.url})' if diagnosis.url else ''}"
        else:
            stage, why = "not found", f"not found: The answer says “{attempt.inquest.answer.caveat}”"
        return Miss(question.id, question.query, round(attempt.recall, 4), attempt.first_url, stage, why)

    def _diagnosis(self, inquest: Inquest, need: Sequence[Proof]) -> Diagnosis:
        if not (holders := self._named(need) or self._holding(need)):
            of_links = (inquest.about_link(each.url, self._passed_over) for each in need if each.url)
            return next(
                (each for each in of_links if each.stage is Stage.NOT_INDEXED),
                Diagnosis(Stage.NOT_INDEXED, "No entry has what is expected."),
            )
        diagnosis = inquest.about(holders)
        if diagnosis.stage is Stage.SHOWN:
            reason = f"{diagnosis.reason.removesuffix('.')}, but without the part that is expected."
            return replace(diagnosis, stage=Stage.NO_ROOM, reason=reason)
        return diagnosis

    def _named(self, need: Sequence[Proof]) -> list[EntryNumber]:
        """Where only names are expected, their own entries count, and not all that mention them."""
        if any(each.passage or each.url for each in need):
            return []
        names = self._engine.snapshot.names
        return [entry for each in need for entry in names.with_route(each.name) or names.named(each.name)]

    def _holding(self, need: Sequence[Proof]) -> list[EntryNumber]:
        return [number for number, text in self._texts.items() if any(each.is_in(*text) for each in need)]

    @cached_property
    def _texts(self) -> dict[EntryNumber, tuple[str, str, list[str]]]:
        """Each entry as `Proof.is_in` takes an answer."""
        snapshot, texts = self._engine.snapshot, {}
        for number, entry in zip(snapshot.entry_numbers(), snapshot.all_entries(), strict=True):
            text = f"{entry.title}\n{joined(entry.pieces)}"
            texts[number] = text, spaced(text), [entry.url]
        return texts
