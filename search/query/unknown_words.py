"""Which of a query's words the index lacks, and what each may have meant."""

from search import weights
from search.query.concepts import Concept, Concepts
from search.query.variants import Kinship
from search.query.word_lookup import WordLookup
from search.text.analysis import fold

_MOST_CORRECTIONS = 3
_SHORTEST_TYPO, _SHORTEST_TYPO_IN_CONTEXT = 6, 4
_SHORTEST_DOUBLE_TYPO = 8
_LONGEST_ENDING = 3


class UnknownWords:
    """Changes the concepts of one query in place."""

    def __init__(self, lookup: WordLookup, concepts: Concepts, *, is_short: bool) -> None:
        self._lookup, self._concepts, self._is_short = lookup, concepts, is_short

    def settle(self, typed: list[Concept], *, may_correct: bool) -> None:
        """Correct or split each unknown word, or else list it as unknown."""
        unknown, listed = list(filter(self._is_unknown, typed)), self._concepts.unknown
        # A short word is one letter away from many others, so it needs known words around it.
        has_context = self._is_short and len(unknown) < max(2, self._concepts.typed)
        shortest_typo = _SHORTEST_TYPO_IN_CONTEXT if has_context else _SHORTEST_TYPO
        for concept in unknown:
            may_rescue = may_correct and concept.word.isalpha()
            if may_rescue and (self._corrected(concept, shortest_typo) or self._split(concept)):
                continue
            if not concept.variants and not any(concept.word in each for each in listed):
                listed.append(concept.word)

    def _is_unknown(self, concept: Concept) -> bool:
        """Among few words, a relative is too little to go on."""
        return not concept.variants or (self._is_short and has_mere_relatives(concept, self._lookup))

    def _corrected(self, concept: Concept, shortest_typo: int) -> bool:
        """Put the word that was meant in an unknown one's place."""
        word, lookup, corrections = concept.word, self._lookup, self._concepts.corrections
        # In capitals it is a code.
        if word.isupper() or len(word) < shortest_typo or len(corrections) >= _MOST_CORRECTIONS:
            return False
        if lookup.is_everyday(word):
            return False
        meant = lookup.correction(word, 2 if self._is_short and len(word) >= _SHORTEST_DOUBLE_TYPO else 1)
        # With a capital it is a name, which only another name can have been meant for.
        if not meant or not (
            word.islower() or lookup.is_a_name(meant) or sorted(meant) == sorted(fold(word))
        ):
            return False
        concept.word = corrections[word] = meant
        concept.variants, concept.weight = lookup.variants(meant, self._concepts.language), weights.CORRECTION
        return True

    def _split(self, concept: Concept) -> bool:
        """Add the two words that it is made of, and tell whether they stand for it."""
        lookup, language = self._lookup, self._concepts.language
        # Relatives that part from it early are other words: `configure` is no `confirm`.
        if not lookup.is_part_of_a_word(concept.word, but_for=_LONGEST_ENDING):
            concept.variants = {}
        halves = lookup.halves(concept.word)
        for half in halves:
            self._concepts.found.append(Concept(half, lookup.variants(half, language), weights.CORRECTION))
        return bool(halves) and lookup.is_compound_of(halves, language)


def has_mere_relatives(concept: Concept, lookup: WordLookup) -> bool:
    """`Terraform` is no `terrain`, though `Postgres` is `PostgreSQL` cut short."""
    return concept.kinships == {Kinship.RELATIVE} and not lookup.is_part_of_a_word(concept.word)
