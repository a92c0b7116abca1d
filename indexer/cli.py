"""`python -m indexer`: the commands of a pipeline."""

import atexit
import gc
from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from indexer.building.processes import rare_collections
from indexer.building.progress import shown_progress
from search.console import Json, new_app
from search.errors import IndexUnavailableError, InputError
from search.index.layout import DEFAULT_INDEX, current_generation
from search.terminal import note, print_json, run, show

app = new_app("Build, check, compare and publish docbudget indexes.")

Index = Annotated[Path, typer.Option(help="The index's folder.")]
OldIndex = Annotated[str, typer.Argument(help="A built or published folder, or s3://….")]
NewIndex = Annotated[str, typer.Argument(help="The same, for the later index.")]
FailOnRemoved = Annotated[bool, typer.Option("--fail-on-removed", help="Exit 1 on a removal.")]


class Check(StrEnum):
    NO_PUBLIC_LINK = "no_public_link"
    NO_DESCRIPTION = "no_description"
    UNKNOWN_ERROR = "unknown_error"
    BROKEN_LINK = "broken_link"
    FAILING_ANCHORS = "failing_anchors"
    TEMPLATE_SYNTAX = "template_syntax"
    MISSING_PAGE = "missing_page"
    MISSING_ANCHOR = "missing_anchor"


@app.command()
@rare_collections()
def build(
    sources: Annotated[list[Path] | None, typer.Argument(help="Files or folders; else the config's.")] = None,
    config: Annotated[Path | None, typer.Option(help="A docbudget.toml.")] = None,
    out: Index = DEFAULT_INDEX,
    base_url: Annotated[str | None, typer.Option(help="Where the sources are published.")] = None,
    site: Annotated[
        str | None, typer.Option(help="The generator, such as mkdocs, where no config shows it.")
    ] = None,
    language: Annotated[str | None, typer.Option(help="The language of every page, such as fr.")] = None,
    encoding: Annotated[str | None, typer.Option(help="o200k_base (the default) or cl100k_base.")] = None,
    audience: Annotated[
        list[str] | None, typer.Option(help="Also index what is restricted to this group or role.")
    ] = None,
    page_link: Annotated[
        str | None, typer.Option(help='The links of an unknown generator\'s pages, such as "{path}.html".')
    ] = None,
    environment: Annotated[
        str | None, typer.Option(help="The Python environment that holds the config's packages.")
    ] = None,
    strict: Annotated[bool, typer.Option("--strict", help="Fail on warnings.")] = False,
    verbose: Annotated[bool, typer.Option("--verbose", help="List the files passed over, and why.")] = False,
    as_json: Json = False,
) -> None:
    """Build an index, and replace the old one atomically.

    Example: python -m indexer build docs/ openapi.yaml --base-url https://docs.example.com/
    """
    atexit.register(gc.freeze)  # or the interpreter would walk all that it holds on its way out
    from indexer.building.build import build
    from indexer.building.recipe import Recipe
    from indexer.building.summary import package_lines, summary_lines
    from indexer.discovery.config import load_config

    flags = {
        "base_url": base_url,
        "site": site,
        "language": language,
        "encoding": encoding,
        "environment": environment,
    }
    flags["page_link"] = page_link
    settings, listed = load_config(config, sources or [], audience=tuple(audience or ()), **flags)
    with shown_progress("Read", "files") as progress:
        report = build(settings, listed, out, strict=strict, progress=progress)
    stated = {name: value for name, value in flags.items() if value}
    Recipe(Path.cwd(), sources or [], config, stated, strict, audience or []).save(out)
    for warning in report.warnings:
        note(f"warning: {warning}")
    for path, reason in report.passed_over.items() if verbose else ():
        note(f"passed over: {path}: {reason}")
    if as_json:
        print_json(report)
        return
    for line in package_lines(report.packages) + summary_lines(
        report.sites, report.passed_over, report.restricted
    ):
        show(line)
    counts = ", ".join(f"{count:,} {kind}{'s' * (count != 1)}" for kind, count in report.counts.items())
    counts += f" ({report.objects:,} of them API objects)" if report.objects else ""
    hint = " (--verbose lists them)" if report.passed_over and not verbose else ""
    show(f"Indexed {counts} into {out} in {report.seconds:.1f} s.")
    print(
        f"Files: {report.files:,} indexed ({report.reused:,} unchanged), "
        f"{len(report.passed_over):,} passed over{hint}. Warnings: {len(report.warnings):,}."
    )


@app.command()
def check(
    folder: Annotated[str | None, typer.Argument(hidden=True)] = None,
    index: Annotated[str, typer.Option(help="A built or published folder, or s3://….")] = str(DEFAULT_INDEX),
    ignore: Annotated[list[Check] | None, typer.Option(help="Leave this check out.")] = None,
    site_root: Annotated[
        Path | None, typer.Option(help="The built site, which must hold every link and anchor.")
    ] = None,
    as_json: Json = False,
) -> None:
    """Verify the checksums, then list what would hurt search. Exits 1 on any finding.

    Example: python -m indexer check --site-root site/ --ignore broken_link
    """
    from indexer.review.check import findings
    from search.releases.location import Location

    try:
        snapshot = Location(folder or index).open()
    except IndexUnavailableError as error:
        if as_json:
            print_json({"ok": False, "findings": [{"check": "checksums", "file": "", "message": str(error)}]})
        raise
    found = [each for each in findings(snapshot, site_root) if each.check not in (ignore or ())]
    if as_json:
        print_json({"ok": not found, "id": snapshot.manifest.id, "findings": found})
    else:
        for each in found:
            show(f"{each.check}: {each.file}: {each.message}")
        print(f"Index {snapshot.manifest.id}: checksums hold. Findings: {len(found)}.")
    raise typer.Exit(bool(found))


@app.command()
def diff(old: OldIndex, new: NewIndex, fail_on_removed: FailOnRemoved = False, as_json: Json = False) -> None:
    """List the operations, errors and pages that were added, removed and changed.

    Example: python -m indexer diff s3://docs/index .docbudget --fail-on-removed
    """
    from indexer.review.diff import Comparison
    from search.releases.location import Location

    comparison = Comparison.of(Location(old).open(), Location(new).open())
    if as_json:
        print_json(comparison.record())
    for line in () if as_json else comparison.lines():
        show(line)
    if fail_on_removed:
        refuse_removals(comparison.removed)


def refuse_removals(removed: int) -> None:
    if removed:
        note(f"error: {removed} removed, and --fail-on-removed is set.")
        raise typer.Exit(1)


@app.command()
def publish(
    destination: Annotated[str, typer.Argument(help="A folder, or s3://bucket/prefix.")],
    index: Index = DEFAULT_INDEX,
    release: Annotated[str | None, typer.Option(help="Make this earlier release current instead.")] = None,
    list_only: Annotated[bool, typer.Option("--list", help="Only list what is published there.")] = False,
    keep: Annotated[
        int | None, typer.Option(min=1, help="Then remove all but this many newest, and the current one.")
    ] = None,
    as_json: Json = False,
) -> None:
    """Put the index, as one checksummed artifact, where servers follow it.

    Example: python -m indexer publish s3://docs/index --keep 10
    """
    from search.releases.store import Store

    if list_only and (release is not None or keep):
        raise typer.BadParameter("--list changes nothing, so it takes neither --release nor --keep.")
    if release is not None and not release.strip():
        raise InputError(
            "--release is empty.", "Give an id from --list, or leave it out to publish the index."
        )
    store = Store(destination)
    if list_only:
        listing = store.listing()
        for warning in listing.warnings:
            note(f"warning: {warning}")
        if as_json:
            print_json({"current": listing.current, "releases": listing.releases})
        for each in () if as_json else listing.releases:
            show(f"{each.id}  {each.published}{'  current' * (each.id == listing.current)}")
        return
    current = store.make_current(release.strip()) if release else store.publish(current_generation(index))
    removed = store.prune(keep) if keep else []
    if as_json:
        print_json(vars(current) | ({"removed": removed} if keep else {}))
    else:
        show(f"Release {current.id} is current at {destination}.")
        for release_id in removed:
            show(f"Removed {release_id}.")


def main() -> None:
    run(app)
