"""The folder that a site generator wrote, as a web server would serve it."""

import os
from collections import Counter
from collections.abc import Iterable
from pathlib import Path
from urllib.parse import unquote

from selectolax.lexbor import LexborHTMLParser

from search.errors import InputError
from search.files import read_text
from search.index.urls import HASH_ROUTE

_DEEPEST_BASE = 4


class BuiltSite:
    def __init__(self, folder: Path, urls: Iterable[str]) -> None:
        """It is taken to be served at the address under which it holds the most of `urls`."""
        if not folder.is_dir():
            raise InputError(
                f"{folder}: no such folder.", "Build the site, and give its output as --site-root."
            )
        self._files = {
            Path(parent, name).relative_to(folder).as_posix(): Path(parent, name)
            for parent, _, names in os.walk(folder)
            for name in names
        }
        self._ids: dict[Path, set[str]] = {}
        found: Counter[str] = Counter()
        for url in sorted(set(urls)):
            parts = url.split("/")
            top = 3 if "://" in url else 0
            for depth in range(top, min(len(parts), top + _DEEPEST_BASE + 1)):
                base = "".join(f"{part}/" for part in parts[:depth])
                found[base] += self._file(url.removeprefix(base)) is not None
        self.address = max(found, key=found.__getitem__, default="")

    def page(self, url: str) -> Path | None:
        is_inside = f"{url}/".startswith(self.address)
        return self._file(url[len(self.address) :]) if is_inside else None

    def has_anchor(self, page: Path, anchor: str) -> bool:
        """Only HTML has anchors to miss."""
        if not anchor or page.suffix not in (".html", ".htm"):
            return True
        if page not in self._ids:
            nodes = LexborHTMLParser(read_text(page)).css("[id], a[name]")
            self._ids[page] = {node.attributes.get(key) or "" for node in nodes for key in ("id", "name")}
        return not self._ids[page].isdisjoint((anchor, unquote(anchor)))

    def _file(self, route: str) -> Path | None:
        path = unquote(route.partition("?")[0])
        if path.startswith(HASH_ROUTE):
            # The browser fetches the Markdown of such a route.
            name = path.removeprefix(HASH_ROUTE)
            return self._files.get(f"{name}.md") or self._files.get(
                f"{name}README.md" if name else "index.html"
            )
        is_folder = not path or path.endswith("/")
        names = [f"{path}index.html"] if is_folder else [path, f"{path}.html", f"{path}/index.html"]
        return next(filter(None, map(self._files.get, names)), None)
