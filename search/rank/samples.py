"""The policy on samples: one of each group of alternatives, and none in a language that was not asked for."""

from dataclasses import dataclass, field
from functools import cache
from typing import NamedTuple

import numpy as np

from search import weights
from search.rank.arrays import Flags
from search.rank.candidates import Candidate
from search.rank.evidence import Evidence
from search.text.code_languages import CODE_LANGUAGES, PROGRAMMING_LANGUAGES, kindred


class SampleGroup(NamedTuple):
    candidate: Candidate
    # The numbers of its pieces, and of those of the one sample that is allowed.
    pieces: range
    chosen: range
    other_languages: list[str]

    @property
    def is_last(self) -> bool:
        return self.chosen.stop == self.pieces.stop


@dataclass
class Samples:
    allows_piece: Flags
    # For each candidate piece, whether it is an alternative to a sample that is allowed.
    is_passed_over: Flags
    groups: list[SampleGroup] = field(default_factory=list)


class _Choice(NamedTuple):
    # The places of its pieces among the candidates'.
    places: range
    language: int
    match: float


def choose_samples(evidence: Evidence) -> Samples:
    is_choice = evidence.found.piece_rows["choice"] != 0
    samples = Samples(~is_choice & ~_is_foreign(evidence), is_choice)
    for choices in _groups(evidence):
        chosen = _chosen(choices, evidence)
        samples.allows_piece[chosen.places], samples.is_passed_over[chosen.places] = True, False
        samples.groups.append(_described(choices, chosen, evidence))
    return samples


def _is_foreign(evidence: Evidence) -> Flags:
    """The samples in another language than the one asked for, with the lines that announce them."""
    rows = evidence.found.piece_rows
    if not evidence.sample_languages:
        return np.zeros(len(rows), bool)
    is_foreign: Flags = _foreign_to(evidence.query.code_language)[rows["language"]] & (rows["choice"] == 0)
    is_foreign[:-1] |= is_foreign[1:] & rows["leads_in"][:-1]
    return is_foreign


def _groups(evidence: Evidence) -> list[list[_Choice]]:
    rows = evidence.found.piece_rows
    places = np.flatnonzero(rows["choice"])
    if not len(places):
        return []
    group_of = rows["opens_alternatives"][places].cumsum()
    changes = (np.diff(group_of) != 0) | (np.diff(rows["choice"][places]) != 0)
    groups: list[list[_Choice]] = []
    for own in np.split(places, np.flatnonzero(changes) + 1):
        if rows["opens_alternatives"][own[0]]:
            groups.append([])
        language, match = int(rows["language"][own[0]]), float(evidence.piece_match[own].max())
        groups[-1].append(_Choice(range(own[0], own[-1] + 1), language, match))
    return groups


def _chosen(choices: list[_Choice], evidence: Evidence) -> _Choice:
    """The one in the language asked for, else one that alone holds much of the query, else the first."""
    for language in evidence.sample_languages:
        if wanted := [each for each in choices if each.language == language]:
            return wanted[0]
    first, telling = choices[0], max(choices, key=lambda each: each.match)
    return (
        telling
        if telling.match - first.match > weights.SAMPLE_LEAD * evidence.matcher.total_importance
        else first
    )


def _described(choices: list[_Choice], chosen: _Choice, evidence: Evidence) -> SampleGroup:
    def numbers(first: _Choice, last: _Choice) -> range:
        return range(evidence.found.pieces[first.places[0]], evidence.found.pieces[last.places[-1]] + 1)

    others = (CODE_LANGUAGES[each.language] for each in choices if each.language not in (0, chosen.language))
    return SampleGroup(
        Candidate(int(evidence.found.piece_entry[chosen.places[0]])),
        numbers(choices[0], choices[-1]),
        numbers(chosen, chosen),
        list(dict.fromkeys(others)),
    )


@cache
def _foreign_to(language: str) -> Flags:
    """For each of CODE_LANGUAGES. A shell command or a reply in JSON is foreign to none."""
    others = PROGRAMMING_LANGUAGES.difference(kindred(language)) if language in PROGRAMMING_LANGUAGES else ()
    return np.array([each in others for each in CODE_LANGUAGES])
