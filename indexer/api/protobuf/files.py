"""Finds the files that a `.proto` file imports, and tells the product's own from those that it borrows."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from pathlib import Path, PurePosixPath

from indexer.sources.peers import nearest

_VENDOR_FOLDERS = (
    *("third_party", "third-party", "thirdparty", "3rdparty"),
    *("vendor", "vendored", "vendor.protogen", "proto_vendor", "deps", "_deps"),
)
# What projects copy in order to compile, into any folder.
_COMMON_PACKAGE = re.compile(
    r"google\.(?:protobuf|api|rpc|type|longrunning|iam\.v1|cloud\.location|protobuf\.compiler|rpc\.context)"
    r"|grpc\.(?:health|reflection|channelz|gateway)\..*|(?:buf\.)?validate|gogoproto|gnostic\..*|openapi\.v\d"
)


def is_in_vendor_folder(relative: PurePosixPath) -> bool:
    return any(each.lower() in _VENDOR_FOLDERS for each in relative.parts[:-1])


def is_common_package(package: str) -> bool:
    return _COMMON_PACKAGE.fullmatch(package) is not None


class ImportFinder:
    """The compiler's include paths are not known, so an import is matched by the end of a file's path."""

    def __init__(self, root: Path, known: Iterable[Path]) -> None:
        self._root = root
        self._by_name: dict[str, list[Path]] = defaultdict(list)
        for path in known:
            self._by_name[path.name].append(path)

    def find(self, name: str, origin: Path) -> Path | None:
        """Nothing outside the root is found, unless it is one of the known files."""
        parts = PurePosixPath(name).parts
        if not parts or ".." in parts or name.startswith("/") or not name.isprintable():
            return None
        namesakes = self._by_name.get(parts[-1], [])
        known = nearest((each for each in namesakes if each.parts[-len(parts) :] == parts), Path, origin)
        return known or next(filter(self._is_readable, self._places(name, origin)), None)

    def _places(self, name: str, origin: Path) -> Iterator[Path]:
        """Discovery leaves out vendored folders, and the neighbours of a source that is one file."""
        yield from (folder / name for folder in origin.parents)
        for folder in (each for each in origin.parents if each.is_relative_to(self._root)):
            for vendor in filter(Path.is_dir, (folder / each for each in _VENDOR_FOLDERS)):
                yield from (each / name for each in (vendor, *sorted(vendor.iterdir())))

    def _is_readable(self, path: Path) -> bool:
        try:
            return (
                path.is_relative_to(self._root)
                and path.is_file()
                and path.resolve().is_relative_to(self._root)
            )
        except OSError:
            return False
