"""The products that a query names, where an index has several."""

import re

from search.index.postings import facets
from search.index.snapshot import Snapshot
from search.text.analysis import analyzer, term_id, tokenize

# An everyday word that other products use in more passages than this may not be meant as a name.
_MERE_MENTIONS = 10


class Products:
    def __init__(self, snapshot: Snapshot) -> None:
        self._snapshot, manifest = snapshot, snapshot.manifest
        self._patterns = {name: _pattern(name) for name in manifest.sources}
        names = " ".join([manifest.profile.name, *manifest.sources])
        self._words = {word.lower() for word in re.findall(r"[^\W_]+", names) + tokenize(names)}

    def named_in(self, query: str) -> list[str]:
        named = [name for name, pattern in self._patterns.items() if pattern.search(query)]
        return named if len(self._patterns) > 1 else []

    def without(self, names: list[str], query: str) -> str:
        """Within a product, its name tells no page from another."""
        rest = query
        for name in names:
            rest = self._patterns[name].sub(" ", rest)
        analysis = analyzer(self._snapshot.manifest.languages[0])
        return rest.strip() if analysis.term_ids(tokenize(rest)) else query

    def tokens_in(self, query: str) -> set[str]:
        """The docs may never spell their own product's name, and still are about it."""
        return {each for each in tokenize(query) if each.lower() in self._words}

    def is_also_a_word(self, name: str) -> bool:
        """As `requests` and `click` are."""
        postings, analysis = self._snapshot.postings, analyzer(self._snapshot.manifest.languages[0])
        terms = analysis.term_ids(tokenize(name))[:1]
        elsewhere = postings.count(terms, []) - postings.count(terms, [facets(source=term_id(name))])
        return elsewhere > _MERE_MENTIONS and self._snapshot.counter.count(f" {name.lower()}") == 1


def _pattern(name: str) -> re.Pattern[str]:
    """The name by itself, and not as a part of an identifier or a path."""
    words = "[-_ /.]?".join(map(re.escape, re.findall(r"[^\W_]+", name) or [name]))
    return re.compile(rf"(?<![\w./-])@?{words}(?:['’]s)?(?![\w/-]|\.\w)", re.IGNORECASE)
