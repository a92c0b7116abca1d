"""What an answer says besides its excerpts."""

from search.index.snapshot import Snapshot
from search.pack.answer import Answer
from search.pack.formats import Content, Format
from search.query.filters import is_same_version
from search.query.interpretation import Interpretation
from search.query.request import MIN_BUDGET, Request, echo
from search.rank.doubt import absent_terms, finds_nothing_close
from search.rank.ranking import Ranking
from search.terminal import printable

_NAMES_TOKENS = 30
_MOST_NEAR = 2
_CAVEATS_SHARE = 0.45
_ADVICE_TOKENS = 60


def corrections(query: Interpretation, snapshot: Snapshot) -> str:
    changes = ", ".join(f"{typed} → {meant}" for typed, meant in query.concepts.corrections.items())
    return f"Corrected: {snapshot.counter.clip(changes, _NAMES_TOKENS)}." if changes else ""


def caveats(request: Request, ranking: Ranking, snapshot: Snapshot, budget: int) -> str:
    """Why the excerpts may not be what was asked for."""
    query, clip = ranking.query, snapshot.counter.clip
    said = [corrections(query, snapshot)]
    if route := query.mentions.unknown_route:
        near = ", ".join(query.mentions.nearest_routes[:_MOST_NEAR])
        said.append(f"Not found: {clip(route, _NAMES_TOKENS)}.")
        said.append(near and clip(f"Nearest routes: {near}.", _NAMES_TOKENS))
    elif absent := absent_terms(ranking):
        near = ", ".join(snapshot.names.near(absent[0], _MOST_NEAR) if absent == [query.text] else [])
        said.append(
            clip(f"Not found: {', '.join(absent)}.{f' Near names: {near}.' if near else ''}", _NAMES_TOKENS)
        )
    elif finds_nothing_close(ranking):
        said.append("Not found: no passage is close to any of these phrasings.")
    elif query.phrases and not ranking.phrasings[0].evidence.quoted and not query.mentions.pinned:
        said.append("Nothing holds that exact phrase.")
    if query.lacking:
        said.append(f"Nothing in {', '.join(query.lacking)} is close; these are from other products.")
    said.append(_unstated_version(request.version, ranking, snapshot))
    text = " ".join(filter(None, said))
    return text and clip(printable(text, ""), int(budget * _CAVEATS_SHARE))


def _unstated_version(asked: str, ranking: Ranking, snapshot: Snapshot) -> str:
    """Pages with no version pass for every version, which the caller must not take for a promise."""
    if not asked:
        return ""
    product = snapshot.label(ranking.found.entry(ranking.order[0])).source
    stated = snapshot.versions_by_source[product]
    if any(is_same_version(each, asked) for each in stated):
        return ""
    whose = f"The docs of {product}" if product else "These docs"
    if not stated:
        return f"{whose} state no version, and may not hold for {echo(asked)}."
    return f"{whose} have no version {echo(asked)}, only {', '.join(stated)}."


def no_match(
    request: Request, query: Interpretation, snapshot: Snapshot, budget: int, answer_format: Format
) -> Answer:
    """Says what to try, within the smallest budget."""
    advice = query.filters.obstacle
    if request.cursor:
        advice = "Nothing more was found. Try other words."
    if not advice and not query.concepts.typed and any(map(str.isalpha, request.query)):
        advice = "Try other words: these are too common to be indexed."
    if not advice:
        is_filtered = request.kind or request.language or request.version or request.source
        near = snapshot.names.near(request.query)
        advice = (
            "Try without the filters, or other words."
            if is_filtered
            else "Try other words, an error code or METHOD /path."
        )
        advice += f" Near names: {', '.join(near)}." if near else ""
        if absent := query.mentions.unknown_route or ", ".join(query.concepts.unknown):
            advice += f" Not found: {absent}."
    counter, room = snapshot.counter, _ADVICE_TOKENS
    while True:
        notice = f"No match. {counter.clip(printable(advice, ''), room)}"
        text = answer_format.render(Content(caveat=notice))
        if (tokens := counter.count(text)) <= min(budget, MIN_BUDGET):
            return Answer(caveat=notice, text=text, tokens=tokens)
        room -= 5
