"""What an answer says besides its excerpts."""

from search.index.snapshot import Snapshot
from search.pack.answer import Answer
from search.pack.formats import Format
from search.query.interpretation import Interpretation
from search.query.request import MIN_BUDGET, Request

_CORRECTIONS_TOKENS = 30
_ADVICE_TOKENS = 60


def corrections(query: Interpretation, snapshot: Snapshot) -> str:
    changes = ", ".join(f"{typed} → {meant}" for typed, meant in query.concepts.corrections.items())
    return f"Corrected: {snapshot.counter.clip(changes, _CORRECTIONS_TOKENS)}." if changes else ""


def caveats(request: Request, query: Interpretation, snapshot: Snapshot, has_quotation: bool) -> str:
    """Why the excerpts may not be what was asked for."""
    said = [corrections(query, snapshot)]
    unknown = [query.mentions.unknown_route] if query.mentions.unknown_route else query.concepts.unknown
    if unknown and not query.mentions.pinned:
        is_a_name = query.mentions.unknown_route or unknown == [request.query]
        near = snapshot.names.near(unknown[0], 2) if is_a_name else []
        text = f"Not found: {', '.join(unknown)}.{' Near names: ' + ', '.join(near) + '.' if near else ''}"
        said.append(snapshot.counter.clip(text, _CORRECTIONS_TOKENS))
    elif query.phrases and not has_quotation and not query.mentions.pinned:
        said.append("Nothing holds that exact phrase.")
    return " ".join(filter(None, said))


def no_match(
    request: Request, query: Interpretation, snapshot: Snapshot, budget: int, form: Format
) -> Answer:
    """Says what to try, within the smallest budget."""
    advice = query.scope.obstacle
    if not advice and not query.concepts.typed and any(map(str.isalpha, request.query)):
        advice = "Try other words: these are too common to be indexed."
    if not advice:
        is_filtered = request.kind or request.language or request.version
        near = snapshot.names.near(request.query)
        advice = (
            "Try without the filters, or other words."
            if is_filtered
            else "Try other words, an error code or METHOD /path."
        )
        advice += f" Near names: {', '.join(near)}." if near else ""
    counter, room = snapshot.counter, _ADVICE_TOKENS
    while True:
        notice = f"No match. {counter.clip(advice, room)}"
        text = form.render([], notice)
        if (tokens := counter.count(text)) <= min(budget, MIN_BUDGET):
            return Answer(text, tokens, [], notice)
        room -= 5
