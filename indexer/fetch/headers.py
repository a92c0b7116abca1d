"""The user's request headers. Only one that names a variable, and so holds no secret, is ever saved."""

import os
import re
from collections.abc import Iterable

from search.errors import InputError

_HEADER = re.compile(r"([\w!#$%&'*+.^`|~-]+):(.*)", re.ASCII)
_VARIABLE = re.compile(r"\$\{(\w+)\}")
# Before the variable there may be a scheme or a cookie's name.
_WITHOUT_SECRET = re.compile(r"[^:]+: *(?:(?i:bearer|basic|token) +|[\w-]+=)?\$\{\w+\} *")


def sent_headers(headers: Iterable[str]) -> dict[str, str]:
    """No message quotes a value."""
    sent = {}
    for header in headers:
        if not (parts := _HEADER.fullmatch(header.strip())):
            raise InputError("A header is not one line with a name.", "Write --header 'Name: value'.")
        value = _VARIABLE.sub(_value, parts[2]).strip()
        if not (value and value.isascii() and value.isprintable()):
            raise InputError(f"The header {parts[1]} is empty, or is not plain ASCII.", "Check its value.")
        sent[parts[1]] = value
    return sent


def saved_headers(headers: Iterable[str]) -> list[str]:
    """Of one with a secret, only the name: a refresh can then ask for it."""
    return [each if _WITHOUT_SECRET.fullmatch(each) else each.partition(":")[0].strip() for each in headers]


def _value(variable: re.Match[str]) -> str:
    if not (value := os.environ.get(variable[1], "").strip()):
        raise InputError(f"A header names the variable {variable[1]}, which is not set.", "Set it.")
    return value
