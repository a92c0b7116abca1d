"""What the two command lines share: their set-up, their output and their exit codes."""

import io
import sys
from typing import Annotated

import orjson
import typer

from search.errors import DocBudgetError

Json = Annotated[bool, typer.Option("--json", help="Print one JSON object.")]
_USAGE_CODES = ("invalid_budget", "invalid_kind")


def new_app(description: str) -> typer.Typer:
    app = typer.Typer(
        help=description, no_args_is_help=True, add_completion=False, pretty_exceptions_enable=False
    )

    @app.callback()
    def options(
        version: Annotated[
            bool, typer.Option("--version", callback=_print_version, help="Print the version.")
        ] = False,
    ) -> None: ...

    return app


def run(app: typer.Typer) -> None:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            # Answers are counted as UTF-8 with plain line feeds, whatever the locale.
            stream.reconfigure(encoding="utf-8", errors="replace", newline="\n")
    try:
        app()
    except DocBudgetError as error:
        note(f"error: {error}")
        sys.exit(2 if error.code in _USAGE_CODES else 1)


def note(message: str) -> None:
    print(message, file=sys.stderr)


def print_json(value: object) -> None:
    print(orjson.dumps(value).decode())


def version() -> str:
    from importlib.metadata import version

    return version("docbudget")


def _print_version(asked: bool) -> None:
    if asked:
        print(f"docbudget {version()}")
        raise typer.Exit
