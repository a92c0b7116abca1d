"""The host and the prefix that a fetch stays on, and the file that each address is saved as."""

import hashlib
import re
from collections.abc import Iterable
from pathlib import PurePosixPath
from urllib.parse import unquote

from httpx2 import URL, InvalidURL

_FILE = re.compile(r"\.(?:html?|php|aspx?|mdx?|txt|xml|gz|json|ya?ml)$", re.IGNORECASE)
# What some file system refuses, or a build would pass over.
_UNSAFE = re.compile(r'[<>:"\\|?*/]|^\.|[. ]$|^(?=(?:con|prn|aux|nul|com\d|lpt\d)(?:\.|$))', re.IGNORECASE)
_LONGEST_NAME_BYTES = 120
_DEEPEST_FOLDER = 6


class CrawlScope:
    def __init__(self, start: URL) -> None:
        self.start = start.copy_with(username=None, password=None, fragment=None)
        path = _raw_path(self.start)
        self.names_a_file = bool(_FILE.search(path))
        folder = path.rpartition("/")[0] if self.names_a_file else path.removesuffix("/")
        self.prefix = self.start.copy_with(raw_path=f"{folder}/".encode())

    def is_on_host(self, url: URL) -> bool:
        is_upgraded = url.scheme == "https" and self.start.port is None
        return url.netloc == self.start.netloc and (url.scheme == self.start.scheme or is_upgraded)

    def holds(self, url: URL) -> bool:
        # A server may resolve the dots that an escape hid from the client.
        climbs = ".." in re.split(r"[/\\]", url.path)
        return self.is_on_host(url) and not climbs and f"{url.path}/".startswith(self.prefix.path)

    def file_names(self, pages: Iterable[tuple[str, str]]) -> list[str]:
        """A relative path for each (address, suffix). No two are equal, even where case is ignored."""
        names, taken = [], set()
        for address, suffix in pages:
            name = self._file_name(URL(address), suffix)
            if name.casefold() in taken:
                name = f"{name.rpartition('.')[0]}-{digest(address)[:8]}{suffix}"
            taken.add(name.casefold())
            names.append(name)
        return names

    def _file_name(self, url: URL, suffix: str) -> str:
        parts = _raw_path(url).split("/")[_raw_path(self.prefix).count("/") :] or [""]
        *folders, last = (_safe(unquote(part)) for part in parts)
        # Only files end in such a suffix, so a folder never takes a file's name.
        folders = [_FILE.sub(r"\g<0>_", each) for each in folders[:_DEEPEST_FOLDER] if each]
        if not (suffix in (".json", ".yaml") and re.search(r"\.(?:json|ya?ml)$", last)):
            last = (_FILE.sub("", last) or "index") + suffix
        return str(PurePosixPath(*folders, last))


def resolved(link: str, base: URL) -> URL | None:
    try:
        return base.join(link.strip()).copy_with(username=None, password=None, fragment=None)
    except (InvalidURL, ValueError):
        return None


def page_key(url: URL) -> str:
    """Equal for the spellings of one page's address."""
    return re.sub(r"/(?:index\.html?)?$", "", url.path) + "?" + url.query.decode()


def digest(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:32]


def _raw_path(url: URL) -> str:
    return url.raw_path.decode().partition("?")[0]


def _safe(name: str) -> str:
    short = name.encode()[-_LONGEST_NAME_BYTES:].decode(errors="ignore")
    return _UNSAFE.sub("_", "".join(each if each.isprintable() else "_" for each in short))
