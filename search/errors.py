"""Every failure that docbudget reports on purpose."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager


class DocBudgetError(Exception):
    """A failure with a stable code, its cause and what to do next."""

    code = "error"

    def __init__(self, cause: str, remedy: str = "", *, code: str | None = None) -> None:
        super().__init__(cause)
        self.cause = cause
        self.remedy = remedy
        if code:
            self.code = code

    def __str__(self) -> str:
        return f"{self.cause} {self.remedy}".strip()


class RequestError(DocBudgetError, ValueError):
    """An argument of a search or a tool call is not acceptable."""

    code = "invalid_argument"


class NotFoundError(RequestError):
    """A link or a name that the index does not hold."""

    code = "not_found"


class IndexUnavailableError(DocBudgetError):
    """An index is missing, damaged, too new, or cannot be written."""

    code = "index_unavailable"


class InputError(DocBudgetError):
    """A source, configuration, query or token file cannot be used."""

    code = "bad_input"


@contextmanager
def as_input_error(subject: object, remedy: str = "Check the path and its permissions.") -> Iterator[None]:
    """Reports the system's refusal of a file or an address that the user named."""
    try:
        yield
    except OSError as error:
        raise InputError(f"{subject}: {error.strerror}.", remedy) from error


def did_you_mean(wrong: str, known: Iterable[str]) -> str:
    """A remedy that offers the closest known name, or else all of them."""
    from difflib import get_close_matches

    names = sorted(known)
    close = get_close_matches(wrong.lower(), names, n=1)
    return f"Did you mean '{close[0]}'?" if close else f"Use one of: {', '.join(names)}."
