"""What `query --explain` prints."""

from search.index.snapshot import Snapshot
from search.pack.answer import Answer
from search.query.concepts import Concept, importance
from search.query.interpretation import Interpretation
from search.query.variants import Kinship


def explanation(answer: Answer, query: Interpretation, snapshot: Snapshot, budget: int) -> str:
    count, concepts = snapshot.counter.count, query.concepts
    spellings = snapshot.vocabulary.spellings_of(concepts.terms)
    lines = [f"Terms searched (query read as {concepts.language}):"]
    lines += [_concept_line(each, spellings, snapshot) for each in concepts.found] or ["  none"]
    lines += [f"Phrase: {phrase!r}" for phrase in query.phrases]
    lines += [f"Named outright: {snapshot.head(entry).title}" for entry in query.mentions.pinned]
    lines += [f"Samples in: {query.code_language}"] if query.code_language else []
    lines.append(f"Excerpts ({answer.tokens} of {budget} tokens; the best match scores 1):")
    for excerpt, relevance, shares in zip(answer.excerpts, answer.relevance, answer.shares, strict=True):
        header, text = count(f"## {excerpt.title}\n{excerpt.url}\n"), count(excerpt.text)
        lines.append(
            f"  score {relevance:.2f}  cost {header + text} ({header} header + {text} text)  {excerpt.title}"
        )
        signals = [f"{name} {share:.0%}" for name, share in shares.evidence.items()]
        lines.append(
            "    " + ", ".join([*signals, *(f"{name} ×{each:.2f}" for name, each in shares.priors.items())])
        )
    lines.append("Left out for lack of room:")
    missed = [f"  {cost} tokens of {snapshot.head(entry).title}" for entry, cost in answer.missed]
    return "\n".join(lines + (missed or ["  nothing"]))


def _concept_line(concept: Concept, spellings: dict[int, str], snapshot: Snapshot) -> str:
    others = [
        f"{spellings[term]} ×{kinship.weight:g}"
        for term, (kinship, _) in concept.variants.items()
        if kinship is not Kinship.EXACT and term in spellings
    ]
    return (
        f"  {concept.word}: weight {importance(concept, snapshot):.2f}, in {concept.frequency} passages"
        + (f"; also {', '.join(others)}" if others else "")
    )
