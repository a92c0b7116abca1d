"""The entries that a query names outright: by route, error code, operation id or tool name."""

import re
from dataclasses import dataclass, field

from search.index.analysis import split_identifier
from search.index.model import KINDS
from search.index.snapshot import Snapshot

_METHOD = "GET|POST|PUT|PATCH|DELETE|HEAD|OPTIONS|TRACE|QUERY"
_ADDRESS = re.compile(
    rf"""(?:\b({_METHOD})\s+["'`]?)?(?<![^\s"'`(=])([^\s"'`(=/]*+(?://[^\s/"'`]++)?)(/[^\s"'`]*+)""", re.I
)
_CURL_METHOD = re.compile(rf"""(?:-X|--request)[\s=]*["']?({_METHOD})""", re.IGNORECASE)
_CURL_BODY = re.compile(r"\s(?:-d|-F|--data[\w-]*|--json|--form)\b")
_NAME = re.compile(r"\w(?:[\w.-]*\w)?")
_CODE_WORDS = r"err(?:or|eur)|fehler|exception|fail|\bcod(?:e|ice)|statu[st]|http"
_ABOUT_A_FAILURE = re.compile(
    rf"{_CODE_WORDS}|[eé]ch[eo]|invalid|denied|refus|missing|not\b|n['’]t\b|impossib|\b[45]\d\d\b",
    re.IGNORECASE,
)
_BESIDE_A_CODE = re.compile(_CODE_WORDS, re.IGNORECASE)
_CODE_VALUE = re.compile(r"""(?:code|error|type)["']?\s*[:=]\s*["']?(\w+)""", re.IGNORECASE)
_MOST_PINS = 12


@dataclass
class Mentions:
    # Answered first, in this order.
    pinned: list[int] = field(default_factory=list)
    # Named by ordinary words, which may have been meant as words.
    boosted: list[int] = field(default_factory=list)
    # The query without the addresses that were recognised, whose hosts and ids are only noise.
    rest: str = ""
    is_only_names: bool = False


def is_about_a_failure(query: str) -> bool:
    return _ABOUT_A_FAILURE.search(query) is not None


def find_mentions(query: str, snapshot: Snapshot) -> Mentions:
    names = snapshot.names
    if not names.names and not names.routes:
        return Mentions(rest=query)
    bare = query.strip("\"'`?() ")
    if exact := names.with_route(bare):
        return Mentions(exact, rest=query, is_only_names=True)
    mentions = Mentions(rest=query)
    whole = names.named(bare)
    is_one_word = len(bare.split()) == 1
    if is_one_word and whole:
        mentions.pinned = [
            each for each in whole if _is_distinctive(bare) or _kind(snapshot, each) == "error"
        ]
        # A schema often shares its name with an operation, and says less.
        mentions.pinned.sort(key=lambda each: _kind(snapshot, each) == "resource")
        mentions.is_only_names = bool(mentions.pinned)
    mentions.boosted = [each for each in whole if is_one_word or _kind(snapshot, each) != "resource"]
    if not mentions.pinned:
        routed = _routes(query, snapshot, mentions)
        named = _names(mentions.rest, snapshot)
        # In a pasted failure, the error is the question and the route only its setting.
        errors = [each for each in named if _kind(snapshot, each) == "error"]
        mentions.pinned = list(dict.fromkeys([*errors, *routed, *named]))
    del mentions.pinned[_MOST_PINS:]
    return mentions


def _routes(query: str, snapshot: Snapshot, mentions: Mentions) -> list[int]:
    if "/" not in query or not snapshot.names.routes:
        return []
    implied = ""
    if re.search(r"\bcurl\b", query):
        stated = _CURL_METHOD.search(query)
        implied = stated[1] if stated else "POST" if _CURL_BODY.search(query) else "GET"
    found = []
    addresses = (match for match in _ADDRESS.finditer(query) if match[1] or _is_address(match, implied))
    for match, _ in zip(addresses, range(_MOST_PINS), strict=False):
        path = re.split("[?#]", match[3])[0].rstrip(".,;:)")
        if routed := snapshot.names.routed((match[1] or implied).upper(), path):
            found += routed
            words = " ".join(each for each in re.split("[/?&=]", match[3]) if each.isalpha())
            mentions.rest = mentions.rest.replace(match[2] + match[3], words)
    return found


def _is_address(match: re.Match[str], curl_method: str) -> bool:
    """`and/or` is not."""
    host = match[2]
    return len(match[3]) > 1 and (not host or "//" in host or bool(curl_method))


def _names(query: str, snapshot: Snapshot) -> list[int]:
    def named(word: str, *kinds: str) -> list[int]:
        return [each for each in snapshot.names.named(word) if _kind(snapshot, each) in kinds]

    words = list(dict.fromkeys(_NAME.findall(query)))
    is_list_of_names = all(named(word, "operation", "error") for word in words) and any(
        map(_is_distinctive, words)
    )
    codes = _CODE_VALUE.findall(query) if ":" in query or "=" in query else []
    found = []
    # A name says more than a status number that many errors share.
    for word in sorted(words, key=str.isdigit):
        if word.isdigit():
            found += named(word, "error") if len(word) > 2 and _BESIDE_A_CODE.search(query) else []
        elif is_list_of_names or _is_distinctive(word):
            found += named(word, "operation", "error")
        elif word.isupper() or word in codes:
            found += named(word, "error")
    return found


def _is_distinctive(name: str) -> bool:
    """Whether it can only be a name, unlike `search`."""
    return not name.isalpha() or (not name[1:].islower() and len(split_identifier(name)) > 1)


def _kind(snapshot: Snapshot, entry: int) -> str:
    return KINDS[int(snapshot.entries["kind"][entry])]
