"""Everything that ranking needs to know about one request."""

import re
from dataclasses import dataclass

from search.index.analysis import split_identifier
from search.index.snapshot import Snapshot
from search.query.concepts import ConceptFinder, Concepts
from search.query.mentions import Mentions, find_mentions, is_about_a_failure, named_in_other_words
from search.query.request import Request
from search.query.scope import Scope

_QUOTED = re.compile(r'["“«„]([^"“”«»]+)["”»“]')
_MOST_PHRASES = 3


@dataclass
class Interpretation:
    concepts: Concepts
    mentions: Mentions
    phrases: list[str]
    scope: Scope
    text: str

    @property
    def is_about_a_failure(self) -> bool:
        return is_about_a_failure(self.text)

    @property
    def is_doubtful(self) -> bool:
        """Whether what it is mostly about is not in the index."""
        unknown_words = sum(len(split_identifier(word)) for word in self.concepts.unknown)
        is_unknown = bool(self.mentions.unknown_route) or 2 * unknown_words > self.concepts.typed
        return is_unknown and not self.mentions.pinned


def interpret(request: Request, snapshot: Snapshot, finder: ConceptFinder) -> Interpretation:
    scope = Scope.of(request, snapshot)
    mentions = find_mentions(request.query, snapshot)
    mentions.pinned = scope.within(mentions.pinned, snapshot)
    # The quotes of pasted JSON ask for nothing.
    phrases = [] if '":' in request.query else _QUOTED.findall(request.query)[:_MOST_PHRASES]
    # Beside a quotation or an entry named outright, an unknown word is a value, not a slip.
    concepts = finder.find(mentions.rest, may_correct=not mentions.pinned and not phrases)
    if concepts.typed == 2 and len(choices := finder.in_english(concepts)) == 2:
        mentions.boosted += named_in_other_words(choices, snapshot)
    mentions.boosted = scope.within(mentions.boosted, snapshot)
    return Interpretation(concepts, mentions, phrases, scope, request.query)
