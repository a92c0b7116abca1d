"""python -m bench.ablation [FOLDER...]: what each signal earns, by turning it off."""

from collections import defaultdict
from statistics import fmean
from unittest.mock import patch

from bench.sets import BUDGETS, built_sets, set_options
from search import weights
from search.docsearch import DocSearch, Engine
from search.evaluation.recall import Question
from search.query.request import Request


def changes_in_recall(engine: Engine, question: Question) -> dict[str, float]:
    """The mean over the budgets, for each signal that has a say in this question's ranking."""

    def recall() -> float:
        return fmean(question.recall(DocSearch(engine).search(question.query, each).text) for each in BUDGETS)

    _, ranking = engine.rank(Request.checked(question.query))
    with_all, changes = recall(), {}
    for signal in ranking.phrasings[0].scores.signals if ranking else ():
        with patch.dict(weights.SIGNALS, {signal: 0}):
            changes[signal] = recall() - with_all
    return changes


def main() -> None:
    arguments = set_options("The change in recall when each signal is turned off.").parse_args()
    by_set: dict[str, dict[str, float]] = {}
    for labelled, snapshot in built_sets(arguments.folders, arguments.docs, arguments.indexes):
        engine, questions = Engine(snapshot), labelled.questions()
        totals = by_set[labelled.name] = defaultdict(float)
        for question in questions:
            for signal, change in changes_in_recall(engine, question).items():
                totals[signal] += change / len(questions)
    print(f"| Without | mean | {' | '.join(by_set)} |\n{'|---' * (len(by_set) + 2)}|")
    for signal in weights.SIGNALS:
        changes = [each[signal] for each in by_set.values()]
        cells = (f"{each:+.3f}" if round(each, 3) else "" for each in (fmean(changes), *changes))
        print(f"| `{signal}` | {' | '.join(cells)} |")


if __name__ == "__main__":
    main()
