"""What one run may take."""

from dataclasses import dataclass

from search.errors import InputError


class FetchError(InputError):
    """The run cannot go on."""

    def __init__(self, cause: str, remedy: str) -> None:
        super().__init__(cause, f"{remedy} Nothing was changed.")


@dataclass(frozen=True)
class Limits:
    pages: int = 10_000
    megabytes: int = 1_000
    seconds: int = 1_800

    def check_pages(self, count: int) -> None:
        if count > self.pages:
            raise FetchError(
                f"There are more than {self.pages:,} pages.", "Give a narrower URL, or raise --max-pages."
            )

    def check_size(self, size: int) -> None:
        if size > self.megabytes * 1_000_000:
            raise FetchError(
                f"There are more than {self.megabytes:,} MB.",
                "Give a narrower URL, or raise --max-megabytes.",
            )

    def out_of_time(self) -> FetchError:
        return FetchError(
            f"The fetch needs more than {self.seconds:,} seconds.", "Try later, or raise --max-seconds."
        )
