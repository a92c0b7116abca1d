"""The copy that a run replaces: what can be reused of it, and what must not be lost."""

import os
import shutil
from collections.abc import Collection, Iterable
from dataclasses import replace
from pathlib import Path

from httpx2 import URL

from indexer.fetch.addresses import stem
from indexer.fetch.limits import FetchError
from indexer.sources.fetched import FORMAT, RECORD, FetchRecord, SavedFile
from indexer.sources.tree_file import fingerprint

# It holds downloads under their checksums. It is hidden, so a build passes it over.
CACHE = ".downloads"
# What a file manager leaves in any folder that it shows.
_LITTER = (".DS_Store", "Thumbs.db", "desktop.ini")
_LARGE_SHARE = 1 / 3


class OldCopy:
    def __init__(self, folder: Path, record: FetchRecord | None) -> None:
        self._folder, self._record = folder, record or FetchRecord("")
        self.files = list(self._record.files.values())
        self._needed = {url for saved in self.files for url in (saved.url, saved.address)}
        # A download that was not saved as it came is among the consulted ones.
        self._downloads = {saved.url: saved for saved in self.files} | self._record.consulted
        self._paths = {saved.sha256: folder / name for name, saved in self._record.files.items()}

    def needs(self, url: URL) -> bool:
        """Whether a page of the copy came from there."""
        return str(url) in self._needed

    def had(self, url: URL, suffixes: Collection[str]) -> bool:
        return str(url) in self._downloads and self._downloads[str(url)].suffix in suffixes

    def intact(self, url: URL) -> SavedFile | None:
        saved = self._downloads.get(str(url))
        if not saved or self._record.format != FORMAT or fingerprint(self._path(saved)) != saved.sha256:
            return None
        suffix = ".md" if saved.suffix == ".mdx" else saved.suffix
        return replace(saved, address=saved.url, suffix=suffix, version=None)

    def copy(self, saved: SavedFile, target: Path) -> int:
        """Returns its size."""
        return Path(shutil.copy2(self._path(saved), target)).stat().st_size

    def _path(self, saved: SavedFile) -> Path:
        return self._paths.get(saved.sha256) or self._folder / CACHE / saved.sha256

    def removed(self, new: Iterable[SavedFile]) -> list[str]:
        """The addresses of the pages that are no longer there in any form."""
        stems = {stem(URL(each.address)) for each in new}
        return [each.address for each in self.files if stem(URL(each.address)) not in stems]

    def check_little_is_lost(self, new: list[SavedFile], *, is_catch_all: bool) -> None:
        """Texts are counted, not addresses: a site that is down may give one text at all of them."""
        stems = {stem(URL(each.address)) for each in self.files}
        before = {each.sha256 for each in self.files}
        after = {each.sha256 for each in new if each.sha256 in before or stem(URL(each.address)) in stems}
        if is_catch_all:
            after &= before
        lost = len(before) - len(after)
        is_large = lost > max(1, _LARGE_SHARE * len(before))
        is_one_other_page = not after and [each.suffix for each in new] == [".html"]
        if is_large or (before and is_one_other_page):
            example = "".join(f", such as {each}" for each in self.removed(new)[:1])
            raise FetchError(
                f"The site no longer gives {lost:,} of the copy's {len(before):,} pages{example}.",
                "It may be down. If they are meant to go, pass --allow-removal.",
            )


def check_all_was_fetched(folder: Path, record: FetchRecord | None) -> None:
    """Raises if the folder holds a file that the record does not list, which replacing it would destroy."""
    known = {RECORD, *record.files, *record.committed} if record else set()
    for parent, folders, files in os.walk(folder):
        if Path(parent) == folder and CACHE in folders:
            folders.remove(CACHE)
        links = [each for each in folders if Path(parent, each).is_symlink()]
        for name in sorted([*files, *links]):
            relative = Path(parent, name).relative_to(folder).as_posix()
            if relative not in known and name not in _LITTER:
                raise FetchError(
                    f"{folder} holds files that were not fetched, such as {relative}.",
                    "Move them out of it, or choose another --out.",
                )
