"""`add`."""

import os
import shlex
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from search.console import Json
from search.errors import InputError
from search.terminal import note, print_json, show

if TYPE_CHECKING:
    from indexer.code.package import Package


def add(
    packages: Annotated[
        list[str] | None,
        typer.Argument(help="Each as pypi:NAME or npm:NAME.", show_default="the project's dependencies"),
    ] = None,
    dev: Annotated[bool, typer.Option("--dev", help="Add the development dependencies too.")] = False,
    environment: Annotated[
        Path | None,
        typer.Option(help="The project's Python environment.", show_default="VIRTUAL_ENV or .venv"),
    ] = None,
    config: Annotated[Path, typer.Option(help="The file that lists the sources.")] = Path("docbudget.toml"),
    as_json: Json = False,
) -> None:
    """Add installed packages to docbudget.toml. Each build reads the version that is installed then.

    Example: docbudget add && docbudget build
    """
    from indexer.fetch.config_file import ConfigFile

    listing = ConfigFile(config)
    wanted, others = (packages, []) if packages else _dependencies(Path(), dev)
    installed, warnings = _installed(wanted, environment, needs_all=bool(packages))
    project = Path(os.path.relpath(Path.cwd(), config.parent)).as_posix()
    new = listing.add_packages({each.id: each.name for each in installed.values()}, project)
    fetches = [_fetch_command(each) for each in installed.values() if each.docs_url and each.id in new]
    for warning in warnings:
        note(f"warning: {warning}")
    if as_json:
        versions = {each.id: each.version for each in installed.values()}
        print_json({"added": new, "installed": versions, "fetch": fetches, "warnings": warnings})
        return
    for each in installed.values():
        show(f"{'Added' if each.id in new else 'Already listed:'} {each.id} {each.version}")
    if others:
        show(f"Left out, for development or optional (--dev adds them): {', '.join(others)}")
    _show_next_steps(fetches, config, environment)


def _installed(
    wanted: list[str], environment: Path | None, *, needs_all: bool
) -> tuple[dict[str, "Package"], list[str]]:
    """By their ids, and the warnings that finding them gave."""
    from indexer.discovery.packages import find_package

    found = [find_package(each, Path(), environment) for each in dict.fromkeys(wanted)]
    warnings = [warning for _, warning in found if warning]
    installed = {package.id: package for package, _ in found if package}
    if not installed or (needs_all and any(package is None for package, _ in found)):
        raise InputError("\n".join(warnings), "Nothing was added. Install it, and run this again.")
    return installed, warnings


def _show_next_steps(fetches: list[str], config: Path, environment: Path | None) -> None:
    if fetches:
        show("To add their guides too, from the network:")
    for command in fetches:
        show(f"  {command}")
    flags = [f"--config={config}"] if config != Path("docbudget.toml") else []
    flags += [f"--environment={environment}"] if environment else []
    show(f"Next: {shlex.join(['docbudget', 'build', *flags])}")


def _dependencies(project: Path, with_development: bool) -> tuple[list[str], list[str]]:
    """Those to add, and those that are left out. An application may state all of them for development."""
    from indexer.code.languages import LANGUAGES, is_package

    wanted: list[str] = []
    others: list[str] = []
    for registry, language in LANGUAGES.items():
        runtime, development = language.dependencies(project)
        if with_development or not runtime:
            runtime, development = [*runtime, *development], []
        wanted += filter(is_package, (f"{registry}:{each}" for each in runtime))
        others += development
    if not wanted:
        raise InputError(
            "No pyproject.toml, requirements.txt or package.json here states a dependency.",
            "Run this in the project's folder, or name packages: docbudget add pypi:NAME npm:NAME",
        )
    return wanted, others


def _fetch_command(package: "Package") -> str:
    return shlex.join(["docbudget", "fetch", package.docs_url, "--name", package.name])
