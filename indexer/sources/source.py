"""One `[[source]]` of the config, or one path on the command line."""

from dataclasses import dataclass, field
from pathlib import Path


@dataclass(frozen=True)
class Source:
    path: Path
    base_url: str = ""
    link: str = ""
    site: str = ""
    language: str = ""
    version: str | int | float = ""
    weight: float = 1.0
    include: tuple[str, ...] = ()
    exclude: tuple[str, ...] = ()
    pairs_with: Path | None = None
    error_fields: dict[str, str] = field(default_factory=dict)
    # The product that it documents.
    name: str = ""
    # The groups whose restricted pages, blocks and operations are indexed too.
    audience: tuple[str, ...] = ()
    # A template for the links of pages, in place of the generator's routes.
    page_link: str = ""
    # An installed package, as `pypi:NAME`. The path is then the folder of the project that depends on it.
    package: str = ""
    environment: Path | None = None
    # The folders of code that a site's reference is filled from, where that is not in its repository.
    code: tuple[Path, ...] = ()
    # How `docbudget fetch` saved it. A build does not read this.
    fetch: dict[str, object] = field(default_factory=dict)
