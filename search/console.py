"""The typer set-up that the two command lines share."""

from typing import Annotated

import typer

Json = Annotated[bool, typer.Option("--json", help="Print one JSON object.")]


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


def version() -> str:
    from importlib.metadata import version

    return version("docbudget")


def _print_version(asked: bool) -> None:
    if asked:
        print(f"docbudget {version()}")
        raise typer.Exit
