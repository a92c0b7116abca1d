"""Every verb under one help, in the order in which a new user needs them."""

import re
from collections.abc import Callable
from inspect import getdoc

import typer

from docbudget import reading
from docbudget.adding import add
from docbudget.comparing import diff
from docbudget.fetching import fetch
from docbudget.skill import skill
from docbudget.watching import serve
from indexer import cli as indexer
from search.cli import commands as search
from search.cli import querying
from search.console import new_app

app = new_app(
    """Documentation search for coding agents, within a token budget.

    \b
      docbudget build .
      docbudget connect claude-code --write

    \b
    For a live site, in place of the first:
      docbudget fetch https://docs.example.com/ && docbudget build

    \b
    For the libraries that a project depends on, as they are installed:
      docbudget add && docbudget build
    """
)


def query(context: typer.Context) -> None:
    """Search, and print at most the budget."""
    querying.query(context.args, "docbudget query")


def read(context: typer.Context) -> None:
    """Read on from a link that a search gave."""
    reading.read(context.args)


_PANELS = {
    "Start": ("add", "fetch", "build", "connect", "skill"),
    "Look up": ("query", "read"),
    "Serve": ("serve", "stdio", "catalogue", "misses"),
    "Pipeline": ("check", "eval", "diff", "publish"),
}
_VERBS: dict[str, Callable[..., object]] = {
    each.name or each.callback.__name__: each.callback
    for each in (*indexer.app.registered_commands, *search.app.registered_commands)
    if each.callback
} | {each.__name__: each for each in (add, fetch, skill, serve, query, read, diff)}

for panel, names in _PANELS.items():
    for name in names:
        parses_itself = _VERBS[name] in (query, read)
        app.command(
            name,
            help=re.sub(r"python -m (?:indexer|search)", "docbudget", getdoc(_VERBS[name]) or ""),
            rich_help_panel=panel,
            add_help_option=not parses_itself,
            context_settings={"ignore_unknown_options": parses_itself, "allow_extra_args": parses_itself},
        )(_VERBS[name])
for group in search.app.registered_groups:
    if group.typer_instance:
        app.add_typer(group.typer_instance, name=group.name, rich_help_panel="Serve")
