"""The spellings of a page's address, and the file that each address is saved as."""

import hashlib
import re
from collections.abc import Iterable
from pathlib import PurePosixPath
from urllib.parse import unquote

from httpx2 import URL, InvalidURL

FILE_SUFFIX = re.compile(
    r"\.(?:html?|php|aspx?|mdx?|txt|xml|gz|json|ya?ml|graphqls?|gql|proto)$", re.IGNORECASE
)
# Sphinx publishes each page's source under `_sources`.
_SPHINX_SOURCE = re.compile(r"/_sources(/.+?)(?:\.(?:rst|md|ipynb))?(?:\.txt)?$")
_MARKDOWN = re.compile(r"\.mdx?$")
# What some file system refuses, or a build would pass over.
_UNSAFE = re.compile(r'[<>:"\\|?*/]|^\.|[. ]$|^(?=(?:con|prn|aux|nul|com\d|lpt\d)(?:\.|$))', re.IGNORECASE)
_LONGEST_NAME_BYTES = 120
_DEEPEST_FOLDER = 6


def resolved(link: str, base: URL) -> URL | None:
    try:
        return base.join(link.strip()).copy_with(username=None, password=None, fragment=None)
    except (InvalidURL, ValueError):
        return None


def all_resolved(links: Iterable[str], base: URL) -> list[URL]:
    return [url for link in links if (url := resolved(link, base))]


def raw_path(url: URL) -> str:
    return url.raw_path.decode().partition("?")[0]


def with_path(url: URL, path: str) -> URL:
    """Without the query. The path is escaped already."""
    return url.copy_with(raw_path=f"/{path.lstrip('/')}".encode())


def page_key(url: URL) -> str:
    """Equal for the spellings of one address."""
    return re.sub(r"/(?:index\.html?)?$", "", url.path) + "?" + url.query.decode()


def stem(url: URL) -> str:
    """Equal for the forms of one page: `guide`, `guide.html`, `guide/index.md`, `_sources/guide.rst.txt`."""
    path = re.sub(r"\.html?$", "", _page_path(url.path))
    return re.sub(r"/(?:index)?$", "", path) + "?" + url.query.decode()


def names_a_source(url: URL) -> bool:
    """Whether it is the address of a page's Markdown or source, which is not where readers go."""
    return _page_path(url.path) != url.path


def pages_of(source: URL) -> list[URL]:
    """Where the page of such a file may be, the likeliest first."""
    path = _page_path(raw_path(source))
    if folder := re.fullmatch(r"(.*/)index(?:\.html)?", path):
        paths = [folder[1], f"{folder[1]}index.html"]
    else:
        paths = [path] if path.endswith(".html") else [path, f"{path}/", f"{path}.html"]
    return [with_path(source, each) for each in paths]


def _page_path(path: str) -> str:
    return _MARKDOWN.sub("", _SPHINX_SOURCE.sub(r"\1", path))


def digest(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:32]


def file_names(pages: Iterable[tuple[str, str]], prefix: URL) -> list[str]:
    """A relative path for each (address, suffix). No two are equal, even where case is ignored."""
    names, taken = [], set()
    for address, suffix in pages:
        name = _file_name(URL(address), suffix, prefix)
        if name.casefold() in taken:
            name = f"{name.rpartition('.')[0]}-{digest(address)[:8]}{suffix}"
        taken.add(name.casefold())
        names.append(name)
    return names


def _file_name(url: URL, suffix: str, prefix: URL) -> str:
    parts = raw_path(url).split("/")[raw_path(prefix).count("/") :] or [""]
    *folders, last = (_safe(unquote(part)) for part in parts)
    # Only files end in such a suffix, so a folder never takes a file's name.
    folders = [FILE_SUFFIX.sub(r"\g<0>_", each) for each in folders[:_DEEPEST_FOLDER] if each]
    if not (suffix in (".json", ".yaml") and re.search(r"\.(?:json|ya?ml)$", last)):
        last = (FILE_SUFFIX.sub("", last) or "index") + suffix
    return str(PurePosixPath(*folders, last))


def _safe(name: str) -> str:
    short = name.encode()[-_LONGEST_NAME_BYTES:].decode(errors="ignore")
    return _UNSAFE.sub("_", "".join(each if each.isprintable() else "_" for each in short))
