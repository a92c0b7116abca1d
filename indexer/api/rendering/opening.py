"""The part of an operation's prose that a caller wants before its optional inputs."""

from collections.abc import Iterator

from indexer.api.operations import without
from search.index.model import Form, Grouping, Piece

_LONGEST_OPENING = 300


def divided(prose: list[Piece]) -> tuple[list[Piece], list[Piece]]:
    """The first sentences and the warnings, then the rest."""
    blocks = list(_blocks(prose))
    warnings = [at for each in blocks if _is_warning(prose[each.start]) for at in each]
    early = [*_opening(prose, blocks), *warnings]
    return [prose[at] for at in early], without(prose, set(early)) if early else prose


def _blocks(prose: list[Piece]) -> Iterator[range]:
    """Each outermost group, and each piece that is in none."""
    at = 0
    while at < len(prose):
        size = max(1, prose[at].opens[0].size) if prose[at].opens else 1
        yield range(at, min(at + size, len(prose)))
        at += size


def _is_warning(piece: Piece) -> bool:
    return piece.form == Form.LINE and bool(piece.opens) and piece.opens[0].grouping == Grouping.WARNING


def _opening(prose: list[Piece], blocks: list[range]) -> list[int]:
    """Of the first paragraph that only notes and warnings stand before."""
    asides = (Grouping.NOTE, Grouping.WARNING)
    starts = (each.start for each in blocks)
    first = next((at for at in starts if not any(each.grouping in asides for each in prose[at].opens)), None)
    found: list[int] = []
    length = 0
    for at in range(len(prose) if first is None else first, len(prose)):
        piece = prose[at]
        length += len(piece.text)
        is_in_paragraph = piece.form == (Form.CONTINUATION if found else Form.LINE)
        if not is_in_paragraph or piece.opens or piece.announces or piece.is_label:
            break
        if found and length > _LONGEST_OPENING:
            break
        found.append(at)
    return found
