"""The words of a page, by which two answers of a server are compared."""

import re
from dataclasses import dataclass

import regex

# Scripts without spaces count by the character. Digits are left out, since clocks and counters differ.
_WORD = regex.compile(r"[\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}]|[\p{L}\p{M}]+")
_NOT_FOUND = re.compile(r"not found|does ?n.t exist|does not exist|\b404\b", re.IGNORECASE)


@dataclass(frozen=True)
class Wording:
    title: str
    words: frozenset[str]

    @classmethod
    def of(cls, title: str, text: str) -> "Wording":
        words = frozenset(_WORD.findall(f"{title} {text}".casefold()))
        return cls(" ".join(re.findall(r"[^\W_]+", title.casefold())), words)

    def is_like(self, other: "Wording | None") -> bool:
        """A page for unknown addresses may repeat the address, or suggest others."""
        if other is None or self.title != other.title:
            return False
        shared = 2 * len(self.words & other.words) >= len(self.words | other.words)
        return shared or bool(_NOT_FOUND.search(self.title))

    def is_form_of(self, page: "Wording") -> bool:
        """Whether it is about the same thing: it has the page's title, or most of its words."""
        if self.title and self.title == page.title:
            return True
        return 2 * len(self.words & page.words) > len(page.words) and not _NOT_FOUND.search(self.title)
