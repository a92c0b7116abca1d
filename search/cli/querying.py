"""`query`. Agents run it once for each look-up, so it does without typer, which takes a third of its time."""

import gc
import os
from argparse import ArgumentParser

from search.index.layout import DEFAULT_INDEX
from search.query.request import DEFAULT_BUDGET, Request, checked_budget, checked_text
from search.terminal import note, printable


def _parser(prog: str) -> ArgumentParser:
    parser = ArgumentParser(
        prog=prog,
        usage="%(prog)s TEXT [options]",
        description="Search for a question, keywords, a code or METHOD /path, and print at most the budget.",
        epilog='Example: %(prog)s "undo a release" --also "roll back" --budget 300',
        allow_abbrev=False,
        add_help=False,
    )
    index = os.environ.get("DOCBUDGET_INDEX") or DEFAULT_INDEX
    parser.add_argument("--index", default=index, help="A built or published folder, or s3://bucket/prefix.")
    parser.add_argument(
        "--budget", default=DEFAULT_BUDGET, metavar="N", help="Tokens, from 100 to 4800; 1200 if unset."
    )
    parser.add_argument(
        "--also",
        action="append",
        metavar="TEXT",
        help="Another phrasing, such as the docs' own words; up to 5.",
    )
    parser.add_argument("--kind", help="operation, error or resource.")
    parser.add_argument("--language", help="Only pages in this language, such as fr.")
    parser.add_argument("--version", help="This version instead of the default one.")
    parser.add_argument("--source", help="Only this product, where the index has several.")
    parser.add_argument("--code-language", metavar="NAME", help="Samples in this language, such as python.")
    parser.add_argument("--cursor", help="From the last answer, for the results after it.")
    parser.add_argument("--explain", action="store_true", help="Show terms, signals and costs on stderr.")
    parser.add_argument("--explain-url", metavar="URL", help="Say on stderr why that entry is not shown.")
    parser.add_argument("--json", action="store_true", help="Print one JSON object.")
    parser.add_argument("--help", action="help", help="Show this message.")
    return parser


def query(arguments: list[str], prog: str = "python -m search query") -> None:
    parser = _parser(prog)
    # What is no option is the text, which may well look like one: `--dry-run`.
    options, texts = parser.parse_known_args(arguments)
    if len(texts) == 2 and texts[0] == "--":
        del texts[0]
    if len(texts) != 1:
        parser.error(
            printable(f"expected one TEXT, in quotes, but got {len(texts)}: {' '.join(texts)[:100]}")
        )
    budget = checked_budget(options.budget)
    request = Request.checked(
        texts[0],
        options.kind,
        options.language,
        options.version,
        options.source,
        options.code_language,
        options.cursor,
        options.also,
    )

    # Nothing here lives long enough to need collecting, or has sums large enough to need threads.
    gc.disable()
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    from search.docsearch import Engine
    from search.pack.formats import FORMATS
    from search.releases.location import Location

    engine = Engine(Location(options.index).open())
    answer_format = FORMATS["json" if options.json else "markdown"]
    answer, interpretation = engine.answer(request, budget, answer_format)
    # The last line end counts too.
    has_room = engine.snapshot.counter.count(answer.text + "\n") <= budget
    print(answer.text, end="\n" * has_room, flush=True)
    if options.explain:
        from search.cli.explanation import explanation

        note(explanation(answer, interpretation, engine.snapshot, budget))
    if options.explain_url is not None:
        from search.evaluation.diagnosis import Inquest
        from search.index.passed_over import passed_over

        url = checked_text("url", options.explain_url)
        found = Inquest(engine, request, budget, answer_format).about_link(url, passed_over(options.index))
        note(f"{found.title} {found.url or url}\n  {found}".lstrip())
    gc.freeze()  # or the interpreter would walk it all once more on its way out
