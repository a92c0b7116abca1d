"""The host and the prefix that a fetch stays on, and the pages there that it leaves out."""

import re
from fnmatch import fnmatchcase
from pathlib import PurePosixPath

from httpx2 import URL

from indexer.fetch.addresses import FILE_SUFFIX, raw_path, with_path
from indexer.sites.site import folder_language
from indexer.sources.patterns import matches_glob
from indexer.sources.version_names import VERSION_FOLDER

NOT_INCLUDED = "--include does not name it"
_BRANCHES = ("main", "master", "dev", "develop", "current", "nightly")


class CrawlScope:
    def __init__(self, start: URL, include: tuple[str, ...] = (), exclude: tuple[str, ...] = ()) -> None:
        self.start = start.copy_with(username=None, password=None, fragment=None)
        self.include, self.exclude = include, exclude
        path = raw_path(self.start)
        self.names_a_file = bool(FILE_SUFFIX.search(path))
        folder = path.rpartition("/")[0] if self.names_a_file else path.removesuffix("/")
        self.prefix = with_path(self.start, f"{folder}/")
        # The folders that lead to the version at which the site opens, if it does so.
        self._version: list[str] = []
        self._all_beside_are_versions = False

    def is_on_host(self, url: URL) -> bool:
        is_upgraded = url.scheme == "https" and self.start.port is None
        return url.netloc == self.start.netloc and (url.scheme == self.start.scheme or is_upgraded)

    def holds(self, url: URL) -> bool:
        # A server may resolve the dots that an escape hid from the client.
        climbs = ".." in re.split(r"[/\\]", url.path)
        return self.is_on_host(url) and not climbs and f"{url.path}/".startswith(self.prefix.path)

    def reason_to_leave(self, url: URL) -> str:
        """Empty for a page that is wanted."""
        if _matches(url.path, self.exclude):
            return "--exclude names it"
        if self._is_other_version(url):
            return f"it is not in the default version, {self._version[-1]}"
        return NOT_INCLUDED if self.include and not _matches(url.path, self.include) else ""

    @property
    def listing_folders(self) -> list[URL]:
        """Where `llms.txt` and sitemaps are looked for."""
        version = [with_path(self.prefix, "/".join([*self._version, ""]))] if self._version else []
        return [self.prefix, *version]

    def keep_to_version(self, landing: URL, stated: str) -> None:
        """A URL that leads into a version's folder asks for that version. The page may state its name."""
        folders = raw_path(landing).split("/")[:-1]
        for depth in range(raw_path(self.prefix).count("/"), len(folders)):
            if _names_a_version(folders[depth]) or (stated and folders[depth] == stated):
                self._version = folders[: depth + 1]
                self._all_beside_are_versions = folders[depth] == stated
                return

    def widen_from_leaf(self, landing: URL, links: list[URL]) -> None:
        """`/manual/welcome` is taken as `/manual/welcome.html` is, if nothing lies below it."""
        around = self.prefix.join("..")
        is_folder = self.start.path.endswith("/") or landing.path != self.start.path
        if is_folder or self.names_a_file or around.path == "/":
            return
        others = [each.path for each in links if self.is_on_host(each) and each.path != landing.path]
        is_leaf = not any(each.startswith(self.prefix.path) for each in others)
        is_version = _names_a_version(landing.path.rpartition("/")[2])
        if is_leaf and not is_version and any(each.startswith(around.path) for each in others):
            self.prefix = around

    def _is_other_version(self, url: URL) -> bool:
        folders = raw_path(url).split("/")[: len(self._version)]
        if not self._version or len(folders) < len(self._version) or folders[-1] in ("", self._version[-1]):
            return False
        above = [each for each, ours in zip(folders[:-1], self._version, strict=False) if each != ours]
        is_beside = all(map(folder_language, above))
        return is_beside and (self._all_beside_are_versions or _names_a_version(folders[-1]))


def _names_a_version(folder: str) -> bool:
    return folder in _BRANCHES or VERSION_FOLDER.fullmatch(folder) is not None


def _matches(path: str, globs: tuple[str, ...]) -> bool:
    """A glob names a page or a folder around it, and its `*` crosses slashes."""
    spellings = (path, f"{path.rstrip('/')}/", path.lstrip("/"))
    is_named = any(fnmatchcase(each, glob) for each in spellings for glob in globs)
    return is_named or matches_glob(PurePosixPath(path.strip("/")), globs)
