"""The output and exit codes that the command lines share."""

import io
import os
import re
import signal
import sys
from collections.abc import Callable

import orjson

from search.errors import DocBudgetError

_USAGE_CODES = ("invalid_budget", "invalid_kind")
# Controls, line separators, and Unicode's Bidi_Control characters.
_UNPRINTABLE = re.compile("[\x00-\x1f\x7f-\x9f\u061c\u200e\u200f\u2028-\u202e\u2066-\u2069]")
# Up to the last @, because people leave the @ and / in a password unescaped.
_USER_INFO = re.compile(r"(?<=://)(?:[^\s/@:]*:(?!\d+/)\S*|[^\s/]*)@")


def run(command: Callable[[], object]) -> None:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            # Answers are counted as UTF-8 with plain line feeds, whatever the locale.
            stream.reconfigure(encoding="utf-8", errors="replace", newline="\n")
    # By default SIGTERM ends the process on the spot, and its temporary folders stay.
    signal.signal(signal.SIGTERM, lambda number, frame: sys.exit(128 + number))
    try:
        command()
    except BrokenPipeError:
        # The reader has had enough, as `head` does. Python would try to flush to it again on exit.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    except DocBudgetError as error:
        note(f"error: {without_credentials(str(error))}")
        sys.exit(2 if error.code in _USAGE_CODES else 1)


def printable(text: str, keep: str = "\n\t") -> str:
    """Writes what would steer a terminal, or reorder a line, as an escape. JSON keeps its value."""
    return _UNPRINTABLE.sub(lambda found: found[0] if found[0] in keep else f"\\u{ord(found[0]):04x}", text)


def without_credentials(text: str) -> str:
    """Hides the user and password of every URL in the text."""
    return _USER_INFO.sub("***@", text)


def show(line: str) -> None:
    """One line of a result, whatever the names in it hold."""
    print(printable(line, keep=""))


def note(message: str) -> None:
    print(printable(message), file=sys.stderr)


def print_json(value: object) -> None:
    show(orjson.dumps(value).decode())
