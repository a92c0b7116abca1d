"""The output and exit codes that the two command lines share."""

import io
import os
import sys
from collections.abc import Callable

import orjson

from search.errors import DocBudgetError

_USAGE_CODES = ("invalid_budget", "invalid_kind")


def run(command: Callable[[], object]) -> None:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            # Answers are counted as UTF-8 with plain line feeds, whatever the locale.
            stream.reconfigure(encoding="utf-8", errors="replace", newline="\n")
    try:
        command()
    except BrokenPipeError:
        # The reader has had enough, as `head` does. Python would try to flush to it again on exit.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    except DocBudgetError as error:
        note(f"error: {error}")
        sys.exit(2 if error.code in _USAGE_CODES else 1)


def note(message: str) -> None:
    print(message, file=sys.stderr)


def print_json(value: object) -> None:
    print(orjson.dumps(value).decode())
