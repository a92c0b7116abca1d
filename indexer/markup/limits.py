"""The limits on one page, which docs/sources.md states."""

MAX_SECTIONS = 50_000
MAX_NODE_DEPTH = 120


class LimitError(ValueError):
    """A page is past a limit. Whoever reads the file adds its name."""

    def __init__(self, message: str, remedy: str) -> None:
        super().__init__(message)
        self.remedy = remedy


class TooDeepError(LimitError):
    def __init__(self, limit: int) -> None:
        super().__init__(f"nested deeper than the limit of {limit} levels", "Flatten it.")
