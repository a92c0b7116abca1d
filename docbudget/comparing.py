"""`diff`, with `--queries`, which needs the search as well as the indexer."""

from pathlib import Path
from typing import Annotated

import typer

from indexer.cli import FailOnRemoved, NewIndex, OldIndex, refuse_removals
from search.console import Json
from search.query.request import DEFAULT_BUDGET, checked_budget
from search.terminal import note, print_json, show


def diff(
    old: OldIndex,
    new: NewIndex,
    fail_on_removed: FailOnRemoved = False,
    as_json: Json = False,
    queries: Annotated[Path | None, typer.Option(help="Compare the answers to this question file.")] = None,
    budget: Annotated[str, typer.Option(metavar="N", help="For those answers.")] = str(DEFAULT_BUDGET),
    fail_on_worse: Annotated[bool, typer.Option("--fail-on-worse", help="Exit 1 if one got worse.")] = False,
) -> None:
    """List what was added, removed and changed, and the questions whose answers got better or worse.

    Example: docbudget diff s3://docs/index .docbudget --queries questions.jsonl --fail-on-worse
    """
    from indexer.review.diff import Comparison
    from search.docsearch import Engine
    from search.evaluation.comparison import compare
    from search.evaluation.questions import read_questions
    from search.evaluation.report import Examiner
    from search.index.passed_over import passed_over
    from search.releases.location import Location

    if fail_on_worse and not queries:
        raise typer.BadParameter("--fail-on-worse needs --queries.")
    tokens, questions = checked_budget(budget), read_questions(queries) if queries else []
    before, after = Location(old).open(), Location(new).open()
    comparison = Comparison.of(before, after)
    record, lines, worse = comparison.record(), list(comparison.lines()), 0
    if questions:
        shifts = compare(
            Examiner(Engine(before)), Examiner(Engine(after), passed_over(new)), questions, tokens
        )
        record["questions"], worse = shifts, len(shifts.worse)
        lines += shifts.lines()
    if as_json:
        print_json(record)
    for line in () if as_json else lines:
        show(line)
    if fail_on_worse and worse:
        note(f"error: {worse} got worse, and --fail-on-worse is set.")
    if fail_on_removed:
        refuse_removals(comparison.removed)
    raise typer.Exit(1 if fail_on_worse and worse else 0)
