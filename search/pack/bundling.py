"""Which pieces must be taken along with the wanted ones, and which would only repeat the answer."""

from itertools import takewhile

from search import weights
from search.index.model import Form, Role
from search.pack.material import Material
from search.rank.ranking import Ranking

# A short line such as "Example:" may repeat; a longer one is only worth reading once.
_SHORTEST_REPEAT = 8
_LONGEST_LEAD_IN = 3


class Bundler:
    """For one entry. `said` holds the digests of what this answer and those before it have said."""

    def __init__(self, material: Material, ranking: Ranking, said: set[int]) -> None:
        self._material, self._said = material, said
        self.taken: set[int] = set()
        rows, candidate = material.rows, material.candidate
        self._hides: list[bool] = material.hides.tolist()
        self._digests: list[int] = rows["digest"].tolist()
        self._needs: list[int] = rows["needs"].tolist()
        self._leads_in: list[bool] = rows["leads_in"].tolist()
        self._forms: list[int] = rows["form"].tolist()
        self._is_warning: list[bool] = rows["is_warning"].tolist()
        self._is_named = bool(ranking.found.entry_rows["is_named"][candidate])
        self._is_leading = candidate in ranking.pinned or ranking.relevance[candidate] >= weights.LEADING

    def take(self, pieces: list[int]) -> None:
        self.taken.update(pieces)
        self._said.update(self._digests[each] for each in pieces)

    def bundle(self, wanted: list[int]) -> list[int]:
        """Those that are news, with what they announce and cannot be read without. Empty if none is."""
        pieces = set(self._news([each for each in wanted if each not in self.taken]))
        for each in list(pieces):
            pieces.update(self._announced_by(each))
        for each in list(pieces):
            pieces.update(self._needed_by(each))
        # A fence brings its code, unless the wanted part of a long sample is here already.
        for each in [each for each in pieces if self._forms[each] == Form.FENCE]:
            if not (
                self._material.is_too_long[each]
                and any(at - self._needs[at] == each for at in pieces - {each})
            ):
                pieces.update(self._material.code_after(each))
        return sorted(pieces - self.taken)

    def warnings_beside(self, pieces: list[int]) -> list[list[int]]:
        """The pieces of the warnings that end just before these and start just after them."""
        sides = range(pieces[0] - 1, -1, -1), range(pieces[-1] + 1, len(self._hides))
        shown = ((each for each in side if not self._hides[each]) for side in sides)
        warnings = (
            takewhile(lambda each: self._is_warning[each] and each not in self.taken, side) for side in shown
        )
        return [each for each in map(sorted, warnings) if each]

    def _announced_by(self, at: int) -> list[int]:
        found: list[int] = []
        while self._leads_in[at] and self._forms[at] != Form.FENCE and len(found) < _LONGEST_LEAD_IN:
            following = (each for each in range(at + 1, len(self._hides)) if not self._hides[each])
            if (at := next(following, -1)) < 0 or at in self.taken:
                break
            found.append(at)
        return found

    def _needed_by(self, at: int) -> list[int]:
        found = []
        while self._needs[at] and (at := at - self._needs[at]) not in self.taken and not self._hides[at]:
            found.append(at)
        return found

    def _news(self, wanted: list[int]) -> list[int]:
        repeats = {
            each for each in wanted if self._digests[each] in self._said and not self._may_repeat(each)
        }
        if repeats and all(each in repeats or self._leads_in[each] for each in wanted):
            return []
        # A sample with a part missing would mislead.
        return [
            each
            for each in wanted
            if each not in repeats or self._forms[each] == Form.CODE or self._leads_in[each]
        ]

    def _may_repeat(self, at: int) -> bool:
        row = self._material.rows[at]
        if row["role"] == Role.ACCESS:
            return False
        if row["cost"] < _SHORTEST_REPEAT or row["role"] == Role.REQUIRED:
            return True
        if self._is_named and not self.taken:
            return True  # Two operations with the same summary are still two operations.
        # Without a step or a parameter that it shares with another, a leading entry would mislead.
        return self._forms[at] == Form.ITEM and self._is_leading
