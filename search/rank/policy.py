"""What must and what may be shown. Policy reads the scores, and changes none."""

from collections.abc import Collection
from dataclasses import dataclass

import numpy as np

from search import weights
from search.index.model import EntryNumber
from search.rank.arrays import Flags, Floats
from search.rank.candidates import Candidate
from search.rank.evidence import Evidence
from search.text.analysis import term_id


@dataclass
class Policy:
    # These are answered first, in this order.
    pinned: list[Candidate]
    allows: Flags


def decide(
    evidence: Evidence, scores: Floats, focus: float, already_shown: Collection[EntryNumber]
) -> Policy:
    """`scores` are the entries'. Versions and filters need no rule here: their entries are no candidates."""
    found, mentions = evidence.found, evidence.query.mentions
    pinned = found.among(mentions.pinned)
    if len(evidence.snapshot.manifest.languages) > 1:
        scores = np.where(_one_language_a_page(evidence, scores), scores, 0)
        pinned = [each for each in pinned if scores[each]] or pinned[:1]
    is_look_up = mentions.is_look_up and pinned
    floor = weights.NOISE_FLOOR_BESIDE_A_NAME if is_look_up else weights.NOISE_FLOOR * focus**2
    allowed = scores > floor * scores.max()
    allowed[pinned] = True
    allowed &= ~np.isin(found.entries, list(already_shown))
    return Policy([each for each in pinned if allowed[each]], allowed)


def _one_language_a_page(evidence: Evidence, scores: Floats) -> Flags:
    """Of a page's translations, keep the one that matches best, with a bias to the query's language."""
    rows, asked = evidence.found.entry_rows, term_id(evidence.query.concepts.language)
    pages = list(
        zip(rows["translation"].tolist(), rows["kind"].tolist(), rows["source"].tolist(), strict=True)
    )
    languages = rows["language"].tolist()
    biased = scores * np.where(rows["language"] == asked, weights.TRANSLATION_LEAD, 1)
    chosen: dict[tuple[int, int, int], int] = {}
    for candidate in np.argsort(-biased, kind="stable"):
        chosen.setdefault(pages[candidate], languages[candidate])
    return np.array([chosen[page] == language for page, language in zip(pages, languages, strict=True)])
