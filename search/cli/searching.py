"""`query` and `eval`."""

import sys
from pathlib import Path
from typing import Annotated

import typer

from search.cli.options import Index
from search.console import Json, note, print_json
from search.index.layout import DEFAULT_INDEX
from search.query.request import DEFAULT_BUDGET, Request, checked_budget


def query(
    text: Annotated[str, typer.Argument(help="A question, keywords, an error code or METHOD /path.")],
    index: Index = str(DEFAULT_INDEX),
    budget: Annotated[str, typer.Option(metavar="N", help="Tokens, from 100 to 4800.")] = str(DEFAULT_BUDGET),
    kind: Annotated[str | None, typer.Option(help="operation, error or resource.")] = None,
    language: Annotated[str | None, typer.Option(help="Only pages in this language, such as fr.")] = None,
    version: Annotated[str | None, typer.Option(help="This version instead of the default one.")] = None,
    explain: Annotated[
        bool, typer.Option("--explain", help="Show terms, scores and costs on stderr.")
    ] = False,
    as_json: Json = False,
) -> None:
    """Search, and print at most the budget.

    Example: python -m search query "roll back a deployment" --budget 300
    """
    limit, request = checked_budget(budget), Request.checked(text, kind, language, version)

    from search.docsearch import Engine
    from search.index.location import Location
    from search.pack.formats import FORMATS

    engine = Engine(Location(index).open())
    answer, interpretation = engine.answer(request, limit, FORMATS["json" if as_json else "markdown"])
    # The last line end counts too.
    has_room = engine.snapshot.counter.count(answer.text + "\n") <= limit
    sys.stdout.write(answer.text + "\n" * has_room)
    if explain:
        from search.cli.explanation import explanation

        sys.stdout.flush()
        note(explanation(answer, interpretation, engine.snapshot, limit))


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
    """Score the index on your own questions, and list the misses.

    Example: python -m search eval corpus/queries.jsonl --budget 300 1200 --fail-under 0.9
    """
    from search.docsearch import DocSearch
    from search.evaluation import report
    from search.evaluation.questions import read_questions

    budgets = dict.fromkeys(map(checked_budget, [*(budget or ()), *(more_budgets or ())] or [DEFAULT_BUDGET]))
    questions, docs = read_questions(queries), DocSearch.open(index)
    reports = [report.evaluate(docs, questions, each) for each in budgets]
    failed = [each for each in reports if fail_under is not None and each.recall < fail_under]
    if as_json:
        print_json({"questions": len(questions), "budgets": reports, "passed": not failed})
    for each in () if as_json else reports:
        print(
            f"Budget {each.budget}: recall {each.recall:.3f} on {len(questions)} questions, "
            f"{each.mean_tokens:.0f} tokens on average"
        )
        for miss in each.misses:
            print(f"  miss {miss.id} ({miss.recall:.2f}): {miss.query!r} gave {miss.first_url or 'no match'}")
    for each in failed:
        note(f"error: recall {each.recall:.3f} at budget {each.budget} is under {fail_under}.")
    raise typer.Exit(bool(failed))
