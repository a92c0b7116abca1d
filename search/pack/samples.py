"""The policy on samples: one of each group of alternatives, and none in a language that was not asked for."""

from dataclasses import dataclass
from functools import cache
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from search import weights
from search.rank.arrays import Flags, Floats
from search.rank.ranking import Ranking
from search.text.code_languages import CODE_LANGUAGES, PROGRAMMING_LANGUAGES, kindred


class SampleGroup(NamedTuple):
    # The places of its pieces in their entry, and of those of the one sample that may be shown.
    pieces: range
    chosen: range
    other_languages: list[str]

    @property
    def is_last(self) -> bool:
        return self.chosen.stop == self.pieces.stop


@dataclass
class Samples:
    """Of one entry."""

    hides: Flags
    groups: list[SampleGroup]


def choose_samples(ranking: Ranking, rows: NDArray[Any], matches: Floats) -> Samples:
    """`rows` are the entry's pieces, and `matches` the share of the query that each holds."""
    wanted = ranking.phrasings[0].evidence.sample_languages
    samples = Samples(rows["choice"] != 0, [])
    if wanted:
        samples.hides |= _is_foreign(rows, ranking.query.code_language)
    for choices in _groups(rows):
        chosen = _chosen(choices, rows, matches, wanted)
        samples.hides[chosen] = False
        languages = (rows["language"][each.start] for each in choices)
        others = (
            CODE_LANGUAGES[each] for each in languages if each not in (0, rows["language"][chosen.start])
        )
        whole = range(choices[0].start, choices[-1].stop)
        samples.groups.append(SampleGroup(whole, chosen, list(dict.fromkeys(others))))
    return samples


def _is_foreign(rows: NDArray[Any], asked: str) -> Flags:
    """The samples in another language than the one asked for, with the lines that announce them."""
    is_foreign: Flags = _foreign_to(asked)[rows["language"]] & (rows["choice"] == 0)
    is_foreign[:-1] |= is_foreign[1:] & rows["leads_in"][:-1]
    return is_foreign


def _groups(rows: NDArray[Any]) -> list[list[range]]:
    """The pieces of each choice, in each group of alternatives."""
    groups: list[list[range]] = []
    choices, opens = rows["choice"], rows["opens_alternatives"]
    for at in np.flatnonzero(choices).tolist():
        if opens[at]:
            groups.append([range(at, at + 1)])
        elif choices[at] != choices[at - 1]:
            groups[-1].append(range(at, at + 1))
        else:
            groups[-1][-1] = range(groups[-1][-1].start, at + 1)
    return groups


def _chosen(choices: list[range], rows: NDArray[Any], matches: Floats, wanted: list[int]) -> range:
    """The one in the language asked for, else one that alone holds much of the query, else the first."""
    for language in wanted:
        if written_in_it := [each for each in choices if rows["language"][each.start] == language]:
            return written_in_it[0]
    match = {each: matches[each.start : each.stop].max() for each in choices}
    first, telling = choices[0], max(choices, key=match.__getitem__)
    return telling if match[telling] - match[first] > weights.SAMPLE_LEAD else first


@cache
def _foreign_to(language: str) -> Flags:
    """For each of CODE_LANGUAGES. A shell command or a reply in JSON is foreign to none."""
    others = PROGRAMMING_LANGUAGES.difference(kindred(language)) if language in PROGRAMMING_LANGUAGES else ()
    return np.array([each in others for each in CODE_LANGUAGES])
