"""The limits on one page, which docs/sources.md states."""

MAX_CHARACTERS = 16_000_000
MAX_LINES = 500_000
MAX_SECTIONS = 50_000
MAX_PIECES = 500_000
MAX_NODE_DEPTH = 120
MAX_ELEMENT_DEPTH = 200
MAX_ELEMENTS = 1_000_000
MAX_ATTRIBUTES = 1_000
MAX_SPANNED_CHARACTERS = 5_000_000


class LimitError(ValueError):
    """A page is past a limit. Whoever reads the file adds its name."""

    def __init__(self, message: str, remedy: str) -> None:
        super().__init__(message)
        self.remedy = remedy


class TooDeepError(LimitError):
    def __init__(self, limit: int) -> None:
        super().__init__(f"nested deeper than the limit of {limit} levels", "Flatten it.")


class TooManyError(LimitError):
    def __init__(self, things: str, limit: int) -> None:
        super().__init__(f"more {things} than the limit of {limit:,}", "Divide it into several files.")


def check_length(text: str, most_lines: int = MAX_LINES) -> None:
    """Before parsing, which takes far more memory than the text."""
    if len(text) > MAX_CHARACTERS:
        raise TooManyError("characters", MAX_CHARACTERS)
    if text.count("\n") > most_lines:
        raise TooManyError("lines", most_lines)
