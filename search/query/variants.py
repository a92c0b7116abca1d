"""The index terms that count as finding a word, each with how it is related to that word."""

from collections.abc import Mapping
from enum import Enum, auto
from typing import NamedTuple

from search import weights


class Kinship(Enum):
    # The word itself, in any inflection and with or without accents.
    EXACT = auto()
    SYNONYM = auto()
    # A word with the same start, or a compound that ends with it.
    RELATIVE = auto()

    @property
    def weight(self) -> float:
        """What one occurrence counts for."""
        if self is Kinship.EXACT:
            return 1.0
        return weights.SYNONYM if self is Kinship.SYNONYM else weights.RELATIVE


class Variant(NamedTuple):
    kinship: Kinship
    # How many passages hold the term.
    frequency: int


# By term.
Variants = Mapping[int, Variant]
