"""A section that is about one route or one named operation, and that operation, are one entry."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import chain

from indexer.api.facts import ApiEntry
from indexer.api.operations import risk_of, summarised
from indexer.document.pieces import prose
from indexer.joining.names import Names
from indexer.joining.words import Said, stems
from indexer.readers.outcome import Outcome
from indexer.readers.route_sections import without_route
from search.index.model import Entry
from search.text.routes import Segments, is_explained, is_version, path_segments, server_prefixes

# `{id}`, `{{id}}`, `${id}`, `:id`, `<id>`, `[id]`, `$ID`.
_PARAMETER = re.compile(r"\$?\{+[^{}]*\}+|<[^<>]*>|\[[^][]*\]|^[:$][\w.-]+")
# A heading that only labels the route of the section above it.
_LABEL = re.compile(
    r"(?:https? |api )?(?:request|endpoint|route|url|requête|richiesta)(?: url)?:?", re.IGNORECASE
)
_LONGEST_PREFIX = 6


def join_guides(outcomes: list[Outcome]) -> list[Entry]:
    """The operation takes the section's place in its page. Returns the drafts that it leaves behind."""
    has_routes = any(each.route for outcome in outcomes for each in outcome.entries)
    routes, names = _Routes(outcomes if has_routes else []), Names(outcomes)
    claims: dict[int, list[tuple[ApiEntry, Outcome, int]]] = defaultdict(list)
    for outcome in outcomes:
        for at, entry in enumerate(outcome.entries):
            fits = chain(routes.fitting(entry), names.fitting(entry))
            if entry.kind == "resource" and (draft := _only_fit(entry, fits)):
                claims[id(draft)].append((draft, outcome, _subject(outcome.entries, at)))
    left: list[Entry] = []
    for claimed in claims.values():
        draft, outcome, at = min(claimed, key=lambda claim: _preference(claim[0], claim[1].entries[claim[2]]))
        if outcome.entries[at].kind == "resource":
            outcome.entries[at] = _joined(draft, outcome.entries[at], names)
            left.append(draft)
    return left


def _only_fit(section: Entry, fits: Iterable[list[ApiEntry]]) -> ApiEntry | None:
    """None when several fit equally well."""
    for found in fits:
        found = [each for each in found if each.version == section.version] or [
            each for each in found if not (each.version and section.version) and each.in_default_version
        ]
        found = [each for each in found if each.language == section.language] or found
        # A gateway's spec is often kept beside the rpcs that it was made from.
        found = [each for each in found if each.operation and not each.operation.protocol] or found
        if found:
            return found[0] if len(found) == 1 else None
    return None


class _Routes:
    def __init__(self, outcomes: list[Outcome]) -> None:
        self._drafts: dict[tuple[str, str, Segments], list[tuple[ApiEntry, bool]]] = defaultdict(list)
        for draft in (each for outcome in outcomes for each in outcome.entries):
            if isinstance(draft, ApiEntry) and draft.operation and draft.operation.path:
                segments = _pattern(draft.operation.path)
                # A guide may leave out the version that the spec writes in each path.
                for skipped in range(min(3, len(segments))):
                    if not skipped or is_version(segments[:skipped]):
                        key = draft.source, draft.operation.method, segments[skipped:]
                        self._drafts[key].append((draft, bool(skipped)))

    def fitting(self, section: Entry) -> Iterator[list[ApiEntry]]:
        """The best fits first."""
        if not section.route:
            return
        method, _, path = section.route.partition(" ")
        segments = _pattern(path)
        for skipped in range(min(_LONGEST_PREFIX, len(segments)) + 1):
            prefix, rest = segments[:skipped], segments[skipped:]
            found = self._drafts.get((section.source, method, rest), [])
            yield [each for each, is_shortened in found if not is_shortened and _explains(each, prefix)]
            if not skipped:
                yield [each for each, is_shortened in found if is_shortened]


def _explains(draft: ApiEntry, prefix: Segments) -> bool:
    assert draft.operation
    return prefix == ("api",) or is_explained(prefix, server_prefixes(draft.operation.servers))


def _pattern(path: str) -> Segments:
    return tuple(_PARAMETER.sub("{}", each) for each in path_segments(path))


def _subject(entries: list[Entry], at: int) -> int:
    """`Retire a shelf`, where the route stands under its subheading `HTTP request`."""
    if _LABEL.fullmatch(entries[at].name):
        for earlier in range(at - 1, max(-1, at - 10), -1):
            if entries[earlier].heading_level < entries[at].heading_level:
                return earlier if entries[earlier].kind == "resource" else at
    return at


def _preference(draft: ApiEntry, section: Entry) -> tuple[int, ...]:
    """Translations and release notes stay sections, as does a special use of the route."""
    own, its = stems(" ".join([draft.name, *draft.aliases])), stems(f"{section.name} {section.route}")
    return (
        section.is_secondary,
        not section.in_default_version,
        section.language != draft.language,
        not section.pieces,
        len(own ^ its),
    )


def _joined(draft: ApiEntry, section: Entry, names: Names) -> ApiEntry:
    operation, card = draft.operation, draft.card
    assert operation
    is_only_a_label = _LABEL.fullmatch(section.name) or names.in_heading(section.name)
    title = "" if is_only_a_label else without_route(section.name)
    # The line that gives the route has become the entry's name.
    words = Said([section.route, f"`{section.route}`"]).new_in(section.pieces)
    stated = operation.summary
    operation.summary, words = summarised(title or stated, words)
    if operation.risk == "write" and operation.method:
        operation.risk = risk_of(operation.method, operation.summary)
    said = Said([operation.summary, *(piece.text for piece in words)])
    card.prose = words + said.new_in(prose(stated) + card.prose)
    card.leads_with_prose |= bool(words)
    joined = ApiEntry.of(section)
    joined.kind, joined.name, joined.aliases = "operation", draft.name, draft.aliases
    joined.operation, joined.card, joined.route = operation, card, operation.route
    joined.context = f"{draft.context} {section.context} {stated}".strip()
    joined.weight, joined.is_secondary = draft.weight, draft.is_secondary
    if not section.pieces:
        joined.language = draft.language
    if not section.version:
        joined.version, joined.in_default_version = draft.version, draft.in_default_version
    return joined
