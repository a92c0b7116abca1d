"""The policy on samples: one of each group of alternatives, and none in a language that was not asked for."""

from dataclasses import dataclass, field
from functools import cache
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from search import weights
from search.rank.arrays import Flags
from search.rank.evidence import Evidence
from search.text.code_languages import CODE_LANGUAGES, PROGRAMMING_LANGUAGES, kindred


class SampleGroup(NamedTuple):
    entry: int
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


def choose_samples(evidence: Evidence) -> Samples:
    found, asked = evidence.found, evidence.query.code_language
    choices, languages = found.piece_rows["choice"], found.piece_rows["language"]
    samples = Samples(choices == 0, choices != 0)
    if wanted := evidence.sample_languages:
        is_foreign = _foreign_to(asked)[languages] & (choices == 0)
        is_foreign[:-1] |= is_foreign[1:] & found.piece_rows["leads_in"][:-1]
        samples.allows_piece &= ~is_foreign
    if not np.count_nonzero(choices):
        return samples
    among = samples.is_passed_over.nonzero()[0]
    opens_group = found.piece_rows["opens_alternatives"][among]
    opens_choice = opens_group | np.append(True, choices[among][1:] != choices[among][:-1])
    firsts = opens_choice.nonzero()[0]
    starts, stops = among[firsts].tolist(), (among[np.append(firsts[1:], 0) - 1] + 1).tolist()
    written_in = languages[starts].tolist()
    matches = np.maximum.reduceat(evidence.piece_match[among], firsts).tolist()
    bounds = [*opens_group[firsts].nonzero()[0].tolist(), len(starts)]
    lead = weights.SAMPLE_LEAD * evidence.matcher.importance
    for first, stop in pairwise(bounds):
        members = range(first, stop)
        in_language = [at for language in wanted for at in members if written_in[at] == language]
        telling = max(members, key=matches.__getitem__)
        at = in_language[0] if in_language else telling if matches[telling] - matches[first] > lead else first
        samples.allows_piece[starts[at] : stops[at]] = True
        samples.is_passed_over[starts[at] : stops[at]] = False
        others = dict.fromkeys(
            CODE_LANGUAGES[each] for each in written_in[first:stop] if each not in (0, written_in[at])
        )
        entry, shift = found.piece_entry.item(starts[at]), found.pieces.item(starts[at]) - starts[at]
        pieces, chosen = (
            range(starts[first] + shift, stops[stop - 1] + shift),
            range(starts[at] + shift, stops[at] + shift),
        )
        samples.groups.append(SampleGroup(entry, pieces, chosen, list(others)))
    return samples


@cache
def _foreign_to(language: str) -> Flags:
    """For each of CODE_LANGUAGES. A shell command or a reply in JSON is foreign to none."""
    others = PROGRAMMING_LANGUAGES.difference(kindred(language)) if language in PROGRAMMING_LANGUAGES else ()
    return np.array([each in others for each in CODE_LANGUAGES])
