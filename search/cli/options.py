"""The options that several commands take."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

if TYPE_CHECKING:
    from search.server.settings import Settings

_INDEX_HELP = "A built or published folder, or s3://bucket/prefix."

Index = Annotated[str, typer.Option(envvar="DOCBUDGET_INDEX", help=_INDEX_HELP)]
ServedIndex = Annotated[str | None, typer.Option(help=_INDEX_HELP, show_default=".docbudget")]
Config = Annotated[
    Path | None,
    typer.Option(envvar="DOCBUDGET_CONFIG", help="Read its server table.", show_default="docbudget.toml"),
]
Profile = Annotated[str | None, typer.Option(help="essential, full or research.")]
Headroom = Annotated[float | None, typer.Option(help="Divide every budget by this, from 1 to 2.")]


def settings(config: Path | None, **flags: Any) -> "Settings":
    from search.server.settings import load_settings

    here = Path("docbudget.toml")
    return load_settings(config or (here if here.is_file() else None), **flags)
