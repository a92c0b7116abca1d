"""`misses`."""

import json
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from search.console import Json
from search.terminal import note, print_json, show

if TYPE_CHECKING:
    from search.evaluation.gaps import Gap, Wording
    from search.evaluation.logged import Search

_MOST_LISTED = 5


def misses(
    log: Annotated[Path, typer.Argument(help="The file that the query_log setting writes.")],
    limit: Annotated[int, typer.Option(min=1, help="How many to list.")] = 20,
    questions: Annotated[Path | None, typer.Option(help="Add them to this question file, for eval.")] = None,
    as_json: Json = False,
) -> None:
    """List what callers did not find, and the words that they use and the docs do not.

    Example: python -m search misses queries.log --questions gaps.jsonl
    """
    from search.evaluation.gaps import gaps, wordings
    from search.evaluation.logged import read_log
    from search.evaluation.questions import add_questions

    searches, unreadable = read_log(log)
    if unreadable:
        note(f"warning: {log}: {unreadable} lines are not query records.")
    lacking, worded = gaps(searches)[:limit], wordings(searches)[:limit]
    if questions:
        records = list(map(_open_question, lacking))
        records += [{"query": each.questions[0], **each.filters, "expected": each.url} for each in worded]
        note(f"Added {add_questions(questions, records)} questions to {questions}.")
    if as_json:
        briefly = [{"query": each.questions[0].lower(), "count": each.count} for each in lacking]
        print_json({"queries": len(searches), "misses": briefly, "gaps": lacking, "wordings": worded})
    else:
        _show_report(searches, lacking, worded)


def _show_report(searches: list["Search"], lacking: list["Gap"], worded: list["Wording"]) -> None:
    unmatched = [each for each in searches if not each.matched]
    doubtful = [each for each in searches if each.matched and each.doubtful]
    print(
        f"{len(unmatched)} of {len(searches)} queries found nothing, and {len(doubtful)} more were doubtful."
    )
    lines = [line for each in lacking for line in _gap_lines(each)]
    if worded:
        lines += [
            "",
            "# Only an alternative found these. To let the questions find them, paste into docbudget.toml:",
        ]
        lines += [line for each in worded for line in _config_lines(each)]
    for line in lines:
        show(line)


def _open_question(gap: "Gap") -> dict[str, object]:
    alternatives = {"alternatives": gap.alternatives} if gap.alternatives else {}
    return {"query": gap.questions[0], **alternatives, **gap.filters, "found": True}


def _gap_lines(gap: "Gap") -> list[str]:
    facts = {
        "also asked as": ", ".join(map(repr, gap.questions[1:_MOST_LISTED])),
        "within": ", ".join(f"{name} {value}" for name, value in gap.filters.items()),
        "missing words": ", ".join(gap.not_found[:_MOST_LISTED]),
        "nearest page": gap.nearest,
        "read next": gap.read_next,
    }
    head = f"{_demand(gap)}: {gap.questions[0]!r}"
    return ["", head, *(f"  {label}: {text}" for label, text in facts.items() if text)]


def _config_lines(wording: "Wording") -> list[str]:
    words, found_by = ", ".join(wording.words[:_MOST_LISTED]), wording.alternatives[0]
    return [
        "",
        f"# {_demand(wording)}. It lacks: {words}. Found by {found_by!r}.",
        *(f"# Or, under [synonyms]: {_toml(term)} = {_toml(own)}" for term, own in wording.synonyms.items()),
        "[[answer]]",
        f"url = {_toml(wording.url)}",
        f"questions = {_toml(wording.questions[:_MOST_LISTED])}",
    ]


def _demand(met: "Gap | Wording") -> str:
    callers = "1 caller" if met.callers == 1 else f"{met.callers} callers"
    return callers if met.count == met.callers else f"{callers}, {met.count} times"


def _toml(value: str | list[str]) -> str:
    """JSON's strings and lists are TOML's too."""
    return json.dumps(value, ensure_ascii=False)
