"""An excerpt, and how pieces are joined into its text."""

from collections.abc import Container, Iterable, Mapping
from dataclasses import dataclass

from search.index.model import Form, Kind, Piece, PieceRecord
from search.text.tokens import GAP

WARNING_LEFT_OUT, WARNING_MARK_TOKENS = "warning left out", 5
# Prose in Arabic or Hebrew needs its marks of direction, which reorder nothing but their neighbours.
KEPT_IN_PROSE = "\n\t\u061c\u200e\u200f"
# An enum's members are slow to look up and to compare, which `join_pieces` does for every piece.
_CONTINUATION, _FENCE, _CODE = map(int, (Form.CONTINUATION, Form.FENCE, Form.CODE))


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
    pieces: Mapping[int, PieceRecord],
    whole: range | None = None,
    remarks: Mapping[int, str] = {},
    marked_later: Container[range] = (),
) -> str:
    """`pieces` are in reading order, each code piece after its fence. `whole` numbers all of the entry's.

    A gap's mark carries the `remarks` of the pieces in it. One mark, after the sample that is shown, stands
    for all its alternatives, so those before it are `marked_later`.
    """
    parts: list[str] = []
    fence = ""  # the opening line of the code block in progress
    is_open = False
    expected = whole.start if whole else next(iter(pieces), 0)
    for number, piece in pieces.items():
        text, form = piece[0], piece[1]
        if is_open and (form != _CODE or number != expected):
            _close(parts, fence)
            is_open = False
        if number != expected and range(expected, number) not in marked_later and not _ends_on_a_gap(parts):
            _new_line(parts, _gap(range(expected, number), remarks))
        if form == _FENCE:
            fence = text
        elif form == _CODE:
            if not is_open:
                _new_line(parts, fence + "\n")
            parts.append(text)
            is_open = True
        elif form == _CONTINUATION and number == expected and parts:
            parts.append(text)
        else:
            _new_line(parts, text.lstrip() if form == _CONTINUATION else text)
        expected = number + 1
    if is_open:
        _close(parts, fence)
    if whole and expected != whole.stop:
        mark = _gap(range(expected, whole.stop), remarks)
        if not (parts and parts[-1].endswith(mark)):
            _new_line(parts, mark)
    return "".join(parts)


def joined(pieces: Iterable[Piece]) -> str:
    return join_pieces(dict(enumerate(pieces)))


def _gap(left_out: range, remarks: Mapping[int, str]) -> str:
    said = remarks and [remark for number, remark in remarks.items() if number in left_out]
    return f"{GAP} ({'; '.join(dict.fromkeys(said))})" if said else GAP


def _ends_on_a_gap(parts: list[str]) -> bool:
    return bool(parts) and parts[-1].lstrip("\n") == GAP


def _new_line(parts: list[str], text: str) -> None:
    parts.append(text if not parts or parts[-1].endswith("\n") else "\n" + text)


def _close(parts: list[str], fence: str) -> None:
    _new_line(parts, fence[: len(fence) - len(fence.lstrip("`"))])
