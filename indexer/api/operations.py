"""What operations and tools have in common."""

import re

from search.index.model import Form, Piece
from search.text.analysis import split_identifier

_RISKS = {"GET": "read", "HEAD": "read", "OPTIONS": "read", "QUERY": "read", "DELETE": "destructive"}
# Bulk deletions take a body, so they are often a POST.
_DESTROYS = re.compile(
    r"(?:(?:bulk|batch|permanently)\W)?(?:(?:delete|remove|purge|destroy)s?|supprime[rz]?|elimina(?:re)?)\b",
    re.I,
)
_VERBS = frozenset(
    """add api cancel check create delete describe fetch find get list patch post put query read
    remove retrieve run search set start stop update write a all an the""".split()  # noqa: SIM905
)


def summarised(summary: str, prose: list[Piece]) -> tuple[str, list[Piece]]:
    """The summary, or failing that the first sentence; and the prose that it leaves."""
    opening = prose[0].text if prose and prose[0].form == Form.LINE else None
    if opening is None or (summary and sentence_key(summary) != sentence_key(opening)):
        return summary, prose
    return opening, without(prose, {0})


def sentence_key(sentence: str) -> str:
    return sentence.strip(". ").lower()


def without(prose: list[Piece], positions: set[int]) -> list[Piece]:
    """Prose less some pieces. Their groups shrink, or go if they opened them."""
    kept = []
    opens_line = False
    for at, piece in enumerate(prose):
        if at in positions:
            opens_line |= piece.form == Form.LINE
            continue
        if opens_line and piece.form == Form.CONTINUATION:
            piece = piece._replace(text=piece.text.lstrip(), form=Form.LINE)
        sizes = (sum(each not in positions for each in range(at, at + group.size)) for group in piece.opens)
        opens = tuple(group._replace(size=size) for group, size in zip(piece.opens, sizes, strict=True))
        kept.append(piece._replace(opens=opens) if opens else piece)
        opens_line = False
    return kept


def risk_of(method: str, summary: str) -> str:
    return _RISKS.get(method) or ("destructive" if _DESTROYS.match(summary) else "write")


def risk_of_name(name: str, summary: str) -> str:
    """For `deleteIssue` and `issueDelete` alike. Empty when neither the name nor the summary tells."""
    return "destructive" if any(map(_DESTROYS.match, [*split_identifier(name), summary])) else ""


def domain_of(name: str) -> str:
    """`deployment` for `deployment_create` and for `list-deployments`."""
    words = [word.lower() for word in split_identifier(re.sub(r"\W", "_", name))] or [name]
    noun = next((word for word in words if word not in _VERBS), words[0])
    if noun == words[0]:
        return noun
    return re.sub(r"ies$", "y", re.sub(r"(?<=x)es$|(?<=ch)es$|(?<![su])(?<!ie)s$", "", noun))
