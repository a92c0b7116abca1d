"""Everything that ranking needs to know about one request."""

import re
from dataclasses import dataclass

from search.index.snapshot import Snapshot
from search.query.code_language import named_code_language
from search.query.concept_finder import ConceptFinder
from search.query.concepts import Concepts
from search.query.filters import Filters
from search.query.mentions import Mentions, find_mentions, named_in_other_words
from search.query.messages import is_about_a_failure, own_names, reports_a_failure
from search.query.request import Request
from search.text.analysis import fold

_QUOTED = re.compile(r'["“«„]([^"“”«»]+)["”»“]')
_MOST_PHRASES = 3
_WORDS_OF_A_NAME = (2, 3)
_ABOUT_RELEASE_NOTES = re.compile(
    r"\breleas|change-?log|\bchange[sd]\b|what['’]?s new|\bnew in\b|(?:which|what) version|deprecat|breaking"
    r"|\b(?:added|removed|introduced|fixed|since)\b|\bv\d|\b\d+\.\d|nouveaut|changements|novita|rilasci"
)


@dataclass
class Interpretation:
    concepts: Concepts
    mentions: Mentions
    phrases: list[str]
    filters: Filters
    text: str
    code_language: str
    # Whether that language's name was taken out of the query, as doing no more than pick the samples.
    is_without_language: bool
    # The products that it names, where the index has several.
    products: list[str]

    @property
    def is_about_a_failure(self) -> bool:
        return is_about_a_failure(self.text)

    @property
    def reports_a_failure(self) -> bool:
        return reports_a_failure(self.text)

    @property
    def is_about_release_notes(self) -> bool:
        return _ABOUT_RELEASE_NOTES.search(fold(self.text)) is not None


def interpret(
    request: Request, snapshot: Snapshot, finder: ConceptFinder, *, language_is_topic: bool = False
) -> Interpretation:
    filters = Filters.of(request, snapshot)
    mentions = find_mentions(request.query, snapshot)
    mentions.pinned = filters.within(mentions.pinned, snapshot)
    phrases = _phrases(request.query)
    language, rest = named_code_language(mentions.rest) if snapshot.sample_languages else ("", mentions.rest)
    is_without_language = bool(language and rest) and not language_is_topic
    text = rest if is_without_language else mentions.rest
    # Beside a quotation or an entry named outright, an unknown word is a value, not a slip.
    concepts = finder.find(text, own_names(text), may_correct=not mentions.pinned and not phrases)
    if concepts.typed in _WORDS_OF_A_NAME and len(choices := finder.in_english(concepts)) == concepts.typed:
        mentions.boosted += named_in_other_words(choices, snapshot)
    mentions.boosted = filters.within(mentions.boosted, snapshot)
    return Interpretation(
        concepts,
        mentions,
        phrases,
        filters,
        request.query,
        request.code_language or language,
        is_without_language,
        _named_products(request.query, snapshot.manifest.sources),
    )


def _phrases(query: str) -> list[str]:
    """The quotes of pasted JSON ask for nothing, nor do those around a name in a pasted message."""
    quoted = [] if '":' in query else _QUOTED.findall(query)
    if quoted and reports_a_failure(query):
        quoted = [each for each in quoted if " " in each or not own_names(query)]
    return quoted[:_MOST_PHRASES]


def _named_products(query: str, products: list[str]) -> list[str]:
    def words(text: str) -> str:
        return " ".join(["", *re.findall(r"[^\W_]+", fold(text)), ""])

    return [each for each in products if words(each) in words(query)] if len(products) > 1 else []
