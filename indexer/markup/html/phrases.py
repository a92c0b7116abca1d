"""Superscripts and subscripts, in plain text."""

import re

_ORDINAL_ENDING = re.compile(r"st|nd|rd|th|er|re|ère|ème|e|o|a|\W*")
_SUBSCRIPTS = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")


def raised(text: str, *, is_link: bool) -> str:
    """An exponent or a footnote's mark must not join the number before it."""
    text = text.strip()
    if text.startswith("[") or _ORDINAL_ENDING.fullmatch(text):
        return text
    if is_link:
        return f"[{text}]"
    return f"^{text}" if re.fullmatch(r"[-−]?\w+", text) else f"^({text})"


def lowered(text: str) -> str:
    if re.fullmatch(r"[0-9]+", text):
        return text.translate(_SUBSCRIPTS)
    return f"_{text}" if text.isalnum() else f" {text}"
