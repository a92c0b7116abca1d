"""What index formats 1 and 2 did not store, which can only be read from their rendered text."""

import re

from search.index.model import Entry, Form, Piece

_BOLD_LABEL = re.compile(r"\*\*[^*]*[^*.!]\*\*")


def completed(entry: Entry) -> Entry:
    entry.is_resource_card = entry.kind == "resource" and bool(entry.aliases) and not entry.object_kind
    entry.pieces = list(map(_completed_piece, entry.pieces))
    return entry


def _completed_piece(piece: Piece) -> Piece:
    text, form = piece.text, piece.form
    is_linked_line = bool(piece.links) and form in (Form.ITEM, Form.LINE)
    return piece._replace(
        depth=(len(text) - len(text.lstrip())) // 2 if form == Form.ITEM else 0,
        announces=text.endswith((":", "：")),
        is_label=form == Form.LINE and _BOLD_LABEL.fullmatch(text) is not None,
        is_bare_link=is_linked_line and not text.endswith(tuple(".:!。：！")),
    )
