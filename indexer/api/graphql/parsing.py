"""GraphQL's schema language, and introspection results, as syntax trees."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import graphql
from graphql.language import DefinitionNode

from search.errors import InputError


def parse_definitions(text: str, path: Path) -> Sequence[DefinitionNode]:
    if all(line.lstrip().startswith("#") for line in text.splitlines() if line.strip()):
        return ()
    try:
        return graphql.parse(text, no_location=True).definitions
    except graphql.GraphQLError as error:
        line = error.locations[0].line if error.locations else 1
        cause = error.message.removeprefix("Syntax Error: ")[:200]
        raise InputError(f"{path}:{line}: not valid GraphQL: {cause}", "Correct that line.") from error
    except RecursionError:
        raise InputError(f"{path}:1: nested too deeply to be read.", "Flatten it.") from None


def introspected_definitions(schema: Any, path: Path) -> Sequence[DefinitionNode]:
    """`schema` is what the result holds under `__schema`."""
    try:
        text = graphql.print_schema(graphql.build_client_schema({"__schema": schema}, assume_valid=True))
    except (graphql.GraphQLError, TypeError, KeyError, AttributeError, ValueError) as error:
        cause = f"it lacks {error}" if isinstance(error, KeyError) else str(error).partition("\n")[0][:200]
        raise InputError(
            f"{path}:1: not a whole introspection result: {cause.rstrip('.')}.",
            "Save the result of the full introspection query.",
        ) from error
    return parse_definitions(text, path)
