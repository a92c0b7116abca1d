"""`python -m search`."""

import sys

from search.terminal import run


def main() -> None:
    if sys.argv[1:2] == ["query"]:
        from search.cli.querying import query

        run(lambda: query(sys.argv[2:]))
    else:
        from search.cli.commands import app

        run(app)
