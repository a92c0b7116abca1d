"""The routes, URLs and curl commands in a query, and the operations that they stand for."""

import re
from dataclasses import dataclass, field

from search.index.model import EntryNumber
from search.index.snapshot import Snapshot

_METHOD = "GET|POST|PUT|PATCH|DELETE|HEAD|OPTIONS|TRACE|QUERY"
_ADDRESS = re.compile(
    rf"""(?:\b({_METHOD})\s+["'`]?)?(?<![^\s"'`(=])([^\s"'`(=/]*+(?://[^\s/"'`]++)?)(/[^\s"'`]*+)""", re.I
)
_CURL_METHOD = re.compile(rf"""(?:-X|--request)[\s=]*["']?({_METHOD})""", re.IGNORECASE)
_CURL_BODY = re.compile(r"\s(?:-d|-F|--data[\w-]*|--json|--form)\b")
_MOST_ADDRESSES = 12


@dataclass
class Addresses:
    # The query without the addresses that were recognised, whose hosts and ids are only noise.
    rest: str
    # Whether the query holds nothing else.
    is_all: bool = False
    operations: list[EntryNumber] = field(default_factory=list)
    # A route that no operation has, and the nearest that some do, as `METHOD /path`.
    unknown: str = ""
    nearest: list[str] = field(default_factory=list)


def find_addresses(query: str, snapshot: Snapshot) -> Addresses:
    found, names = Addresses(query), snapshot.names
    if "/" not in query or not names.routes:
        return found
    implied = ""
    if re.search(r"\bcurl\b", query):
        stated = _CURL_METHOD.search(query)
        has_body = _CURL_BODY.search(query) and not re.search(r"\s(?:-G|--get)\b", query)
        implied = stated[1] if stated else "POST" if has_body else "GET"
    beside = query
    addresses = (match for match in _ADDRESS.finditer(query) if match[1] or _is_address(match, implied))
    for match, _ in zip(addresses, range(_MOST_ADDRESSES), strict=False):
        path = re.split("[?#]", match[3])[0].rstrip(".,;:)")
        method = (match[1] or implied).upper()
        if routed := names.routed(method, path):
            found.operations += routed
            beside = beside.replace(match[0], "")
            words = " ".join(each for each in re.split("[/?&=]", match[3]) if each.isalpha())
            found.rest = found.rest.replace(match[2] + match[3], words)
        elif not found.unknown and (_is_a_call(match, query, implied) or names.has_ending(path)):
            found.unknown, found.nearest = f"{method} {path}".strip(), names.nearest_routes(method, path)
    found.is_all = (
        bool(found.operations) and "=" not in query and not re.search(r"\w\w", beside.replace("curl", ""))
    )
    return found


def _is_a_call(match: re.Match[str], query: str, curl_method: str) -> bool:
    """`get /etc/hosts from the container` is not."""
    if match[1]:
        return match[1].isupper() or match[0] == query.strip()
    return bool(curl_method and "//" in match[2])


def _is_address(match: re.Match[str], curl_method: str) -> bool:
    """`and/or` is not."""
    host = match[2]
    return len(match[3]) > 1 and bool(not host or curl_method or ":" in host or "." in host)
