"""`read`: the tool `documentation_read`, for an agent that has only a shell."""

import os
from argparse import ArgumentParser

from search.index.layout import DEFAULT_INDEX
from search.query.request import checked_budget


def _parser() -> ArgumentParser:
    parser = ArgumentParser(
        prog="docbudget read",
        description="Print a page from its link on, or an operation or an error, in at most the budget. "
        "With no link, print a map of the pages.",
        epilog="Example: %(prog)s https://docs.example.com/tokens#revoke --budget 600",
        allow_abbrev=False,
    )
    index = os.environ.get("DOCBUDGET_INDEX") or DEFAULT_INDEX
    parser.add_argument(
        "url", nargs="?", metavar="LINK", help="A link from an answer, METHOD /path, or a name."
    )
    parser.add_argument("--index", default=index, help="A built or published folder, or s3://bucket/prefix.")
    parser.add_argument("--budget", metavar="N", help="Tokens, from 100 to 4800.")
    parser.add_argument("--cursor", help="From the end of the last part, for the next one.")
    parser.add_argument("--source", help="Only this product, where the index has several.")
    parser.add_argument("--version", help="This version instead of the default one.")
    parser.add_argument("--title", help="A heading on that page, or one of several entries with that link.")
    return parser


def read(arguments: list[str]) -> None:
    options = _parser().parse_args(arguments)
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    from search.docsearch import Engine
    from search.releases.location import Location
    from search.tools.catalogue import TOOLS

    tool = TOOLS["documentation_read"]
    budget = tool.default_budget if options.budget is None else checked_budget(options.budget)
    stated = {name: value for name in tool.parameters if (value := getattr(options, name))}
    engine = Engine(Location(options.index).open())
    text = tool.call(engine, {**stated, "tokenBudget": budget}).text
    # The last line end counts too.
    print(text, end="\n" * (engine.snapshot.counter.count(text + "\n") <= budget), flush=True)
