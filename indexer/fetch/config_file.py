"""Names a fetched source, and lists it in `docbudget.toml` with the rest of that file left as it is."""

import os
import re
from pathlib import Path
from urllib.parse import urlsplit

import tomlkit
from tomlkit.exceptions import TOMLKitError

from search.errors import InputError
from search.saving import save_text, saved_text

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


class ConfigFile:
    def __init__(self, path: Path) -> None:
        self._path = path
        self._text = saved_text(path)
        try:
            self._document = tomlkit.parse(self._text.removeprefix("\ufeff"))
        except TOMLKitError as error:
            raise InputError(f"{path}: not valid TOML: {error}.", "Correct that line.") from error
        sources = self._document.get("source", [])
        if not isinstance(sources, list) or not all(isinstance(each, dict) for each in sources):
            raise InputError(f"{path}: 'source' is not a list of tables.", "Write each as [[source]].")

    def add(self, name: str, copy: Path, folder: str, base_url: str) -> None:
        """A source that lies in the copy already keeps its settings."""
        root = self._path.parent
        path = Path(os.path.relpath(copy / folder, root)).as_posix()
        sources = self._document.setdefault("source", tomlkit.aot())
        inside = [
            each
            for each in sources
            if (root / str(each.get("path"))).resolve().is_relative_to(copy.resolve())
        ]
        stated = {"base_url": base_url} if base_url else {}
        if not inside:
            sources.append({"name": name, "path": path, **stated})
        elif len(inside) == 1:
            moved = {"path": path} if folder != "." or not (root / inside[0]["path"]).exists() else {}
            inside[0].update(moved | stated)
        text = tomlkit.dumps(self._document)
        if "\r\n" in self._text:
            text = re.sub(r"\r?\n", "\r\n", text)
        if text != self._text.removeprefix("\ufeff"):
            save_text(self._path, text)
