"""Everything that ranking needs to know about one request."""

import re
from dataclasses import dataclass, field

from search.index.model import EntryNumber
from search.index.postings import facets
from search.index.snapshot import Snapshot
from search.query.code_language import named_code_language
from search.query.concept_finder import ConceptFinder
from search.query.concepts import Concepts
from search.query.filters import Filters, products_named
from search.query.listed_questions import ListedQuestions
from search.query.mentions import Mentions, find_mentions, named_in_other_words
from search.query.messages import is_about_a_failure, own_names, reports_a_failure
from search.query.products import Products
from search.query.request import Request
from search.text.analysis import fold, term_id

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
    # What is searched of it: without addresses, and without the names that only pick a product or samples.
    words: str
    code_language: str
    # Whether that language's name was taken out of the query, as doing no more than pick the samples.
    is_without_language: bool
    # The products that it names, where the index has several, and those that the search is kept to.
    products: list[str]
    within: list[str]
    # Those that it names, if they have no match and others were searched in their place.
    lacking: list[str] = field(default_factory=list)

    @property
    def is_about_a_failure(self) -> bool:
        return is_about_a_failure(self.text)

    @property
    def reports_a_failure(self) -> bool:
        return reports_a_failure(self.text)

    @property
    def is_about_release_notes(self) -> bool:
        return _ABOUT_RELEASE_NOTES.search(fold(self.text)) is not None


class Interpreter:
    def __init__(self, snapshot: Snapshot) -> None:
        self._snapshot, self._finder, self._products = snapshot, ConceptFinder(snapshot), Products(snapshot)
        self._questions = ListedQuestions(snapshot)

    def products_meant(self, request: Request) -> list[str]:
        """Those that a request with no `source` names beyond doubt."""
        named = [] if request.source else self._products.named_in(request.query)
        return [each for each in named if not self._products.is_also_a_word(each)]

    def interpret(
        self, text: str, request: Request, products: list[str], *, language_is_topic: bool
    ) -> Interpretation:
        """`text` is the query or one of its alternatives. The search is kept to `products`, if any."""
        snapshot, filters = self._snapshot, Filters.of(request, self._snapshot, products)
        within = products_named(request.source, snapshot.manifest) if request.source else products
        mentions = self._mentions(text, within, filters)
        phrases = _phrases(text)
        language, rest = named_code_language(mentions.rest) if snapshot.sample_languages else ("", "")
        is_without_language = bool(language and rest) and not language_is_topic
        words = rest if is_without_language else mentions.rest
        # In a guess, and beside a quotation or an entry named outright, an unknown word is no slip.
        may_correct = text == request.query and not mentions.pinned and not phrases
        concepts = self._finder.find(
            words, own_names(words) | self._products.tokens_in(words), may_correct=may_correct
        )
        if within and text == request.query:
            concepts.unknown += self._only_elsewhere(concepts, within)
        mentions.boosted = filters.within(mentions.boosted + self._spelled_names(concepts), snapshot)
        return Interpretation(
            concepts,
            mentions,
            phrases,
            filters,
            text,
            words,
            request.code_language or language,
            is_without_language,
            self._products.named_in(text),
            within,
        )

    def _mentions(self, text: str, within: list[str], filters: Filters) -> Mentions:
        snapshot, bare = self._snapshot, self._products.without(within, text)
        mentions = find_mentions(bare, snapshot)
        # An owner's question may name the product, or leave it out.
        closeness, pins = self._questions.closeness(text, bare)
        mentions.listed = {each: closeness[each] for each in filters.within(list(closeness), snapshot)}
        mentions.pinned = filters.within(list(dict.fromkeys([*pins, *mentions.pinned])), snapshot)
        return mentions

    def _only_elsewhere(self, concepts: Concepts, products: list[str]) -> list[str]:
        """The typed words that only other products have."""
        own = [[facets(source=term_id(each))[0] for each in products]]
        typed = (each for each in concepts.found if each.position and each.weight == 1)
        absent = (each.word for each in typed if not self._snapshot.postings.count(each.variants, own))
        return [word for word in absent if not any(word in each for each in concepts.unknown)]

    def _spelled_names(self, concepts: Concepts) -> list[EntryNumber]:
        choices = self._finder.in_english(concepts) if concepts.typed in _WORDS_OF_A_NAME else []
        return (
            named_in_other_words(choices, self._snapshot)
            if choices and len(choices) == concepts.typed
            else []
        )


def _phrases(query: str) -> list[str]:
    """The quotes of pasted JSON ask for nothing, nor do those around a name in a pasted message."""
    quoted = [] if '":' in query else _QUOTED.findall(query)
    if quoted and reports_a_failure(query):
        quoted = [each for each in quoted if " " in each or not own_names(query)]
    return quoted[:_MOST_PHRASES]
