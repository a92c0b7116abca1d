"""Python: distributions in a virtual environment, read through griffe."""

from collections.abc import Iterator

from indexer.code.files import CodeFiles
from indexer.code.package import CodePage, Language, Markup, Package
from indexer.code.python.installed import installed, package_at
from indexer.code.python.requirements import dependencies


def _read(package: Package, files: CodeFiles, markup: Markup) -> Iterator[CodePage]:
    # Importing griffe takes a tenth of a second, which other builds need not pay.
    from indexer.code.python.pages import package_pages

    return package_pages(package, files, markup)


PYTHON = Language(
    registry="pypi",
    suffixes=(".py", ".pyi"),
    dependencies=dependencies,
    installed=installed,
    package_at=package_at,
    read=_read,
)
