"""What `query --explain` prints."""

import math

from search.index.snapshot import Snapshot
from search.pack.answer import Answer
from search.query.concepts import Concept, idf, importance, topicality
from search.query.interpretation import Interpretation
from search.query.variants import Kinship
from search.rank.candidates import Candidate
from search.rank.ranking import Ranking

_QUOTED_TOKENS = 12


def explanation(answer: Answer, query: Interpretation, snapshot: Snapshot, budget: int) -> str:
    guesses = [each.evidence.query for each in answer.ranking.phrasings[1:]] if answer.ranking else []
    lines = [f"Terms searched (query read as {query.concepts.language}):", *_phrasing_lines(query, snapshot)]
    for guess in guesses:
        lines += [f"Terms of the alternative {guess.text!r}:", *_phrasing_lines(guess, snapshot)]
    lines += [f"Kept to: {', '.join(query.within)}"] if query.within else []
    lines += [f"Samples in: {query.code_language}"] if query.code_language else []
    lines.append(f"Excerpts ({answer.tokens} of {budget} tokens; the best match scores 1):")
    for at in range(len(answer.excerpts)):
        lines += _excerpt_lines(answer, at, snapshot)
    lines.append("Left out for lack of room:")
    missed = [f"  {cost} tokens of {snapshot.head(entry).title}" for entry, cost in answer.missed]
    return "\n".join(lines + (missed or ["  nothing"]))


def _phrasing_lines(phrasing: Interpretation, snapshot: Snapshot) -> list[str]:
    spellings = snapshot.vocabulary.spellings_of(phrasing.concepts.terms)
    return [
        *([_concept_line(each, spellings, snapshot) for each in phrasing.concepts.found] or ["  none"]),
        *(f"Phrase: {phrase!r}" for phrase in phrasing.phrases),
        *(f"Named outright: {snapshot.head(entry).title}" for entry in phrasing.mentions.pinned),
    ]


def _excerpt_lines(answer: Answer, at: int, snapshot: Snapshot) -> list[str]:
    assert answer.ranking
    ranking, excerpt, candidate, count = (
        answer.ranking,
        answer.excerpts[at],
        answer.shown[at],
        snapshot.counter.count,
    )
    header, text = count(f"## {excerpt.title}\n{excerpt.url}\n"), count(excerpt.text)
    shares = ranking.shares(candidate)
    signals = [f"{name} {share:.0%}" for name, share in shares.evidence.items()]
    priors = [f"{name} ×{factor:.2f}" for name, factor in shares.priors.items()]
    votes = ", ".join(
        f"{each.text!r} {each.votes[candidate]:.2f} × {each.say:.2f}" for each in ranking.phrasings
    )
    found_by = f"    found by {ranking.finder(candidate).text!r}; each phrasing's score × its say: {votes}"
    cost = f"cost {header + text} ({header} header + {text} text)"
    return [
        f"  score {ranking.relevance[candidate]:.2f}  {cost}  {excerpt.title}",
        *([found_by] if len(ranking.phrasings) > 1 else []),
        f"    {_best_piece(ranking, candidate, snapshot)}",
        f"    {', '.join([*signals, *priors])}",
        f"    {_how_packed(answer, at)}",
    ]


def _best_piece(ranking: Ranking, candidate: Candidate, snapshot: Snapshot) -> str:
    """The one whose score is the entry's, and which the shares are of."""
    scores, found = ranking.finder(candidate).scores, ranking.found
    best = int(found.pieces[scores.best_piece(candidate)])
    text = snapshot.counter.clip(" ".join(snapshot.read_pieces([best])[best][0].split()), _QUOTED_TOKENS)
    score, factor = scores.of_entries[candidate], math.prod(ranking.shares(candidate).priors.values())
    return f"best piece {score:.2f} = evidence {score / factor:.2f} × priors {factor:.2f}: {text!r}"


def _how_packed(answer: Answer, at: int) -> str:
    draft = answer.drafts[at]
    if sureness := answer.sureness.get(answer.shown[at]):
        return f"packed whole, with sureness {sureness:.2f}"
    worth = draft.material.worth_of_pieces[list(draft.pieces)]
    return (
        f"packed by worth: {len(draft.pieces)} of {len(draft.material.numbers)} pieces, "
        f"worth {worth.max():.2f} down to {worth.min():.2f}"
    )


def _concept_line(concept: Concept, spellings: dict[int, str], snapshot: Snapshot) -> str:
    others = [
        f"{spellings[term]} ×{kinship.weight:g}"
        for term, (kinship, _) in concept.variants.items()
        if kinship is not Kinship.EXACT and term in spellings
    ]
    factors = (
        f"weight {concept.weight:.2g} × idf {idf(concept.frequency, snapshot.postings.size):.2f} "
        f"× topicality {topicality(concept, snapshot):.2f}"
    )
    return (
        f"  {concept.word}: importance {importance(concept, snapshot):.2f} = {factors}, "
        f"in {concept.frequency} of {snapshot.postings.size} passages"
        + (f"; also {', '.join(others)}" if others else "")
    )
