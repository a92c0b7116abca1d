"""Copies a site or a spec into an empty folder, with the help of its old copy."""

import asyncio
import shutil
from collections.abc import Callable
from dataclasses import dataclass, field
from importlib.metadata import version
from pathlib import Path

from httpx2 import URL, AsyncClient

from indexer.fetch.downloads import AGENT, CACHE, Downloads
from indexer.fetch.limits import Limits
from indexer.fetch.order import Via
from indexer.fetch.scope import CrawlScope, digest
from indexer.fetch.site import SiteCopier
from indexer.sites.generators import GENERATORS
from indexer.sources.fetched import FetchRecord, SavedFile

_SILENCE_SECONDS = 30


@dataclass
class WebCopy:
    url: URL
    limits: Limits
    via: Via | None
    progress: Callable[[int, int], None]
    # Filled by `write`.
    found_through: str = ""
    skipped: dict[str, str] = field(default_factory=dict)

    def write(self, folder: Path, old_folder: Path, old: FetchRecord | None) -> FetchRecord:
        return asyncio.run(self._write(folder, _by_url(old_folder, old) if old else {}))

    async def _write(self, folder: Path, old: dict[str, tuple[Path, SavedFile]]) -> FetchRecord:
        scope = CrawlScope(self.url)
        async with AsyncClient(
            headers={"User-Agent": f"{AGENT}/{version('docbudget')}"},
            auth=(self.url.username, self.url.password) if self.url.userinfo else None,
            timeout=_SILENCE_SECONDS,
        ) as client:
            downloads = Downloads(client, scope, self.limits, old, folder)
            copier = SiteCopier(downloads, scope, self.limits, self.progress)
            try:
                async with asyncio.timeout(self.limits.seconds):
                    await downloads.read_robots()
                    self.found_through = await copier.copy(self.via)
            except TimeoutError as error:
                raise self.limits.out_of_time() from error
        self.skipped = dict(sorted(copier.skipped.items()))
        # Two pages may share a twin, which is saved once.
        by_url = {each.url: each for each in sorted(copier.pages.values(), key=lambda each: each.address)}
        names = scope.file_names((each.address, each.suffix) for each in by_url.values())
        files = dict(zip(names, by_url.values(), strict=True))
        for name, saved in files.items():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.move(downloads.path(saved), folder / name)
        return FetchRecord(
            str(scope.start),
            files,
            {url: saved for url, saved in downloads.done.items() if url not in by_url},
            next((name for name in GENERATORS if name in copier.generator), ""),
        )


def _by_url(folder: Path, record: FetchRecord) -> dict[str, tuple[Path, SavedFile]]:
    consulted = {url: (folder / CACHE / digest(url), saved) for url, saved in record.consulted.items()}
    return consulted | {saved.url: (folder / name, saved) for name, saved in record.files.items()}
