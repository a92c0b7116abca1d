"""`fetch`."""

from pathlib import Path
from typing import Annotated

import typer

from indexer.building.progress import shown_progress
from indexer.fetch.limits import Limits
from indexer.fetch.order import Order, Via
from search.console import Json
from search.terminal import note, print_json, show

_SKIPPED_SHOWN = 5


def fetch(
    url: Annotated[str, typer.Argument(help="Of a site, a spec or a git repository.")],
    name: Annotated[str, typer.Option(help="The product's name.", show_default="from the URL")] = "",
    out: Annotated[Path | None, typer.Option(help="The copy's folder.", show_default="fetched/NAME")] = None,
    config: Annotated[Path, typer.Option(help="The file that lists the sources.")] = Path("docbudget.toml"),
    via: Annotated[Via | None, typer.Option(help="Find the pages only this way.")] = None,
    ref: Annotated[str, typer.Option(help="A repository's branch, tag or commit.")] = "",
    folder: Annotated[str, typer.Option(help="The repository's folder that holds the docs.")] = "",
    base_url: Annotated[str, typer.Option(help="Where a repository's docs are published.")] = "",
    max_pages: Annotated[int, typer.Option(min=1, help="Refuse a site with more.")] = Limits.pages,
    max_megabytes: Annotated[int, typer.Option(min=1, help="Refuse a larger copy.")] = Limits.megabytes,
    max_seconds: Annotated[int, typer.Option(min=1, help="Give up after this long.")] = Limits.seconds,
    as_json: Json = False,
) -> None:
    """Save a site's docs in a folder, and add it to docbudget.toml. Run it again for what has changed.

    Example: docbudget fetch https://docs.example.com/ && docbudget build
    """
    from indexer.fetch.fetching import fetch

    limits = Limits(max_pages, max_megabytes, max_seconds)
    with shown_progress("Fetched", "pages", every=200) as progress:
        done = fetch(Order(url, config, name, out, ref, folder, base_url, via, limits), progress)
    for address, reason in list(done.skipped.items())[:_SKIPPED_SHOWN]:
        note(f"skipped: {address}: {reason}")
    if as_json:
        print_json(done)
        return
    if len(done.skipped) > _SKIPPED_SHOWN:
        note(f"skipped: {len(done.skipped) - _SKIPPED_SHOWN:,} more (--json lists them)")
    if done.commit:
        show(f"{done.folder} holds commit {done.commit[:12]}.")
    else:
        files = f"{done.files:,} file{'s' * (done.files != 1)}"
        changes = f"{done.changed:,} new or changed, {done.removed:,} removed"
        show(f"{done.folder} holds {files}, found through {done.via}: {changes}.")
    show(f"It is the source '{done.name}' in {config}. Next: docbudget build")
