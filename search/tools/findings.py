"""What a search made of its question, beyond the text of its answer: for the log, the metrics and `eval`."""

from dataclasses import dataclass

from search.index.model import EntryNumber
from search.index.snapshot import Snapshot
from search.query.interpretation import Interpretation
from search.query.request import Request
from search.rank.doubt import absent_terms, is_doubtful
from search.rank.ranking import Ranking

# Under this share of its own best score, the query alone would hardly have shown an entry.
_OVERLOOKED = 0.5


@dataclass(frozen=True)
class Rescue:
    """An alternative found the best match, which the query alone did not."""

    alternative: str
    # As an `[[answer]]` takes it.
    url: str
    # The query's words that the entry lacks.
    words: list[str]


@dataclass(frozen=True)
class Findings:
    snapshot: Snapshot
    request: Request
    query: Interpretation
    ranking: Ranking | None
    links: list[str]

    @property
    def not_found(self) -> list[str]:
        """What the answer says that the docs lack."""
        if route := self.query.mentions.unknown_route:
            return [route]
        return absent_terms(self.ranking) if self.ranking else self.query.concepts.unknown

    @property
    def is_doubtful(self) -> bool:
        """Whether it has matches, under a warning that the docs may lack the answer."""
        if self.ranking is None:
            return False
        return bool(self.not_found or self.query.lacking) or is_doubtful(self.ranking)

    @property
    def rescue(self) -> Rescue | None:
        ranking = self.ranking
        if ranking is None or not self.request.alternatives or ranking.pinned:
            return None
        best, own = ranking.order[0], ranking.phrasings[0]
        entry, finder = ranking.found.entry(best), ranking.finder(best)
        words = lacking_words(self.snapshot, self.query, entry)
        holds_none = len(words) >= self.query.concepts.typed
        if finder is own or not words or not (holds_none or own.votes[best] < _OVERLOOKED):
            return None
        head = self.snapshot.head(entry)
        # An operation or an error may share its link, but not its name.
        return Rescue(finder.text, head.url if head.kind == "resource" else head.name, words)


def lacking_words(snapshot: Snapshot, query: Interpretation, entry: EntryNumber) -> list[str]:
    """The query's words that the entry holds in no form, neither in its headings nor in its text."""
    passages = snapshot.passages_of(entry)
    held = {
        *snapshot.head_terms[snapshot.first_head_term[entry] : snapshot.first_head_term[entry + 1]].tolist(),
        *snapshot.body_terms[
            snapshot.first_body_term[passages.start] : snapshot.first_body_term[passages.stop]
        ].tolist(),
    }
    typed = [each for each in query.concepts.found if each.position]
    absent = [each.word for each in typed if held.isdisjoint(each.variants)]
    return sorted(dict.fromkeys([*absent, *query.concepts.unknown]), key=query.text.find)
