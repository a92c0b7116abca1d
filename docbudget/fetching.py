"""`fetch`."""

from collections import defaultdict
from pathlib import Path
from typing import Annotated

import typer

from indexer.building.progress import shown_progress
from indexer.fetch.limits import Limits
from indexer.fetch.order import Fetched, Order, Via
from search.console import Json
from search.errors import InputError
from search.terminal import note, print_json, show, without_credentials

_REASONS_SHOWN = 8
_PAGES_SHOWN = 3
# Any other form goes by its suffix in capitals, as HTML does.
_FORMS = {".md": "Markdown", ".txt": "text", ".proto": "Protobuf"}
_FORMS |= dict.fromkeys((".graphql", ".graphqls", ".gql"), "GraphQL")
_Repeated = list[str] | None


def fetch(
    url: Annotated[
        str | None,
        typer.Argument(help="Of a site, a spec or a git repository.", show_default="every fetched source"),
    ] = None,
    name: Annotated[str, typer.Option(help="The product's name.", show_default="from the URL")] = "",
    out: Annotated[Path | None, typer.Option(help="The copy's folder.", show_default="fetched/NAME")] = None,
    config: Annotated[Path, typer.Option(help="The file that lists the sources.")] = Path("docbudget.toml"),
    via: Annotated[Via | None, typer.Option(help="Find the pages only this way.")] = None,
    include: Annotated[
        _Repeated, typer.Option(metavar="GLOB", help="Take only such paths. Repeatable.")
    ] = None,
    exclude: Annotated[
        _Repeated, typer.Option(metavar="GLOB", help="Leave such paths out. Repeatable.")
    ] = None,
    header: Annotated[
        _Repeated, typer.Option(help="Sent to this host alone: 'Authorization: Bearer ${TOKEN}'. Repeatable.")
    ] = None,
    ref: Annotated[str, typer.Option(help="A repository's branch, tag or commit.")] = "",
    folder: Annotated[str, typer.Option(help="The repository's folder that holds the docs.")] = "",
    base_url: Annotated[str, typer.Option(help="Where a repository's docs are published.")] = "",
    allow_removal: Annotated[
        bool, typer.Option("--allow-removal", help="Go on even if much of the old copy is gone.")
    ] = False,
    max_pages: Annotated[int, typer.Option(min=1, help="Refuse a site with more.")] = Limits.pages,
    max_megabytes: Annotated[int, typer.Option(min=1, help="Refuse a larger copy.")] = Limits.megabytes,
    max_seconds: Annotated[int, typer.Option(min=1, help="Give up after this long.")] = Limits.seconds,
    as_json: Json = False,
) -> None:
    """Save a site's docs in a folder, and add it to docbudget.toml. With no URL, refresh all that were saved.

    Example: docbudget fetch https://docs.example.com/ && docbudget build
    """
    from indexer.fetch.fetching import fetch

    order = Order(
        *(url or "", config, name, out, ref, folder, base_url, via),
        limits=Limits(max_pages, max_megabytes, max_seconds),
        include=tuple(include or ()),
        exclude=tuple(exclude or ()),
        headers=tuple(header or ()),
        allows_removal=allow_removal,
    )
    if url is None:
        _refresh(order, as_json=as_json)
        return
    with shown_progress("Fetched", "pages", every=200) as progress:
        done = fetch(order, progress)
    _report(done, as_json=as_json)
    if as_json:
        print_json(done)
    else:
        show(f"It is the source '{done.name}' in {config}. Next: docbudget build")


def _refresh(order: Order, *, as_json: bool) -> None:
    from indexer.fetch.refresh import refresh

    with shown_progress("Fetched", "pages", every=200) as progress:
        outcomes = list(refresh(order, progress))
    done = [each for _, each in outcomes if isinstance(each, Fetched)]
    failed = {name: without_credentials(str(each)) for name, each in outcomes if isinstance(each, InputError)}
    for each in done:
        _report(each, as_json=as_json)
    if as_json:
        print_json({"sources": done, "failed": failed})
    if failed:
        causes = "".join(f"\n  {name}: {cause}" for name, cause in failed.items())
        raise InputError(
            f"{len(outcomes) - len(done)} of {len(outcomes)} sources were not refreshed:{causes}"
        )
    if not as_json:
        show("Next: docbudget build")


def _report(done: Fetched, *, as_json: bool) -> None:
    for line in [*_skipped_lines(done.skipped), *(f"note: {each}" for each in done.notes)]:
        note(line)
    if done.removed_pages:
        note(f"removed: {_pages(done.removed)}: {_first(done.removed_pages)}")
    if as_json:
        return
    if done.commit:
        show(f"{done.folder} holds commit {done.commit[:12]}.")
        return
    forms = ", ".join(f"{count:,} {_FORMS.get(each, each[1:].upper())}" for each, count in done.forms.items())
    show(f"{_pages(done.known)} known: {done.files:,} saved ({forms}), {len(done.skipped):,} left out.")
    show(f"{done.folder} holds them: {done.changed:,} new or changed, {done.removed:,} removed.")


def _skipped_lines(skipped: dict[str, str]) -> list[str]:
    by_reason = defaultdict(list)
    for address, reason in skipped.items():
        by_reason[reason].append(address)
    groups = sorted(by_reason.items(), key=lambda each: -len(each[1]))
    lines = []
    for reason, addresses in groups[:_REASONS_SHOWN]:
        lines.append(f"skipped: {_pages(len(addresses))}: {reason}: {_first(addresses)}")
    if rest := sum(len(addresses) for _, addresses in groups[_REASONS_SHOWN:]):
        lines.append(f"skipped: {rest:,} more (--json lists them)")
    return lines


def _first(addresses: list[str]) -> str:
    return " ".join(addresses[:_PAGES_SHOWN]) + (" …" if len(addresses) > _PAGES_SHOWN else "")


def _pages(count: int) -> str:
    return "1 page" if count == 1 else f"{count:,} pages"
