"""python -m bench.packing [FOLDER...] [--chart FILE]"""

from collections import defaultdict
from collections.abc import Collection
from itertools import product
from pathlib import Path
from textwrap import fill

from bench import chunks
from bench.packing.measures import Measures, mean_of, measure
from bench.packing.usability import Usability
from bench.sets import BUDGETS, PARTS, LabelledSet, built_sets, set_options
from search.docsearch import DocSearch, Engine
from search.index.snapshot import Snapshot

OURS, BASELINE, CHARACTERS = SYSTEMS = ("docbudget", "LangChain + bm25s", "top-k cut at characters ÷ 4")
_CHUNK_SIZES = (300, 600, 1000, 2000)
_USUAL_CHUNK_SIZE = 1000
_ENOUGH_HITS = 150

Results = dict[tuple[str, int], Measures]


def run_set(labelled: LabelledSet, snapshot: Snapshot) -> Results:
    engine, counter, questions = Engine(snapshot), snapshot.counter, labelled.questions()
    sections, hits = chunks.langchain_sections(labelled, snapshot), {}
    for size in _CHUNK_SIZES:
        rival = chunks.Bm25s(chunks.split(sections, size), labelled.language)
        hits[size] = [rival.search(question.query, _ENOUGH_HITS) for question in questions]
    results: Results = {}
    for budget in BUDGETS:
        answers = {
            OURS: [[DocSearch(engine).search(question.query, budget).text for question in questions]],
            BASELINE: [
                [chunks.packed(each, budget, counter) for each in hits[size]] for size in _CHUNK_SIZES
            ],
            CHARACTERS: [[chunks.cut_by_characters(each, budget) for each in hits[_USUAL_CHUNK_SIZE]]],
        }
        for system, runs in answers.items():
            # The baseline gets its best chunk size for each set and budget.
            results[system, budget] = max(measure(questions, each, budget, counter) for each in runs)
    return results


def print_table(title: str, rows: dict[str, list[str]]) -> None:
    print(
        f"\n| {title} | {' | '.join(f'{budget:,}' for budget in BUDGETS)} |\n{'|---' * (len(BUDGETS) + 1)}|"
    )
    for name, cells in rows.items():
        print(f"| {name} | {' | '.join(cells)} |")


def draw(groups: dict[Path, dict[str, Results]], path: Path) -> None:
    from matplotlib.figure import Figure

    figure = Figure(figsize=(4.5 * len(groups), 4), layout="constrained")
    panels = figure.subplots(1, len(groups), sharey=True, squeeze=False)[0]
    for axes, by_set in zip(panels, groups.values(), strict=True):
        means = mean_results(by_set.values())
        for system, style in ((OURS, "o-"), (BASELINE, "s--"), (CHARACTERS, "^:")):
            axes.plot(BUDGETS, [means[system, budget].recall for budget in BUDGETS], style, label=system)
        axes.set(xscale="log", xlabel="token budget", ylim=(0.1, 1))
        axes.set_title(fill(", ".join(by_set), 50), fontsize="medium")
        axes.set_xticks(BUDGETS, [f"{budget:,}" for budget in BUDGETS])
        axes.minorticks_off()
        axes.grid(alpha=0.3)
    panels[0].set(ylabel="mean evidence recall")
    panels[0].legend(loc="lower right")
    figure.savefig(path, dpi=110)


def mean_results(sets: Collection[Results]) -> Results:
    return {key: mean_of([each[key] for each in sets]) for key in product(SYSTEMS, BUDGETS)}


def print_recall(by_set: dict[str, Results]) -> None:
    rows = {
        name: [f"{results[OURS, each].recall:.3f} ({results[BASELINE, each].recall:.3f})" for each in BUDGETS]
        for name, results in (by_set | {"**mean**": mean_results(by_set.values())}).items()
    }
    print_table("recall: ours (baseline)", rows)


def print_measures(means: Results) -> None:
    for name in Measures._fields:
        style = ".3f" if name == "recall" else ".1%"
        rows = {
            system: [format(getattr(means[system, each], name), style) for each in BUDGETS]
            for system in SYSTEMS
        }
        print_table(name.replace("_", " "), rows)


def main() -> None:
    parser = set_options("Recall against budget, beside baselines.")
    parser.add_argument("--chart", type=Path, help="draw recall against budget into this file")
    parser.add_argument("--part", choices=PARTS, default="all", help="score only these questions")
    arguments = parser.parse_args()
    # The sets of one folder have a mean of their own.
    groups: dict[Path, dict[str, Results]] = defaultdict(dict)
    usability = Usability()
    for labelled, snapshot in built_sets(arguments.folders, arguments.docs, arguments.indexes):
        labelled.part = arguments.part
        usability.add(labelled, DocSearch(Engine(snapshot)))
        if not labelled.asks_for_samples and not labelled.has_tasks:
            groups[labelled.folder.parent][labelled.name] = run_set(labelled, snapshot)
    for by_set in groups.values():
        print_recall(by_set)
    print_measures(mean_results([each for by_set in groups.values() for each in by_set.values()]))
    usability.print()
    if arguments.chart:
        draw(groups, arguments.chart)


if __name__ == "__main__":
    main()
