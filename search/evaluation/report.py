"""Runs the questions against an index."""

from collections.abc import Sequence
from dataclasses import dataclass
from statistics import fmean

from search.docsearch import DocSearch
from search.evaluation.recall import Question


@dataclass
class Miss:
    id: str
    query: str
    recall: float
    first_url: str


@dataclass
class BudgetReport:
    budget: int
    recall: float
    mean_tokens: float
    misses: list[Miss]


def evaluate(docs: DocSearch, questions: Sequence[Question], budget: int) -> BudgetReport:
    recalls, tokens, misses = [], [], []
    for question in questions:
        result = docs.search(question.query, budget)
        urls = [excerpt.url for excerpt in result.excerpts]
        # A near name in a no-match notice is not an answer.
        recall = question.recall(result.text, urls) if urls else 0.0
        recalls.append(recall)
        tokens.append(result.tokens)
        if recall < 1:
            misses.append(Miss(question.id, question.query, round(recall, 4), urls[0] if urls else ""))
    return BudgetReport(budget, fmean(recalls), round(fmean(tokens), 1), misses)
