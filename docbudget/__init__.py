"""The `docbudget` command: the verbs of `indexer` and `search`, and those that need both."""

import sys

from search.terminal import run


def main() -> None:
    # An agent runs these two for every look-up, so they start without the others' libraries.
    if sys.argv[1:2] == ["query"]:
        from search.cli.querying import query

        run(lambda: query(sys.argv[2:], "docbudget query"))
    elif sys.argv[1:2] == ["read"]:
        from docbudget.reading import read

        run(lambda: read(sys.argv[2:]))
    else:
        from docbudget.commands import app

        run(lambda: app(prog_name="docbudget"))
