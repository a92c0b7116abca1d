"""An answer as the playground shows it: with its page, its costs, and the reasons for each excerpt."""

from dataclasses import asdict
from typing import Any

from search import weights
from search.docsearch import Engine
from search.evaluation.diagnosis import Inquest
from search.index.model import EntryNumber
from search.index.snapshot import Snapshot
from search.pack.answer import Answer
from search.query.cursor import earlier_budgets, next_cursor
from search.query.request import Request
from search.rank.ranking import Ranking
from search.text.analysis import analyzer, is_unspaced, term_id, tokenize

Facts = dict[str, Any]


def explained_answer(engine: Engine, request: Request, budget: int, missing_link: str) -> Facts:
    snapshot, usable = engine.snapshot, engine.usable(budget)
    answer, _ = engine.answer(request, usable)
    earlier = earlier_budgets(request, snapshot.manifest.id, "markdown")
    # A later page is ranked without what came before it, so its own best is not the search's.
    whole = engine.rank(request)[1] if earlier else answer.ranking
    ranking = answer.ranking
    return {
        "text": answer.text,
        "tokens": answer.tokens,
        "budget": budget,
        "caveat": answer.caveat,
        "hint": answer.hint,
        "excerpts": _excerpts(snapshot, answer, ranking, whole) if ranking and whole else [],
        "more": _leads(snapshot, answer),
        "page": len(earlier) + 1,
        "previous": next_cursor(request, snapshot.manifest.id, "markdown", earlier[:-1])
        if earlier[1:]
        else "",
        "cursor": answer.cursor,
        "spent": _spent(answer, snapshot),
        "matches": _matching_words(snapshot, answer.text, ranking) if ranking else [],
        # Without the build's list of files left out, which names pages that readers must not see.
        "whyNot": asdict(Inquest(engine, request, usable).about_link(missing_link)) if missing_link else None,
    }


def _excerpts(snapshot: Snapshot, answer: Answer, ranking: Ranking, whole: Ranking) -> list[Facts]:
    explained = []
    for excerpt, candidate in zip(answer.excerpts, answer.shown, strict=True):
        entry, finder = ranking.found.entry(candidate), ranking.finder(candidate)
        explained.append(
            {
                **asdict(excerpt),
                **_identity(snapshot, entry),
                **_standing(snapshot, whole, entry),
                **ranking.shares(candidate)._asdict(),
                "foundBy": finder.text if finder.is_guess else "",
                "tokens": snapshot.counter.count(f"## {excerpt.title}\n{excerpt.url}\n{excerpt.text}"),
            }
        )
    return explained


def _leads(snapshot: Snapshot, answer: Answer) -> list[Facts]:
    return [
        {**asdict(lead), **_identity(snapshot, entry)}
        for lead, entry in zip(answer.more, answer.leads, strict=True)
    ]


def _identity(snapshot: Snapshot, entry: EntryNumber) -> Facts:
    """A link alone may stand for several entries, and the answer may have shortened it and the title."""
    head, manifest = snapshot.head(entry), snapshot.manifest
    origin = [head.source if manifest.sources[1:] else "", head.version if manifest.versions[1:] else ""]
    return {
        "kind": head.kind,
        "origin": " ".join(filter(None, origin)),
        "read": {"url": head.url, "title": head.title, "source": head.source, "version": head.version},
    }


def _standing(snapshot: Snapshot, ranking: Ranking, entry: EntryNumber) -> Facts:
    """Empty for an entry that only a later page's wider search considers."""
    for rank, candidate in enumerate(ranking.order, start=1):
        if ranking.found.entry(candidate) == entry:
            pin = _pin(snapshot, ranking, entry) if candidate in ranking.pinned else ""
            return {"rank": rank, "relevance": float(ranking.relevance[candidate]), "pin": pin}
    return {}


def _pin(snapshot: Snapshot, ranking: Ranking, entry: EntryNumber) -> str:
    is_listed = ranking.query.mentions.listed.get(entry, 0) >= weights.PINNED_QUESTION
    return "owner" if is_listed and snapshot.head(entry).pinned_for else "named"


def _spent(answer: Answer, snapshot: Snapshot) -> dict[str, int]:
    count = snapshot.counter.count
    parts = {
        "text": sum(count(each.text) for each in answer.excerpts),
        "titles": sum(count(f"## {each.title}\n") for each in answer.excerpts),
        "links": sum(count(f"{each.url}\n") for each in answer.excerpts),
    }
    rest = answer.tokens - sum(parts.values())
    # With nothing else in the answer, the rest is what joins the excerpts.
    if answer.notice or answer.more or answer.cursor:
        return {**parts, "notice": rest}
    return {**parts, "text": parts["text"] + rest, "notice": 0}


def _matching_words(snapshot: Snapshot, text: str, ranking: Ranking) -> list[str]:
    terms = {term for each in ranking.phrasings for term in each.evidence.query.concepts.terms}
    found: set[str] = set()
    for token in set(tokenize(text)):
        if is_unspaced(token):
            found.update(pair for at in range(len(token)) if term_id(pair := token[at : at + 2]) in terms)
        elif any(
            terms.intersection(analyzer(each).term_ids([token])) for each in snapshot.manifest.languages
        ):
            found.add(token)
    return sorted(found, key=lambda word: (-len(word), word))
