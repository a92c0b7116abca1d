"""`serve`, with `--watch`."""

import inspect
from pathlib import Path
from typing import Annotated, Any

import typer

from search.cli import serving
from search.cli.options import settings
from search.errors import InputError
from search.server.signals import exit_when_told

_Watch = Annotated[bool, typer.Option("--watch", help="Build the index again when a source changes.")]


def serve(*, watch: bool, **flags: Any) -> None:
    """Serve MCP at /mcp, HTTP under /v1/ and the playground at /.

    Example: docbudget serve --watch
    """
    if not watch:
        serving.serve(**flags)
        return
    exit_when_told()
    from docbudget.rebuilding import rebuilding
    from search.releases.location import is_published

    index = settings(flags["config"], index=flags["index"]).index
    if is_published(index):
        raise InputError("--watch builds into a folder, and this index is a published one.", "Pass --index.")
    # The working folder may be removed and made again, and a relative path would stay in the old one.
    flags["index"] = str(Path(index).absolute())
    with rebuilding(Path(index), flags["config"]):
        serving.serve(**flags)


# typer reads the options from the signature: those of `python -m search serve`, and one more.
_served = inspect.signature(serving.serve)
_watch = inspect.Parameter("watch", inspect.Parameter.KEYWORD_ONLY, default=False, annotation=_Watch)
vars(serve)["__signature__"] = _served.replace(parameters=[*_served.parameters.values(), _watch])
serve.__annotations__ = {**serving.serve.__annotations__, "watch": _Watch}
