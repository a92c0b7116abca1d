"""Which version each file belongs to, and which version of each product is searched by default."""

from collections import defaultdict
from collections.abc import Sequence
from pathlib import PurePosixPath

from indexer.sites.source_file import SourceFile
from indexer.sources.version_names import VERSION_FOLDER, newest_first
from search.errors import InputError, did_you_mean


def assign_versions(files: Sequence[SourceFile], configured_default: str) -> None:
    """Versions compete only within a family: one product's sources, one site's, or sibling folders."""
    families: dict[object, list[SourceFile]] = defaultdict(list)
    in_folders: dict[object, dict[str, list[SourceFile]]] = defaultdict(lambda: defaultdict(list))
    versioned_sites = {id(file.site) for file in files if file.place and file.place.mount.version}
    for file in files:
        if file.source.version:
            file.version = str(file.source.version)
            families[file.product].append(file)
        elif file.place and file.place.mount.version:
            file.version = file.place.mount.version
            families[id(file.site), file.place.mount.collection].append(file)
        elif id(file.site) not in versioned_sites and (found := _version_folder(file.relative)):
            parent, version = found
            in_folders[file.root / parent][version].append(file)
    for folder, siblings in in_folders.items():
        for version, members in siblings.items() if len(siblings) > 1 else ():
            for file in members:
                file.version = version
            families[folder] += members
    _choose_defaults(list(families.values()), configured_default)


def _version_folder(path: PurePosixPath) -> tuple[str, str] | None:
    """The parent of the first folder that is named as a version, and that version."""
    for depth, name in enumerate(path.parts[:-1]):
        if VERSION_FOLDER.fullmatch(name):
            return "/".join(path.parts[:depth]), name.removeprefix("version-")
    return None


def _choose_defaults(families: list[list[SourceFile]], configured: str) -> None:
    known = {file.version for family in families for file in family}
    if configured and configured not in known:
        remedy = did_you_mean(configured, known) if known else "Remove it, or give the sources versions."
        raise InputError(f"default_version is '{configured}', which no source has.", remedy)
    for family in families:
        versions = newest_first(file.version for file in family)
        by_site = (
            each.place.mount.version for each in family if each.place and each.place.mount.is_default_version
        )
        default = next(each for each in (configured, next(by_site, ""), *versions) if each in versions)
        for file in family:
            file.in_default_version = file.version == default
