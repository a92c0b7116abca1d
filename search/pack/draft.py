"""An excerpt in the making."""

from collections.abc import Container
from dataclasses import dataclass, field

from search.index.model import Form, Label, PieceRecord, Role
from search.index.snapshot import Snapshot
from search.pack.excerpt import KEPT_IN_PROSE, WARNING_LEFT_OUT, Excerpt, join_pieces
from search.pack.headers import Costs, Header
from search.terminal import printable


@dataclass(slots=True)
class Draft:
    entry: int
    label: Label
    costs: Costs
    # The numbers of all its pieces.
    whole: range
    header: Header
    pieces: dict[int, PieceRecord]
    # The alternatives before each sample that has others after it.
    marked_later: Container[range]
    # What to say at a gap, by the number of a piece in it.
    remarks: dict[int, str] = field(default_factory=dict)

    def excerpt(self, snapshot: Snapshot) -> Excerpt:
        title, url = self.header.texts(self.label, self.costs, snapshot.counter)
        text = join_pieces(
            self.pieces, self.whole, self.remarks | self._warnings_left_out(snapshot), self.marked_later
        )
        return Excerpt(
            self.label.kind, printable(title, ""), printable(url, ""), printable(text, KEPT_IN_PROSE)
        )

    def _warnings_left_out(self, snapshot: Snapshot) -> dict[int, str]:
        is_warning, whole = snapshot.piece.is_warning, self.whole
        if not any(is_warning[whole.start : whole.stop]):
            return {}
        edges = {near for each in self.pieces for near in (each - 1, each + 1)}.difference(self.pieces)
        return {each: WARNING_LEFT_OUT for each in edges if each in whole and is_warning[each]}

    def required_left_out(self, snapshot: Snapshot) -> int:
        return sum(each not in self.pieces for each in required_inputs(snapshot, self.whole))


def required_inputs(snapshot: Snapshot, pieces: range) -> list[int]:
    """The numbers of those that each name one."""
    rows = snapshot.pieces[pieces.start : pieces.stop]
    names_one = (rows["role"] == Role.REQUIRED) & (rows["form"] != Form.CONTINUATION)
    return [pieces.start + each for each in names_one.nonzero()[0].tolist()]


def inputs_left_out(count: int) -> str:
    return f"{count} required input{'s' * (count > 1)} left out."
