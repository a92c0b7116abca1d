"""Evidence recall: whether an answer holds what is needed to answer a question."""

import re
import unicodedata
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property

from search.index.urls import split_anchor

_NOT_WORDS = re.compile(r"\]\([^)]*\)|</?(?:a|br|p|span)\b[^>]*>")
_HAN_OR_KANA = "\u3040-\u30ff\u3400-\u4dbf\u4e00-\u9fff"
_WORD = re.compile(rf"[{_HAN_OR_KANA}]|[^\W_{_HAN_OR_KANA}]+")


def words(text: str) -> list[str]:
    return _WORD.findall(_NOT_WORDS.sub(" ", unicodedata.normalize("NFKC", text)).casefold())


def spaced(text: str) -> str:
    return f" {' '.join(words(text))} "


@dataclass(frozen=True)
class Proof:
    """One way to meet a need. Every part that is given must hold."""

    passage: str = ""
    run: int | None = None
    name: str = ""
    url: str = ""

    @cached_property
    def _runs(self) -> list[str]:
        wanted = words(self.passage)
        length = min(self.run or len(wanted), len(wanted))
        return [f" {' '.join(wanted[at : at + length])} " for at in range(len(wanted) - length + 1)]

    def is_in(self, text: str, spaced_words: str, urls: Sequence[str]) -> bool:
        name = rf"(?<![\w/]){re.escape(self.name.strip())}(?![\w/-])"
        return (
            (not self.passage or any(run in spaced_words for run in self._runs))
            and (not self.name or re.search(name, text.replace("`", "")) is not None)
            and (not self.url or any(_is_link_to(self.url.strip(), url) for url in urls))
        )


@dataclass(frozen=True)
class Question:
    id: str
    query: str
    # With none, any answer will do that does not say that the docs lack it.
    needs: Sequence[Sequence[Proof]]
    # The search's other arguments, such as `alternatives` and `source`.
    arguments: Mapping[str, object] = field(default_factory=dict)

    def recall(self, text: str, urls: Sequence[str] = ()) -> float:
        """The share of the needs that this answer meets."""
        return (len(self.needs) - len(self.unmet(text, urls))) / len(self.needs)

    def unmet(self, text: str, urls: Sequence[str] = ()) -> list[Sequence[Proof]]:
        spaced_words = spaced(text)
        return [need for need in self.needs if not any(each.is_in(text, spaced_words, urls) for each in need)]


def _is_link_to(expected: str, url: str) -> bool:
    """A link without an anchor expects any section of its page, and a relative one any base URL."""
    found = (url if split_anchor(expected)[1] else split_anchor(url)[0]).rstrip("/")
    wanted = expected.rstrip("/")
    return found == wanted or found.endswith("/" + wanted.lstrip("/"))
