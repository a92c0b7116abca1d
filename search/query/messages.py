"""A pasted message of a compiler or a runtime, whose names and values are the user's own."""

import re

from search.text.analysis import tokenize

_OWN = re.compile(
    r"""`[^`\n]+`|(?<!\w)'[^'\n]+'(?!\w)|‘[^’\n]+’|(?<!\w)"[^"\s]+"(?!\w)|(?<!\S)(?:[A-Za-z]:|~|\.+)?[/\\]\S+|\S+\.\w+:\d[\d:]*"""
)
# In a question, what is quoted is what is asked about.
_QUESTION = re.compile(
    r"\?\s*$|^\W*(?:how|what|why|when|where|which|can|does|do|is|are|should|comment|quel\w*|pourquoi|come|cosa|qual\w*)\b",
    re.IGNORECASE,
)
_FEWEST_OTHER_WORDS = 3
# How programs say that something went wrong: by a negation, a demand, or a word for a fault.
_FAILURE = re.compile(
    r"""err(?:or|eur)|fehler|exception|fail|\b[eé]ch(?:ec|ou)|(?:\b|can)not\b|n['’]t\b|\b(?:no|ne|non|nicht|kein\w*|aucune?)\b
    |\b(?:must|doit|deve|muss)\b|expected|attendu|invalid|illegal|incorrect|incompatib|wrong|mismatch|impossib
    |\bun(?:able|known|defined|supported|resolved|recogni[sz]ed|authori[sz]ed)|inconnu|introuvable|sconosciut
    |missing|manquant|mancante|denied|refus|forbidden|interdit|exceed|timed\ out|\btoo\ \w""",
    re.IGNORECASE | re.VERBOSE,
)
_STATUS = re.compile(r"\bcod(?:e|ice)|statu[st]|http|\b[45]\d\d\b", re.IGNORECASE)
_HOW_TO = re.compile(r"\W*(?:how|comment|come|wie)\b", re.IGNORECASE)


def reports_a_failure(query: str) -> bool:
    """Whether it reads as such a message, rather than as a question about how to do something."""
    return not _HOW_TO.match(query) and bool(_FAILURE.search(query) or own_names(query))


def is_about_a_failure(query: str) -> bool:
    return bool(_FAILURE.search(query) or _STATUS.search(query))


def own_names(query: str) -> frozenset[str]:
    """The tokens that it only quotes, or has only in a file's path."""
    rest, quoted = (query, 0) if _QUESTION.search(query) else _OWN.subn(" ", query)
    if not quoted or len(others := tokenize(rest)) < _FEWEST_OTHER_WORDS:
        return frozenset()
    return frozenset(tokenize(query)).difference(others)
