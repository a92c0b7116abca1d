"""`python -m indexer`: the commands of a release pipeline."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from search.console import Json, new_app
from search.errors import IndexUnavailableError
from search.index.layout import DEFAULT_INDEX, current_release
from search.terminal import note, print_json, run

app = new_app("Build, check, compare and publish docbudget indexes.")

Index = Annotated[Path, typer.Option(help="The index's folder.")]


class Check(StrEnum):
    NO_PUBLIC_LINK = "no_public_link"
    NO_DESCRIPTION = "no_description"
    UNKNOWN_ERROR = "unknown_error"
    BROKEN_LINK = "broken_link"


@app.command()
def build(
    sources: Annotated[list[Path] | None, typer.Argument(help="Files or folders; else the config's.")] = None,
    config: Annotated[Path | None, typer.Option(help="A docbudget.toml.")] = None,
    out: Index = DEFAULT_INDEX,
    base_url: Annotated[str | None, typer.Option(help="Where the sources are published.")] = None,
    site: Annotated[
        str | None, typer.Option(help="mkdocs, docusaurus, vitepress, hugo, mintlify or github.")
    ] = None,
    language: Annotated[str | None, typer.Option(help="The language of every page, such as fr.")] = None,
    encoding: Annotated[str | None, typer.Option(help="o200k_base (the default) or cl100k_base.")] = None,
    strict: Annotated[bool, typer.Option("--strict", help="Fail on warnings.")] = False,
    verbose: Annotated[bool, typer.Option("--verbose", help="List the files passed over, and why.")] = False,
    as_json: Json = False,
) -> None:
    """Build an index, and replace the old one atomically.

    Example: python -m indexer build docs/ openapi.yaml --base-url https://docs.example.com/
    """
    from indexer.build import build
    from indexer.config import load_config

    flags = {"base_url": base_url, "site": site, "language": language, "encoding": encoding}
    settings, listed = load_config(config, sources or [], **flags)
    with _progress() as progress:
        report = build(settings, listed, out, strict=strict, progress=progress)
    for warning in report.warnings:
        note(f"warning: {warning}")
    for path, reason in report.passed_over.items() if verbose else ():
        note(f"passed over: {path}: {reason}")
    if as_json:
        print_json(report)
        return
    counts = ", ".join(f"{count:,} {kind}{'s' * (count != 1)}" for kind, count in report.counts.items())
    hint = " (--verbose lists them)" if report.passed_over and not verbose else ""
    print(f"Indexed {counts} into {out} in {report.seconds:.1f} s.")
    print(
        f"Files: {report.files:,} indexed ({report.reused:,} unchanged), "
        f"{len(report.passed_over):,} passed over{hint}. Warnings: {len(report.warnings):,}."
    )


@app.command()
def check(
    folder: Annotated[str | None, typer.Argument(hidden=True)] = None,
    index: Annotated[str, typer.Option(help="A built or published folder, or s3://….")] = str(DEFAULT_INDEX),
    ignore: Annotated[list[Check] | None, typer.Option(help="Leave this check out.")] = None,
    as_json: Json = False,
) -> None:
    """Verify the checksums, then list what would hurt search. Exits 1 on any finding.

    Example: python -m indexer check --ignore broken_link
    """
    from indexer.check import findings
    from search.index.location import Location

    try:
        snapshot = Location(folder or index).open()
    except IndexUnavailableError as error:
        if as_json:
            print_json({"ok": False, "findings": [{"check": "checksums", "file": "", "message": str(error)}]})
        raise
    found = [each for each in findings(snapshot) if each.check not in (ignore or ())]
    if as_json:
        print_json({"ok": not found, "id": snapshot.manifest.id, "findings": found})
    else:
        for each in found:
            print(f"{each.check}: {each.file}: {each.message}")
        print(f"Index {snapshot.manifest.id}: checksums hold. Findings: {len(found)}.")
    raise typer.Exit(bool(found))


@app.command()
def diff(
    old: Annotated[str, typer.Argument(help="A built or published folder, or s3://….")],
    new: Annotated[str, typer.Argument(help="The same, for the later index.")],
    fail_on_removed: Annotated[bool, typer.Option("--fail-on-removed", help="Exit 1 on a removal.")] = False,
    as_json: Json = False,
) -> None:
    """List the operations, errors and pages that were added, removed and changed.

    Example: python -m indexer diff s3://docs/index .docbudget --fail-on-removed
    """
    from indexer.diff import differences
    from search.index.location import Location

    groups = differences(Location(old).open(), Location(new).open())
    if as_json:
        print_json(groups)
    for group, changes in () if as_json else groups.items():
        print(f"{group}: " + ", ".join(f"{len(names)} {how}" for how, names in vars(changes).items()))
        for how, names in vars(changes).items():
            print("".join(f"  {how} {name}\n" for name in names), end="")
    if fail_on_removed and (removed := sum(len(changes.removed) for changes in groups.values())):
        note(f"error: {removed} removed, and --fail-on-removed is set.")
        raise typer.Exit(1)


@app.command()
def publish(
    destination: Annotated[str, typer.Argument(help="A folder, or s3://bucket/prefix.")],
    index: Index = DEFAULT_INDEX,
    release: Annotated[str | None, typer.Option(help="Make this earlier release current instead.")] = None,
    list_only: Annotated[bool, typer.Option("--list", help="Only list what is published there.")] = False,
    as_json: Json = False,
) -> None:
    """Put the index, as one checksummed artifact, where servers follow it.

    Example: python -m indexer publish s3://docs/index
    """
    from search.index.store import Store

    store = Store(destination)
    if list_only:
        current, history = store.current(), store.history()
        if as_json:
            print_json({"current": current.id, "releases": history})
        for each in () if as_json else history:
            print(f"{each.id}  {each.published}{'  current' * (each.id == current.id)}")
        return
    publication = store.make_current(release) if release else store.publish(current_release(index))
    if as_json:
        print_json(publication)
    else:
        print(f"Release {publication.id} is current at {destination}.")


@contextmanager
def _progress() -> Iterator[Callable[[int, int], None]]:
    """A bar on a terminal, and a few plain lines in a pipeline's log."""
    if not sys.stderr.isatty():
        yield _log_progress
        return
    from rich.console import Console
    from rich.progress import Progress

    with Progress(console=Console(stderr=True), transient=True) as bar:
        task = bar.add_task("Reading", total=None)
        yield lambda done, total: bar.update(task, completed=done, total=total)


def _log_progress(done: int, total: int) -> None:
    if done % 1000 == 0 or done == total:
        note(f"Read {done:,} of {total:,} files")


def main() -> None:
    run(app)
