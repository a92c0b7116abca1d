"""An excerpt, and how pieces are joined into its text."""

from collections.abc import Container, Iterable, Mapping, Sequence
from dataclasses import dataclass

from search.index.model import Form, Kind, Piece
from search.text.tokens import GAP

WARNING_LEFT_OUT, WARNING_MARK_TOKENS = "warning left out", 5
# Prose in Arabic or Hebrew needs its marks of direction, which reorder nothing but their neighbours.
KEPT_IN_PROSE = "\n\t\u061c\u200e\u200f"


@dataclass(frozen=True)
class Excerpt:
    """Quoted documentation, and the link to where it stands."""

    kind: Kind
    title: str
    url: str
    text: str


@dataclass(frozen=True)
class Lead:
    """A good match that did not fit."""

    title: str
    url: str


def join_pieces(
    pieces: Mapping[int, Piece],
    forms: Sequence[int],
    remarks: Mapping[int, str] = {},
    unmarked: Container[range] = (),
) -> str:
    """`pieces` go by their places among `forms`, which are those of all the entry's pieces.

    A gap's mark carries the `remarks` of the pieces in it. Code that is left out is marked inside its fence.
    """
    text, expected = _Text(), 0
    for at, piece in pieces.items():
        if at > expected and range(expected, at) not in unmarked:
            text.leave_out(range(expected, at), forms, remarks)
        text.add(piece, follows_on=at == expected)
        expected = at + 1
    if expected < len(forms):
        text.leave_out(range(expected, len(forms)), forms, remarks)
    text.close_fence()
    return "".join(text.parts)


def joined(pieces: Iterable[Piece]) -> str:
    by_place = dict(enumerate(pieces))
    return join_pieces(by_place, [each.form for each in by_place.values()])


class _Text:
    def __init__(self) -> None:
        self.parts: list[str] = []
        # The opening line of the sample in progress. It is written with the first code, so none is empty.
        self._fence = ""
        self._is_fence_open = self._lacks_first_lines = False

    def add(self, piece: Piece, *, follows_on: bool) -> None:
        if piece.form == Form.CODE:
            self._add_code(piece.text)
            return
        self.close_fence()
        if piece.form == Form.FENCE:
            self._fence = piece.text
        elif piece.form != Form.CONTINUATION:
            self._new_line(piece.text)
        elif follows_on and self.parts:
            self.parts.append(piece.text)
        else:
            self._new_line(piece.text.lstrip())

    def leave_out(self, gap: range, forms: Sequence[int], remarks: Mapping[int, str]) -> None:
        if self._fence and forms[gap.start] == Form.CODE:
            self._mark_in_code()
            if all(forms[each] == Form.CODE for each in gap):
                return
        self.close_fence()
        said = dict.fromkeys(remark for at, remark in remarks.items() if at in gap)
        if said or not (self.parts and self.parts[-1].endswith(GAP)):
            self._new_line(f"{GAP} ({'; '.join(said)})" if said else GAP)

    def close_fence(self) -> None:
        if self._is_fence_open:
            self._new_line(self._fence[: len(self._fence) - len(self._fence.lstrip("`"))])
        self._fence, self._is_fence_open, self._lacks_first_lines = "", False, False

    def _add_code(self, code: str) -> None:
        if not self._is_fence_open:
            self._new_line(f"{self._fence}\n")
            self._is_fence_open = True
            if self._lacks_first_lines:
                self._mark_in_code()
        # A piece that was cut brings a mark of its own.
        self.parts.append(code.removeprefix(f"{GAP}\n") if self.parts[-1].endswith(f"{GAP}\n") else code)

    def _mark_in_code(self) -> None:
        if not self._is_fence_open:
            self._lacks_first_lines = True
        elif not self.parts[-1].endswith(GAP):
            self._new_line(f"{GAP}\n")

    def _new_line(self, text: str) -> None:
        self.parts.append(text if not self.parts or self.parts[-1].endswith("\n") else f"\n{text}")
