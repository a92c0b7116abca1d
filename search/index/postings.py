"""The tantivy index: one document for each passage."""

import sys
import tempfile
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import NamedTuple, cast

from tantivy import Document, Index, Occur, Query, SchemaBuilder

FOLDER = "postings"

_SCHEMA = (
    SchemaBuilder()
    # Names, headings and body share one field, so that a term saturates once across them (BM25F).
    .add_text_field("terms", tokenizer_name="whitespace")
    .add_text_field("facets", tokenizer_name="whitespace", index_option="basic")
    .add_unsigned_field("passage", fast=True)
    .add_float_field("prior", fast=True)
    .add_float_field("prior_for_changes", fast=True)
    .build()
)
_WRITER_HEAP_BYTES = 400_000_000
# tantivy multiplies a score by log2(2 + value), which is at least 1. Priors are scaled into its range.
_PRIOR_SCALE, _LARGEST_EXPONENT = 50, 1000


def _spelled(term: int) -> str:
    return term.to_bytes(4, "little").hex()


# Lists of facets. A passage must have one from each list.
Filter = Sequence[Sequence[str]]
FACETS = ("kind", "language", "version", "source", "in_default_version")


def facets(
    *,
    kind: int | None = None,
    language: int | None = None,
    version: int | None = None,
    source: int | None = None,
    in_default_version: int = False,
) -> list[str]:
    """The filter terms for these values: all of them for a document, the given ones for a query."""
    values = {"kind": kind, "language": language, "version": version, "source": source}
    terms = [f"{name}:{value}" for name, value in values.items() if value is not None]
    return [*terms, "default"] if in_default_version else terms


class Priors(NamedTuple):
    """What a passage's BM25 is multiplied by, so that many lesser matches cannot crowd out a better one."""

    usual: float
    # For a query about what changed, which release notes answer.
    for_changes: float


class PostingsWriter:
    def __init__(self, folder: Path) -> None:
        folder.mkdir()
        self._folder = folder
        # One thread keeps the documents in order, and with them the order of equal scores.
        self._writer = Index(_SCHEMA, str(folder)).writer(_WRITER_HEAP_BYTES, num_threads=1)

    def add(self, passage: int, term_ids: bytes, facet_terms: str, priors: Priors) -> None:
        document = Document()
        document.add_text("terms", term_ids.hex(" ", 4))
        document.add_text("facets", facet_terms)
        document.add_unsigned("passage", passage)
        for field, prior in (("prior", priors.usual), ("prior_for_changes", priors.for_changes)):
            document.add_float(field, 2 ** min(prior * _PRIOR_SCALE, _LARGEST_EXPONENT) - 2)
        self._writer.add_document(document)

    def finish(self) -> None:
        self._writer.commit()
        self._writer.wait_merging_threads()
        for lock in self._folder.glob("*.lock"):
            lock.unlink()
        # tantivy writes its metadata for its owner alone, and a server often runs as another user.
        mode = self._folder.stat().st_mode & 0o666
        for path in self._folder.iterdir():
            path.chmod(mode)

    def close(self) -> None:
        """Ends tantivy's threads, which would go on adding files while a failed build is removed."""
        # ValueError repeats the failure, and RuntimeError says that `finish` has ended them.
        with suppress(ValueError, RuntimeError):
            self._writer.wait_merging_threads()


class Postings:
    def __init__(self, folder: Path) -> None:
        with _mirror(folder) as scratch:
            index = Index.open(scratch)
            index.config_reader("manual")
            self._searcher = index.searcher()
        self.size: int = self._searcher.num_docs

    def frequency(self, term: int) -> int:
        return self._searcher.doc_freq("terms", _spelled(term))

    def best(
        self, boosts: Mapping[int, float], filters: Filter, limit: int, *, for_changes: bool = False
    ) -> list[int]:
        """The passages with the highest BM25 for any of the terms, times their priors."""
        terms = [
            (Occur.Should, Query.boost_query(_term_query(term), boost)) for term, boost in boosts.items()
        ]
        return self._search(
            Query.boolean_query(terms), filters, limit, "prior_for_changes" if for_changes else "prior"
        )

    def with_phrase(self, terms: Sequence[int], filters: Filter, limit: int) -> list[int]:
        if len(terms) == 1:
            return self.best({terms[0]: 1.0}, filters, limit)
        return self._search(
            Query.phrase_query(_SCHEMA, "terms", [*map(_spelled, terms)]), filters, limit, "prior"
        )

    def count(self, terms: Iterable[int], filters: Filter) -> int:
        """How many of the passages that the filters leave hold any of the terms."""
        query = Query.term_set_query(_SCHEMA, "terms", list(map(_spelled, terms)))
        return int(self._searcher.search(_filtered(query, filters), 1).count)  # type: ignore[attr-defined]

    def _search(self, query: Query, filters: Filter, limit: int, prior: str) -> list[int]:
        hits = self._searcher.search(
            _filtered(query, filters), limit, count=False, weight_by_field=prior
        ).hits
        return cast("list[int]", self._searcher.fast_field_values("passage", [each for _, each in hits]))


def _term_query(term: int) -> Query:
    return Query.term_query(_SCHEMA, "terms", _spelled(term), "freq")


def _filtered(query: Query, filters: Filter) -> Query:
    for any_of in filters:
        query = query.and_must_match(
            Query.const_score_query(Query.term_set_query(_SCHEMA, "facets", any_of), 0.0)
        )
    return query


def is_readable(folder: Path) -> bool:
    """Whether the installed tantivy reads the file format that these postings were written in."""
    with _mirror(folder) as scratch:
        try:
            return Index.is_compatible(scratch)
        except ValueError:
            return False


@contextmanager
def _mirror(folder: Path) -> Iterator[str]:
    """tantivy takes a lock file even to read, so it is shown links in a scratch folder."""
    if sys.platform == "win32":
        # Few users may make a link there, and a copy could not be removed while it is mapped.
        yield str(folder)
        return
    with tempfile.TemporaryDirectory(prefix="docbudget-", ignore_cleanup_errors=True) as scratch:
        links = Path(scratch, "links")
        links.mkdir()
        for path in folder.absolute().iterdir():
            (links / path.name).symlink_to(path)
        yield str(links)
        # tantivy's watcher thread may still come to take that lock, and must then find no folder.
        links.rename(links.with_name("done"))
