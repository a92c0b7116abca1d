"""The arguments of a search, checked the same way on every surface."""

import re
import unicodedata
from collections.abc import Mapping
from dataclasses import dataclass

from search.errors import RequestError
from search.index.model import KINDS, Kind
from search.text.code_languages import language_of_label

MIN_BUDGET, DEFAULT_BUDGET, MAX_BUDGET = 100, 1200, 4800
MAX_HEADROOM = 2.0
MAX_QUERY_CHARACTERS = 4000
MAX_ALTERNATIVES = 5
# A character can cost four tokens, and a refusal must fit in 100.
_ECHO_BYTES = 32


@dataclass(frozen=True)
class Request:
    query: str
    kind: Kind | None = None
    language: str = ""
    version: str = ""
    source: str = ""
    code_language: str = ""
    cursor: str = ""
    # Other phrasings of the query.
    alternatives: tuple[str, ...] = ()

    @classmethod
    def of(cls, arguments: Mapping[str, object]) -> "Request":
        """From the arguments of `documentation_search`."""
        names = ("query", "kind", "language", "version", "source", "codeLanguage", "cursor", "alternatives")
        return cls.checked(*map(arguments.get, names))

    @classmethod
    def checked(
        cls,
        query: object,
        kind: object = None,
        language: object = None,
        version: object = None,
        source: object = None,
        code_language: object = None,
        cursor: object = None,
        alternatives: object = None,
    ) -> "Request":
        text = checked_text("query", query)
        if not text:
            raise RequestError(
                "The query is empty.",
                "Send a question, keywords, an error code or METHOD /path.",
                code="empty_query",
            )
        wanted = kind.strip().lower() if isinstance(kind, str) else kind
        if wanted not in (None, "", *KINDS):
            raise RequestError(
                f"Unknown kind {echo(kind)}.",
                f"Use {', '.join(KINDS)}, or leave it out.",
                code="invalid_kind",
            )
        language_of_code = checked_text("codeLanguage", code_language)
        if language_of_code and not (language_of_code := language_of_label(language_of_code)):
            raise RequestError(
                f"Unknown codeLanguage {echo(code_language)}.",
                "Use a name such as python, javascript or curl, or leave it out.",
                code="invalid_code_language",
            )
        return cls(
            text,
            KINDS[KINDS.index(wanted)] if wanted else None,
            checked_text("language", language),
            checked_text("version", str(version) if type(version) in (int, float) else version),
            checked_text("source", source),
            language_of_code,
            checked_text("cursor", cursor),
            _checked_alternatives(alternatives, text),
        )


def _checked_alternatives(value: object, query: str) -> tuple[str, ...]:
    """One string is a list of one. A blank or repeated phrasing adds nothing, and is dropped."""
    listed = [] if value is None else [value] if isinstance(value, str) else value
    if not isinstance(listed, list | tuple) or not all(isinstance(each, str) for each in listed):
        raise RequestError(
            "alternatives must be a list of strings.",
            'Write it as ["other words", "a likely heading"].',
            code="invalid_alternatives",
        )
    texts = dict.fromkeys(checked_text("alternative", each) for each in listed)
    phrasings = tuple(each for each in texts if each not in ("", query))
    if len(phrasings) > MAX_ALTERNATIVES:
        raise RequestError(
            f"There are {len(phrasings)} alternatives; the limit is {MAX_ALTERNATIVES}.",
            "Keep the likeliest.",
            code="invalid_alternatives",
        )
    return phrasings


def checked_text(name: str, value: object) -> str:
    if value is None:
        return ""
    if not isinstance(value, str):
        raise RequestError(f"{name} must be a string.", "Put it in quotes.")
    if len(value) > MAX_QUERY_CHARACTERS:
        raise RequestError(
            f"The {name} has {len(value):,} characters; the limit is {MAX_QUERY_CHARACTERS:,}.",
            "Keep the part that matters.",
            code=f"{name}_too_long",
        )
    # A lone surrogate can arrive in JSON or in argv, and cannot be encoded again.
    return unicodedata.normalize("NFC", value.encode(errors="replace").decode()).strip()


def checked_budget(value: object) -> int:
    return checked_number("tokenBudget", value, MIN_BUDGET, MAX_BUDGET, code="invalid_budget")


def checked_number(name: str, value: object, least: int, most: int, *, code: str | None = None) -> int:
    number = value
    if isinstance(value, str) and re.fullmatch(r"\s*\+?[0-9]{1,9}(\.0*)?\s*", value):
        number = float(value)
    if isinstance(number, int | float) and number is not True and least <= number <= most and number % 1 == 0:
        return int(number)
    raise RequestError(
        f"{name} must be a whole number from {least} to {most}, not {echo(value)}.",
        "Send one in that range, or leave it out.",
        code=code,
    )


def echo(value: object) -> str:
    """The start of a caller's value, quoted, on one line."""
    is_huge = isinstance(value, int) and abs(value) > 10**_ECHO_BYTES
    text = "a huge number" if is_huge else str(value)[: 4 * _ECHO_BYTES]
    text = "".join(each if each.isprintable() else " " for each in text)
    start = text.encode()[:_ECHO_BYTES].decode(errors="ignore")
    return f"'{start}{'…' * (start != text)}'"
