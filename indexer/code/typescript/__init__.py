"""TypeScript: the declarations of the packages in `node_modules`."""

from indexer.code.package import Language
from indexer.code.typescript.installed import dependencies, installed, package_at
from indexer.code.typescript.pages import package_pages

TYPESCRIPT = Language(
    registry="npm",
    suffixes=(".ts", ".mts", ".cts", ".tsx"),
    dependencies=dependencies,
    installed=installed,
    package_at=package_at,
    read=package_pages,
)
