"""Copies a site or a spec into an empty folder, with the help of its old copy."""

import asyncio
import shutil
from collections.abc import Callable
from pathlib import Path

from httpx2 import URL

from indexer.fetch.addresses import file_names
from indexer.fetch.client import new_client, run
from indexer.fetch.downloads import Downloads
from indexer.fetch.headers import sent_headers
from indexer.fetch.old_copy import OldCopy
from indexer.fetch.order import Order
from indexer.fetch.scope import CrawlScope
from indexer.fetch.site import SiteCopier, SiteCopy
from indexer.sources.fetched import FORMAT, FetchRecord, SavedFile


def copy_site(
    url: URL, order: Order, old: OldCopy, folder: Path, progress: Callable[[int, int], None]
) -> tuple[SiteCopy, FetchRecord]:
    scope = CrawlScope(url, order.include, order.exclude)

    async def download() -> tuple[SiteCopy, Downloads]:
        async with (
            new_client(url, sent_headers(order.headers)) as client,
            asyncio.timeout(order.limits.seconds),
        ):
            downloads = Downloads(client, scope, order.limits, old, folder)
            await downloads.read_robots()
            old_addresses = [URL(each.address) for each in old.files]
            return await SiteCopier(downloads, scope, progress).copy(order.via, old_addresses), downloads

    try:
        copy, downloads = run(download())
    except TimeoutError as error:
        raise order.limits.out_of_time() from error
    files = _put_in_place(copy.files, downloads, scope)
    moved = {(each.url, each.sha256) for each in files.values()}
    consulted = {url: each for url, each in downloads.done.items() if (url, each.sha256) not in moved}
    return copy, FetchRecord(str(scope.start), files, consulted, copy.generator, format=FORMAT)


def _put_in_place(saved: list[SavedFile], downloads: Downloads, scope: CrawlScope) -> dict[str, SavedFile]:
    saved = sorted(saved, key=lambda each: each.address)
    names = file_names(((each.address, each.suffix) for each in saved), scope.prefix)
    # Two pages may have the same text.
    placed: dict[Path, Path] = {}
    for name, each in zip(names, saved, strict=True):
        source, target = downloads.path(each), downloads.folder / name
        target.parent.mkdir(parents=True, exist_ok=True)
        if source in placed:
            shutil.copy2(placed[source], target)
        else:
            placed[source] = source.rename(target)
    return dict(zip(names, saved, strict=True))
