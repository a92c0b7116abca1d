"""Which pieces must be taken along with the wanted ones, and which would only repeat the answer."""

from collections.abc import Iterable
from itertools import filterfalse

from search.index.model import Form, Role
from search.index.snapshot import Snapshot
from search.rank.ranking import Ranking

# A short line such as "Example:" may repeat; a longer one is only worth reading once.
_SHORTEST_REPEAT = 8
_LEADING = 0.95
_LONGEST_LEAD_IN = 3


class Bundler:
    def __init__(self, snapshot: Snapshot, ranking: Ranking, said: Iterable[int]) -> None:
        self._piece, self._ranking = snapshot.piece, ranking
        self.taken: set[int] = set()
        # The digests of what this answer and those before it have said.
        self._said = set(said)
        samples = ranking.policy.samples
        self._hidden = set(ranking.found.pieces[~samples.allows_piece].tolist())
        self._chosen = {group.pieces.start: group.chosen.start for group in samples.groups}
        self._after = {group.chosen.stop: group.pieces.stop for group in samples.groups}

    def take(self, pieces: list[int]) -> None:
        self.taken.update(pieces)
        for each in pieces:
            self._said.add(self._piece.digest[each])

    def bundle(self, wanted: list[int], entry: int, *, is_shown: bool) -> list[int]:
        """Those that are news, with what they announce and cannot be read without. Empty if none is."""
        piece, taken, hidden = self._piece, self.taken, self._hidden
        if self._stand_alone(wanted):
            return wanted
        wanted = list(filterfalse(taken.__contains__, wanted))
        if not self._said.isdisjoint(map(piece.digest.__getitem__, wanted)):
            wanted = self._news(wanted, entry, is_shown)
        pieces = set(wanted)
        for each in filter(piece.leads_in.__getitem__, wanted):
            pieces.update(self._announced_by(each))
        for each in list(filter(piece.needs.__getitem__, pieces)):
            while (
                (each := each - piece.needs[each]) not in pieces and each not in taken and each not in hidden
            ):
                pieces.add(each)
        return sorted(pieces)

    def _stand_alone(self, wanted: list[int]) -> bool:
        """Most are news and need nothing else, which is quick to see."""
        piece = self._piece
        for each in wanted:
            if piece.digest[each] in self._said or (piece.leads_in[each] and each + 1 not in wanted):
                return False
            if (back := piece.needs[each]) and each - back not in wanted and each - back not in self.taken:
                return False
        return True

    def warnings_beside(self, pieces: list[int]) -> list[list[int]]:
        """The pieces of the warnings that end just before these and start just after them."""
        piece, at = self._piece, pieces[0]
        last = self._after.get(pieces[-1] + 1, pieces[-1] + 1) - 1
        if not piece.is_warning[at - 1] and (piece.closes_entry[last] or not piece.is_warning[last + 1]):
            return []
        before: list[int] = []
        after: list[int] = []
        while piece.is_warning[at := at - 1] and not piece.closes_entry[at] and at not in self.taken:
            before.insert(0, at)
        at = last
        while not piece.closes_entry[at] and piece.is_warning[at := at + 1] and at not in self.taken:
            after.append(at)
        allowed = (list(filterfalse(self._hidden.__contains__, each)) for each in (before, after))
        return list(filter(None, allowed))

    def _announced_by(self, at: int) -> list[int]:
        found: list[int] = []
        while self._piece.leads_in[at] and (
            len(found) < _LONGEST_LEAD_IN or self._piece.form[at] == Form.FENCE
        ):
            if (at := self._chosen.get(at + 1, at + 1)) in self.taken or at in self._hidden:
                break
            found.append(at)
        return found

    def _news(self, wanted: list[int], entry: int, is_shown: bool) -> list[int]:
        piece = self._piece
        said = (each for each in wanted if piece.digest[each] in self._said)
        repeats = {each for each in said if not self._may_repeat(each, entry, is_shown)}
        if repeats and all(each in repeats or piece.leads_in[each] for each in wanted):
            return []
        # A sample with a part missing would mislead.
        return [
            each
            for each in wanted
            if each not in repeats or piece.form[each] == Form.CODE or piece.leads_in[each]
        ]

    def _may_repeat(self, at: int, entry: int, is_shown: bool) -> bool:
        piece = self._piece
        if piece.role[at] == Role.ACCESS:
            return False
        if piece.cost[at] < _SHORTEST_REPEAT or piece.role[at] == Role.REQUIRED:
            return True
        if not is_shown and self._ranking.found.entry_rows["is_named"][entry]:
            return True  # two operations with the same summary are still two operations
        # Without a step or a parameter that it shares with another, a leading entry would mislead.
        is_leading = self._ranking.relevance.item(entry) >= _LEADING or entry in self._ranking.policy.pinned
        return piece.form[at] == Form.ITEM and is_leading
