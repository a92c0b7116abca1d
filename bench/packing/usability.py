"""Whether an answer can be used: how scattered it is, whose samples it shows, whether it admits a miss."""

import re
from statistics import fmean

from bench.sets import LabelledSet
from search import DocSearch, SearchResult
from search.text.code_languages import PROGRAMMING_LANGUAGES, code_language, kindred

_USUAL_BUDGET, _SAMPLE_BUDGET, _BRIEF_TOKENS = 1200, 300, 500
_GAP = re.compile(r"^…( \(.*\))?$", re.MULTILINE)
_FENCE = re.compile(r"^```+(\S+)", re.MULTILINE)


class Usability:
    def __init__(self) -> None:
        self._rows: list[str] = []

    def add(self, labelled: LabelledSet, docs: DocSearch) -> None:
        questions = labelled.questions()
        answers = [docs.search(each.query, _USUAL_BUDGET) for each in questions]
        gaps = [_GAP.findall(each.text) for each in answers]
        figures = {
            "excerpts": fmean(len(each.excerpts) for each in answers),
            "bare gaps": fmean(each.count("") for each in gaps),
            "all gaps": fmean(map(len, gaps)),
            "taken for misses": fmean(map(_admits_a_miss, answers)),
        }
        if labelled.asks_for_samples:
            asked = [each["code"] for each in labelled.lines("queries.jsonl")]
            figures["wanted sample"] = fmean(
                each.recall(docs.search(each.query, _SAMPLE_BUDGET).text) for each in questions
            )
            figures["foreign code"] = fmean(map(_has_foreign_code, answers, asked))
        if unanswerable := labelled.lines("unanswerable.jsonl"):
            figures["admitted misses"] = fmean(
                _admits_a_miss(docs.search(each["query"], _USUAL_BUDGET)) for each in unanswerable
            )
        self._rows.append(
            f"{labelled.name}: " + ", ".join(f"{name} {each:.2f}" for name, each in figures.items())
        )

    def print(self) -> None:
        print("", *self._rows, sep="\n")


def _admits_a_miss(answer: SearchResult) -> bool:
    return answer.tokens <= _BRIEF_TOKENS and any(each in answer.notice for each in ("Not found", "No match"))


def _has_foreign_code(answer: SearchResult, asked: str) -> bool:
    return not PROGRAMMING_LANGUAGES.difference(kindred(asked)).isdisjoint(
        map(code_language, _FENCE.findall(answer.text))
    )
