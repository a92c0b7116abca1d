"""What an index knows about one word: its terms, its language, and what an unknown one may have meant."""

from collections.abc import Iterable
from functools import lru_cache

from search.index.snapshot import Snapshot
from search.query.thesaurus import LANGUAGES, Thesaurus
from search.query.variants import Kinship, Variant, Variants
from search.text.analysis import analyzer, fold, is_unspaced, split_identifier, term_id
from search.text.languages import COMPOUNDING, languages_of_script

_MOST_RELATIVES = 4
_RELATIVES_COMPARED = 16
_SHORTEST_STEM = 4
_LONGEST_ENDING = 5
_LONGEST_FIRST_HALF = 36
_WORDS_FOR_A_GUESS = 30
_REMEMBERED_WORDS = 4096


class WordLookup:
    def __init__(self, snapshot: Snapshot) -> None:
        self._vocabulary, self._postings = snapshot.vocabulary, snapshot.postings
        self._counter, self._wordings = snapshot.counter, snapshot.entries["wording"]
        self._languages = snapshot.manifest.languages
        self._headings_with = snapshot.headings_with
        self._guessable = list(dict.fromkeys([*self._languages, *LANGUAGES]))
        self.thesaurus = Thesaurus(snapshot.manifest.profile.synonyms, self._languages)
        self._has_compounds = not COMPOUNDING.isdisjoint(self._languages)
        self._remembered = lru_cache(_REMEMBERED_WORDS)(self._look_up)

    def language_of(self, tokens: list[str]) -> str:
        """That of its script, or the one that knows most of the words. The commonest wins a tie."""
        words = tokens[:_WORDS_FOR_A_GUESS]
        if not (text := "".join(words)).isascii():
            for language in languages_of_script(text):
                if language in self._languages:
                    return language
            words = [word for word in words if not is_unspaced(word)]
        return max(
            self._guessable, key=lambda language: sum(self._is_word_of(each, language) for each in words)
        )

    def variants(self, word: str, language: str, *, is_identifier: bool = False) -> Variants:
        found = self._remembered(word, language, is_identifier)
        return {term: variant for term, variant in found.items() if variant.kinship.weight}

    def as_written(self, word: str) -> Variants:
        """Only if the index has this very spelling."""
        rows = self._vocabulary.spelled(word)
        return self._listed(rows, Kinship.EXACT) if rows else {}

    def in_headings(self, term: int) -> Variants:
        return self._held([term], Kinship.EXACT) if term in self._headings_with else {}

    def holds(self, token: str, language: str) -> bool:
        """Whether the index has this word or identifier as a whole."""
        whole = analyzer(language).words(token).whole
        return any(self.variants(word, language, is_identifier=True) for word in whole)

    def is_a_subject(self, name: str, language: str) -> bool:
        """Whether it is an identifier that the index holds, or a word with a capital that heads a section."""
        if len(split_identifier(name)) > 1:
            return self.holds(name, language)
        return name.istitle() and analyzer(language).wording(name) in self._wordings

    def is_everyday(self, word: str) -> bool:
        """tiktoken's vocabulary has many languages' common words whole, and few misspellings."""
        return self._counter.count(f" {word.lower()}") == 1

    def is_a_name(self, word: str) -> bool:
        return any(self._vocabulary.is_name[row] for row in self._vocabulary.spelled(word))

    def phrase_synonyms(self, words: list[str]) -> Variants:
        terms = self.thesaurus.phrase_synonyms(words) if Kinship.SYNONYM.weight else []
        return self._held(terms, Kinship.SYNONYM)

    def is_part_of_a_word(self, word: str, *, but_for: int = 0) -> bool:
        """Whether it begins one, `but_for` its last letters, or ends a compound."""
        vocabulary, spelling = self._vocabulary, fold(word)
        start = spelling[: max(_SHORTEST_STEM + 1, len(spelling) - but_for)]
        ends_one = self._has_compounds and vocabulary.ending_with(spelling, 1)
        return bool(vocabulary.starting_with(start) or ends_one)

    def correction(self, word: str, edits: int) -> str:
        return self._vocabulary.closest(fold(word), edits)

    def halves(self, compound: str) -> list[str]:
        for cut in range(min(len(compound) - _SHORTEST_STEM, _LONGEST_FIRST_HALF), _SHORTEST_STEM - 1, -1):
            start, end = compound[:cut], compound[cut:]
            # German joins its compounds with an s.
            for first in (start, start.removesuffix("s")) if self._vocabulary.spelled(end) else ():
                if self._vocabulary.spelled(first):
                    return [first.lower(), end.lower()]
        return []

    def is_compound_of(self, halves: list[str], language: str) -> bool:
        """Few languages join any two words. In the others, `wordpress` is no `word` and `press`."""
        if language in COMPOUNDING or self._has_compounds:
            return True
        terms = analyzer(language).term_ids(halves)
        return len(terms) == len(halves) and bool(self._postings.with_phrase(terms, [], 1))

    def _is_word_of(self, word: str, language: str) -> bool:
        if analyzer(language).is_stop_word(word):
            return True
        # A question in another language than the index's still uses the index's technical words.
        written_in = language if language in self._languages else self._languages[0]
        if rows := self._vocabulary.spelled(word):
            return written_in in self._vocabulary.languages[rows.start : rows.stop]
        return self.thesaurus.knows(word, language)

    def _look_up(self, word: str, language: str, is_identifier: bool) -> Variants:
        if is_unspaced(word):
            return self._held([term_id(word)], Kinship.EXACT)
        # The stems of the accented words that fold to it, and its own in each language.
        found = self._listed(self._vocabulary.spelled(word), Kinship.EXACT)
        for each in self._languages:
            if (stem := term_id(analyzer(each).stem(word))) not in found:
                found |= self._held([stem], Kinship.EXACT)
        if synonyms := self.thesaurus.synonyms(word, language):
            found = self._held(synonyms, Kinship.SYNONYM) | found
        if is_identifier:
            # The docs may have it only after a dot.
            members = [term_id(analyzer(each).stem(f".{word}")) for each in self._languages]
            found = self._held(members, Kinship.SYNONYM) | found
        elif len(word) >= _SHORTEST_STEM and word.isalpha():
            found |= self._listed(self._relatives(fold(word), found), Kinship.RELATIVE)
        return found

    def _relatives(self, spelling: str, known: Variants) -> list[int]:
        """Words that a stemmer keeps apart from this one: `auth` and `authentication`."""
        vocabulary = self._vocabulary
        start = spelling[: max(_SHORTEST_STEM + 1, len(spelling) - _LONGEST_ENDING)]
        rows = list(vocabulary.starting_with(start, _RELATIVES_COMPARED))
        if self._has_compounds:
            compounds = vocabulary.ending_with(spelling, _RELATIVES_COMPARED)
            rows += (row for row in compounds if vocabulary.languages[row] in COMPOUNDING)
        rows.sort(key=vocabulary.files.__getitem__, reverse=True)
        by_term: dict[int, int] = {}
        for row in rows:
            if (term := vocabulary.terms[row]) not in known:
                by_term[term] = row
                if len(by_term) == _MOST_RELATIVES:
                    break
        return list(by_term.values())

    def _listed(self, rows: Iterable[int], kinship: Kinship) -> dict[int, Variant]:
        terms, passages = self._vocabulary.terms, self._vocabulary.passages
        return {terms[row]: Variant(kinship, passages[row]) for row in rows if passages[row]}

    def _held(self, terms: list[int], kinship: Kinship) -> dict[int, Variant]:
        frequency = self._postings.frequency
        return {term: Variant(kinship, count) for term in dict.fromkeys(terms) if (count := frequency(term))}
