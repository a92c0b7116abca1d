"""The routes, URLs and curl commands in a query, and the operations that they stand for."""

import re
from dataclasses import dataclass, field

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
    operations: list[int] = field(default_factory=list)
    # A route that no operation has, and the nearest that some do, as `METHOD /path`.
    unknown: str = ""
    nearest: list[str] = field(default_factory=list)


def find_addresses(query: str, snapshot: Snapshot) -> Addresses:
    found = Addresses(query)
    if "/" not in query or not snapshot.names.routes:
        return found
    implied = ""
    if re.search(r"\bcurl\b", query):
        stated = _CURL_METHOD.search(query)
        has_body = _CURL_BODY.search(query) and not re.search(r"\s(?:-G|--get)\b", query)
        implied = stated[1] if stated else "POST" if has_body else "GET"
    addresses = (match for match in _ADDRESS.finditer(query) if match[1] or _is_address(match, implied))
    for match, _ in zip(addresses, range(_MOST_ADDRESSES), strict=False):
        path = re.split("[?#]", match[3])[0].rstrip(".,;:)")
        if routed := snapshot.names.routed((match[1] or implied).upper(), path):
            found.operations += routed
            words = " ".join(each for each in re.split("[/?&=]", match[3]) if each.isalpha())
            found.rest = found.rest.replace(match[2] + match[3], words)
        elif match[1] and match[1].isupper():
            found.unknown = f"{match[1]} {path}"
    return found


def _is_address(match: re.Match[str], curl_method: str) -> bool:
    """`and/or` is not."""
    host = match[2]
    return len(match[3]) > 1 and bool(not host or curl_method or ":" in host or "." in host)
