"""The output and exit codes that the command lines share."""

import io
import os
import re
import signal
import sys
from collections.abc import Callable
from functools import cache

import orjson

from search.errors import DocBudgetError

_USAGE_CODES = ("invalid_budget", "invalid_kind")
# Controls, line separators, and Unicode's Bidi_Control characters.
_UNPRINTABLE = [
    *map(chr, (*range(0x20), *range(0x7F, 0xA0), *range(0x2028, 0x202F), *range(0x2066, 0x206A))),
    *"\u061c\u200e\u200f",
]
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
    return _unprintable(keep).sub(_escape, text)


@cache
def _unprintable(keep: str) -> re.Pattern[str]:
    return re.compile(f"[{re.escape(''.join(each for each in _UNPRINTABLE if each not in keep))}]")


def _escape(found: re.Match[str]) -> str:
    return f"\\u{ord(found[0]):04x}"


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
