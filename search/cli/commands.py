"""The commands. Each imports what it needs when it runs, so that none pays for the server's libraries."""

import typer

from search.cli import credentials, querying, serving
from search.cli.clients import connect
from search.cli.evaluating import evaluate
from search.cli.missing import misses
from search.console import new_app

app = new_app("Search a docbudget index, or serve it to agents.")


@app.command(
    context_settings={"ignore_unknown_options": True, "allow_extra_args": True}, add_help_option=False
)
def query(context: typer.Context) -> None:
    """Search, and print at most the budget."""
    querying.query(context.args)


app.command("eval")(evaluate)
app.command()(serving.serve)
app.command()(serving.stdio)
app.command()(serving.catalogue)
app.command()(misses)
app.command()(connect)
app.add_typer(credentials.app, name="token")
