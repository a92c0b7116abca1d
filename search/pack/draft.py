"""An excerpt in the making."""

from dataclasses import dataclass, field

from search.index.model import Form, Piece, Role
from search.index.snapshot import Snapshot
from search.pack.excerpt import KEPT_IN_PROSE, WARNING_LEFT_OUT, Excerpt, join_pieces
from search.pack.headers import Header
from search.pack.material import Material
from search.terminal import printable


@dataclass
class Draft:
    material: Material
    header: Header
    # By their places in the entry, in order.
    pieces: dict[int, Piece]
    # What to say at a gap, by the place of a piece in it.
    remarks: dict[int, str] = field(default_factory=dict)

    @classmethod
    def read(cls, snapshot: Snapshot, material: Material, header: Header, places: list[int]) -> "Draft":
        pieces = snapshot.read_pieces(material.numbers[each] for each in places).values()
        return cls(material, header, dict(zip(places, map(Piece.from_record, pieces), strict=True)))

    @property
    def is_whole(self) -> bool:
        return len(self.pieces) == len(self.material.numbers)

    def excerpt(self, snapshot: Snapshot) -> Excerpt:
        title, url = self.header.texts(snapshot.counter)
        # One mark, after the sample that is shown, stands for all its alternatives.
        groups = self.material.samples.groups
        unmarked = {range(each.pieces.start, each.chosen.start) for each in groups if not each.is_last}
        forms = self.material.rows["form"].tolist()
        text = join_pieces(self.pieces, forms, self.remarks | self._warnings_left_out(), unmarked)
        kind = self.header.label.kind
        return Excerpt(kind, printable(title, ""), printable(url, ""), printable(text, KEPT_IN_PROSE))

    def required_left_out(self, snapshot: Snapshot) -> int:
        numbers = self.material.numbers
        return len({each - numbers.start for each in required_inputs(snapshot, numbers)} - self.pieces.keys())

    def _warnings_left_out(self) -> dict[int, str]:
        warnings = self.material.rows["is_warning"].nonzero()[0].tolist()
        beside = (each for each in warnings if each - 1 in self.pieces or each + 1 in self.pieces)
        return {each: WARNING_LEFT_OUT for each in beside if each not in self.pieces}


def required_inputs(snapshot: Snapshot, pieces: range) -> list[int]:
    """The numbers of those that each name one."""
    rows = snapshot.pieces[pieces.start : pieces.stop]
    names_one = (rows["role"] == Role.REQUIRED) & (rows["form"] != Form.CONTINUATION)
    return [pieces.start + each for each in names_one.nonzero()[0].tolist()]


def inputs_left_out(count: int) -> str:
    return "1 required input left out." if count == 1 else f"{count} required inputs left out."
