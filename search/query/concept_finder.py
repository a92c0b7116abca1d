"""Turns a query's text into concepts, in passes: typed words, unknown ones, then derived ones."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

from search import weights
from search.index.snapshot import Snapshot
from search.query.concepts import Concept, Concepts, idf
from search.query.thesaurus import LONGEST_PHRASE
from search.query.unknown_words import UnknownWords, has_mere_relatives
from search.query.word_lookup import WordLookup
from search.text.analysis import analyzer, is_unspaced, tokenize
from search.text.languages import COMPOUNDING
from search.text.literals import query_literals, relations

# These bound the work of a long query. Its rarest words are the ones kept.
_MOST_TOKENS = 250
_MOST_CONCEPTS = 48
_FEW_WORDS = 3


@dataclass
class _Token:
    """One written word or identifier, as a whole and in its parts."""

    text: str
    whole: list[Concept]
    parts: list[Concept]
    # Whether a pasted message quotes it, so that it is the user's word and not the docs'.
    is_own_name: bool

    @property
    def is_found_whole(self) -> bool:
        return not self.parts or any(each.variants for each in self.whole)

    @property
    def typed(self) -> list[Concept]:
        """When the index lacks an identifier, its parts stand for it."""
        return self.whole if self.is_found_whole else self.parts

    @property
    def is_expected_in_docs(self) -> bool:
        return not self.is_own_name and not is_unspaced(self.text)

    @property
    def is_unknown_identifier(self) -> bool:
        """Hyphens also join ordinary words, which the index may well hold apart."""
        return self.is_expected_in_docs and not self.is_found_whole and "-" not in self.text

    @property
    def has_ordinary_words(self) -> bool:
        """The parts of an unknown `camelCase` name are no words to correct."""
        return self.is_expected_in_docs and (self.text.islower() or not self.is_unknown_identifier)


class ConceptFinder:
    def __init__(self, snapshot: Snapshot) -> None:
        self._lookup = WordLookup(snapshot)
        self._passages, self._languages = snapshot.postings.size, snapshot.manifest.languages

    def find(self, query: str, own_names: frozenset[str], *, may_correct: bool) -> Concepts:
        in_order = tokenize(query)
        texts = list(dict.fromkeys(in_order))[:_MOST_TOKENS]
        language = self._lookup.language_of(texts)
        texts, qualifiers = self._without_foreign_qualifiers(texts, language)
        own_names |= qualifiers
        tokens = [self._token(text, texts, language, is_own_name=text in own_names) for text in texts]
        concepts = _typed_words(tokens, language)
        is_short = sum(len(each.whole) for each in tokens) <= _FEW_WORDS
        ordinary = [word for each in tokens if each.has_ordinary_words for word in each.typed]
        UnknownWords(self._lookup, concepts, is_short=is_short).settle(ordinary, may_correct=may_correct)
        concepts.found += self._literals(query, language)
        concepts.found += self._relations(query, language)
        concepts.found += self._joined_words(texts, language)
        concepts.found += self._synonym_phrases(in_order[:_MOST_TOKENS])
        concepts.found = self._rarest(_without_shared_terms(concepts.found))
        return concepts

    def in_english(self, concepts: Concepts) -> list[list[str]]:
        typed = (concept.word for concept in concepts.found if concept.position)
        return [self._lookup.thesaurus.in_english(word, concepts.language) for word in typed]

    def _without_foreign_qualifiers(self, texts: list[str], language: str) -> tuple[list[str], set[str]]:
        """Docs often name `ColdOven` without the module that a traceback puts before it.

        Gives the tokens with such names taken apart, and the parts before the last, which may be unknown.
        """
        parted, qualifiers = [], set()
        for text in texts:
            *before, name = text.split(".")
            if (
                any(before)
                and not self._lookup.holds(text, language)
                and self._lookup.is_a_subject(name, language)
            ):
                parted += [*before, name]
                qualifiers.update(before)
            else:
                parted.append(text)
        return list(dict.fromkeys(filter(None, parted))), qualifiers

    def _token(self, text: str, all_texts: list[str], language: str, *, is_own_name: bool) -> _Token:
        lookup, (whole, parts) = self._lookup, analyzer(language).words(text)
        weight = weights.OWN_NAME if is_own_name else 1.0
        token = _Token(
            text,
            [
                Concept(word, lookup.variants(word, language, is_identifier=bool(parts)), weight)
                for word in whole
            ],
            [Concept(word, lookup.variants(word, language), weight) for word in parts],
            is_own_name,
        )
        # Where nouns have no capital, one inside the query marks a name, which its relatives are not.
        is_a_name = text.istitle() and text != all_texts[0] and language not in COMPOUNDING
        for concept in token.whole:
            if is_a_name and has_mere_relatives(concept, lookup):
                concept.variants = {}
        if token.is_found_whole:
            for concept in token.parts:
                concept.weight *= _part_weight(token, is_alone=len(all_texts) == 1)
        return token

    def _literals(self, query: str, language: str) -> list[Concept]:
        """Operators and common words count only where a heading is about them."""
        literals = query_literals(query, language).items()
        return [Concept(text, self._lookup.in_headings(term)) for text, term in literals]

    def _relations(self, query: str, language: str) -> list[Concept]:
        found = []
        for words, term in relations(query, language).items():
            concept = Concept(" ".join(words), self._lookup.in_headings(term))
            concept.weight = weights.RELATION * self._as_rare_as(words[1:], concept, language)
            found.append(concept)
        return found

    def _joined_words(self, texts: list[str], language: str) -> list[Concept]:
        """`roll back` also finds `rollback`, and `api key` finds `apiKey`."""
        joined = []
        # The article of a foreign question is no prefix in the index's language.
        is_foreign, is_common = language not in self._languages, analyzer(language).is_stop_word
        for pair in pairwise(texts):
            if is_foreign and is_common(pair[0]):
                continue
            if (variants := self._lookup.as_written("".join(pair))) and min(map(len, pair)) > 1:
                concept = Concept("".join(pair), variants)
                concept.weight = weights.CORRECTION * self._as_rare_as(pair, concept, language)
                joined.append(concept)
        return joined

    def _as_rare_as(self, words: Sequence[str], concept: Concept, language: str) -> float:
        """A rare term that is made of common words says no more than they do. This scales it down so far."""
        rarest = min(Concept(word, self._lookup.variants(word, language)).frequency for word in words)
        return min(1, idf(rarest, self._passages) / idf(concept.frequency, self._passages))

    def _synonym_phrases(self, texts: list[str]) -> list[Concept]:
        lengths = range(2, LONGEST_PHRASE + 1) if self._lookup.thesaurus.has_phrases else ()
        phrases = (texts[at : at + length] for length in lengths for at in range(len(texts) - length + 1))
        return [Concept(" ".join(words), self._lookup.phrase_synonyms(words)) for words in phrases]

    def _rarest(self, found: list[Concept]) -> list[Concept]:
        if len(found) <= _MOST_CONCEPTS:
            return found
        return sorted(found, key=lambda each: -each.weight * idf(each.frequency, self._passages))[
            :_MOST_CONCEPTS
        ]


def _typed_words(tokens: list[_Token], language: str) -> Concepts:
    """A pasted message's own name counts as typed only if the index holds it."""
    typed = [word for each in tokens for word in each.typed if word.variants or not each.is_own_name]
    for position, word in enumerate(typed, start=1):
        word.position = position
    return Concepts(
        found=[concept for each in tokens for concept in (*each.whole, *each.parts)],
        language=language,
        typed=len(typed),
        unknown=[each.text for each in tokens if each.is_unknown_identifier and each.whole],
    )


def _part_weight(token: _Token, *, is_alone: bool) -> float:
    if is_unspaced(token.text):
        return weights.CHARACTER
    return weights.LONE_IDENTIFIER_PARTS / len(token.parts) if is_alone else weights.PART


def _without_shared_terms(concepts: list[Concept]) -> list[Concept]:
    """Each term goes to the first of the concepts that it counts most for. One left with none goes."""
    owners: dict[int, Concept] = {}

    def worth(term: int, concept: Concept) -> float:
        return concept.variants[term].kinship.weight * concept.weight

    for concept in concepts:
        for term in concept.variants:
            if term not in owners or worth(term, concept) > worth(term, owners[term]):
                owners[term] = concept
    own = (
        replace(
            each, variants={term: variant for term, variant in each.variants.items() if owners[term] is each}
        )
        for each in concepts
    )
    return [each for each in own if each.variants]
