"""Text to search terms, the same way for documents and queries.

A change to the terms that come out of here needs a new `manifest.DERIVED_VERSION`.
"""

import re
import unicodedata
from array import array
from collections.abc import Iterable
from functools import cache, lru_cache
from itertools import chain
from typing import NamedTuple
from zlib import crc32

from tantivy import Filter, TextAnalyzerBuilder, Tokenizer

from search.text.languages import QUESTION_WORDS, STEMMERS, WITH_TANTIVY_STOP_WORDS

# Thai, Lao, Burmese and Khmer are alphabets written without spaces.
_RUN_ON = "\u0e01-\u0e3a\u0e40-\u0e4e\u0e81-\u0ece\u1000-\u103f\u1780-\u17d3"
_CJK = "\u3005\u3041-\u30fa\u30fc-\u30ff\u3400-\u9fff\uac00-\ud7af\uf900-\ufaff\U00020000-\U0002fa1f"
_UNSPACED = _RUN_ON + _CJK
# Combining marks are part of a word in the Indic scripts, but `\w` leaves them out.
_LETTER = rf"(?:[^\W{_UNSPACED}]|[\u0900-\u0963\u0966-\u0dff])"
_WORD = r"(?:{0}++|(?<![\w.)\]-])(?:--|\.){0}++)(?:[.'’-]{0}++)*+(?:\+\+|#(?!\w)|)"
_ASCII_TOKEN = re.compile(_WORD.format(r"\w"), re.ASCII)
_TOKEN = re.compile(rf"[{_CJK}]+|[{_RUN_ON}]+|" + _WORD.format(_LETTER))
_IS_UNSPACED = re.compile(f"[{_UNSPACED}]")
# Soft hyphens, word joiners and zero-width spaces only say where a line may break.
_INVISIBLE = re.compile("[\u00ad\u200b\u2060\ufeff]")
_SEPARATOR = re.compile(
    r"[_'’-]+|(?<!\d)\.|\.(?!\d)|(?<=[a-z\d])(?=[A-Z][a-z])|(?<=[a-z])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z]{2})"
)
_AFFIXES = re.compile(r"(--|\.|)(.*?)(\+\+|#|)", re.DOTALL)
_APOSTROPHE = re.compile("['’]")
_VERSION = re.compile(r"v\d+(\.\d+)+")
_ACCENT = re.compile("[\u0300-\u036f]")
_LIGATURES = str.maketrans({"œ": "oe", "æ": "ae", "ø": "o", "ł": "l", "đ": "d", "ı": "i"})
_MEMO_SIZE = 200_000


class Token(NamedTuple):
    """The terms of one written word or identifier."""

    # The word itself or, for an identifier, its parts joined: the same for each way to spell it.
    whole: tuple[str, ...]
    # The words inside an identifier, or the single characters of a CJK run.
    parts: tuple[str, ...] = ()


class _Analysed(NamedTuple):
    ids: tuple[int, ...]
    lines: tuple[str, ...]


def fold(text: str) -> str:
    """Lower case, without accents."""
    if text.isascii():
        return text.lower()
    bare = _ACCENT.sub("", unicodedata.normalize("NFKD", text.casefold()))
    return unicodedata.normalize("NFC", bare).translate(_LIGATURES)


def tokenize(text: str) -> list[str]:
    if text.isascii():
        return _ASCII_TOKEN.findall(text)
    return _TOKEN.findall(unicodedata.normalize("NFKC", _INVISIBLE.sub("", text)))


def is_unspaced(token: str) -> bool:
    """Whether it is in a script without spaces, which is searched by pairs of characters."""
    return token >= _UNSPACED[0] and _IS_UNSPACED.match(token) is not None


def split_identifier(token: str) -> list[str]:
    return [part for part in _SEPARATOR.split(token) if part]


def name_key(name: str) -> str:
    """One key for the snake, dotted, camel and kebab spellings of a name."""
    key = "".join(fold(name).split())
    for separator in "_.:/-":
        key = key.replace(separator, "")
    return key


def term_id(term: str) -> int:
    """Terms are stored as 32-bit hashes, so that files can be analysed apart and then concatenated."""
    return crc32(term.encode(errors="replace"))


class Analyzer:
    """Stop words, elision, stemming and accent folding for one language."""

    def __init__(self, language: str) -> None:
        self._language = language
        self._question_words = frozenset(QUESTION_WORDS.get(language, "").split())
        stemmer, stop_filter = TextAnalyzerBuilder(Tokenizer.raw()), TextAnalyzerBuilder(Tokenizer.raw())
        if language in STEMMERS:
            stemmer = stemmer.filter(Filter.stemmer(STEMMERS[language]))
        if language in WITH_TANTIVY_STOP_WORDS:
            stop_filter = stop_filter.filter(Filter.stopword(STEMMERS[language]))
        self._stemmer, self._stop_filter = stemmer.build(), stop_filter.build()
        self.is_stop_word = lru_cache(_MEMO_SIZE // 10)(self._is_stop_word)
        self.stem = lru_cache(_MEMO_SIZE // 10)(self._stem)
        self._indexed = lru_cache(_MEMO_SIZE // 10)(self._id_and_line)
        self._memo: dict[str, _Analysed] = {}

    def _is_stop_word(self, word: str) -> bool:
        # In capitals it is a keyword or an acronym: IN, NOT, WHO.
        if len(word) > 1 and word.isupper():
            return False
        return fold(word) in self._question_words or not self._stop_filter.analyze(word.lower())

    def _stem(self, word: str) -> str:
        # Stemmers need the accents, so folding comes second. The vocabulary finds unaccented spellings.
        return fold(self._stemmer.analyze(word.lower())[0])

    def words(self, token: str) -> Token:
        """A token's words as they are written, less stop words and elided articles."""
        if is_unspaced(token):
            pairs = tuple(token[at : at + 2] for at in range(len(token) - 1))
            # One letter of an alphabet means nothing.
            return Token(pairs, tuple(token) if token >= _CJK[0] else ())
        if token.isalpha() and (token[1:].islower() or (token.isascii() and token.isupper())):
            return Token(() if self.is_stop_word(token) else (token,))
        if _APOSTROPHE.search(token):
            halves = [self.words(half) for half in _APOSTROPHE.split(token) if len(half) > 1]
            return Token(_flat(half.whole for half in halves), _flat(half.parts for half in halves))
        return self._identifier_words(token)

    def _identifier_words(self, token: str) -> Token:
        prefix, core, suffix = _AFFIXES.fullmatch(token).groups()  # type: ignore[union-attr]
        parts = split_identifier(core)
        joined = "".join(parts)
        if suffix:
            return Token((joined + suffix,))
        kept = tuple(part for part in parts if not self.is_stop_word(part))
        if prefix and joined:
            return Token((prefix + joined,), (joined, *kept) if len(parts) > 1 else kept)
        if _VERSION.fullmatch(joined.lower()):
            return Token((joined,), (joined[1:],))
        # Hyphens also join plain stop words: "est-ce", "a-t-il".
        if len(parts) > 1 and (kept or "-" not in core):
            return Token((joined,), kept)
        return Token(kept)

    def term_ids(self, tokens: Iterable[str]) -> list[int]:
        ids: list[int] = []
        for token in tokens:
            ids += (self._memo.get(token) or self._analyze(token)).ids
        return ids

    def wording(self, text: str) -> int:
        """Equal for two texts with the same words in the same order, in any form. 0 if it has none."""
        return crc32(array("I", self.term_ids(tokenize(text))))

    def vocabulary(self, tokens: Iterable[str]) -> set[str]:
        """A line for each word in `tokens`: its folded spelling, its term's id, its case and the language."""
        return {line for token in tokens for line in (self._memo.get(token) or self._analyze(token)).lines}

    def _analyze(self, token: str) -> _Analysed:
        if len(self._memo) > _MEMO_SIZE:
            self._memo.clear()
        whole, parts = self.words(token)
        if is_unspaced(token):
            analysed = _Analysed(tuple(map(term_id, whole + parts)), ())
        else:
            found = list(map(self._indexed, whole + parts + _members(token)))
            ids, lines = tuple(term for term, _ in found), tuple(line for _, line in found if line)
            analysed = _Analysed(ids, lines)
        self._memo[token] = analysed
        return analysed

    def _id_and_line(self, word: str) -> tuple[int, str]:
        term = term_id(self._stem(word))
        return term, f"{fold(word)} {term} {word[0].isupper():d} {self._language}\n" if word.isalpha() else ""


def _members(token: str) -> tuple[str, ...]:
    """`user.model_dump` also holds `.model_dump`, which a query for `model_dump` finds."""
    if "." not in token:
        return ()
    names = map(split_identifier, token.lstrip(".").split(".")[1:])
    return tuple(f".{''.join(words)}" for words in names if len(words) > 1)


def _flat(groups: Iterable[tuple[str, ...]]) -> tuple[str, ...]:
    return tuple(chain.from_iterable(groups))


@cache
def analyzer(language: str) -> Analyzer:
    return Analyzer(language)
