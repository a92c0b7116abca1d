"""A source's `fetch` table in the config: the options with which it is fetched again."""

import os
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path
from typing import Any, Self

from indexer.fetch.headers import saved_headers
from indexer.fetch.limits import Limits
from indexer.fetch.order import Order, Via
from search.errors import InputError

COPIES = "fetched"


@dataclass(frozen=True)
class SavedOrder:
    url: str
    ref: str = ""
    folder: str = ""
    via: Via | None = None
    include: list[str] = field(default_factory=list)
    exclude: list[str] = field(default_factory=list)
    headers: list[str] = field(default_factory=list)
    # Relative to the config. Empty for a copy in the usual folder.
    out: str = ""
    max_pages: int = Limits.pages
    max_megabytes: int = Limits.megabytes
    max_seconds: int = Limits.seconds

    @classmethod
    def of(cls, order: Order, copy: Path) -> Self:
        """The order's URL must be free of credentials."""
        out = Path(os.path.relpath(copy, order.config.parent))
        return cls(
            order.url,
            order.ref,
            order.folder,
            order.via,
            list(order.include),
            list(order.exclude),
            saved_headers(order.headers),
            "" if out.parent == Path(COPIES) else out.as_posix(),
            order.limits.pages,
            order.limits.megabytes,
            order.limits.seconds,
        )

    def table(self) -> dict[str, Any]:
        """Without the options that have their usual value."""
        usual = asdict(SavedOrder(""))
        options = asdict(self) | {"via": self.via and self.via.value}
        return {name: value for name, value in options.items() if value != usual[name]}

    def order(self, asked: Order, copy: Path) -> Order:
        """A header or a limit that is `asked` for now goes before the saved one."""
        if not asked.headers and (secret := next((each for each in self.headers if ":" not in each), "")):
            raise InputError(
                f"It was fetched with the header {secret}, whose value is not saved.",
                f"Pass --name and --header, or write '{secret}: ${{VARIABLE}}' in its fetch.headers.",
            )
        given = {
            name: value for name, value in asdict(asked.limits).items() if value != getattr(Limits, name)
        }
        return replace(
            asked,
            url=self.url,
            name="",
            out=copy,
            ref=self.ref,
            folder=self.folder,
            via=self.via,
            limits=replace(Limits(self.max_pages, self.max_megabytes, self.max_seconds), **given),
            include=tuple(self.include),
            exclude=tuple(self.exclude),
            headers=asked.headers or tuple(self.headers),
        )
