"""The entries that a query names outright: by route, error code, operation id or tool name."""

import re
from dataclasses import dataclass, field
from itertools import filterfalse, islice, product

from search.index.model import KINDS, EntryNumber
from search.index.snapshot import Snapshot
from search.query.addresses import find_addresses
from search.text.analysis import split_identifier

_NAME = re.compile(r"\w(?:[\w.-]*\w)?")
_DOTTED = re.compile(r"\b\w+(?:\.\w+)+")
_CODE_VALUE = re.compile(r"""(?:code|error|type)["']?\s*[:=]\s*["']?([^\W\d]\w*)""", re.IGNORECASE)
# Elsewhere a number is a duration or an id, and one from 100 to 599 is more likely an HTTP status.
_CODE_NUMBER = re.compile(
    r"""(?:(?<!status[ _])(?<!status)cod(?:e|ice)|(?:err(?:ore?|eur|no)|fehler)(?![^\w]{1,5}[1-5]\d\d\b))"""
    r"""[\s"':=#(-]{1,5}(\d{3,})\b""",
    re.IGNORECASE,
)
_NUMBER = re.compile(r"\d{3}")
_MOST_PINS = 12


@dataclass
class Mentions:
    # Answered first, in this order.
    pinned: list[EntryNumber] = field(default_factory=list)
    # Named by ordinary words, which may have been meant as words.
    boosted: list[EntryNumber] = field(default_factory=list)
    # How close the query is to a question that is listed for an entry, from 0 to 1.
    listed: dict[EntryNumber, float] = field(default_factory=dict)
    # The query without the addresses that were recognised, whose hosts and ids are only noise.
    rest: str = ""
    is_only_names: bool = False
    # Whether the pinned entries are the question itself, as with an address or a pasted error.
    is_look_up: bool = False
    # A `METHOD /path` that no operation has.
    unknown_route: str = ""
    nearest_routes: list[str] = field(default_factory=list)


def find_mentions(query: str, snapshot: Snapshot) -> Mentions:
    names = snapshot.names
    if not names.names and not names.routes:
        return Mentions(rest=query)
    bare = query.strip("\"'`?() ")
    if exact := names.with_route(bare):
        return Mentions(exact, rest=query, is_only_names=True, is_look_up=True)
    mentions = Mentions(rest=query)
    whole = names.named(bare)
    is_one_word = len(bare.split()) == 1
    mentions.pinned = list(dict.fromkeys([*names.calls.get(bare, ()), *_by_one_name(bare, whole, snapshot)]))
    mentions.is_only_names = mentions.is_look_up = bool(mentions.pinned)
    mentions.boosted = [each for each in whole if is_one_word or _kind(snapshot, each) != "resource"]
    if not mentions.pinned:
        addresses = find_addresses(query, snapshot)
        routed, mentions.rest, mentions.unknown_route = (
            addresses.operations,
            addresses.rest,
            addresses.unknown,
        )
        mentions.nearest_routes, mentions.is_only_names = addresses.nearest, addresses.is_all
        if not routed and (routed := _on_channels(query, snapshot)):
            mentions.unknown_route, mentions.nearest_routes, mentions.is_only_names = "", [], is_one_word
        named, is_a_list = _names(mentions.rest, snapshot)
        # In a pasted failure, the error is the question and the route only its setting.
        errors = [each for each in named if _kind(snapshot, each) == "error"]
        mentions.pinned = list(dict.fromkeys([*errors, *routed, *named]))
        mentions.is_look_up = bool(errors or routed or is_a_list)
        mentions.boosted += _objects(mentions.rest, snapshot)
        _pin_owners_of_fields(mentions, snapshot)
    del mentions.pinned[_MOST_PINS:]
    return mentions


def _by_one_name(query: str, named: list[EntryNumber], snapshot: Snapshot) -> list[EntryNumber]:
    """Those of `named` that a query of one word can only mean."""
    if len(query.split()) != 1:
        return []
    meant = (each for each in named if _is_distinctive(query) or _kind(snapshot, each) in ("error", "object"))
    # A schema often shares its name with an operation, and says less.
    return sorted(meant, key=lambda each: _kind(snapshot, each) == "resource")


def _on_channels(query: str, snapshot: Snapshot) -> list[EntryNumber]:
    words = dict.fromkeys(query.split() if snapshot.names.calls else ())
    stripped = (each.strip("\"'`?(),.") for each in words)
    addresses = islice((each for each in stripped if not each.isalnum()), _MOST_PINS)
    return [each for address in addresses for each in snapshot.names.on_channel(address)]


def _pin_owners_of_fields(mentions: Mentions, snapshot: Snapshot) -> None:
    """`Oven.heat` is no entry, but a line of the schema `Oven`, which the word `heat` picks out."""
    for name in list(dict.fromkeys(_DOTTED.findall(mentions.rest)))[:_MOST_PINS]:
        owner, _, member = name.rpartition(".")
        named = [] if snapshot.names.named(name) else snapshot.names.named(owner)
        if holding := [each for each in named if _lists(snapshot, each, member)]:
            mentions.pinned += (each for each in holding if each not in mentions.pinned)
            mentions.rest = mentions.rest.replace(name, member)


def _lists(snapshot: Snapshot, schema: EntryNumber, member: str) -> bool:
    """As a field or as a value."""
    listed = re.compile(rf"(?:^- |One of: |, ){re.escape(member)}(?: \(|,|\.?$)")
    pieces = snapshot.entry(schema).pieces if snapshot.head(schema).is_resource_card else ()
    return any(listed.search(each.text) for each in pieces)


def _names(query: str, snapshot: Snapshot) -> tuple[list[EntryNumber], bool]:
    """The entries named in a longer query, and whether it is nothing but a list of names."""

    def named(word: str, *kinds: str) -> list[EntryNumber]:
        return [each for each in snapshot.names.named(word) if _kind(snapshot, each) in kinds]

    words = list(filterfalse(str.isdigit, dict.fromkeys(_NAME.findall(query))))
    distinctive = list(filter(_is_distinctive, words))
    is_a_list = bool(distinctive) and all(named(word, "operation", "error", "object") for word in words)
    codes = _CODE_VALUE.findall(query) if ":" in query or "=" in query else []
    found = []
    for word in words:
        if is_a_list:
            found += named(word, "operation", "error", "object")
        elif word in distinctive:
            found += named(word, "operation", "error")
        elif word.isupper() or word in codes:
            found += named(word, "error")
    for number in _CODE_NUMBER.findall(query) if _NUMBER.search(query) else ():
        found += named(number, "error")
    return found, is_a_list


def _objects(query: str, snapshot: Snapshot) -> list[EntryNumber]:
    """A question that mentions a function is as often about a task as about that function."""
    words = filter(_is_distinctive, dict.fromkeys(_NAME.findall(query))) if snapshot.manifest.objects else ()
    named = (each for word in words for each in snapshot.names.named(word))
    return [each for each in named if _kind(snapshot, each) == "object"][:_MOST_PINS]


def named_in_other_words(choices: list[list[str]], snapshot: Snapshot) -> list[EntryNumber]:
    """`deleteApiKey` and `apiKey.delete`, given what each word of `remove an API key` stands for."""
    spellings = ((verb, "".join(noun)) for verb, *noun in product(*choices))
    names = [name for verb, noun in spellings for name in (verb + noun, noun + verb)]
    found = (each for name in names for ending in ("", "s") for each in snapshot.names.named(name + ending))
    return [each for each in found if _kind(snapshot, each) == "operation"]


def _is_distinctive(name: str) -> bool:
    """Whether it can only be a name, unlike `search`."""
    if not name.isalpha():
        return True
    return not name[1:].islower() and not name.isupper() and len(split_identifier(name)) > 1


def _kind(snapshot: Snapshot, entry: EntryNumber) -> str:
    return "object" if snapshot.entries["is_object"][entry] else KINDS[int(snapshot.entries["kind"][entry])]
