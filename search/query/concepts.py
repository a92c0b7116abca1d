"""The things that a query asks about, each with the index terms that count as finding it."""

import math
import weakref
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import pairwise

from search import weights
from search.index.analysis import analyzer, fold, is_cjk, term_id, tokenize
from search.index.languages import COMPOUNDING
from search.index.snapshot import Snapshot
from search.index.vocabulary import Word
from search.query.lexicon import LANGUAGES, LONGEST_PHRASE, Lexicon

# These bound the work of a long query. Its rarest words are the ones kept.
_MOST_TOKENS = 250
_MOST_CONCEPTS = 48
_MOST_CORRECTIONS = 3
_MOST_RELATIVES = 6
_SHORTEST_STEM = 4
_LONGEST_ENDING = 5
_FEW_WORDS = 3
_WORDS_FOR_A_GUESS = 30
_REMEMBERED_WORDS = 4096

# For each term: how much one occurrence counts, and how many passages hold it.
Variants = dict[int, tuple[float, int]]


@dataclass
class Concept:
    word: str
    variants: Variants
    weight: float = 1.0
    # The place of a typed word in the query, or -1 for a derived one.
    position: int = -1

    @property
    def frequency(self) -> int:
        """That of its commonest spelling or synonym: a rare word for a common thing tells no more."""
        return max((share >= weights.SYNONYM, count) for share, count in self.variants.values())[1]


@dataclass
class Concepts:
    found: list[Concept] = field(default_factory=list)
    corrections: dict[str, str] = field(default_factory=dict)
    language: str = ""
    # How many words were typed, stop words aside.
    typed: int = 0

    @property
    def terms(self) -> set[int]:
        return {term for concept in self.found for term in concept.variants}


def idf(frequency: int, passages: int) -> float:
    """Lucene's, which tantivy uses too."""
    return math.log(1 + (passages - frequency + 0.5) / (frequency + 0.5))


class ConceptFinder:
    def __init__(self, snapshot: Snapshot) -> None:
        self._snapshot = snapshot
        self._index_languages = snapshot.manifest.languages
        self._languages = list(dict.fromkeys([*self._index_languages, *LANGUAGES]))
        self._lexicon = Lexicon(snapshot.manifest.profile.synonyms, self._index_languages)
        # Through a weak reference, so that a replaced release is freed at once and not by a later collection.
        finder = weakref.proxy(self)
        self._variants = lru_cache(_REMEMBERED_WORDS)(lambda *key: finder._look_up(*key))
        self._spelled = lru_cache(_REMEMBERED_WORDS)(lambda word: snapshot.vocabulary.spelled(fold(word)))

    def find(self, query: str, *, may_correct: bool = True) -> Concepts:
        tokens = list(dict.fromkeys(tokenize(query)))[:_MOST_TOKENS]
        result = Concepts(language=self._language(tokens))
        split = [analyzer(result.language).words(token) for token in tokens]
        is_short = sum(len(each.whole) for each in split) <= _FEW_WORDS
        for token, (whole, parts) in zip(tokens, split, strict=True):
            typed = [self._concept(word, result.language, is_plain_word=not parts) for word in whole]
            part = weights.PART if len(tokens) > 1 else weights.LONE_IDENTIFIER_PARTS / max(1, len(parts))
            share = weights.CHARACTER if is_cjk(token) else part
            is_found_whole = any(concept.variants for concept in typed)
            derived = [self._concept(word, result.language, share if is_found_whole else 1) for word in parts]
            for concept in typed if is_found_whole or not parts else derived:
                concept.position = result.typed = result.typed + 1
                if may_correct and self._is_unknown(concept, is_short):
                    derived += self._rescued(concept, result, is_short)
            result.found += typed + derived
        result.found += self._joined_words(tokens, result.language) + self._synonym_phrases(query)
        result.found = self._rarest([concept for concept in result.found if concept.variants])
        return result

    def _language(self, tokens: list[str]) -> str:
        """The one that knows most of the words. The index's commonest language wins a tie."""
        words = [token for token in tokens[:_WORDS_FOR_A_GUESS] if not is_cjk(token)]
        chosen, fewest = self._languages[0], len(words) + 1
        for language in self._languages:
            is_stop_word, unknown = analyzer(language).is_stop_word, 0
            # A question in another language than the index's still uses the index's technical words.
            written_in = language if language in self._index_languages else self._languages[0]
            for word in words:
                unknown += not (
                    is_stop_word(word)
                    or any(each.language == written_in for each in self._spelled(word))
                    or self._lexicon.knows(word, language)
                )
                if unknown >= fewest:
                    break
            else:
                chosen, fewest = language, unknown
        return chosen

    def _concept(
        self, word: str, language: str, weight: float = 1.0, *, is_plain_word: bool = True
    ) -> Concept:
        return Concept(word, self._variants(word, language, is_plain_word), weight)

    def _look_up(self, word: str, language: str, is_plain_word: bool) -> Variants:
        variants: Variants = {}
        if is_cjk(word):
            self._add(variants, [term_id(word)], 1.0)
            return variants
        self._add(variants, self._exact_terms(word), 1.0)
        self._add(variants, self._lexicon.terms([word], {language, *self._index_languages}), weights.SYNONYM)
        if is_plain_word and len(word) >= _SHORTEST_STEM and word.isalpha():
            self._add(variants, self._relatives(fold(word), language, variants), weights.RELATIVE)
        return variants

    def _exact_terms(self, word: str) -> list[int]:
        """The word's stem in each language, and the stems of the accented words that fold to it."""
        stems = [term_id(analyzer(language).stem(word)) for language in self._index_languages]
        return stems + [each.term for each in self._spelled(word)]

    def _relatives(self, spelling: str, language: str, known: Variants) -> list[int]:
        """Words that a stemmer keeps apart from this one: `auth` and `authentication`."""
        vocabulary = self._snapshot.vocabulary
        words = vocabulary.starting_with(spelling[: max(_SHORTEST_STEM + 1, len(spelling) - _LONGEST_ENDING)])
        if language in COMPOUNDING:
            words += vocabulary.ending_with(spelling)
        words.sort(key=lambda word: -word.files)
        return [*dict.fromkeys(word.term for word in words if word.term not in known)][:_MOST_RELATIVES]

    def _is_unknown(self, concept: Concept, is_short: bool) -> bool:
        if not concept.word.isalpha() or is_cjk(concept.word):
            return False
        if not concept.variants:
            return True
        # Among few words, a relative is too little to go on, unless the word is only cut short.
        has_only_relatives = all(share == weights.RELATIVE for share, _ in concept.variants.values())
        return (
            is_short
            and has_only_relatives
            and not self._snapshot.vocabulary.starting_with(fold(concept.word), 1)
        )

    def _rescued(self, concept: Concept, result: Concepts, is_short: bool) -> list[Concept]:
        """Put the word that was meant in an unknown one's place, or else give the two that it is made of."""
        word, spelling = concept.word, fold(concept.word)
        # In capitals it is a code, and among many words a short unknown one is more often a name than a slip.
        may_be_typo = not word.isupper() and len(word) >= (4 if is_short else 6)
        if may_be_typo and len(result.corrections) < _MOST_CORRECTIONS:
            meant = self._snapshot.vocabulary.closest(spelling, 2 if is_short and len(word) > 7 else 1)
            if meant:
                result.corrections[word] = meant.spelling
                concept.word, concept.weight = meant.spelling, weights.CORRECTION
                concept.variants = self._concept(meant.spelling, result.language).variants
                return []
        halves = self._halves(spelling)
        return [self._concept(half.spelling, result.language, weights.CORRECTION) for half in halves]

    def _halves(self, spelling: str) -> list[Word]:
        spelled = self._snapshot.vocabulary.spelled
        for cut in range(min(len(spelling), 40) - _SHORTEST_STEM, _SHORTEST_STEM - 1, -1):
            # German joins its compounds with an s.
            if (end := spelled(spelling[cut:])) and (
                start := spelled(spelling[:cut]) or spelled(spelling[:cut].removesuffix("s"))
            ):
                return [start[0], end[0]]
        return []

    def _joined_words(self, tokens: list[str], language: str) -> list[Concept]:
        """`roll back` also finds `rollback`, and `api key` finds `apiKey`."""
        joined, size = [], self._snapshot.postings.size
        for pair in pairwise(tokens):
            if min(map(len, pair)) > 1 and (words := self._spelled("".join(pair))):
                concept = Concept("".join(pair), {})
                self._add(concept.variants, [word.term for word in words], 1.0)
                halves = [self._concept(word, language) for word in pair]
                # A rare identifier made of two common words says no more than they do.
                rarest = min(half.frequency if half.variants else 0 for half in halves)
                if concept.variants:
                    concept.weight = weights.CORRECTION * min(
                        1, idf(rarest, size) / idf(concept.frequency, size)
                    )
                    joined.append(concept)
        return joined

    def _synonym_phrases(self, query: str) -> list[Concept]:
        tokens = tokenize(query)[:_MOST_TOKENS] if self._lexicon.has_phrases else []
        phrases: dict[frozenset[int], Concept] = {}
        for length in range(2, LONGEST_PHRASE + 1):
            for start in range(len(tokens) - length + 1):
                words = tokens[start : start + length]
                if terms := self._lexicon.terms(words, self._index_languages):
                    concept = phrases.setdefault(frozenset(terms), Concept(" ".join(words), {}))
                    self._add(concept.variants, terms, weights.SYNONYM)
        return list(phrases.values())

    def _add(self, variants: Variants, terms: list[int], share: float) -> None:
        for term in dict.fromkeys(terms):
            if term not in variants and (frequency := self._snapshot.postings.frequency(term)):
                variants[term] = share, frequency

    def _rarest(self, concepts: list[Concept]) -> list[Concept]:
        """Each term goes to the one concept that it counts most for."""
        if len(concepts) <= _MOST_CONCEPTS and len(Concepts(concepts).terms) == sum(
            len(each.variants) for each in concepts
        ):
            return concepts
        owners: dict[int, tuple[float, Concept]] = {}
        for concept in concepts:
            for term, (share, _) in concept.variants.items():
                if term not in owners or share * concept.weight > owners[term][0]:
                    owners[term] = share * concept.weight, concept
        for concept in concepts:
            concept.variants = {
                term: each for term, each in concept.variants.items() if owners[term][1] is concept
            }
        kept = [concept for concept in concepts if concept.variants]
        if len(kept) > _MOST_CONCEPTS:
            size = self._snapshot.postings.size
            kept = sorted(kept, key=lambda each: -each.weight * idf(each.frequency, size))[:_MOST_CONCEPTS]
        return kept
