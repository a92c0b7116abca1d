"""What operations and tools have in common."""

import re

from indexer.markup.description import description
from indexer.pieces import NO_DESCRIPTION, prose
from search.index.analysis import split_identifier
from search.index.model import Form, Piece

DEPRECATED_WEIGHT = 0.55
_VERBS = frozenset(
    """add api cancel check create delete describe fetch find get list patch post put query read
    remove retrieve run search set start stop update write a all an the""".split()  # noqa: SIM905
)


def opening(summary: str, details: object, *, deprecated: bool = False) -> list[Piece]:
    """The summary, or failing that the description's first sentence, then the description."""
    pieces = description(details)
    repeats_summary = pieces and pieces[0].text.rstrip(".").lower() == summary.rstrip(".").lower()
    if summary and not repeats_summary:
        pieces = prose(summary) + pieces
    if not pieces or pieces[0].form != Form.LINE:
        pieces.insert(0, NO_DESCRIPTION)
    if deprecated:
        pieces[0] = Piece(f"Deprecated. {pieces[0].text}")
    return pieces


def listing(label: str, values: list[str]) -> list[Piece]:
    return prose(f"{label}: {', '.join(values)}") if values else []


def domain_of(name: str) -> str:
    """`deployment` for `deployment_create` and for `list-deployments`."""
    words = [word.lower() for word in split_identifier(re.sub(r"\W", "_", name))] or [name]
    noun = next((word for word in words if word not in _VERBS), words[0])
    if noun == words[0]:
        return noun
    return re.sub(r"ies$", "y", re.sub(r"(?<=x)es$|(?<=ch)es$|(?<![su])(?<!ie)s$", "", noun))
