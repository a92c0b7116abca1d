"""The platform's own tools, by domain: what an agent needs in order to call them."""

import re
from collections import Counter, defaultdict
from collections.abc import Container

import orjson

from search.errors import NotFoundError
from search.index.model import Entry, EntryNumber, Piece
from search.index.snapshot import Snapshot
from search.query.request import echo
from search.text.analysis import name_key
from search.tools.pages import entries_of_source, in_default_version
from search.tools.parts import Block, LongText, Reply, heading, lines
from search.tools.suggestions import near
from search.tools.tool import Call


def read_toolset(call: Call) -> Reply:
    snapshot, asked = call.engine.snapshot, call.text("domain")
    domains = _domains(snapshot, entries_of_source(snapshot, call.text("source")))
    if not asked:
        texts = [f"{domain}: {_counted(tools)}" for domain, tools in sorted(domains.items())]
        return call.part_of(
            lines(f"domains {call.text('source')}", texts or ["This index holds no operations or tools."])
        )
    keyed = {name_key(domain): domain for domain in domains}
    wanted = next((keyed[each] for each in _spellings(asked) if each in keyed), None)
    if wanted is None:
        raise NotFoundError(
            f"No domain is {echo(asked)}.", f"Call toolset_read without one.{near(asked, domains)}"
        )
    tools, subject = domains[wanted], f"domain {wanted} {call.text('source')}"
    has_several = len({each.source for each in tools}) > 1
    return call.part_of(LongText(subject, len(tools), lambda at: _described(tools[at], has_several)))


def _domains(snapshot: Snapshot, among: Container[EntryNumber]) -> dict[str, list[Entry]]:
    """Each domain's MCP tools, then the API operations that no tool is paired with."""
    names: dict[str, str] = {}
    domains: dict[str, list[Entry]] = defaultdict(list)
    numbers = [each for each in snapshot.names.operations if each in among]
    heads = map(snapshot.head, in_default_version(snapshot, numbers))
    for entry in sorted(heads, key=lambda each: not _is_tool(each)):
        if operation := entry.operation:
            known = next((names[each] for each in _spellings(operation.domain) if each in names), None)
            domains[known or names.setdefault(name_key(operation.domain), operation.domain)].append(entry)
    return domains


def _spellings(domain: str) -> list[str]:
    """Its own, then its plural's or its singular's: the tag `Indexes` and the prefix `index` are one."""
    key = name_key(domain)
    singulars = (each for each in (key[:-1], key[:-2], f"{key[:-3]}y") if _plural(each) == key)
    return [key, _plural(key), *singulars]


def _plural(word: str) -> str:
    if re.search("[^aeiou]y$", word):
        return f"{word[:-1]}ies"
    return word + ("es" if word.endswith(("s", "x", "z", "ch", "sh")) else "s")


def _is_tool(entry: Entry) -> bool:
    return bool(entry.operation and entry.operation.tool)


def _counted(entries: list[Entry]) -> str:
    counts = Counter("tool" if _is_tool(each) else "API operation" for each in entries)
    return ", ".join(f"{count} {label}{'s' * (count > 1)}" for label, count in counts.items())


def _described(entry: Entry, names_source: bool) -> Block:
    operation = entry.operation
    assert operation
    name, schema = operation.tool or operation.id or entry.name, operation.input_schema
    call = orjson.dumps({"name": name, "arguments": operation.example}).decode()
    terms = {"Risk": operation.risk, **operation.terms, "Errors": ", ".join(operation.errors)}
    product = f"{entry.source}: " if names_source and entry.source else ""
    return [
        heading(product + (operation.tool or entry.title)),
        Piece(f"{'Deprecated. ' * operation.deprecated}{operation.summary or '(no description)'}"),
        Piece(f"Input schema: {orjson.dumps(schema).decode()}"),
        *([] if operation.example is None else [Piece(f"Example call: {call}")]),
        Piece(f"Output keys: {', '.join(operation.output_keys) or 'not published'}"),
        *(Piece(f"{label}: {text}") for label, text in terms.items() if text),
    ]
