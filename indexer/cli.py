"""`python -m indexer`: the commands of a release pipeline."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated

import typer

from search.console import Json, new_app, note, print_json, run
from search.index.layout import DEFAULT_INDEX

app = new_app("Build, check, compare and publish docbudget indexes.")

Index = Annotated[Path, typer.Option(help="The index's folder.")]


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
        f"Files: {report.files:,} indexed ({report.reused:,} unchanged), {len(report.passed_over):,} passed over{hint}. "
        f"Warnings: {len(report.warnings):,}."
    )


@contextmanager
def _progress() -> Iterator[Callable[[int, int], None]]:
    """A bar on a terminal, and a few plain lines in a pipeline's log."""
    if not sys.stderr.isatty():
        yield (
            lambda done, total: (
                note(f"Read {done:,} of {total:,} files") if done % 1000 == 0 or done == total else None
            )
        )
        return
    from rich.console import Console
    from rich.progress import Progress

    with Progress(console=Console(stderr=True), transient=True) as bar:
        task = bar.add_task("Reading", total=None)
        yield lambda done, total: bar.update(task, completed=done, total=total)


def main() -> None:
    run(app)
