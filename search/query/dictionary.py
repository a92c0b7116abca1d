"""What an index knows about one word: its terms, its language, and what an unknown one may have meant."""

from functools import lru_cache

from search import weights
from search.index.analysis import analyzer, fold, is_cjk, term_id
from search.index.languages import COMPOUNDING
from search.index.snapshot import Snapshot
from search.index.vocabulary import Word
from search.query.lexicon import LANGUAGES, Lexicon

_MOST_RELATIVES = 6
_SHORTEST_STEM = 4
_LONGEST_ENDING = 5
_LONGEST_FIRST_HALF = 36
_WORDS_FOR_A_GUESS = 30
_REMEMBERED_WORDS = 4096

# For each term: how much one occurrence counts, and how many passages hold it.
Variants = dict[int, tuple[float, int]]


class Dictionary:
    def __init__(self, snapshot: Snapshot) -> None:
        self._snapshot = snapshot
        self._languages = snapshot.manifest.languages
        self._guessable = list(dict.fromkeys([*self._languages, *LANGUAGES]))
        self.lexicon = Lexicon(snapshot.manifest.profile.synonyms, self._languages)
        self._has_compounds = not COMPOUNDING.isdisjoint(self._languages)
        self._by_spelling = lru_cache(_REMEMBERED_WORDS)(snapshot.vocabulary.spelled)
        self._variants: dict[tuple[str, str, bool], Variants] = {}

    def language_of(self, tokens: list[str]) -> str:
        """The one that knows most of the words. The index's commonest language wins a tie."""
        words = [token for token in tokens[:_WORDS_FOR_A_GUESS] if not is_cjk(token)]
        chosen, fewest = self._guessable[0], len(words) + 1
        for language in self._guessable:
            unknown = 0
            for word in words:
                unknown += not self._is_word_of(word, language)
                if unknown >= fewest:
                    break
            else:
                chosen, fewest = language, unknown
        return chosen

    def variants(self, word: str, language: str, *, with_relatives: bool = True) -> Variants:
        """The result is shared between queries, and must not be changed."""
        key = word, language, with_relatives
        if (found := self._variants.get(key)) is None:
            if len(self._variants) >= _REMEMBERED_WORDS:
                self._variants.clear()
            found = self._variants[key] = self._look_up(*key)
        return found

    def as_written(self, word: str) -> Variants:
        """Only if the index has this very spelling."""
        return self._held([each.term for each in self._spelled(word)], 1.0)

    def phrase_synonyms(self, words: list[str]) -> Variants:
        return self._held(self.lexicon.terms(words, self._languages), weights.SYNONYM)

    def is_part_of_a_word(self, word: str, *, but_for: int = 0) -> bool:
        """Whether it begins one, `but_for` its last letters, or ends a compound."""
        vocabulary, spelling = self._snapshot.vocabulary, fold(word)
        start = spelling[: max(_SHORTEST_STEM + 1, len(spelling) - but_for)]
        ends_one = self._has_compounds and any(vocabulary.ending_with(spelling, 1))
        return bool(vocabulary.starting_with(start, 1)) or ends_one

    def correction(self, word: str, edits: int) -> str:
        meant = self._snapshot.vocabulary.closest(fold(word), edits)
        return meant.spelling if meant else ""

    def halves(self, compound: str) -> list[str]:
        for cut in range(min(len(compound) - _SHORTEST_STEM, _LONGEST_FIRST_HALF), _SHORTEST_STEM - 1, -1):
            start, end = compound[:cut], compound[cut:]
            # German joins its compounds with an s.
            for first in (start, start.removesuffix("s")) if self._spelled(end) else ():
                if self._spelled(first):
                    return [first.lower(), end.lower()]
        return []

    def _is_word_of(self, word: str, language: str) -> bool:
        if analyzer(language).is_stop_word(word):
            return True
        # A question in another language than the index's still uses the index's technical words.
        written_in = language if language in self._languages else self._languages[0]
        indexed_in = {each.language for each in self._spelled(word)}
        return written_in in indexed_in or (not indexed_in and self.lexicon.knows(word, language))

    def _look_up(self, word: str, language: str, with_relatives: bool) -> Variants:
        if is_cjk(word):
            return self._held([term_id(word)], 1.0)
        # Its stem in each language, and the stems of the accented words that fold to it.
        stems = [term_id(analyzer(each).stem(word)) for each in self._languages]
        exact = self._held(stems + [each.term for each in self._spelled(word)], 1.0)
        synonyms = self.lexicon.terms([word], dict.fromkeys([language, *self._languages]))
        found = self._held(synonyms, weights.SYNONYM) | exact
        if with_relatives and len(word) >= _SHORTEST_STEM and word.isalpha():
            found |= self._held(self._relatives(fold(word), found), weights.RELATIVE)
        return found

    def _relatives(self, spelling: str, known: Variants) -> list[int]:
        """Words that a stemmer keeps apart from this one: `auth` and `authentication`."""
        vocabulary = self._snapshot.vocabulary
        words = vocabulary.starting_with(spelling[: max(_SHORTEST_STEM + 1, len(spelling) - _LONGEST_ENDING)])
        if self._has_compounds:
            words += (each for each in vocabulary.ending_with(spelling) if each.language in COMPOUNDING)
        words.sort(key=lambda word: -word.files)
        return [*dict.fromkeys(word.term for word in words if word.term not in known)][:_MOST_RELATIVES]

    def _spelled(self, word: str) -> list[Word]:
        return self._by_spelling(fold(word))

    def _held(self, terms: list[int], share: float) -> Variants:
        frequency = self._snapshot.postings.frequency
        return {term: (share, count) for term in dict.fromkeys(terms) if (count := frequency(term))}
