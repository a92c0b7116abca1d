"""The bare libraries. `python -m bench.speed.bare DOCS OUT` is the build that ours is compared with."""

import sys
from collections.abc import Iterable
from pathlib import Path

from markdown_it import MarkdownIt
from tantivy import Document, Filter, Index, Occur, Query, SchemaBuilder, TextAnalyzerBuilder, Tokenizer

CHUNK_CHARACTERS = 1000


class BareTantivy:
    def __init__(self, texts: Iterable[str], folder: Path) -> None:
        folder.mkdir()
        self._schema = SchemaBuilder().add_text_field("text", stored=True, tokenizer_name="english").build()
        index = Index(self._schema, str(folder))
        self._analyzer = _analyzer()
        index.register_tokenizer("english", self._analyzer)
        writer = index.writer(200_000_000, num_threads=1)
        for text in texts:
            writer.add_document(Document(text=text))
        writer.commit()
        writer.wait_merging_threads()
        index.reload()
        self._searcher = index.searcher()

    def search(self, query: str) -> list[str]:
        terms = [
            (Occur.Should, Query.term_query(self._schema, "text", each))
            for each in self._analyzer.analyze(query)
        ]
        hits = self._searcher.search(Query.boolean_query(terms), 50, count=False).hits
        return [self._searcher.doc(address)["text"][0] for _, address in hits]


def _analyzer():
    builder = TextAnalyzerBuilder(Tokenizer.simple())
    for step in (Filter.lowercase(), Filter.stopword("english"), Filter.stemmer("english")):
        builder = builder.filter(step)
    return builder.build()


def _parsed_chunks(docs: Path) -> Iterable[str]:
    parser = MarkdownIt("commonmark").enable("table").disable("inline")
    for path in sorted(docs.rglob("*.md")):
        text = "\n".join(
            token.content for token in parser.parse(path.read_text(errors="replace")) if token.content
        )
        for start in range(0, len(text), CHUNK_CHARACTERS):
            yield text[start : start + CHUNK_CHARACTERS]


if __name__ == "__main__":
    BareTantivy(_parsed_chunks(Path(sys.argv[1])), Path(sys.argv[2]))
