"""Fetches every fetched source of the config again."""

import os
from collections.abc import Callable, Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any

from indexer.fetch.config_file import ConfigFile
from indexer.fetch.fetching import fetch
from indexer.fetch.order import Fetched, Order
from indexer.fetch.saved_order import COPIES, SavedOrder
from indexer.sources.fetched import enclosing_copy, read_record
from search.errors import InputError, did_you_mean


def refresh(asked: Order, progress: Callable[[int, int], None]) -> Iterator[tuple[str, Fetched | InputError]]:
    """Each source's name and outcome. One that fails does not keep the others from their turn."""
    if any((asked.out, asked.ref, asked.folder, asked.base_url, asked.via, asked.include, asked.exclude)):
        raise InputError("With no URL, each source keeps its own options.", "Give the URL to change them.")
    config = ConfigFile(asked.config)
    for copy, source in _chosen(_fetched_sources(config), asked).items():
        name = _name(copy, source)
        try:
            saved = config.saved_order(copy) or _from_record(copy)
            yield name, replace(fetch(saved.order(asked, copy), progress), name=name)
        except InputError as error:
            yield name, error


def _fetched_sources(config: ConfigFile) -> dict[Path, dict[str, Any]]:
    """By the folder of the copy, which need not exist: it may be left out of version control."""
    root, found = config.path.parent, dict[Path, dict[str, Any]]()
    for source in config.sources:
        path, stated = Path(str(source.get("path"))), source.get("fetch")
        if isinstance(stated, dict) and stated.get("out"):
            copy = root / str(stated["out"])
        elif stated is not None and path.parts[:1] == (COPIES,):
            copy = root.joinpath(*path.parts[:2])
        elif (around := enclosing_copy(root / path)) and not root.resolve().is_relative_to(around):
            copy = Path(os.path.relpath(around))
        elif stated is not None:
            copy = root / path
        else:
            continue
        found.setdefault(copy, source)
    return found


def _chosen(sources: dict[Path, dict[str, Any]], asked: Order) -> dict[Path, dict[str, Any]]:
    if not sources:
        raise InputError(
            f"{asked.config} lists no fetched source.",
            "Give a URL: docbudget fetch https://docs.example.com/",
        )
    chosen = {copy: each for copy, each in sources.items() if asked.name in ("", _name(copy, each))}
    if not chosen:
        names = [_name(*each) for each in sources.items()]
        raise InputError(f"No fetched source is called '{asked.name}'.", did_you_mean(asked.name, names))
    if asked.headers and len(chosen) > 1:
        raise InputError("--header would be sent to every source's host.", "Choose one with --name.")
    return chosen


def _name(copy: Path, source: dict[str, Any]) -> str:
    return str(source.get("name") or copy.name)


def _from_record(copy: Path) -> SavedOrder:
    """For a source with no `fetch` table."""
    record = read_record(copy)
    if record is None or record.commit:
        raise InputError(
            "The config does not say which ref it was fetched at.", "Fetch it once with its URL and options."
        )
    return SavedOrder(record.url)
