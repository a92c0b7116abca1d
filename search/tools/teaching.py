"""What a caller is told before its first call: what the index holds, and how to ask well."""

from search.index.snapshot import Snapshot
from search.pack.cutting import most
from search.text.analysis import term_id
from search.text.tokens import GAP

# These keep the essential tool list within 900 tokens, whatever the index holds.
_PLATFORM_TOKENS = 8
_VERSIONS_TOKENS, _LANGUAGES_TOKENS = 16, 12
# With operations, the list has a third tool.
_SOURCES_TOKENS, _SOURCES_BESIDE_OPERATIONS = 220, 60
# The instructions are sent once, and have room for the products that a schema leaves out.
_SOURCES_IN_INSTRUCTIONS = 400
_MOST_VERSIONS = 4
_KINDS = {
    "operation": "operations",
    "error": "error codes",
    "resource": "guide sections",
    "object": "API objects",
}

_WHEN = (
    "Search {platform} documentation before you write code against it, "
    "and to look up an option, a call or an error."
)
_HOW_TO_SEARCH = """\
documentation_search matches words, not meaning, so one good call does it:
- Ask about one topic, and send two or three alternatives: your guesses at the docs' own words, a likely \
heading or an API name. A wrong guess costs nothing.
- Example: query "adding seconds to a date", alternatives ["timedelta", "date arithmetic"].
- Where the best excerpt has …, call documentation_read with its link rather than search again.
- "Not found" names what the docs never write: do not make it up, though the excerpts may have another name \
for it. For a product that is new to you, documentation_read with no url maps its pages."""
_HOW_TO_RESEARCH = (
    "search matches words, not meaning: ask about one topic in the docs' own words, "
    "then fetch the best result."
)


def instructions(snapshot: Snapshot, profile: str) -> str:
    """For MCP's `initialize`."""
    lines = [_WHEN.format(platform=platform(snapshot))]
    if profile == "research":
        lines.append(_HOW_TO_RESEARCH)
    else:
        lines.append(_HOW_TO_SEARCH)
        if len(snapshot.manifest.sources) > 1:
            lines.append(f"- Send source, which is one of: {sources(snapshot, _SOURCES_IN_INSTRUCTIONS)}")
    return "\n".join([*lines, "", snapshot.manifest.profile.instructions]).rstrip()


def platform(snapshot: Snapshot) -> str:
    name = snapshot.counter.clip(_plain(snapshot.manifest.profile.name), _PLATFORM_TOKENS)
    if name:
        return f"the {name}"
    return "these products'" if len(snapshot.manifest.sources) > 1 else "this project's"


def contents(snapshot: Snapshot) -> str:
    manifest = snapshot.manifest
    counts = {**manifest.counts, "object": manifest.objects}
    counts["resource"] = counts.get("resource", 0) - manifest.objects
    return ", ".join(f"{count} {_KINDS[kind]}" for kind, count in counts.items() if count)


def filter_values(snapshot: Snapshot) -> dict[str, str]:
    """By an argument's name: as many of its values as fit. The sources' versions stand beside their names."""
    manifest = snapshot.manifest
    room = _SOURCES_BESIDE_OPERATIONS if manifest.counts.get("operation") else _SOURCES_TOKENS
    return {
        "source": sources(snapshot, room),
        "version": _first(_versions(snapshot, ""), snapshot, _VERSIONS_TOKENS),
        "language": _first(manifest.languages, snapshot, _LANGUAGES_TOKENS),
    }


def sources(snapshot: Snapshot, room: int) -> str:
    """A name is harder to guess than a version, so the versions give way first."""
    versions = {name: _versions(snapshot, name) for name in snapshot.manifest.sources}
    for kept in (_MOST_VERSIONS, 1):
        text = ", ".join(f"{name} ({_listed(own, kept)})" if own else name for name, own in versions.items())
        if snapshot.counter.count(_plain(text)) <= room:
            return _plain(text)
    return _first(list(versions), snapshot, room)


def _versions(snapshot: Snapshot, source: str) -> list[str]:
    """The default one first."""
    rows = snapshot.entries
    defaults = rows["version"][rows["in_default_version"] & (rows["source"] == term_id(source))]
    return sorted(
        snapshot.versions_by_source[source], key=lambda each: (term_id(each) in defaults, each), reverse=True
    )


def _first(values: list[str], snapshot: Snapshot, room: int) -> str:
    count = most(len(values), lambda count: snapshot.counter.count(_listed(values, count)) <= room)
    return _listed(values, count)


def _listed(values: list[str], count: int) -> str:
    return _plain(", ".join([*values[:count], GAP] if values[count:] else values))


def _plain(text: str) -> str:
    """Without what JSON would escape, at a cost in tokens."""
    return "".join(each for each in text if each.isprintable() and each not in '"\\')
