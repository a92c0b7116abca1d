"""Names a fetched source, and lists it in `docbudget.toml` with the rest of that file left as it is."""

import os
import re
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

import tomlkit
from tomlkit.exceptions import TOMLKitError
from tomlkit.items import AoT, InlineTable

from indexer.fetch.saved_order import SavedOrder
from search.errors import InputError
from search.files import load_table
from search.saving import save_text, saved_text
from search.text.analysis import name_key

_GENERIC = re.compile(r"www|docs?|documentation|developers?|dev|api|en|latest|stable|v?[\d.]+")
_HOSTS_OF_MANY = re.compile(r"[\d.:]+|localhost|.*\.git(?:hub|lab)\.io|(?:raw\.)?git(?:hub|lab)\w*\.com")


def site_name(url: str) -> str:
    """`kiln` for https://docs.kiln.dev/ and for https://acme.github.io/kiln/."""
    parts = urlsplit(url)
    host = parts.hostname or ""
    folders = parts.path.split("/")[1:]
    words = [each for each in folders if "." not in each] if _HOSTS_OF_MANY.fullmatch(host) else []
    words += [] if _HOSTS_OF_MANY.fullmatch(host) else host.split(".")[:-1]
    return _slug(next((each for each in words if each and not _GENERIC.fullmatch(each)), parts.netloc))


def repository_name(url: str) -> str:
    """A repository called `docs` takes its owner's name."""
    words = re.split(r"[/:]", url.rstrip("/").removesuffix(".git"))[::-1]
    return _slug(next((each for each in words if each and not _GENERIC.fullmatch(each)), ""))


def _slug(text: str) -> str:
    return re.sub(r"[^a-z0-9]+", "-", text.lower()).strip("-")[:60] or "docs"


@dataclass(frozen=True)
class Listing:
    """What a fetch has to say about its source."""

    name: str
    copy: Path
    order: SavedOrder
    base_url: str = ""
    # The version that the ref names, and the one that the old copy's ref named.
    version: str = ""
    old_version: str = ""


class ConfigFile:
    def __init__(self, path: Path) -> None:
        self.path = path
        self._text = saved_text(path)
        try:
            self._document = tomlkit.parse(self._text.removeprefix("\ufeff"))
        except TOMLKitError as error:
            raise InputError(f"{path}: not valid TOML: {error}.", "Correct that line.") from error
        sources = self._document.get("source", [])
        if not isinstance(sources, list) or not all(isinstance(each, dict) for each in sources):
            raise InputError(f"{path}: 'source' is not a list of tables.", "Write each as [[source]].")

    @property
    def sources(self) -> list[Any]:
        return list(self._document.get("source", []))

    def saved_order(self, copy: Path) -> SavedOrder | None:
        table = next((each.unwrap()["fetch"] for each in self._inside(copy) if "fetch" in each), None)
        return None if table is None else load_table(SavedOrder, table, f"{self.path}, fetch")

    def add(self, listing: Listing) -> None:
        """A source that lies in the copy already keeps its settings."""
        root, folder = self.path.parent, listing.order.folder
        path = Path(os.path.relpath(listing.copy / folder, root)).as_posix()
        before = self.saved_order(listing.copy)
        if not self._inside(listing.copy):
            self._append({"name": listing.name, "path": path})
        inside = self._inside(listing.copy)
        source = next((each for each in inside if "fetch" in each), inside[0])
        if len(inside) == 1:
            has_moved = folder and not (before and before.folder == folder)
            if has_moved or not (root / source["path"]).exists():
                source["path"] = path
            if listing.base_url:
                source["base_url"] = listing.base_url
        for each in inside:
            _set_version(each, listing)
        if before != listing.order:
            source["fetch"] = _inline(listing.order.table())
        self._save()

    def _append(self, source: dict[str, str]) -> None:
        table = tomlkit.item(source)
        if self._text.strip() and not self._text.endswith(("\n\n", "\n\r\n")):
            table.trivia.indent = "\n"
        sources = self._document.setdefault("source", tomlkit.aot())
        sources.append(table if isinstance(sources, AoT) else source)

    def add_packages(self, names: Mapping[str, str], project: str) -> list[str]:
        """`names` has the product of each `pypi:NAME`. Gives those that were not listed yet."""
        listed = {name_key(str(each.get("package"))) for each in self.sources}
        new = [each for each in names if name_key(each) not in listed]
        for package in new:
            source = {"name": names[package], "package": package} | (
                {} if project == "." else {"path": project}
            )
            self._document.setdefault("source", tomlkit.aot()).append(source)
        self._save()
        return new

    def _inside(self, copy: Path) -> list[Any]:
        root, copy = self.path.parent, copy.resolve()
        return [
            each
            for each in self.sources
            if "path" in each and (root / str(each.get("path"))).resolve().is_relative_to(copy)
        ]

    def _save(self) -> None:
        text = tomlkit.dumps(self._document)
        if "\r\n" in self._text:
            text = re.sub(r"\r?\n", "\r\n", text)
        if text != self._text.removeprefix("\ufeff"):
            save_text(self.path, text)


def _set_version(source: Any, listing: Listing) -> None:
    """One that the user wrote stays."""
    stated = str(source.get("version", ""))
    if stated not in ("", listing.old_version) or stated == listing.version:
        return
    if listing.version:
        source["version"] = listing.version
    else:
        del source["version"]


def _inline(values: dict[str, Any]) -> InlineTable:
    table = tomlkit.inline_table()
    table.update(values)
    return table
