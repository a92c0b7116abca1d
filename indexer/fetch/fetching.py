"""A fetch, from the URL to a listed source."""

import re
from collections import Counter
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

from httpx2 import URL, InvalidURL

from indexer.discovery.claims import discover
from indexer.fetch.config_file import ConfigFile, Listing, repository_name, site_name
from indexer.fetch.folder import new_copy
from indexer.fetch.old_copy import OldCopy, check_all_was_fetched
from indexer.fetch.order import Fetched, Order
from indexer.fetch.repository import Repository, version_named_by
from indexer.fetch.saved_order import COPIES, SavedOrder
from indexer.fetch.scope import CrawlScope
from indexer.fetch.web import copy_site
from indexer.sources.fetched import FetchRecord, read_record
from indexer.sources.source import Source
from search.errors import InputError
from search.saving import editing


def fetch(order: Order, progress: Callable[[int, int], None]) -> Fetched:
    config = ConfigFile(order.config)  # one that cannot be edited is refused before the download
    repository = Repository.named(order.url.strip(), order.ref, order.folder)
    url = repository.public_url if repository else str(CrawlScope(_web_url(order.url)).start)
    name = order.name or (repository_name(url) if repository else site_name(url))
    _check_options(order, name, is_repository=repository is not None)
    folder = order.out or order.config.parent / COPIES / name
    listed = _as_listed(order, url, repository)
    order = replace(order, headers=order.headers or _headers_in(config, folder, listed.url))
    result = Fetched(name, str(folder))
    with new_copy(folder) as new:
        old = read_record(folder)
        _check_is_its_copy(order, url, old, result)
        if repository:
            record = repository.write(new, old, order)
            repository.check_folder(folder if record is old else new)
            result.commit = record.commit
        else:
            record = _copy_site(order, new, old, result, progress)
        if record is not old:
            check_all_was_fetched(folder, old)
            record.write(new)
    listing = Listing(
        name, folder, SavedOrder.of(replace(listed, headers=order.headers), folder), order.base_url
    )
    with editing(order.config):
        ConfigFile(order.config).add(_with_version(listing, old, result))
    return result


def _check_options(order: Order, name: str, *, is_repository: bool) -> None:
    if not re.fullmatch(r"\w[\w.-]{0,59}", name):
        raise InputError(f"'{name}' is not a plain name.", "Use up to 60 letters, digits and hyphens.")
    if order.base_url and not (is_repository and re.fullmatch(r"https?://[^\s#]+", order.base_url)):
        raise InputError(
            "--base-url is where a repository is published.", "Write it as https://docs.example.com/."
        )
    if is_repository and (order.include or order.exclude):
        raise InputError(
            "--include and --exclude choose among a site's pages.",
            "For a repository, pass --folder, or set include and exclude on its source in the config.",
        )


def _check_is_its_copy(order: Order, url: str, old: FetchRecord | None, result: Fetched) -> None:
    if old and not _is_same(old.url, url) and not (order.name or order.out):
        raise InputError(
            f"{result.folder} is the copy of {old.url}.",
            f"Pass another --name, or --name {result.name} to replace it.",
        )


def _headers_in(config: ConfigFile, folder: Path, url: str) -> tuple[str, ...]:
    """Those that name a variable, and were saved for this very URL."""
    saved = config.saved_order(folder)
    return tuple(each for each in saved.headers if ":" in each) if saved and _is_same(saved.url, url) else ()


def _is_same(url: str, other: str) -> bool:
    return url.rstrip("/") == other.rstrip("/")


def _as_listed(order: Order, url: str, repository: Repository | None) -> Order:
    """The order as the config states it, with no password."""
    if repository is None:
        return replace(order, url=url)
    ref, folder = repository.ref, repository.folder
    # The prefix keeps the URL a repository's, should no other option say so.
    url = repository.url_without_secrets
    url = url if Repository.named(url, "", "") else f"git+{url}"
    return replace(order, url=url, ref="" if ref == "HEAD" else ref, folder="" if folder == "." else folder)


def _copy_site(
    order: Order, new: Path, record: FetchRecord | None, result: Fetched, progress: Callable[[int, int], None]
) -> FetchRecord:
    folder = Path(result.folder)
    if record and record.commit and not record.committed:
        raise InputError(f"{folder} is the copy of a repository.", "Remove it, or pass another --name.")
    check_all_was_fetched(folder, record)
    old = OldCopy(folder, record)
    copy, made = copy_site(_web_url(order.url), order, old, new, progress)
    if record and _is_same(record.url, made.url) and not order.allows_removal:
        old.check_little_is_lost(copy.files, is_catch_all=copy.is_catch_all)
    before = {each.address: each.sha256 for each in old.files}
    result.via, result.skipped, result.notes = copy.via, copy.left_out, copy.notes
    result.files, result.known = len(copy.files), len(copy.files) + len(copy.left_out)
    result.forms = dict(Counter(each.suffix for each in copy.files).most_common())
    result.changed = len([each for each in copy.files if before.get(each.address) != each.sha256])
    result.removed_pages = old.removed(copy.files)
    result.removed = len(result.removed_pages)
    return made


def _with_version(listing: Listing, old: FetchRecord | None, result: Fetched) -> Listing:
    version = version_named_by(listing.order.ref)
    if version and _holds_versions(listing.copy / listing.order.folder):
        result.notes.append(
            f"Its site has versions of its own, so the source is not given version {version}."
        )
        version = ""
    return replace(listing, version=version, old_version=version_named_by(old.ref) if old else "")


def _holds_versions(docs: Path) -> bool:
    """One version for the whole source would mix them."""
    files = discover([Source(docs)], "", docs / ".docbudget").files
    return len({file.version for file in files if file.place and file.place.mount.version}) > 1


def _web_url(address: str) -> URL:
    address = address.strip()
    try:
        url = URL(address if "://" in address else f"https://{address}")
        is_host = "://" in address or re.match(r"[\w-]+(?:\.[\w-]+)+(?:[:/]|$)", address)
        if is_host and url.scheme in ("http", "https") and url.host and 0 < (url.port or 1) < 65536:
            return url
    except (InvalidURL, ValueError):
        pass
    raise InputError(
        f"'{address[:200]}' is the URL of neither a site nor a repository.",
        "Write it as https://docs.example.com/.",
    )
