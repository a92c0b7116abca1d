"""Entries in their stored form: analysed, counted, and cut into passages.

A batch is a set of byte streams that hold only counts and relative positions. An index is therefore its
batches laid end to end, and an unchanged file's batch can be copied from the previous index.
"""

import hashlib
import re
import struct
from array import array
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence

import numpy as np
import orjson

from search.index.analysis import analyzer, term_id, tokenize
from search.index.model import KINDS, RAISED_BY, Entry, Form, Piece, prerequisites
from search.index.tokens import TokenCounter

# The two streams from which all else can be derived again.
ENTRIES, PASSAGES = "entries.jsonl", "passages.jsonl"
ENTRY_TABLE, PASSAGE_TABLE, PIECE_TABLE = "entries.table", "passages.table", "pieces.table"
HEAD_TERMS, BODY_TERMS, WORDS, LABELS = "head.terms", "body.terms", "words.txt", "labels.jsonl"
STREAMS = (ENTRIES, PASSAGES, ENTRY_TABLE, PASSAGE_TABLE, PIECE_TABLE, HEAD_TERMS, BODY_TERMS, WORDS, LABELS)

Batch = dict[str, bytes]

TERM = np.dtype("<u4")
# 72 bytes: numpy has to copy a column before each use unless its values are aligned.
ENTRY_ROW = np.dtype(
    [
        ("identity", "<u8"),
        *((name, "<u4") for name in ("bytes", "label_bytes", "passages", "name_terms", "context_terms")),
        *((name, "<u4") for name in ("language", "version", "page", "translation")),
        *((name, "<u4") for name in ("title_cost", "name_cost", "page_url_cost", "url_cost")),
        ("weight", "<f4"),
        ("kind", "<u4"),
        *((name, "?") for name in ("in_default_version", "links_to_data_file", "is_named", "is_secondary")),
    ]
)
PASSAGE_ROW = np.dtype([(name, "<u4") for name in ("bytes", "pieces", "terms")])
# `needs` is the distance back to the piece's prerequisite, or 0. numpy copies 16-byte rows fastest.
PIECE_ROW = np.dtype(
    [
        ("digest", "<u4"),
        ("needs", "<u4"),
        ("cost", "<u2"),
        ("terms", "<u2"),
        ("lists_raisers", "u1"),
        ("form", "u1"),
        ("leads_in", "<u2"),
    ]
)
# Reads one such row, several times faster than numpy does.
PIECE_STRUCT = struct.Struct("<IIHHBBH")

# A passage, the unit that tantivy ranks, ends at the first paragraph break past the lower bound.
_PASSAGE_TOKENS = (160, 400)
_PATH_PARAMETER = re.compile(r"\{[^}]*\}")


def make_batch(entries: Iterable[Entry], counter: TokenCounter) -> Batch:
    builder = _BatchBuilder(counter)
    for entry in entries:
        builder.add(entry)
    return builder.finish()


class _BatchBuilder:
    def __init__(self, counter: TokenCounter) -> None:
        self._count = counter.count
        self._records: dict[str, list[bytes]] = {ENTRIES: [], PASSAGES: [], LABELS: []}
        self._entry_rows: list[tuple[float, ...]] = []
        self._passage_rows: list[tuple[int, ...]] = []
        self._piece_rows: list[tuple[int, ...]] = []
        self._head_terms, self._body_terms = array("I"), array("I")
        self._tokens: dict[str, set[str]] = defaultdict(set)

    def add(self, entry: Entry) -> None:
        name, context = _searched_head(entry)
        name_terms, context_terms = self._terms(name, entry.language), self._terms(context, entry.language)
        if entry.operation:
            # A path, an id and a summary repeat one name.
            name_terms = list(dict.fromkeys(name_terms))
        self._head_terms.extend(name_terms + context_terms)
        passages = self._add_passages(entry)
        self._entry_rows.append(
            (
                _identity(entry),
                self._add_record(ENTRIES, entry.to_record(passages)),
                self._add_record(LABELS, tuple(entry.label)),
                passages,
                len(name_terms),
                len(context_terms),
                *map(term_id, (entry.language, entry.version, entry.page_url, entry.translation_key)),
                self._count(f"## {entry.title}\n"),
                self._count(f"## {entry.name}\n"),
                self._count(f"{entry.page_url}\n"),
                self._count(f"{entry.url}\n"),
                entry.weight,
                KINDS.index(entry.kind),
                entry.in_default_version,
                entry.links_to_data_file,
                entry.kind != "resource" or bool(entry.aliases),
                entry.is_secondary,
            )
        )

    def finish(self) -> Batch:
        words = [
            f"{line} {language}\n"
            for language, tokens in sorted(self._tokens.items())
            for line in sorted(analyzer(language).vocabulary(tokens))
        ]
        return {
            **{stream: b"".join(records) for stream, records in self._records.items()},
            ENTRY_TABLE: np.array(self._entry_rows, ENTRY_ROW).tobytes(),
            PASSAGE_TABLE: np.array(self._passage_rows, PASSAGE_ROW).tobytes(),
            PIECE_TABLE: np.array(self._piece_rows, PIECE_ROW).tobytes(),
            HEAD_TERMS: np.array(self._head_terms, TERM).tobytes(),
            BODY_TERMS: np.array(self._body_terms, TERM).tobytes(),
            WORDS: "".join(words).encode(),
        }

    def _add_passages(self, entry: Entry) -> int:
        pieces = entry.pieces
        costs = [self._count(text) for text in _as_rendered(pieces)]
        needs = prerequisites(pieces, entry.kind)
        passages = list(_passages(entry, costs))
        for passage in passages:
            terms_before = len(self._body_terms)
            for at in passage:
                text, form = pieces[at][:2]
                terms = [] if form == Form.FENCE else self._terms(text, entry.language)
                self._body_terms.extend(terms)
                distance = at - needs[at] if needs[at] >= 0 else 0
                leads_in = form in (Form.FENCE, Form.HEADER) or text.endswith((":", "："))
                self._piece_rows.append(
                    (
                        term_id(text.strip()),
                        distance,
                        costs[at],
                        len(terms),
                        form == Form.CONTINUATION and pieces[at - distance].text.startswith(RAISED_BY),
                        form,
                        leads_in and at + 1 < len(pieces),
                    )
                )
            size = self._add_record(PASSAGES, [pieces[at].to_record() for at in passage])
            self._passage_rows.append((size, len(passage), len(self._body_terms) - terms_before))
        return len(passages)

    def _terms(self, text: str, language: str) -> list[int]:
        tokens = tokenize(text)
        self._tokens[language].update(tokens)
        return analyzer(language).term_ids(tokens)

    def _add_record(self, stream: str, record: object) -> int:
        line = orjson.dumps(record, option=orjson.OPT_APPEND_NEWLINE)
        self._records[stream].append(line)
        return len(line)


def _searched_head(entry: Entry) -> tuple[str, str]:
    """The text that names an entry, and the text that only places it."""
    name = " ".join([entry.name, *entry.aliases])
    context = entry.context if entry.page_title == entry.name else f"{entry.page_title} {entry.context}"
    if entry.operation and entry.operation.path:
        # The segments before the last one only say where the thing acted on belongs.
        *parents, last = _PATH_PARAMETER.sub("", entry.operation.path).rstrip("/").split("/")
        name = " ".join([entry.operation.summary, entry.operation.method, last, *entry.aliases])
        context += " ".join(["", *parents])
    elif entry.operation:
        context += f" {entry.operation.summary}"
    return name, context


def _as_rendered(pieces: Sequence[Piece]) -> Iterator[str]:
    """Each piece with the line end or closing fence that it brings into an answer."""
    for at, (text, form, *_) in enumerate(pieces, start=1):
        if form == Form.FENCE:
            yield f"{text}\n{text[:3]}\n"
        elif form == Form.CODE or (at < len(pieces) and pieces[at].form == Form.CONTINUATION):
            yield text
        else:
            yield text + "\n"


def _passages(entry: Entry, costs: Sequence[int]) -> Iterator[range]:
    enough, most = _PASSAGE_TOKENS
    start = size = 0
    for at, piece in enumerate(entry.pieces):
        if size >= most or (size >= enough and piece.form == Form.LINE):
            yield range(start, at)
            start, size = at, 0
        size += costs[at]
    if start < len(costs):
        yield range(start, len(costs))


def _identity(entry: Entry) -> int:
    """Equal for repeated copies of an entry, wherever they were found."""
    content = [
        entry.kind,
        entry.title,
        entry.language,
        entry.version,
        *(piece.text for piece in entry.pieces),
    ]
    return int.from_bytes(hashlib.blake2b(orjson.dumps(content), digest_size=8).digest())
