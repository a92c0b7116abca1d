"""python -m bench.tasks FOLDER...: whether one call is enough, with and without alternatives."""

import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from statistics import fmean

from bench import chunks
from bench.sets import BUDGETS, PARTS, LabelledSet, alternatives, built_sets, set_options
from search import SearchResult
from search.docsearch import DocSearch, Engine
from search.evaluation.recall import Question, words
from search.index.model import Form
from search.index.snapshot import Snapshot

_TASK_BUDGETS, _USUAL_BUDGET = (300, 600, 1200), 1200
_CHUNK_SIZES = (600, 1000, 2000)
_ENOUGH_HITS = 50
_LONGEST_SAMPLE = 400
_FENCED = re.compile(r"^(```+).*\n((?s:.*?))^\1$", re.MULTILINE)

Answerer = Callable[[Question, int], str]


def complete(answer: Answerer, questions: list[Question], budget: int) -> float:
    return fmean(each.recall(answer(each, budget)) == 1 for each in questions)


def baselines(labelled: LabelledSet, snapshot: Snapshot) -> Iterator[Answerer]:
    """One for each chunk size, with an index for each product. It gets the alternatives after the query."""
    sections = {name: chunks.product_sections(labelled, snapshot, name) for name in snapshot.manifest.sources}
    for size in _CHUNK_SIZES:
        rivals = {name: chunks.Bm25s(chunks.split(each, size), "en") for name, each in sections.items()}

        def answer(question: Question, budget: int, rivals: dict[str, chunks.Bm25s] = rivals) -> str:
            hits = rivals[question.arguments["source"]].search(
                " ".join([question.query, *alternatives(question)]), _ENOUGH_HITS
            )
            return chunks.packed(hits, budget, snapshot.counter)

        yield answer


def short_samples(snapshot: Snapshot) -> set[str]:
    samples = []
    for entry in snapshot.all_entries():
        for piece in entry.pieces:
            if piece.form == Form.FENCE:
                samples.append("")
            elif piece.form == Form.CODE:
                samples[-1] += piece.text
    return {_spaced(each) for each in samples if snapshot.counter.count(each) <= _LONGEST_SAMPLE}


def has_cut_sample(text: str, samples: set[str]) -> bool:
    """A fence whose words are a proper part of a sample's. Each side of a gap mark counts as a fence."""
    parts = (_spaced(part) for _, code in _FENCED.findall(text) for part in code.split("\n…\n"))
    return any(
        part.strip() and part not in samples and any(part in each for each in samples) for part in parts
    )


def _spaced(text: str) -> str:
    return f" {' '.join(words(text))} "


def is_admitted(result: SearchResult) -> bool:
    return result.text.startswith("Not found") or not result.excerpts


def report_tasks(labelled: LabelledSet, snapshot: Snapshot) -> None:
    docs, samples, rivals = (
        DocSearch(Engine(snapshot)),
        short_samples(snapshot),
        list(baselines(labelled, snapshot)),
    )

    def search(question: Question, budget: int = _USUAL_BUDGET) -> SearchResult:
        return docs.search(
            question.query, budget, source=question.arguments["source"], alternatives=alternatives(question)
        )

    for part in PARTS:
        own = replace(labelled, part=part)
        unanswerable = [Question("", each["query"], [], each) for each in own.lines("unanswerable.jsonl")]
        for how, asked in (("the query alone", _alone), ("with alternatives", list)):
            questions = asked(own.questions())
            ours = [complete(lambda *each: search(*each).text, questions, each) for each in _TASK_BUDGETS]
            theirs = [max(complete(rival, questions, each) for rival in rivals) for each in _TASK_BUDGETS]
            answers = list(map(search, questions))
            print(
                f"{labelled.name}, {part}, {how}: complete {_figures(ours)} (mean {fmean(ours):.3f}); "
                f"baseline {_figures(theirs)} (mean {fmean(theirs):.3f}); "
                f"cut samples {fmean(has_cut_sample(each.text, samples) for each in answers):.3f}; "
                f"admitted {fmean(is_admitted(search(each)) for each in asked(unanswerable)):.2f}; "
                f"answerable ones treated so {fmean(map(is_admitted, answers)):.3f}"
            )


def report_alternatives(labelled: LabelledSet, snapshot: Snapshot) -> None:
    docs = DocSearch(Engine(snapshot))
    recalls = {
        each.id: [
            each.recall(docs.search(each.query, budget, alternatives=alternatives(each)).text)
            for budget in BUDGETS
        ]
        for each in labelled.questions()
        if alternatives(each)
    }
    for part in PARTS if recalls else ():
        rows = [recalls[each.id] for each in replace(labelled, part=part).questions() if each.id in recalls]
        print(f"{labelled.name}, {part}, with alternatives:", _figures(map(fmean, zip(*rows, strict=True))))


def _alone(questions: list[Question]) -> list[Question]:
    return [replace(each, arguments={"source": each.arguments["source"]}) for each in questions]


def _figures(values: Iterable[float]) -> str:
    return " ".join(f"{each:.3f}" for each in values)


def main() -> None:
    arguments = set_options(__doc__).parse_args()
    for labelled, snapshot in built_sets(arguments.folders, arguments.docs, arguments.indexes):
        (report_tasks if labelled.has_tasks else report_alternatives)(labelled, snapshot)


if __name__ == "__main__":
    main()
