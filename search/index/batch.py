"""Entries in their stored form: analysed, counted, and cut into passages.

A batch is a set of byte streams that hold only counts and relative positions. An index is therefore its
batches laid end to end, and an unchanged file's batch can be copied from the previous index.
"""

import hashlib
import re
from array import array
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import accumulate, chain, islice

import numpy as np
import orjson

from search.index.cohesion import Bond, bonds
from search.index.model import KINDS, Entry, Form, Label, Piece, Role
from search.index.titles import short_titles
from search.text.analysis import analyzer, term_id, tokenize
from search.text.code_languages import CODE_LANGUAGES
from search.text.literals import heading_literals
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
HEAD_FIELDS = ("name_terms", "context_terms", "heading_terms", "keyword_terms")

Batch = dict[str, bytes]

TERM = np.dtype("<u4")
# A multiple of 8 bytes: numpy has to copy a column before each use unless its values are aligned.
ENTRY_ROW = np.dtype(
    [
        ("identity", "<u8"),
        *((name, "<u4") for name in ("bytes", "label_bytes", "passages", *HEAD_FIELDS)),
        *((name, "<u4") for name in ("language", "version", "source", "page", "translation")),
        *((name, "<u4") for name in ("title_cost", "short_title_cost", "page_url_cost", "url_cost")),
        ("weight", "<f4"),
        ("kind", "<u4"),
        *((name, "?") for name in ("in_default_version", "links_to_data_file", "is_named", "is_secondary")),
        *((name, "?") for name in ("is_object", "is_card", "is_named_in_words", "is_page_top")),
    ],
    align=True,
)
PASSAGE_ROW = np.dtype([(name, "<u4") for name in ("bytes", "pieces", "terms")])
# `cohesion.Bond` explains most of these. What comes before a piece is counted within its entry.
PIECE_ROW = np.dtype(
    [
        *((name, "<u4") for name in ("digest", "needs", "pieces_before", "tokens_before")),
        *((name, "<u2") for name in ("cost", "terms", "tie", "choice")),
        *((name, "u1") for name in ("form", "role", "language")),
        *((name, "?") for name in ("opens_alternatives", "leads_in", "is_warning")),
        *((name, "?") for name in ("is_bare_link", "closes_entry")),
    ],
    align=True,
)

# A passage, the unit that tantivy ranks, ends at the first paragraph break past the lower bound.
_PASSAGE_TOKENS = (160, 400)
_SHORTEST_TAIL = 60
_BARE_LINK_TOKENS = 30
_PATH_PARAMETER = re.compile(r"\{[^}]*\}")
# Every operation has them, so their words say nothing about one.
_UNSEARCHED_ROLES = (Role.ACCESS, Role.EXAMPLE, Role.MORE_RAISERS)
# An enum's members are slow to look up, and each piece is compared with these.
_CONTINUATION, _FENCE, _CODE = Form.CONTINUATION, Form.FENCE, Form.CODE
_LANGUAGE_NUMBERS = {name: number for number, name in enumerate(CODE_LANGUAGES)}


def make_batch(entries: Sequence[Entry], counter: TokenCounter) -> Batch:
    builder = _BatchBuilder(counter)
    for entry, short_title in zip(entries, short_titles(entries), strict=True):
        builder.add(entry, short_title)
    return builder.finish()


def stored_entries(heads: Iterator[bytes], passages: Iterator[bytes]) -> Iterator[Entry]:
    """From the lines of ENTRIES and of PASSAGES."""
    for line in heads:
        record = orjson.loads(line)
        entry = Entry.from_record(record)
        for passage in islice(passages, record["passages"]):
            entry.pieces += map(Piece.from_record, orjson.loads(passage))
        yield entry


class _BatchBuilder:
    def __init__(self, counter: TokenCounter) -> None:
        # The cards of a spec repeat most of their lines.
        self._count, self._piece_terms = cache(counter.count), cache(self._terms)
        # Not lists of lines: each line that orjson makes holds on to a buffer of 4 KB.
        self._records = {stream: bytearray() for stream in (ENTRIES, PASSAGES, LABELS, WRITTEN_LINKS)}
        self._entry_rows: list[tuple[float, ...]] = []
        self._passage_rows: list[tuple[int, ...]] = []
        self._piece_rows: list[tuple[int, ...]] = []
        self._head_terms, self._body_terms = array("I"), array("I")
        self._tokens: dict[str, set[str]] = defaultdict(set)

    def add(self, entry: Entry, short_title: str) -> None:
        head = [self._terms(text, entry.language) for text in _searched_head(entry)]
        if entry.kind == "resource":
            head[0] += heading_literals(entry.name, entry.language)
        if entry.operation or entry.object_kind:
            # A path, an id and a summary repeat one name.
            head[0] = list(dict.fromkeys(head[0]))
        self._head_terms.extend(chain.from_iterable(head))
        is_card = entry.kind == "operation" or (
            entry.kind == "resource" and bool(entry.aliases) and not entry.object_kind
        )
        passages, title = self._add_passages(entry, is_card), entry.title
        self._add_record(
            WRITTEN_LINKS, [(at, link) for at, piece in enumerate(entry.pieces) for link in piece.links]
        )
        label = Label(entry.kind, title, short_title, entry.url, entry.language, entry.source)
        self._entry_rows.append(
            (
                _identity(entry),
                self._add_record(ENTRIES, entry.to_record(passages)),
                self._add_record(LABELS, tuple(label)),
                passages,
                *map(len, head),
                *map(
                    term_id,
                    (entry.language, entry.version, entry.source, entry.page_url, entry.translation_key),
                ),
                self._count(f"## {title}\n"),
                self._count(f"## {short_title}\n"),
                self._count(f"{entry.page_url}\n"),
                self._count(f"{entry.url}\n"),
                entry.weight,
                KINDS.index(entry.kind),
                entry.in_default_version,
                entry.links_to_data_file,
                entry.kind != "resource" or bool(entry.aliases),
                entry.is_secondary,
                bool(entry.object_kind),
                is_card,
                entry.kind == "error" and len(head[0]) > len(entry.aliases) + 1,
                entry.page_title == entry.name,
            )
        )

    def finish(self) -> Batch:
        words = [
            "".join(sorted(analyzer(language).vocabulary(tokens)))
            for language, tokens in sorted(self._tokens.items())
        ]
        return {
            **{stream: bytes(records) for stream, records in self._records.items()},
            ENTRY_TABLE: np.array(self._entry_rows, ENTRY_ROW).tobytes(),
            PASSAGE_TABLE: np.array(self._passage_rows, PASSAGE_ROW).tobytes(),
            PIECE_TABLE: np.array(self._piece_rows, PIECE_ROW).tobytes(),
            HEAD_TERMS: np.array(self._head_terms, TERM).tobytes(),
            BODY_TERMS: np.array(self._body_terms, TERM).tobytes(),
            WORDS: "".join(words).encode(),
        }

    def _add_passages(self, entry: Entry, is_card: bool) -> int:
        pieces = entry.pieces
        costs = [self._count(text) for text in _as_rendered(pieces)]
        is_reference = entry.kind != "resource" or bool(entry.object_kind)
        bonded = bonds(pieces, costs, is_reference=is_reference, is_card=is_card)
        passages, before = list(_passages(pieces, costs, bonded)), [0, *accumulate(costs)]
        for passage in passages:
            terms_before = len(self._body_terms)
            for at in passage:
                text, form, role, _, links = pieces[at]
                needs, tie, choice, opens_alternatives, language, leads_in, is_warning = bonded[at]
                is_searched = form != _FENCE and not (entry.kind != "resource" and role in _UNSEARCHED_ROLES)
                terms = self._piece_terms(text, entry.language) if is_searched else []
                self._body_terms.extend(terms)
                self._piece_rows.append(
                    (
                        *(term_id(text.strip()), needs, at, before[at]),
                        *(costs[at], len(terms), tie, choice, form, role),
                        *(_LANGUAGE_NUMBERS.get(language, 0), opens_alternatives, leads_in, is_warning),
                        *(bool(links) and _is_bare_link(pieces[at], costs[at]), at + 1 == len(pieces)),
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
        self._records[stream] += line
        return len(line)


def _searched_head(entry: Entry) -> tuple[str, str, str, str]:
    """The text of each of HEAD_FIELDS."""
    name = " ".join([entry.name, *entry.aliases])
    context = entry.context if entry.page_title == entry.name else f"{entry.page_title} {entry.context}"
    if entry.operation and entry.operation.path:
        # The segments before the last one only say where the thing acted on belongs.
        *parents, last = _PATH_PARAMETER.sub("", entry.operation.path).rstrip("/").split("/")
        name = " ".join([entry.operation.summary, entry.operation.method, last, *entry.aliases])
        context += " ".join(["", *parents])
    elif entry.operation:
        context += f" {entry.operation.summary}"
    return name, context, " ".join(entry.headings), " ".join(entry.keywords)


def _is_bare_link(piece: Piece, cost: int) -> bool:
    """Whether a piece that holds a link is only that: an item of a table of contents, and no sentence."""
    return piece.form in (Form.ITEM, Form.LINE) and cost <= _BARE_LINK_TOKENS and piece.text[-1] not in ".:"


def _as_rendered(pieces: Sequence[Piece]) -> Iterator[str]:
    """Each piece with the line end or closing fence that it brings into an answer."""
    for at, (text, form, _, _, _) in enumerate(pieces, start=1):
        if form == _FENCE:
            yield f"{text}\n{text[:3]}\n"
        elif form == _CODE or (at < len(pieces) and pieces[at].form == _CONTINUATION):
            yield text
        else:
            yield text + "\n"


def _passages(pieces: Sequence[Piece], costs: Sequence[int], bonded: Sequence[Bond]) -> Iterator[range]:
    """Alternatives lie in one passage, so that a search always sees the one that it should show."""
    enough, most = _PASSAGE_TOKENS
    shown = [cost * (bond.choice < 2) for cost, bond in zip(costs, bonded, strict=True)]
    start, size, left = 0, 0, sum(shown)
    for at, (piece, bond) in enumerate(zip(pieces, bonded, strict=True)):
        is_full = size >= most or (size >= enough and piece.form == Form.LINE and left >= _SHORTEST_TAIL)
        if is_full and (not bond.choice or bond.opens_alternatives):
            yield range(start, at)
            start, size = at, 0
        size += shown[at]
        left -= shown[at]
    if start < len(costs):
        yield range(start, len(costs))


def _identity(entry: Entry) -> int:
    """Equal for repeated copies of an entry, wherever they were found."""
    content = [
        entry.kind,
        entry.title,
        entry.language,
        entry.version,
        entry.source,
        *(piece.text for piece in entry.pieces),
    ]
    return int.from_bytes(hashlib.blake2b(orjson.dumps(content), digest_size=8).digest())
