"""The words of an index, to find those typed without accents, shortened, misspelt or compounded."""

from bisect import bisect_left
from collections import Counter
from collections.abc import Iterator
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

VOCABULARY = "vocabulary.txt"
_LONGEST_WORD = 48
_LAST_CHARACTER = "\U0010ffff"


class Word(NamedTuple):
    spelling: str  # folded
    term: int
    language: str
    files: int


def write_vocabulary(path: Path, words: Counter[bytes]) -> None:
    """`words` counts the files that hold each line of spelling, term and language."""
    lines = (b"%b %d\n" % pair for pair in sorted(words.items()) if pair[0].index(b" ") <= _LONGEST_WORD)
    path.write_bytes(b"".join(lines))


class Vocabulary:
    def __init__(self, text: str) -> None:
        self._text = text
        self._lines = text.split("\n")[:-1]

    def spelled(self, spelling: str) -> list[Word]:
        return self.starting_with(spelling + " ")

    def starting_with(self, prefix: str, limit: int = 24) -> list[Word]:
        words = []
        start = bisect_left(self._lines, prefix)
        for line in self._lines[start : start + limit]:
            if not line.startswith(prefix):
                break
            words.append(_parse(line))
        return words

    def ending_with(self, suffix: str, limit: int = 24) -> Iterator[Word]:
        at = -1
        for _ in range(limit):
            at = self._text.find(suffix + " ", at + 1)
            if at < 0:
                return
            yield _parse(self._text[self._text.rfind("\n", 0, at) + 1 : self._text.index("\n", at)])

    def closest(self, spelling: str, edits: int) -> Word | None:
        """The commonest of the nearest words that begin with the first or second letter of this one."""
        from rapidfuzz import process
        from rapidfuzz.distance import OSA

        found = []
        for start in dict.fromkeys((spelling[0], spelling[1] + spelling[0])):
            span = self._span(start)
            matches = process.extract(
                spelling, self._spellings[span], scorer=OSA.distance, score_cutoff=edits, limit=8
            )
            found += [(distance, _parse(self._lines[span.start + at])) for _, distance, at in matches]
        return min(found, key=lambda pair: (pair[0], -pair[1].files))[1] if found else None

    def spellings_of(self, terms: set[int]) -> dict[int, str]:
        """The commonest spelling of each term. It reads the whole vocabulary."""
        words = sorted(
            (word for word in map(_parse, self._lines) if word.term in terms), key=lambda word: word.files
        )
        return {word.term: word.spelling for word in words}

    @cached_property
    def _spellings(self) -> list[str]:
        return [line[: line.index(" ")] for line in self._lines]

    def _span(self, prefix: str) -> slice:
        return slice(bisect_left(self._lines, prefix), bisect_left(self._lines, prefix + _LAST_CHARACTER))


def _parse(line: str) -> Word:
    spelling, term, language, files = line.rsplit(" ", 3)
    return Word(spelling, int(term), language, int(files))
