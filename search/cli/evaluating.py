"""`eval`."""

from pathlib import Path
from typing import Annotated

import typer

from search.cli.options import Index
from search.console import Json
from search.index.layout import DEFAULT_INDEX
from search.query.request import DEFAULT_BUDGET, checked_budget
from search.terminal import note, print_json, show


def evaluate(
    queries: Annotated[Path, typer.Argument(help="Labelled questions, one JSON object a line.")],
    more_budgets: Annotated[list[str] | None, typer.Argument(hidden=True)] = None,
    index: Index = str(DEFAULT_INDEX),
    budget: Annotated[
        list[str] | None, typer.Option(metavar="N ...", help="Budgets to try.", show_default="1200")
    ] = None,
    fail_under: Annotated[
        float | None, typer.Option(min=0, max=1, help="Exit 1 if a recall is lower.")
    ] = None,
    as_json: Json = False,
) -> None:
    """Score the index on your own questions, and say why each miss is one.

    Example: python -m search eval corpus/queries.jsonl --budget 300 1200 --fail-under 0.9
    """
    from search.docsearch import Engine
    from search.evaluation.questions import read_questions
    from search.evaluation.report import Examiner
    from search.index.passed_over import passed_over
    from search.releases.location import Location

    budgets = dict.fromkeys(map(checked_budget, [*(budget or ()), *(more_budgets or ())] or [DEFAULT_BUDGET]))
    questions = read_questions(queries)
    examiner = Examiner(Engine(Location(index).open()), passed_over(index))
    reports = [examiner.report(questions, each) for each in budgets]
    failed = [each for each in reports if fail_under is not None and each.recall < fail_under]
    if as_json:
        print_json({"questions": len(questions), "budgets": reports, "passed": not failed})
    for each in () if as_json else reports:
        print(
            f"Budget {each.budget}: recall {each.recall:.3f} on {len(questions)} questions, "
            f"{each.mean_tokens:.0f} tokens on average"
        )
        for miss in each.misses:
            show(f"  miss {miss.id} ({miss.recall:.2f}): {miss.query!r} gave {miss.first_url or 'no match'}")
            show(f"    {miss.why}")
    for each in failed:
        note(f"error: recall {each.recall:.3f} at budget {each.budget} is under {fail_under}.")
    raise typer.Exit(bool(failed))
