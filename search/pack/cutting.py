"""Cuts a sentence or a line that cannot fit at all."""

import re
from collections.abc import Callable, Container

from search.index.model import Form, Piece
from search.text.analysis import analyzer, is_unspaced, tokenize
from search.text.tokens import GAP

# A cut falls between words, or between the characters of a script that has no spaces.
_BREAK = re.compile(r"\s+|(?<=[\u2e80-\U0010ffff])")
_WORDS_BEFORE_A_MATCH = 4
_LONGEST_WORD = 40


def cut_to_fit(piece: Piece, fits: Callable[[Piece], bool], focus: int = 0) -> Piece | None:
    """The longest start of the piece that fits or, if that ends before `focus`, the text around there."""
    found = _longest(piece, 0, fits)
    if found is None or focus < len(found.text) - 2:
        return found
    breaks = [match.end() for match in _BREAK.finditer(piece.text, 0, focus)][-_WORDS_BEFORE_A_MATCH:]
    line_start = [piece.text.rfind("\n", 0, focus) + 1] if piece.form == Form.CODE else []
    start = next((each for each in (*line_start, *breaks) if focus - each < 2 * _LONGEST_WORD), focus)
    return _longest(piece, start, fits) or found


def first_match(text: str, language: str, terms: Container[int]) -> int:
    """Where the first word with one of these terms stands."""
    for token in tokenize(text):
        words = [token[at : at + 2] for at in range(len(token))] if is_unspaced(token) else [token]
        for word in words:
            if any(term in terms for term in analyzer(language).term_ids([word])):
                return max(0, text.find(word))
    return 0


def most(limit: int, fits: Callable[[int], bool]) -> int:
    """The highest number up to `limit` that fits, or 0."""
    low, high = 0, limit + 1
    while high - low > 1:
        middle = (low + high) // 2
        low, high = (middle, high) if fits(middle) else (low, middle)
    return low


def _last_fitting(ends: list[int], fits: Callable[[int], bool]) -> int:
    """Its position, or -1."""
    return most(len(ends), lambda count: fits(ends[count - 1])) - 1


def _longest(piece: Piece, start: int, fits: Callable[[Piece], bool]) -> Piece | None:
    text, is_code = piece.text, piece.form == Form.CODE

    def cut(end: int) -> Piece:
        kept = text[start:end]
        mark = "" if end == len(text) else f"\n{GAP}" if is_code and text[end] == "\n" else GAP
        opening = "" if not start else f"{GAP}\n" if text[start - 1] == "\n" else GAP
        return Piece(opening + kept + mark, piece.form)

    line_ends = [match.start() for match in re.finditer("\n", text)] if is_code else []
    word_ends = [match.start() for match in _BREAK.finditer(text)]
    for ends in (line_ends, word_ends, range(len(text))):
        usable = [end for end in (*ends, len(text)) if end > start and text[start:end].strip(" -\n")]
        low = _last_fitting(usable, lambda end: fits(cut(end)))
        # A word too long to be one is cut inside rather than lost.
        if low >= 0 and (
            ends is not word_ends
            or low + 1 == len(usable)
            or usable[low + 1] - usable[low] < 5 * _LONGEST_WORD
        ):
            return cut(usable[low])
    return None
