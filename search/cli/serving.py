"""`serve`, `stdio`, and the commands that describe a server."""

from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import orjson
import typer

from search.cli.options import Config, Headroom, Profile, ServedIndex, settings
from search.errors import as_input_error
from search.server.signals import exit_when_told
from search.terminal import printable

if TYPE_CHECKING:
    from search.server.settings import Settings


def serve(
    index: ServedIndex = None,
    host: Annotated[
        str | None, typer.Option(help="The address to listen on.", show_default="127.0.0.1")
    ] = None,
    port: Annotated[int | None, typer.Option(help="The port to listen on.", show_default="8000")] = None,
    config: Config = None,
    workers: Annotated[int | None, typer.Option(help="Processes to serve from.", show_default="1")] = None,
    public: Annotated[
        bool, typer.Option("--public", help="Let anyone call, within the rate limits.")
    ] = False,
    headroom: Headroom = None,
) -> None:
    """Serve MCP at /mcp, HTTP under /v1/ and the playground at /.

    Example: python -m search serve --port 8000
    """
    exit_when_told()
    from search.server import process

    chosen = settings(
        config, index=index, host=host, port=port, workers=workers, public=public or None, headroom=headroom
    )
    process.serve(_with_default_token_file(chosen))


def stdio(
    index: ServedIndex = None, profile: Profile = None, config: Config = None, headroom: Headroom = None
) -> None:
    """Serve MCP on stdin and stdout. `connect` prints a client's set-up for it."""
    exit_when_told()
    from search.server.logs import log_json_to_stderr
    from search.server.service import Service
    from search.server.stdio import serve_stdio

    service = Service(settings(config, index=index, profile=profile, headroom=headroom))
    log_json_to_stderr()
    serve_stdio(service)


def catalogue(
    index: ServedIndex = None,
    profile: Annotated[str | None, typer.Option(help="Only this profile's tools.")] = None,
    config: Config = None,
    out: Annotated[Path | None, typer.Option(help="Write this file instead of stdout.")] = None,
) -> None:
    """Write this server's mcp-tools.json.

    Example: python -m search catalogue --out mcp-tools.json
    """
    from search.releases.location import Location
    from search.tools.catalogue import TOOLS, definition, profile_tools
    from search.tools.resources import listed_resources

    chosen = _with_default_token_file(settings(config, index=index))
    snapshot = Location(chosen.index).open()
    tools = [
        definition(each, snapshot, chosen.meta_prefix, chosen.access())
        for each in (profile_tools(profile, snapshot.manifest) if profile else TOOLS.values())
    ]
    text = orjson.dumps(
        {"tools": tools, "resources": listed_resources(chosen.resource_scheme)}, option=orjson.OPT_INDENT_2
    )
    if out is None:
        print(printable(text.decode()))
        return
    with as_input_error(out, "Choose another path."):
        out.write_bytes(text + b"\n")


def _with_default_token_file(chosen: "Settings") -> "Settings":
    from search.server.settings import DEFAULT_TOKENS_FILE

    is_found = not chosen.tokens_file and not chosen.public and Path(DEFAULT_TOKENS_FILE).exists()
    return replace(chosen, tokens_file=DEFAULT_TOKENS_FILE) if is_found else chosen
