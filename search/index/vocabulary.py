"""The words of an index, to find those typed without accents, shortened, misspelt or compounded."""

from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property

from search.text.analysis import fold

VOCABULARY = "vocabulary.json"
_LONGEST_WORD = 48
_LAST_CHARACTER = "\U0010ffff"


@dataclass
class Vocabulary:
    """A table in columns, sorted by spelling. Look-ups return row numbers."""

    spellings: list[str] = field(default_factory=list)  # folded
    terms: list[int] = field(default_factory=list)
    languages: list[str] = field(default_factory=list)
    # How many files hold the spelling, and how many passages its term.
    files: list[int] = field(default_factory=list)
    passages: list[int] = field(default_factory=list)
    # Whether more files write it with a capital than without.
    is_name: list[bool] = field(default_factory=list)

    @classmethod
    def of(cls, words: Counter[bytes], frequency: Callable[[int], int]) -> "Vocabulary":
        """`words` counts the files that hold each line of spelling, term, case and language."""
        cases: dict[tuple[str, str, str], list[int]] = {}
        for line, files in sorted(words.items()):
            if line.index(b" ") <= _LONGEST_WORD:
                spelling, term, has_capital, language = line.decode().rsplit(" ", 3)
                cases.setdefault((spelling, term, language), [0, 0])[int(has_capital)] = files
        vocabulary = cls()
        for (spelling, term, language), (lower, capital) in cases.items():
            vocabulary.spellings.append(spelling)
            vocabulary.terms.append(int(term))
            vocabulary.languages.append(language)
            vocabulary.files.append(max(lower, capital))
            vocabulary.passages.append(frequency(int(term)))
            vocabulary.is_name.append(capital > lower)
        return vocabulary

    def spelled(self, word: str) -> range:
        spelling = fold(word)
        return range(bisect_left(self.spellings, spelling), bisect_right(self.spellings, spelling))

    def starting_with(self, prefix: str, limit: int | None = None) -> range:
        first, rows = bisect_left(self.spellings, prefix), len(self.spellings)
        stop = min(rows, first + (limit or rows))
        return range(first, bisect_left(self.spellings, prefix + _LAST_CHARACTER, first, stop))

    def ending_with(self, suffix: str, limit: int) -> list[int]:
        rows: list[int] = []
        text, at = self._text, -1
        while len(rows) < limit and (at := text.find(suffix + "\n", at + 1)) >= 0:
            rows += self.spelled(text[text.rfind("\n", 0, at) + 1 : at + len(suffix)])
        return rows[:limit]

    def closest(self, spelling: str, edits: int) -> str:
        """The commonest of the nearest words that begin with the first or second letter of this one."""
        from rapidfuzz import process
        from rapidfuzz.distance import OSA

        found = []
        for start in dict.fromkeys((spelling[0], spelling[1] + spelling[0])):
            rows = self.starting_with(start)
            choices = self.spellings[rows.start : rows.stop]
            matches = process.extract(spelling, choices, scorer=OSA.distance, score_cutoff=edits, limit=8)
            found += [(distance, -self.files[rows[at]], word) for word, distance, at in matches]
        return min(found, key=lambda each: each[:2])[2] if found else ""

    def spellings_of(self, terms: set[int]) -> dict[int, str]:
        """The commonest spelling of each term. It reads the whole vocabulary."""
        rows = (row for row, term in enumerate(self.terms) if term in terms)
        return {self.terms[row]: self.spellings[row] for row in sorted(rows, key=self.files.__getitem__)}

    @cached_property
    def _text(self) -> str:
        return "\n".join(dict.fromkeys(self.spellings)) + "\n"
