"""The language that a query wants its samples in."""

import re

from search.text.code_languages import PROGRAMMING_LANGUAGES, code_language

_WORD = re.compile(
    r"(?<![\w./`\\-])(?:(in|en|using|with|avec|con|mit|for|pour)\s+)?(\.?[^\W\d][\w+#-]*(?:\.js)?)(?![\w/(=:-]|\.\w)",
    re.I,
)
# These are also ordinary words, names of variables and endings of files.
_AMBIGUOUS = frozenset({"c", "r", "go", "node", "swift", "ex", "cs", "pl", "hs", "ts", "kt", "jl", "mts"})
_NAMED = PROGRAMMING_LANGUAGES | {"curl", "powershell"}


def named_code_language(query: str) -> tuple[str, str]:
    """The one language that it names, and the query without that name. One that names two is about them."""
    named = [
        match
        for match in _WORD.finditer(query)
        if code_language(match[2]) in _NAMED and (match[2].lower() not in _AMBIGUOUS or _is_a_name(match))
    ]
    if len({code_language(match[2]) for match in named}) != 1:
        return "", query
    for match in reversed(named):
        query = f"{query[: match.start()]} {query[match.end() :]}"
    return code_language(named[0][2]), query.strip()


def _is_a_name(match: re.Match[str]) -> bool:
    is_last = not match.string[match.end() :].strip(" ?.")
    has_capital = match[2][0].isupper() and match.start(2) > 0
    if len(match[2]) == 1 or match[2].lower() == "node":
        return bool(match[1]) and (has_capital or (is_last and match[1].lower() in ("in", "en")))
    return has_capital or (is_last and not match.string[: match.start(2)].endswith("to "))
