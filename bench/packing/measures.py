"""What is reported about a system's answers at one budget."""

import re
from collections import Counter
from collections.abc import Sequence
from statistics import fmean
from typing import NamedTuple

from search.evaluation.recall import Question, words
from search.text.tokens import TokenCounter

_HEADER = re.compile(r"^## .*\n(https?://\S+)\n", re.MULTILINE)
_SHORTEST_DUPLICATE_WORDS = 8


class Measures(NamedTuple):
    recall: float
    # Shares: of the answers, of the budget, of the tokens returned, and of the longer lines.
    overruns: float
    budget_used: float
    headers_and_links: float
    duplicates: float


def measure(
    questions: Sequence[Question], answers: Sequence[str], budget: int, counter: TokenCounter
) -> Measures:
    tokens = [counter.count(answer) for answer in answers]
    headers = sum(counter.count(match[0]) for answer in answers for match in _HEADER.finditer(answer))
    lines = [Counter(_long_lines(answer)) for answer in answers]
    return Measures(
        fmean(
            each.recall(answer, _HEADER.findall(answer))
            for each, answer in zip(questions, answers, strict=True)
        ),
        fmean(each > budget for each in tokens),
        fmean(tokens) / budget,
        headers / max(1, sum(tokens)),
        sum(each.total() - len(each) for each in lines) / max(1, sum(each.total() for each in lines)),
    )


def _long_lines(answer: str) -> list[str]:
    lines = _HEADER.sub("", answer).split("\n")
    return [line for line in lines if len(words(line)) >= _SHORTEST_DUPLICATE_WORDS]


def mean_of(rows: Sequence[Measures]) -> Measures:
    return Measures(*map(fmean, zip(*rows, strict=True)))
