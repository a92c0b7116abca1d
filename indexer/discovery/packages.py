"""The files of a source that names an installed package."""

from dataclasses import dataclass, field, replace
from pathlib import Path, PurePosixPath
from typing import Any

from indexer.code.files import from_here
from indexer.code.languages import is_package, split_package
from indexer.code.package import NotInstalledError, Package
from indexer.discovery.detection import is_for_tests, site_without_config
from indexer.discovery.walk import is_chosen
from indexer.readers.code import CodeFile, DescriptionFile
from indexer.sites.generators import DEFAULTS
from indexer.sites.source_file import SourceFile
from indexer.sources.source import Source
from search.errors import InputError

_LEGAL_TEXTS = ("licen", "copying", "notice", "authors")


@dataclass
class PackageListing:
    package: Package | None = None
    files: list[SourceFile] = field(default_factory=list)
    passed_over: dict[str, str] = field(default_factory=dict)
    warnings: list[str] = field(default_factory=list)


def find_package(written: str, project: Path, environment: Path | None) -> tuple[Package | None, str]:
    """The package if it can be read, and what to warn of."""
    language, name = split_package(written)
    try:
        package = language.installed(name, project, environment)
    except NotInstalledError as place:
        return None, f"{written} is not installed {place}; left out."
    except InputError as error:
        return None, f"{written} is left out: {error}"
    return package, package.obstacle and f"{written} gives no API: {package.obstacle}."


def code_folders(written: Path, project: Path, environment: Path | None) -> list[Path]:
    """For a source's `code`, which is a folder or an installed package."""
    if not is_package(written.as_posix()):
        return [project / written]
    package, warning = find_package(written.as_posix(), project, environment)
    if package is None:
        raise InputError(warning, "Install it, or take it out of the source's code.")
    return list(package.search_folders)


def list_package(source: Source) -> PackageListing:
    package, warning = find_package(source.package, source.path, source.environment)
    found = PackageListing(package, warnings=[warning] if warning else [])
    if package is None:
        return found
    reasons = package.left_out | {each: _page_reason(PurePosixPath(each)) for each in package.pages}
    paths = (*package.code, *package.pages)
    reasons |= {each: "excluded by the config" for each in paths if not is_chosen(source, each)}
    folder = from_here(package.folder)
    found.passed_over = {str(folder / path): reason for path, reason in reasons.items() if reason}
    found.files = _files(source, package.without({path for path, reason in reasons.items() if reason}))
    return found


def _page_reason(path: PurePosixPath) -> str:
    if path.name.lower().startswith(_LEGAL_TEXTS):
        return "a licence"
    return "a package's tests" if is_for_tests(path.parent) else ""


def _files(stated: Source, package: Package) -> list[SourceFile]:
    # What is read again depends on the source, so that now holds the package's folder and modules.
    source = replace(stated, path=package.folder, include=package.code, version=package.version)
    shared: dict[str, Any] = {
        "source": source,
        "site": site_without_config(DEFAULTS[0], package.folder),
        "root": from_here(package.folder),
        "product": source.package,
    }

    def placed(path: str) -> dict[str, Any]:
        return {**shared, "relative": PurePosixPath(path), "address": package.link(path)}

    files = [SourceFile(**placed(each)) for each in package.pages]
    if package.description:
        stored_at, suffix = package.description
        files.insert(0, DescriptionFile(**placed(f"README{suffix}"), stored_at=stored_at))
    return [*files, *(CodeFile(**placed(each), package=package) for each in package.code[:1])]
