"""Markdown twins: `guide.md` beside the page `guide`. A site names all of its twins in one way."""

import re
from collections.abc import Callable

from httpx2 import URL

from indexer.fetch.downloads import Downloads
from indexer.sources.fetched import SavedFile

PAGES_TRIED = 3
_NAMINGS: tuple[Callable[[str], str], ...] = (
    lambda path: re.sub(r"(?:\.html?|/)$", "", path) + ".md",
    lambda path: path.removesuffix("/") + "/index.md",
    # As llmstxt.org proposes.
    lambda path: path + ("index.html.md" if path.endswith("/") else ".md"),
)
_PAGE_ENDINGS = ("", "/", ".html")


class Twins:
    def __init__(self, downloads: Downloads) -> None:
        self._downloads = downloads
        self._namings = list(_NAMINGS)
        self._tried: set[str] = set()
        self._has_twins = False
        self._page_ending: str | None = None
        self._endings_tried = 0

    async def of(self, page: URL, as_of: str) -> SavedFile | None:
        if page.query or re.search(r"\.(?:mdx?|txt|json|ya?ml)$", page.path):
            return None
        path = page.raw_path.decode()
        if not self._has_twins:
            if path in self._tried or len(self._tried) >= PAGES_TRIED:
                return None
            self._tried.add(path)
        for twin, naming in {each(path): each for each in self._namings}.items():
            url = page.copy_with(raw_path=f"/{twin.lstrip('/')}".encode())
            if twin != ".md" and (saved := await self._downloads.optional(url, (".md",), as_of)):
                self._namings = [naming, *(each for each in self._namings if each is not naming)]
                self._has_twins = True
                return saved
        return None

    async def page_of(self, twin: URL) -> str:
        """The address of the page for people. The twin's own, if the site shows no such page."""
        stem, is_twin = re.subn(r"\.mdx?$", "", str(twin))
        if not is_twin or stem.endswith(("/index", ".html")):
            return re.sub(r"/index(?:\.html)?$", "/", stem)
        if self._page_ending is None and self._endings_tried < PAGES_TRIED:
            self._endings_tried += 1
            for ending in _PAGE_ENDINGS:
                if page := await self._downloads.optional(URL(stem + ending), (".html",)):
                    self._page_ending = next((end for end in _PAGE_ENDINGS if page.url == stem + end), ending)
                    break
        return str(twin) if self._page_ending is None else stem + self._page_ending
