"""`token new`, `token list` and `token revoke`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from search.cli.options import Config, settings
from search.console import Json
from search.errors import InputError
from search.terminal import note, print_json, show

if TYPE_CHECKING:
    from search.server.personal_tokens import TokenFile, TokenRecord

app = typer.Typer(help="Manage personal tokens.", no_args_is_help=True)

File = Annotated[Path | None, typer.Option(help="The token file.", show_default="docbudget-tokens.json")]


@app.command()
def new(
    name: Annotated[str, typer.Argument(help="Whose it is, or what it is for.")],
    days: Annotated[int, typer.Option(min=1, max=365, help="How long it lasts.")] = 90,
    file: File = None,
    config: Config = None,
    as_json: Json = False,
) -> None:
    """Make a token, and show it this once.

    Example: docbudget token new ci-agent --days 30
    """
    if not name.strip() or not name.isprintable():
        raise InputError("The token's name is empty or not printable.", "Use a name such as ci-agent.")
    record, secret = _token_file(file, config).issue(name, days)
    if as_json:
        print_json({**_shown(record), "token": secret})
        return
    note(f"Token {record.id} for {name} expires on {record.expires:%Y-%m-%d}. It is not shown again.")
    print(secret)


@app.command("list")
def list_tokens(file: File = None, config: Config = None, as_json: Json = False) -> None:
    """List the tokens, without their secrets."""
    token_file = _token_file(file, config)
    records = token_file.records() if token_file.path.exists() else []
    if as_json:
        print_json({"tokens": [_shown(record) for record in records]})
        return
    lines = [f"{each.id}  {each.state:7}  expires {each.expires:%Y-%m-%d}  {each.name}" for each in records]
    for line in lines or [f"No tokens in {token_file.path}."]:
        show(line)


@app.command()
def revoke(
    token: Annotated[str, typer.Argument(help="Its id, or a name to revoke all that have it.")],
    file: File = None,
    config: Config = None,
) -> None:
    """Refuse a token from its next call on."""
    for record in _token_file(file, config).revoke(token):
        show(f"Revoked {record.id} ({record.name}).")


def _token_file(file: Path | None, config: Path | None) -> "TokenFile":
    from search.server.personal_tokens import TokenFile
    from search.server.settings import DEFAULT_TOKENS_FILE

    return TokenFile(Path(settings(config, tokens_file=file).tokens_file or DEFAULT_TOKENS_FILE))


def _shown(record: "TokenRecord") -> dict[str, Any]:
    return {name: getattr(record, name) for name in ("id", "name", "state", "created", "expires")}
