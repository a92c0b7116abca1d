"""An excerpt, and how pieces are joined into its text."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass

from search.index.model import Form, Kind, Piece
from search.index.tokens import GAP

# An enum's members are slow to look up, and `join_pieces` compares every piece with them.
_CONTINUATION, _FENCE, _CODE = Form.CONTINUATION, Form.FENCE, Form.CODE


@dataclass(frozen=True)
class Excerpt:
    """Quoted documentation, and the link to where it stands."""

    kind: Kind
    title: str
    url: str
    text: str


def join_pieces(pieces: Mapping[int, Piece], whole: range | None = None) -> str:
    """`pieces` are in reading order, each code piece after its fence. `whole` numbers all of the entry's."""
    parts: list[str] = []
    fence = ""  # the opening line of the code block in progress
    is_open = False
    expected = whole.start if whole else next(iter(pieces), 0)
    for number, (text, form, _, _, _) in pieces.items():
        if is_open and (form != _CODE or number != expected):
            _close(parts, fence)
            is_open = False
        if number != expected and not (parts and parts[-1].lstrip("\n") == GAP):
            _new_line(parts, GAP)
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
    if whole and expected != whole.stop and not (parts and parts[-1].endswith(GAP)):
        _new_line(parts, GAP)
    return "".join(parts)


def joined(pieces: Iterable[Piece]) -> str:
    return join_pieces(dict(enumerate(pieces)))


def _new_line(parts: list[str], text: str) -> None:
    parts.append(text if not parts or parts[-1].endswith("\n") else "\n" + text)


def _close(parts: list[str], fence: str) -> None:
    _new_line(parts, fence[: len(fence) - len(fence.lstrip("`"))])
