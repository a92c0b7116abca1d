"""One key for a page, whether a link names its address or its source file."""

import posixpath
from collections.abc import Iterator, Sequence
from urllib.parse import unquote, urljoin, urlsplit

_FOLDER_PAGES = ("/index", "/_index", "/README")


class PageKeys:
    def __init__(self, page_suffixes: Sequence[str]) -> None:
        self._suffixes = (*page_suffixes, ".html", ".htm")

    def could_be_page(self, path: str) -> bool:
        """A file with any other suffix is an image or a download."""
        return posixpath.splitext(path)[1].lower() in ("", *self._suffixes)

    def of_url(self, url: str) -> str:
        path = posixpath.normpath(unquote(url))
        for ending in (*self._suffixes, *_FOLDER_PAGES):
            path = path.removesuffix(ending)
        return path

    def of_file(self, file: str) -> str:
        return self.of_url(f"file:/{file.lstrip('/')}")

    def meant_by(self, page_url: str, file: str, path: str) -> Iterator[str]:
        """The pages that a link's path may mean: authors write it as a file's path or as a URL."""
        if not path:
            yield self.of_url(page_url)
            return
        yield self.of_file(posixpath.join(posixpath.dirname(file), path))
        try:
            yield self.of_url(urljoin(page_url, path))
            # A site served under a folder writes its links from that folder.
            folders = urlsplit(page_url).path.split("/")
            for depth in range(2, len(folders)) if path.startswith("/") else ():
                yield self.of_url(urljoin(page_url, "/".join(folders[:depth]) + path))
        except ValueError:
            return
