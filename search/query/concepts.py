"""The things that a query asks about, each with the index terms that count as finding it."""

import math
from dataclasses import dataclass, field

from search import weights
from search.index.snapshot import Snapshot
from search.query.variants import Kinship, Variants


@dataclass
class Concept:
    word: str
    variants: Variants
    weight: float = 1.0
    # The place of a typed word in the query, from 1. A derived word has none.
    position: int | None = None

    @property
    def kinships(self) -> set[Kinship]:
        return {each.kinship for each in self.variants.values()}

    @property
    def frequency(self) -> int:
        """That of its commonest spelling or synonym: a rare word for a common thing tells no more."""
        variants = self.variants.values()
        close = [each for each in variants if each.kinship is not Kinship.RELATIVE]
        return max((each.frequency for each in close or variants), default=0)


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
        return {term for concept in self.found for term in concept.variants}


def importance(concept: Concept, snapshot: Snapshot) -> float:
    return concept.weight * idf(concept.frequency, snapshot.postings.size) * topicality(concept, snapshot)


def idf(frequency: int, passages: int) -> float:
    """Lucene's, which tantivy uses too."""
    return math.log(1 + (passages - frequency + 0.5) / (frequency + 0.5))


def topicality(concept: Concept, snapshot: Snapshot) -> float:
    """A word that authors put in headings names a subject, and any other is only talk."""
    term, variant = max(
        concept.variants.items(), key=lambda each: (each[1].kinship.weight, each[1].frequency)
    )
    headings = snapshot.headings_with.get(term, 0) + weights.USUAL_IN_HEADINGS * weights.PASSAGES_OF_DOUBT
    share = headings / (variant.frequency + weights.PASSAGES_OF_DOUBT)
    return math.pow(share / weights.USUAL_IN_HEADINGS, weights.TOPICALITY)
