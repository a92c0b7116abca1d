"""Cuts blocks of text into pieces that can stand alone."""

import re
from collections.abc import Iterator, Sequence
from itertools import chain

from search.index.model import Form, Group, Grouping, Piece, Role

# Longer text is cut at a space, which bounds the work of counting, ranking and rendering one piece.
LONGEST_PIECE = 2000
# A shorter code block stays whole; a longer one is cut at its blank lines.
_WHOLE_CODE = 500
# This finds code, or the end of a sentence. With one set of first characters, `re` skips the rest quickly.
_SENTENCE_END = re.compile(
    r"[`.!?…。！？](?:(?<=`)[^`]*`"
    r"|(?<=[.!?…])(?:\s?[»”\"')\]*_])*+(?= [\W_]{0,3}(\w))"
    r"|(?<=[。！？])[”」』）]*+(?=.))"
)
_ABBREVIATION = re.compile(
    r"(?:^|[\s(.*_'’])(?:[^\W\d]|cf|vs|ex|es|art|al|no|nr|fig|mr|mrs|ms|dr|st|mme|sig|av|apr|bzw|ggf|approx)$|^\W*\d+$",
    re.IGNORECASE,
)
# An operation or an error needs a first line to be found by.
NO_DESCRIPTION = Piece("(no description)")
_BOLD_LABEL = re.compile(r"\*\*[^*]*[^*.!]\*\*")
_AFTER_LANGUAGE = re.compile(r"[^\w+#-]")
# A colour code goes whole, or its end would join the next word.
_CONTROL = re.compile(r"\x1b\[[0-9;]*m|[\x00-\x08\x0e-\x1b\x7f]")


def prose(text: str) -> list[Piece]:
    """A paragraph, with a piece for each sentence."""
    text = one_line(text)
    if not text:
        return []
    parts = _sentences(text)
    if len(text) > LONGEST_PIECE:
        parts = chain.from_iterable(map(_bounded, parts))
    found = [sentence(next(parts))]
    for part in parts:
        found.append(sentence(part, Form.CONTINUATION))
    return found


def sentence(text: str, form: Form = Form.LINE, role: Role = Role.TEXT) -> Piece:
    """The author's words, before a marker or a label is put in front of them."""
    is_label = text.endswith("**") and form == Form.LINE and _BOLD_LABEL.fullmatch(text) is not None
    return Piece(text, form, role, announces=text.endswith((":", "：")), is_label=is_label)


def as_item(piece: Piece, marker: str, depth: int = 0) -> Piece:
    return piece._replace(text=marker + piece.text, form=Form.ITEM, depth=depth, is_label=False)


def prefixed(words: str, piece: Piece) -> Piece:
    return piece._replace(text=f"{words} {piece.text}", is_label=False)


def labelled(label: str, pieces: Sequence[Piece]) -> list[Piece]:
    """`label: ` in front of the first sentence, or on a line above what is no sentence."""
    if pieces and pieces[0].form == Form.LINE:
        return [prefixed(f"{label}:", pieces[0]), *pieces[1:]]
    return [sentence(f"{label}:"), *pieces]


def opening_group(piece: Piece, group: Group) -> Piece:
    return piece if group in piece.opens else piece._replace(opens=(group, *piece.opens))


def grouped(found: list[Piece], grouping: Grouping, language: str = "") -> list[Piece]:
    if found:
        found[0] = opening_group(found[0], Group(grouping, len(found), language))
    return found


def table(header: Sequence[str], rows: Sequence[Sequence[str]]) -> list[Piece]:
    head = _row(header)
    if len(head) > LONGEST_PIECE or not any(map(any, rows)):
        return [piece for cells in (header, *rows) if any(cells) for piece in prose(_row(cells))]
    pieces = [Piece(f"{head}\n{'|-' * len(header)}|", Form.HEADER)]
    for cells in filter(any, rows):
        first, *rest = _bounded(_row(cells))
        pieces += [Piece(first, Form.ROW), *(Piece(part, Form.CONTINUATION) for part in rest)]
    return pieces


def code(text: str, language: str = "") -> list[Piece]:
    """A fence, then the code exactly as it is written."""
    if not text.strip():
        return []
    longest_run = max(map(len, re.findall("```+", text)), default=2)
    fence = "`" * min(longest_run + 1, LONGEST_PIECE) + fence_language(language)
    chunks = _code_chunks(text.rstrip("\n") + "\n")
    return [
        Piece(fence, Form.FENCE),
        *(Piece(part, Form.CODE) for chunk in chunks for part in _bounded(chunk)),
    ]


def fence_language(info: str) -> str:
    """`js` for `js:line-numbers {2}` or `{.js}`."""
    return _AFTER_LANGUAGE.split(info.strip("{. "), maxsplit=1)[0][:20]


def one_line(text: str) -> str:
    # The space is the only white space that is printable.
    if text.isprintable() and "  " not in text:
        return text.strip()
    text = " ".join(text.split())
    return text if text.isprintable() else _CONTROL.sub("", text).strip()


def _sentences(text: str) -> Iterator[str]:
    start = 0
    for match in _SENTENCE_END.finditer(text):
        at = match.start()
        if text[at] == "`" or (match[1] and match[1].islower() and text[match.end() + 1] != "`"):
            continue
        may_be_abbreviation = text[at] == "." and (at < 6 or text[at - 1].isalpha())
        if may_be_abbreviation and _ABBREVIATION.search(text, max(0, at - 8), at):
            continue
        yield text[start : match.end()]
        start = match.end()
    yield text[start:]


def _row(cells: Sequence[str]) -> str:
    return "| " + " | ".join(one_line(cell).replace("|", "\\|") for cell in cells) + " |"


def _code_chunks(text: str) -> Iterator[str]:
    start = 0
    while len(text) - start > _WHOLE_CODE:
        blank_line = text.rfind("\n\n", start + _WHOLE_CODE // 4, start + _WHOLE_CODE)
        end = blank_line + 2 if blank_line >= 0 else text.index("\n", start + _WHOLE_CODE // 2) + 1
        yield text[start:end]
        start = end
    if start < len(text):
        yield text[start:]


def _bounded(text: str) -> Iterator[str]:
    start = 0
    while len(text) - start > LONGEST_PIECE:
        space = text.rfind(" ", start + LONGEST_PIECE // 2, start + LONGEST_PIECE)
        end = space if space > 0 else start + LONGEST_PIECE
        yield text[start:end]
        start = end
    yield text[start:]
