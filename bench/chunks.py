"""What a user would assemble: LangChain's splitters, bm25s, and whole chunks packed in rank order."""

import re
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

import bm25s
import Stemmer
from langchain_text_splitters import MarkdownHeaderTextSplitter, RecursiveCharacterTextSplitter

from bench.sets import BASE_URL, LabelledSet
from search.index.model import Entry, Form, Role
from search.index.snapshot import Snapshot
from search.pack.excerpt import joined
from search.text.languages import STEMMERS
from search.text.tokens import TokenCounter

TOP_K = 50
_INPUTS = (Role.REQUIRED, Role.OPTIONAL)
_STOP_WORD_LANGUAGES = ("en", "fr", "it", "de", "es", "nl", "pt", "ru", "sv", "no")


class Chunk(NamedTuple):
    title: str
    url: str
    text: str

    def rendered(self) -> str:
        return f"## {self.title}\n{self.url}\n{self.text}"


def our_sections(snapshot: Snapshot) -> list[Chunk]:
    return [
        Chunk(each.title, each.url, joined(each.pieces)) for each in snapshot.all_entries() if each.pieces
    ]


def langchain_sections(labelled: LabelledSet, snapshot: Snapshot) -> list[Chunk]:
    """LangChain splits the Markdown. It has no reader for the other formats, so there it gets our entries."""
    return _sections(labelled.docs, snapshot.all_entries())


def product_sections(labelled: LabelledSet, snapshot: Snapshot, product: str) -> list[Chunk]:
    """Of a set that has a folder for each product."""
    return _sections(
        labelled.docs / product, (each for each in snapshot.all_entries() if each.source == product)
    )


def _sections(folder: Path, entries: Iterable[Entry]) -> list[Chunk]:
    splitter = MarkdownHeaderTextSplitter([("#" * level, f"h{level}") for level in range(1, 5)])
    sections = []
    for path in sorted(folder.rglob("*.md")):
        for section in splitter.split_text(path.read_text(errors="replace")):
            headings = [re.sub("<[^>]*>", "", each) for each in section.metadata.values()] or [path.stem]
            title = " › ".join(dict.fromkeys((headings[0], headings[-1])))
            sections.append(
                Chunk(title, BASE_URL + path.relative_to(folder).as_posix(), section.page_content)
            )
    others = (each for each in entries if each.pieces and not each.file.endswith(".md"))
    # A schema would only stand in the way of the operations.
    wanted = (each for each in others if each.kind != "resource" or not each.links_to_data_file)
    return sections + [
        Chunk(each.name if each.operation else each.title, each.page_url, _plain_text(each))
        for each in wanted
    ]


def _plain_text(entry: Entry) -> str:
    """Of an operation: its summary, description and parameters. Their names alone give it most recall."""
    if not entry.operation:
        return joined(entry.pieces)
    prose = joined(each for each in entry.pieces if each.role in (Role.SUMMARY, Role.TEXT))
    inputs = (each for each in entry.pieces if each.role in _INPUTS and each.form == Form.ITEM)
    names = ", ".join(each.text.split()[1].rstrip(":") for each in inputs)
    return f"{prose}\nParameters: {names}" if names else prose


def split(sections: Iterable[Chunk], characters: int) -> list[Chunk]:
    splitter = RecursiveCharacterTextSplitter(chunk_size=characters, chunk_overlap=characters // 10)
    return [each._replace(text=text) for each in sections for text in splitter.split_text(each.text)]


class Bm25s:
    def __init__(self, chunks: list[Chunk], language: str) -> None:
        self._chunks, self._language = chunks, language or "en"
        self._stemmer = Stemmer.Stemmer(STEMMERS[self._language]) if self._language in STEMMERS else None
        self._index = bm25s.BM25()
        self._index.index(self._terms([f"{each.title} {each.text}" for each in chunks]), show_progress=False)

    def search(self, query: str, limit: int = TOP_K) -> list[Chunk]:
        found, _ = self._index.retrieve(
            self._terms([query]), k=min(limit, len(self._chunks)), show_progress=False
        )
        return [self._chunks[number] for number in found[0]]

    def _terms(self, texts: list[str]) -> list[list[str]]:
        if self._language in ("zh", "ja", "ko"):
            return [
                re.findall(r"[a-z0-9]+", each.lower()) + re.findall(r"(?=([\u3040-\ud7af]{2}))", each)
                for each in texts
            ]
        stop_words = self._language if self._language in _STOP_WORD_LANGUAGES else None
        return bm25s.tokenize(
            texts, stopwords=stop_words, stemmer=self._stemmer, return_ids=False, show_progress=False
        )


def packed(chunks: Iterable[Chunk], budget: int, counter: TokenCounter) -> str:
    """Whole chunks in rank order while they fit; the first is cut if it is too long."""
    blocks: list[str] = []
    for chunk in chunks:
        cost = counter.count(chunk.rendered() + "\n\n")
        if cost > budget:
            return "\n\n".join(blocks) or counter.longest_prefix(chunk.rendered(), budget)
        blocks.append(chunk.rendered())
        budget -= cost
    return "\n\n".join(blocks)


def packed_skipping(chunks: Iterable[Chunk], budget: int, counter: TokenCounter) -> str:
    """Counts every chunk, and takes each that still fits."""
    blocks = []
    for chunk in chunks:
        if (cost := counter.count(chunk.rendered() + "\n\n")) <= budget:
            blocks.append(chunk.rendered())
            budget -= cost
    return "\n\n".join(blocks)


def cut_by_characters(chunks: Iterable[Chunk], budget: int) -> str:
    """The common guess: a token is four characters."""
    return "\n\n".join(chunk.rendered() for chunk in chunks)[: 4 * budget]
