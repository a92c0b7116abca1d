"""Which pieces must be taken along with the wanted ones, and which would only repeat the answer."""

from collections.abc import Iterable
from functools import cache

from search.index.model import Form, Role
from search.index.snapshot import Snapshot
from search.rank.ranking import Ranking

# A short line such as "Example:" may repeat; a longer one is only worth reading once.
_SHORTEST_REPEAT = 8
_LEADING = 0.95
_LONGEST_LEAD_IN = 3
_FENCE, _CODE, _ITEM, _ACCESS = int(Form.FENCE), int(Form.CODE), int(Form.ITEM), int(Role.ACCESS)


class Bundler:
    def __init__(self, snapshot: Snapshot, ranking: Ranking, said: Iterable[int]) -> None:
        self.row, self._ranking = cache(snapshot.piece_row), ranking
        self.taken: set[int] = set()
        # The digests of what this answer and those before it have said.
        self._said = set(said)
        samples = ranking.policy.samples
        self._hidden = set(ranking.found.pieces[~samples.allows_piece].tolist())
        self._chosen = {group.pieces.start: group.chosen.start for group in samples.groups}
        self._after = {group.chosen.stop: group.pieces.stop for group in samples.groups}

    def take(self, pieces: list[int]) -> None:
        self.taken.update(pieces)
        self._said.update([self.row(each).digest for each in pieces])

    def bundle(self, wanted: list[int], entry: int, *, is_shown: bool) -> list[int]:
        """Those that are news, with what they announce and cannot be read without. Empty if none is."""
        row, taken = self.row, self.taken
        wanted = [each for each in wanted if each not in taken]
        repeats = {
            each
            for each in wanted
            if row(each).digest in self._said and not self._may_repeat(each, entry, is_shown)
        }
        if repeats:
            if all(each in repeats or row(each).leads_in for each in wanted):
                return []
            # A sample with a part missing would mislead.
            wanted = [
                each
                for each in wanted
                if each not in repeats or row(each).form == _CODE or row(each).leads_in
            ]
        pieces = set(wanted)
        for each in wanted:
            for step in range(_LONGEST_LEAD_IN + 1):
                if not row(each).leads_in or (step == _LONGEST_LEAD_IN and row(each).form != _FENCE):
                    break
                if (each := self._chosen.get(each + 1, each + 1)) in taken or each in self._hidden:
                    break
                pieces.add(each)
        for each in list(pieces):
            while (
                (each := each - row(each).needs) not in pieces
                and each not in taken
                and each not in self._hidden
            ):
                pieces.add(each)
        return sorted(pieces)

    def warnings_beside(self, pieces: list[int], whole: range) -> list[list[int]]:
        """The pieces of the warnings that end just before these and start just after them."""
        found = []
        for at, direction in ((pieces[0] - 1, -1), (self._after.get(pieces[-1] + 1, pieces[-1] + 1), 1)):
            warning = []
            while at in whole and at not in self.taken and self.row(at).is_warning:
                warning += [] if at in self._hidden else [at]
                at += direction
            found += [sorted(warning)] if warning else []
        return found

    def _may_repeat(self, piece: int, entry: int, is_shown: bool) -> bool:
        row = self.row(piece)
        if row.role == _ACCESS:
            return False
        if row.cost < _SHORTEST_REPEAT or row.role == Role.REQUIRED:
            return True
        if not is_shown and self._ranking.found.entry_rows["is_named"][entry]:
            return True  # two operations with the same summary are still two operations
        # Without a step or a parameter that it shares with another, a leading entry would mislead.
        is_leading = self._ranking.relevance.item(entry) >= _LEADING or entry in self._ranking.policy.pinned
        return row.form == _ITEM and is_leading
