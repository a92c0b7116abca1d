"""A pasted message of a compiler or a runtime, whose names and values are the user's own."""

import re

from search.index.analysis import tokenize

_OWN = re.compile(
    r"""`[^`\n]+`|(?<!\w)'[^'\n]+'(?!\w)|‘[^’\n]+’|(?<!\w)"[^"\n]+"(?!\w)|(?<!\S)(?:[A-Za-z]:|~|\.+)?[/\\]\S+|\S+\.\w+:\d[\d:]*"""
)
# In a question, what is quoted is what is asked about.
_QUESTION = re.compile(
    r"\?\s*$|^\W*(?:how|what|why|when|where|which|can|does|do|is|are|should|comment|quel\w*|pourquoi|come|cosa|qual\w*)\b",
    re.IGNORECASE,
)
_FEWEST_OTHER_WORDS = 3


def own_names(query: str) -> frozenset[str]:
    """The tokens that it only quotes, or has only in a file's path."""
    rest, quoted = _OWN.subn(" ", query)
    if not quoted or _QUESTION.search(query) or len(others := tokenize(rest)) < _FEWEST_OTHER_WORDS:
        return frozenset()
    return frozenset(tokenize(query)).difference(others)
