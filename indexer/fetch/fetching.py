"""A fetch, from the URL to a listed source."""

import re
from collections.abc import Callable
from dataclasses import dataclass, field

from httpx2 import URL, InvalidURL

from indexer.fetch.config_file import ConfigFile, repository_name, site_name
from indexer.fetch.folder import new_copy
from indexer.fetch.order import Order
from indexer.fetch.repository import Repository
from indexer.fetch.scope import CrawlScope
from indexer.fetch.web import WebCopy
from indexer.sources.fetched import FetchRecord, read_record
from search.errors import InputError

_FOLDER = "fetched"


@dataclass
class Fetched:
    name: str
    folder: str
    via: str = "git"
    commit: str = ""
    files: int = 0
    # New ones too.
    changed: int = 0
    removed: int = 0
    skipped: dict[str, str] = field(default_factory=dict)


def fetch(order: Order, progress: Callable[[int, int], None]) -> Fetched:
    ConfigFile(order.config)  # a config that cannot be edited is refused before the download
    repository = Repository.named(order.url.strip(), order.ref, order.folder)
    url = repository.public_url if repository else str(CrawlScope(_web_url(order.url)).start)
    name = order.name or (repository_name(url) if repository else site_name(url))
    if not re.fullmatch(r"\w[\w.-]{0,59}", name):
        raise InputError(f"'{name}' is not a plain name.", "Use up to 60 letters, digits and hyphens.")
    if order.base_url and not (repository and re.fullmatch(r"https?://[^\s#]+", order.base_url)):
        raise InputError(
            "--base-url is where a repository is published.", "Write it as https://docs.example.com/."
        )
    folder = order.out or order.config.parent / _FOLDER / name
    result = Fetched(name, str(folder))
    with new_copy(folder) as new:
        old = read_record(folder)
        if old and old.url.rstrip("/") != url.rstrip("/") and not (order.name or order.out):
            raise InputError(
                f"{folder} is the copy of {old.url}.", f"Pass another --name, or --name {name} to replace it."
            )
        if repository:
            record = repository.write(new, old, order.limits)
            repository.check_folder(new if record else folder)
            result.commit = (record or old or FetchRecord(url)).commit
        else:
            copy = WebCopy(_web_url(order.url), order.limits, order.via, progress)
            record = copy.write(new, folder, old)
            result.via, result.skipped = copy.found_through, copy.skipped
            _count(result, record, old or FetchRecord(url))
        if record:
            record.write(new)
    ConfigFile(order.config).add(name, folder, repository.folder if repository else ".", order.base_url)
    return result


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


def _count(result: Fetched, new: FetchRecord, old: FetchRecord) -> None:
    before = {each.address: each.sha256 for each in old.files.values()}
    result.files = len(new.files)
    result.changed = sum(before.get(each.address) != each.sha256 for each in new.files.values())
    result.removed = len(before.keys() - {each.address for each in new.files.values()})
