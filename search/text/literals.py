"""Operators and common words, which are terms only where they name what a section is about."""

import re
from collections.abc import Iterable, Iterator
from itertools import permutations

from search.text.analysis import analyzer, term_id

_WORD_OR_OPERATOR = re.compile(r"""\w+|(?<![^\s`'"(])[-+*/%=<>!&|^~?:.@$\\]{1,4}(?![^\s`'"),])""")
_ARTICLES = frozenset({"the", "le", "la", "il", "lo", "el", "der", "die", "das"})
# Between two words, these are punctuation.
_PUNCTUATION = frozenset({"-", "--", "&", "/", "|", ":", ".", "...", "?", "!", ">", "+"})
_FEW_WORDS = 3
# A word that says how the next one is involved. Without an article, `to` more often opens a verb.
_ARTICLE = r"(?:(?:an?|the|une?|l[ea]s?|il|lo|un[oa])\s+|l['’])"
_RELATION = re.compile(
    rf"\b(from|into|with|without|to(?=\s+{_ARTICLE})|depuis|vers|avec|sans|verso|con|senza)\s+{_ARTICLE}?(\w+)",
    re.IGNORECASE,
)
_OPPOSITES = (
    ({"with", "from"}, {"without"}),
    ({"from"}, {"to", "into"}),
    ({"avec", "depuis"}, {"sans"}),
    ({"depuis"}, {"vers"}),
    ({"con"}, {"senza"}),
)


def heading_literals(heading: str, language: str) -> list[int]:
    """Those of `??`, `If` and `The with statement`, but none of `Work with files`."""
    words = _WORD_OR_OPERATOR.findall(heading)
    is_common = analyzer(language).is_stop_word
    is_bare = len(words) <= _FEW_WORDS and all(is_common(each) or not each[0].isalnum() for each in words)
    found = []
    for before, word, after in _in_context(words):
        if _is_operator(word):
            if word not in _PUNCTUATION or len(words) < _FEW_WORDS or _is_set_apart(heading, before, word):
                found.append(word)
        elif is_common(word) and word.lower() not in _ARTICLES:
            found += _common_word_literals(before, word, after, len(words), is_bare)
    return list(map(_term, found))


def _common_word_literals(before: str, word: str, after: str, length: int, is_bare: bool) -> Iterator[str]:
    """After an article, or as the first of two words, it is a name: `The with statement`, `if blocks`."""
    follows_article, opens_two = before in _ARTICLES, not before and length == 2
    if is_bare or follows_article or (opens_two and word.islower()):
        yield word
    if after and (follows_article or opens_two):
        yield _pair(word, after)


def query_literals(query: str, language: str) -> dict[str, int]:
    """The terms that a query's operators and common words would have in such a heading."""
    words, is_common = _WORD_OR_OPERATOR.findall(query), analyzer(language).is_stop_word
    found = []
    for before, word, after in _in_context(words):
        is_operator = _is_operator(word)
        if is_operator or is_common(word):
            is_telling = len(words) <= _FEW_WORDS or (is_operator and word not in _PUNCTUATION)
            if is_telling or _is_set_apart(query, before, word):
                found.append(word)
            if after and not is_operator:
                found.append(_pair(word, after))
    return {word: _term(word) for word in found}


def relations(text: str, language: str) -> dict[tuple[str, str], int]:
    """`from a message` and `without a message` are different things to ask for."""
    return {(word, noun): _relation_term(word, noun, language) for word, noun in _RELATION.findall(text)}


def opposite_relations(said: Iterable[tuple[str, str]], language: str) -> set[int]:
    """The terms of the headings that say the contrary, such as `without a message` for `with a message`."""
    return {
        _relation_term(other, noun, language)
        for word, noun in said
        for pair in _OPPOSITES
        for own, others in permutations(pair)
        if word.lower() in own
        for other in others
    }


def _relation_term(word: str, noun: str, language: str) -> int:
    # The colon keeps these apart from the literals of `The with statement`, which weigh more.
    return _term(f"{word}: {analyzer(language).stem(noun)}")


def _in_context(words: list[str]) -> Iterator[tuple[str, str, str]]:
    lower = list(map(str.lower, words))
    return zip(["", *lower], words, [*lower[1:], ""], strict=False)


def _is_set_apart(text: str, before: str, word: str) -> bool:
    return before in _ARTICLES or f"`{word}`" in text or f"'{word}'" in text or f'"{word}"' in text


def _is_operator(word: str) -> bool:
    return not word[0].isalnum() and word[0] != "_"


def _pair(word: str, after: str) -> str:
    return f"{word} {after.removesuffix('s')}"


def _term(literal: str) -> int:
    # No word begins with a space, so these are terms of their own.
    return term_id(f" {literal.lower()}")
