"""`python -m search`. Each command imports what it needs when it runs, so that a query starts fast."""

from search.cli import searching, serving, tokens
from search.cli.clients import connect
from search.console import new_app, run

app = new_app("Search a docbudget index, or serve it to agents.")
# A query such as `--dry-run` is text, not an option.
app.command(context_settings={"ignore_unknown_options": True})(searching.query)
app.command("eval")(searching.evaluate)
app.command()(serving.serve)
app.command()(serving.stdio)
app.command()(serving.catalogue)
app.command()(serving.misses)
app.command()(connect)
app.add_typer(tokens.app, name="token")


def main() -> None:
    run(app)
