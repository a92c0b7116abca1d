"""A search's cursor. It lists the budgets of the answers so far, from which they can be made again."""

import re
from zlib import crc32

from search.errors import RequestError
from search.query.request import MAX_BUDGET, MAX_HEADROOM, MIN_BUDGET, Request

# Each earlier answer is made again, so this bounds the work of one call.
MOST_ANSWERS = 10
_CURSOR = re.compile(rf"([0-9a-f]{{3}})([0-9a-f]{{3}})((?:-[1-9]\d{{1,3}}){{1,{MOST_ANSWERS - 1}}})")


def next_cursor(request: Request, index_id: str, format_name: str, budgets: list[int]) -> str:
    if len(budgets) >= MOST_ANSWERS:
        return ""
    return "-".join([index_id[:3] + _subject(request, format_name), *map(str, budgets)])


def earlier_budgets(request: Request, index_id: str, format_name: str) -> list[int]:
    if not request.cursor:
        return []
    match = _CURSOR.fullmatch(request.cursor.strip('"'))
    if match and match[1] != index_id[:3]:
        raise stale_cursor()
    budgets = list(map(int, match[3][1:].split("-"))) if match else []
    if (
        not match
        or match[2] != _subject(request, format_name)
        or not MAX_BUDGET >= max(budgets) >= min(budgets) >= MIN_BUDGET / MAX_HEADROOM
    ):
        raise invalid_cursor()
    return budgets


def stale_cursor() -> RequestError:
    return RequestError(
        "This cursor is from an older index: the documentation has changed since.",
        "Call again without it.",
        code="stale_cursor",
    )


def invalid_cursor() -> RequestError:
    return RequestError(
        "This cursor was not given for these arguments.",
        "Send it unchanged, with the same arguments, or call again without it.",
        code="invalid_cursor",
    )


def _subject(request: Request, format_name: str) -> str:
    arguments = vars(request) | {
        "cursor": "",
        "kind": request.kind or "",
        "alternatives": "\n".join(request.alternatives),
    }
    text = "\0".join([format_name, *arguments.values()])
    return f"{crc32(text.encode()) % 4096:03x}"
