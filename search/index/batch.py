"""Entries in their stored form: analysed, counted, and cut into passages.

A batch is a set of byte streams that hold only counts and relative positions. An index is therefore its
batches laid end to end, and an unchanged file's batch can be copied from the previous index.
"""

import hashlib
from array import array
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cache
from itertools import accumulate, chain, islice
from typing import Any, NamedTuple

import numpy as np
import orjson

from search.index.cohesion import Bonds, bonds, shown_costs
from search.index.heads import heading_of, searched_head
from search.index.model import KINDS, Entry, Form, Label, Piece, Role
from search.index.titles import short_titles
from search.text.analysis import analyzer, term_id, tokenize
from search.text.code_languages import CODE_LANGUAGES
from search.text.literals import heading_literals, relations
from search.text.tokens import TokenCounter

# The two streams from which all else can be derived again.
ENTRIES, PASSAGES = "entries.jsonl", "passages.jsonl"
ENTRY_TABLE, PASSAGE_TABLE, PIECE_TABLE = "entries.table", "passages.table", "pieces.table"
HEAD_TERMS, BODY_TERMS, WORDS, LABELS = "head.terms", "body.terms", "words.txt", "labels.jsonl"
# For each entry: its links as they are written, each with the position of its piece.
WRITTEN_LINKS = "links.jsonl"
STREAMS = (
    *(ENTRIES, PASSAGES, ENTRY_TABLE, PASSAGE_TABLE, PIECE_TABLE),
    *(HEAD_TERMS, BODY_TERMS, WORDS, LABELS, WRITTEN_LINKS),
)
# The columns that count an entry's terms in HEAD_TERMS, in their order there.
HEAD_FIELDS = (
    "name_terms",
    "context_terms",
    "heading_terms",
    "keyword_terms",
    "question_terms",
    "path_terms",
)

Batch = dict[str, bytes]

TERM = np.dtype("<u4")
# A row is a multiple of 8 bytes, because numpy copies a column before each use unless it is aligned.
ENTRY_ROW = np.dtype(
    [
        ("identity", "<u8"),
        *((name, "<u4") for name in ("bytes", "label_bytes", "passages", *HEAD_FIELDS)),
        *((name, "<u4") for name in ("language", "version", "source", "page", "translation", "wording")),
        *((name, "<u4") for name in ("title_cost", "short_title_cost", "page_url_cost", "url_cost")),
        ("weight", "<f4"),
        ("kind", "<u4"),
        *((name, "?") for name in ("in_default_version", "links_to_data_file", "is_named", "is_secondary")),
        *((name, "?") for name in ("is_object", "is_card", "is_named_in_words", "is_page_top")),
    ],
    align=True,
)
PASSAGE_ROW = np.dtype([(name, "<u4") for name in ("bytes", "pieces", "terms")])
# `cohesion.Bonds` explains most of these. What comes before a piece is counted within its entry.
PIECE_ROW = np.dtype(
    [
        *((name, "<u4") for name in ("digest", "needs", "pieces_before", "tokens_before")),
        *((name, "<u2") for name in ("cost", "terms", "tie", "choice")),
        *((name, "u1") for name in ("form", "role", "language")),
        *((name, "?") for name in ("opens_alternatives", "leads_in", "is_warning", "is_bare_link")),
    ],
    align=True,
)

# A passage, the unit that tantivy ranks, ends at the first paragraph break past the lower bound.
_PASSAGE_TOKENS = (160, 400)
_SHORTEST_TAIL = 60
# A longer link is a description, which may well be the answer.
_BARE_LINK_TOKENS = 30
# Every operation has them, so their words say nothing about one.
_UNSEARCHED_ROLES = (Role.ACCESS, Role.EXAMPLE, Role.MORE_RAISERS)
_LANGUAGE_NUMBERS = {name: number for number, name in enumerate(CODE_LANGUAGES)}


def make_batches(files: Sequence[Sequence[Entry]], counter: TokenCounter) -> Iterator[Batch]:
    """A batch for the entries of each file. All are counted first, while tiktoken's tables are in the CPU."""
    # The cards of a spec repeat most of their lines.
    count = cache(counter.count)
    counted = [
        [_counted(entry, title, count) for entry, title in zip(entries, short_titles(entries), strict=True)]
        for entries in files
    ]
    for entries, of_file in zip(files, counted, strict=True):
        builder = _BatchBuilder()
        for entry, of_entry in zip(entries, of_file, strict=True):
            builder.add(entry, of_entry)
        yield builder.finish()


def stored_entries(heads: Iterator[bytes], passages: Iterator[bytes]) -> Iterator[Entry]:
    """From the lines of ENTRIES and of PASSAGES."""
    for line in heads:
        record = orjson.loads(line)
        entry = Entry.from_record(record)
        for passage in islice(passages, record["passages"]):
            entry.pieces += map(Piece.from_record, orjson.loads(passage))
        yield entry


class _Counted(NamedTuple):
    label: Label
    # By their columns of ENTRY_ROW.
    header_costs: dict[str, int]
    piece_costs: list[int]


def _counted(entry: Entry, short_title: str, count: Callable[[str], int]) -> _Counted:
    label = Label(entry.kind, entry.title, short_title, entry.url, entry.language, entry.source)
    header_costs = {
        "title_cost": count(f"## {label.title}\n"),
        "short_title_cost": count(f"## {short_title}\n"),
        "page_url_cost": count(f"{entry.page_url}\n"),
        "url_cost": count(f"{entry.url}\n"),
    }
    return _Counted(label, header_costs, list(map(count, _as_rendered(entry.pieces))))


class _Table:
    """Rows that are gathered by the names of their columns."""

    def __init__(self, row: np.dtype[Any]) -> None:
        self._row = row
        self._columns: dict[str, list[float]] = {name: [] for name in row.names or ()}

    def add(self, **row: float) -> None:
        for name, value in row.items():
            self._columns[name].append(value)

    def extend(self, **columns: Iterable[float]) -> None:
        for name, values in columns.items():
            self._columns[name] += values

    def to_bytes(self) -> bytes:
        table = np.zeros(max(map(len, self._columns.values())), self._row)
        for name, values in self._columns.items():
            table[name] = values
        return table.tobytes()


class _BatchBuilder:
    def __init__(self) -> None:
        # Lines are copied into these, because each one that orjson makes holds on to a buffer of 4 KB.
        self._streams = {stream: bytearray() for stream in STREAMS}
        self._entries, self._passages, self._pieces = map(_Table, (ENTRY_ROW, PASSAGE_ROW, PIECE_ROW))
        self._tokens: dict[str, set[str]] = defaultdict(set)

    def add(self, entry: Entry, counted: _Counted) -> None:
        head = self._add_head(entry)
        passages = self._add_passages(entry, counted.piece_costs)
        self._add_record(
            WRITTEN_LINKS, [(at, link) for at, piece in enumerate(entry.pieces) for link in piece.links]
        )
        self._entries.add(
            identity=_identity(entry, counted.label.title),
            bytes=self._add_record(ENTRIES, entry.to_record(passages)),
            label_bytes=self._add_record(LABELS, counted.label),
            passages=passages,
            **head,
            language=term_id(entry.language),
            version=term_id(entry.version),
            source=term_id(entry.source),
            page=term_id(entry.page_url),
            translation=term_id(entry.translation_key),
            wording=analyzer(entry.language).wording(heading_of(entry)),
            **counted.header_costs,
            weight=entry.weight,
            kind=KINDS.index(entry.kind),
            in_default_version=entry.in_default_version,
            links_to_data_file=entry.links_to_data_file,
            is_named=not entry.is_section,
            is_secondary=entry.is_secondary,
            is_object=bool(entry.object_kind),
            is_card=entry.is_card,
            is_named_in_words=entry.kind == "error" and head["name_terms"] > len(entry.aliases) + 1,
            is_page_top=entry.page_title == entry.name,
        )

    def finish(self) -> Batch:
        lines = (analyzer(language).vocabulary(tokens) for language, tokens in sorted(self._tokens.items()))
        return {
            **{stream: bytes(data) for stream, data in self._streams.items()},
            ENTRY_TABLE: self._entries.to_bytes(),
            PASSAGE_TABLE: self._passages.to_bytes(),
            PIECE_TABLE: self._pieces.to_bytes(),
            WORDS: "".join(map("".join, map(sorted, lines))).encode(),
        }

    def _add_head(self, entry: Entry) -> dict[str, int]:
        """Gives the number of terms in each of HEAD_FIELDS."""
        name, *others = (self._terms(text, entry.language) for text in searched_head(entry))
        if entry.kind == "resource":
            name.extend(heading_literals(entry.name, entry.language))
        name.extend(relations(heading_of(entry), entry.language).values())
        if entry.operation or entry.object_kind:
            # A path, an id and a summary repeat one name.
            name = list(dict.fromkeys(name))
        self._streams[HEAD_TERMS] += array("I", chain(name, *others))
        return dict(zip(HEAD_FIELDS, map(len, [name, *others]), strict=True))

    def _add_passages(self, entry: Entry, costs: list[int]) -> int:
        pieces, positions = entry.pieces, range(len(entry.pieces))
        terms = [
            self._terms(each.text, entry.language) if _is_searched(each, entry) else [] for each in pieces
        ]
        bonded = bonds(entry, costs)
        self._streams[BODY_TERMS] += array("I", chain.from_iterable(terms))
        self._pieces.extend(
            digest=[term_id(each.text.strip()) for each in pieces],
            needs=bonded.needs,
            pieces_before=positions,
            tokens_before=[0, *accumulate(costs)][:-1],
            cost=costs,
            terms=map(len, terms),
            tie=bonded.tie,
            choice=bonded.choice,
            form=[each.form for each in pieces],
            role=[each.role for each in pieces],
            language=[_LANGUAGE_NUMBERS.get(each, 0) for each in bonded.language],
            opens_alternatives=bonded.opens_alternatives,
            leads_in=bonded.leads_in,
            is_warning=bonded.is_warning,
            is_bare_link=[pieces[at].is_bare_link and costs[at] <= _BARE_LINK_TOKENS for at in positions],
        )
        passages = list(_passages(pieces, costs, bonded))
        for passage in passages:
            size = self._add_record(PASSAGES, [each.to_record() for each in pieces[passage]])
            self._passages.add(bytes=size, pieces=len(pieces[passage]), terms=sum(map(len, terms[passage])))
        return len(passages)

    def _terms(self, text: str, language: str) -> list[int]:
        if not text:
            return []
        tokens = tokenize(text)
        self._tokens[language].update(tokens)
        return analyzer(language).term_ids(tokens)

    def _add_record(self, stream: str, record: object) -> int:
        line = orjson.dumps(record, default=tuple, option=orjson.OPT_APPEND_NEWLINE)
        self._streams[stream] += line
        return len(line)


def _is_searched(piece: Piece, entry: Entry) -> bool:
    return piece.form != Form.FENCE and (entry.kind == "resource" or piece.role not in _UNSEARCHED_ROLES)


def _as_rendered(pieces: Sequence[Piece]) -> Iterator[str]:
    """Each piece with the line end or closing fence that it brings into an answer."""
    for at, piece in enumerate(pieces, start=1):
        if piece.form == Form.FENCE:
            yield f"{piece.text}\n{piece.text[:3]}\n"
        elif piece.form == Form.CODE or (at < len(pieces) and pieces[at].form == Form.CONTINUATION):
            yield piece.text
        else:
            yield piece.text + "\n"


def _passages(pieces: Sequence[Piece], costs: Sequence[int], bonded: Bonds) -> Iterator[slice]:
    """Alternatives lie in one passage, so that a search always sees the one that it should show."""
    enough, most = _PASSAGE_TOKENS
    shown = shown_costs(costs, bonded.choice)
    start, size, left = 0, 0, sum(shown)
    for at, piece in enumerate(pieces):
        is_full = size >= most or (size >= enough and piece.form == Form.LINE and left >= _SHORTEST_TAIL)
        if is_full and (not bonded.choice[at] or bonded.opens_alternatives[at]):
            yield slice(start, at)
            start, size = at, 0
        size += shown[at]
        left -= shown[at]
    if start < len(costs):
        yield slice(start, len(costs))


def _identity(entry: Entry, title: str) -> int:
    """Equal for repeated copies of an entry, wherever they were found."""
    content = [
        entry.kind,
        title,
        entry.language,
        entry.version,
        entry.source,
        *entry.questions,
        *(piece.text for piece in entry.pieces),
    ]
    return int.from_bytes(hashlib.blake2b(orjson.dumps(content), digest_size=8).digest())
