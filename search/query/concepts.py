"""The things that a query asks about, each with the index terms that count as finding it."""

import math
from dataclasses import dataclass, field
from itertools import pairwise

from search import weights
from search.index.snapshot import Snapshot
from search.query.thesaurus import LONGEST_PHRASE
from search.query.word_lookup import Variants, WordLookup
from search.text.analysis import analyzer, fold, is_unspaced, tokenize
from search.text.languages import COMPOUNDING
from search.text.literals import query_literals

# These bound the work of a long query. Its rarest words are the ones kept.
_MOST_TOKENS = 250
_MOST_CONCEPTS = 48
_MOST_CORRECTIONS = 3
_FEW_WORDS = 3
# A word is taken to have been in this many more passages, and in the headings of this share of them.
_PASSAGES_OF_DOUBT, _USUAL_IN_HEADINGS = 10, 0.05


@dataclass(slots=True)
class Concept:
    word: str
    variants: Variants
    weight: float = 1.0
    # The place of a typed word in the query, or -1 for a derived one.
    position: int = -1

    @property
    def frequency(self) -> int:
        """That of its commonest spelling or synonym: a rare word for a common thing tells no more."""
        close = loose = 0
        for share, count in self.variants.values():
            if share >= weights.SYNONYM:
                close = count if count > close else close
            elif count > loose:
                loose = count
        return close or loose


@dataclass
class Concepts:
    found: list[Concept] = field(default_factory=list)
    corrections: dict[str, str] = field(default_factory=dict)
    language: str = ""
    # How many words were typed, stop words aside.
    typed: int = 0
    # The words and identifiers that the index does not hold, other than a pasted message's own.
    unknown: list[str] = field(default_factory=list)

    @property
    def terms(self) -> set[int]:
        return set().union(*[concept.variants for concept in self.found])


def idf(frequency: int, passages: int) -> float:
    """Lucene's, which tantivy uses too."""
    return math.log(1 + (passages - frequency + 0.5) / (frequency + 0.5))


def topicality(concept: Concept, snapshot: Snapshot) -> float:
    """A factor: a word that authors put in headings names a subject, and any other is only talk."""
    term = max(concept.variants, key=concept.variants.__getitem__)
    headings = snapshot.headings_with.get(term, 0) + _USUAL_IN_HEADINGS * _PASSAGES_OF_DOUBT
    share = headings / (concept.variants[term][1] + _PASSAGES_OF_DOUBT)
    return math.pow(share / _USUAL_IN_HEADINGS, weights.TOPICALITY)


class ConceptFinder:
    def __init__(self, snapshot: Snapshot) -> None:
        self._lookup = WordLookup(snapshot)
        self._passages, self._languages = snapshot.postings.size, snapshot.manifest.languages

    def find(self, query: str, own_names: frozenset[str], *, may_correct: bool) -> Concepts:
        in_order = tokenize(query)
        tokens, variants = list(dict.fromkeys(in_order))[:_MOST_TOKENS], self._lookup.variants
        language = self._lookup.language_of(tokens)
        result = Concepts(language=language)
        split = list(map(analyzer(language).words, tokens))
        is_short = sum(len(whole) for whole, _ in split) <= _FEW_WORDS
        unknown: list[Concept] = []
        for token, (whole, parts) in zip(tokens, split, strict=True):
            if not whole and not parts:
                continue
            share = weights.OWN_NAME if token in own_names else 1.0
            typed = [
                Concept(word, variants(word, language, with_relatives=not parts), share) for word in whole
            ]
            is_found_whole = not parts or any(concept.variants for concept in typed)
            if token.istitle() and token != tokens[0] and language not in COMPOUNDING:
                self._drop_mere_relatives(typed)
            result.found += typed
            may_be_unknown = share == 1 and not is_unspaced(token)
            if parts:
                weight = _part_weight(token, len(parts), len(tokens)) if is_found_whole else 1.0
                derived = [Concept(word, variants(word, language), weight * share) for word in parts]
                result.found += derived
                # When the index lacks an identifier, its parts stand for it.
                typed = typed if is_found_whole else derived
            # Hyphens also join ordinary words, which the index may well hold apart.
            if not is_found_whole and may_be_unknown and "-" not in token:
                if whole:
                    result.unknown.append(token)
                may_be_unknown = token.islower()
            for concept in typed:
                if share == 1 or concept.variants:
                    concept.position = result.typed = result.typed + 1
                if may_be_unknown and self._is_unknown(concept, is_short):
                    unknown.append(concept)
        for concept in unknown:
            # A short word is one letter away from many others, so it needs known words around it.
            shortest_typo = 4 if is_short and len(unknown) < max(2, result.typed) else 6
            is_rescued = may_correct and self._is_rescued(concept, result, shortest_typo, is_short)
            if (
                not is_rescued
                and not concept.variants
                and not any(concept.word in each for each in result.unknown)
            ):
                result.unknown.append(concept.word)
        for text, term in query_literals(query, language).items():
            if held := self._lookup.in_headings(term):
                result.found.append(Concept(text, held))
        result.found += self._joined_words(tokens, language) + self._synonym_phrases(in_order[:_MOST_TOKENS])
        found = _without_shared_terms([concept for concept in result.found if concept.variants])
        if len(found) > _MOST_CONCEPTS:
            found.sort(key=lambda each: -each.weight * idf(each.frequency, self._passages))
        result.found = found[:_MOST_CONCEPTS]
        return result

    def _drop_mere_relatives(self, names: list[Concept]) -> None:
        """`Terraform` is no `terrain`, though `Postgres` is `PostgreSQL`."""
        for name in names:
            if self._is_unknown(name, is_short=True):
                name.variants = {}

    def _is_unknown(self, concept: Concept, is_short: bool) -> bool:
        if not concept.variants or not is_short:
            return not concept.variants
        # Among few words, a relative is too little to go on, unless the word is only cut short.
        has_only_relatives = max(concept.variants.values())[0] == weights.RELATIVE
        return has_only_relatives and not self._lookup.is_part_of_a_word(concept.word)

    def _is_rescued(self, concept: Concept, result: Concepts, shortest_typo: int, is_short: bool) -> bool:
        """Put the word that was meant in an unknown one's place, or else add the two that it is made of."""
        word, lookup, language = concept.word, self._lookup, result.language
        if not word.isalpha():
            return False
        # In capitals it is a code.
        if not word.isupper() and len(word) >= shortest_typo and len(result.corrections) < _MOST_CORRECTIONS:
            meant = lookup.correction(word, 2 if is_short and len(word) > 7 else 1)
            # With a capital it is a name, which only another name can have been meant for.
            if meant and (word.islower() or lookup.is_a_name(meant) or sorted(meant) == sorted(fold(word))):
                concept.word = result.corrections[word] = meant
                concept.variants, concept.weight = lookup.variants(meant, language), weights.CORRECTION
                return True
        if not lookup.is_part_of_a_word(word, but_for=3):
            concept.variants = {}  # `configure` is no `confirm`
        halves = lookup.halves(word)
        result.found += [
            Concept(each, lookup.variants(each, language), weights.CORRECTION) for each in halves
        ]
        return bool(halves) and lookup.is_compound_of(halves, language)

    def in_english(self, concepts: Concepts) -> list[list[str]]:
        typed = (concept.word for concept in concepts.found if concept.position > 0)
        return [self._lookup.thesaurus.in_english(word, concepts.language) for word in typed]

    def _joined_words(self, tokens: list[str], language: str) -> list[Concept]:
        """`roll back` also finds `rollback`, and `api key` finds `apiKey`."""
        joined = []
        # The article of a foreign question is no prefix in the index's language.
        is_foreign, is_common = language not in self._languages, analyzer(language).is_stop_word
        for pair in pairwise(tokens):
            if is_foreign and is_common(pair[0]):
                continue
            if (variants := self._lookup.as_written("".join(pair))) and min(map(len, pair)) > 1:
                concept = Concept("".join(pair), variants)
                halves = [Concept(word, self._lookup.variants(word, language)) for word in pair]
                # A rare identifier made of two common words says no more than they do.
                rarity = idf(min(half.frequency if half.variants else 0 for half in halves), self._passages)
                concept.weight = weights.CORRECTION * min(1, rarity / idf(concept.frequency, self._passages))
                joined.append(concept)
        return joined

    def _synonym_phrases(self, tokens: list[str]) -> list[Concept]:
        lengths = range(2, LONGEST_PHRASE + 1) if self._lookup.thesaurus.has_phrases else ()
        phrases = (tokens[at : at + length] for length in lengths for at in range(len(tokens) - length + 1))
        return [Concept(" ".join(words), self._lookup.phrase_synonyms(words)) for words in phrases]


def _part_weight(token: str, parts: int, tokens: int) -> float:
    if is_unspaced(token):
        return weights.CHARACTER
    return weights.PART if tokens > 1 else weights.LONE_IDENTIFIER_PARTS / parts


def _without_shared_terms(concepts: list[Concept]) -> list[Concept]:
    """Each term goes to the one concept that it counts most for."""
    owners: dict[int, Concept] = {}
    for concept in concepts:
        for term, (share, _) in concept.variants.items():
            if (owner := owners.setdefault(term, concept)) is not concept:
                wins = share * concept.weight > owner.variants[term][0] * owner.weight
                owners[term], loser = (concept, owner) if wins else (owner, concept)
                # The look-up shares its variants between queries.
                loser.variants = loser.variants.copy()
                del loser.variants[term]
    return [concept for concept in concepts if concept.variants]
