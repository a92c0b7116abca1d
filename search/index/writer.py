"""Writes batches into an empty folder, as a complete index."""

from collections import Counter
from contextlib import ExitStack
from pathlib import Path

import numpy as np
import orjson

from search.index import batch as streams
from search.index import postings
from search.index.batch import Batch
from search.index.manifest import Manifest, Profile, checksum, content_id
from search.index.model import KINDS, Entry
from search.index.names import NAMES, NameTable
from search.index.vocabulary import VOCABULARY, Vocabulary

# A word of a heading or a name counts as this many of the body when tantivy picks candidates.
_NAME_REPEATS = 3


class IndexWriter(ExitStack):
    def __init__(self, folder: Path, profile: Profile) -> None:
        super().__init__()
        self._folder = folder
        self._profile = profile
        self._files = {name: self.enter_context((folder / name).open("wb")) for name in streams.STREAMS}
        self._postings = postings.PostingsWriter(folder / postings.FOLDER)
        self.callback(self._postings.close)
        self._entry_count = self._passage_count = 0
        self._identities: set[int] = set()
        self._names = NameTable()
        self._words: Counter[bytes] = Counter()
        self._kinds: Counter[str] = Counter()
        self._languages: Counter[str] = Counter()
        self._versions: set[str] = set()
        self._sources: Counter[str] = Counter()

    def add(self, batch: Batch) -> None:
        for stream, data in batch.items():
            self._files[stream].write(data)
        self._words.update(batch[streams.WORDS].splitlines())
        term_bytes = streams.TERM.itemsize
        rows = np.frombuffer(batch[streams.ENTRY_TABLE], streams.ENTRY_ROW)
        passage_terms = iter(
            np.frombuffer(batch[streams.PASSAGE_TABLE], streams.PASSAGE_ROW)["terms"].tolist()
        )
        head, body = batch[streams.HEAD_TERMS], batch[streams.BODY_TERMS]
        head_at = body_at = 0
        for line, values in zip(batch[streams.ENTRIES].splitlines(), rows.tolist(), strict=True):
            row = dict(zip(_ENTRY_COLUMNS, values, strict=True))
            name = head[head_at : (head_at := head_at + row["name_terms"] * term_bytes)]
            context = head[head_at : (head_at := head_at + row["context_terms"] * term_bytes)]
            # A repeated copy stays readable on its own page, but only the first is searched.
            searched = row["passages"] and row["identity"] not in self._identities
            if searched:
                self._identities.add(row["identity"])
                self._register(line, row["is_named"])
            elif b'"skill":' in line:
                # A guide is read whole, with its bare headings and what it shares with others.
                self._names.skills.append(self._entry_count)
            facets = " ".join(
                postings.facets(row["kind"], row["language"], row["version"], row["in_default_version"])
            )
            for position in range(row["passages"]):
                terms = body[body_at : (body_at := body_at + next(passage_terms) * term_bytes)]
                # One long operation must not fill the candidates with its name alone.
                if not position or KINDS[row["kind"]] == "resource":
                    terms = name * _NAME_REPEATS + context + terms
                if searched:
                    self._postings.add(self._passage_count, terms, facets)
                self._passage_count += 1
            self._entry_count += 1

    def finish(self) -> Manifest:
        self._postings.finish()
        self.close()
        vocabulary = Vocabulary.of(self._words, postings.Postings(self._folder / postings.FOLDER).frequency)
        (self._folder / VOCABULARY).write_bytes(orjson.dumps(vocabulary))
        (self._folder / NAMES).write_bytes(orjson.dumps(self._names))
        paths = sorted(path for path in self._folder.rglob("*") if path.is_file())
        files = {path.relative_to(self._folder).as_posix(): checksum(path) for path in paths}
        manifest = Manifest(
            profile=self._profile,
            id=content_id(self._profile, files),
            counts={kind: self._kinds[kind] for kind in KINDS},
            languages=[language for language, _ in self._languages.most_common()],
            versions=sorted(self._versions - {""}),
            files=files,
            sources=[name for name, _ in self._sources.most_common() if name],
        )
        manifest.write(self._folder)
        return manifest

    def _register(self, line: bytes, is_named: bool) -> None:
        record = orjson.loads(line)
        self._kinds[record["kind"]] += 1
        self._languages[record.get("language", "")] += 1
        self._versions.add(record.get("version", ""))
        self._sources[record.get("source", "")] += 1
        if is_named or "skill" in record:
            self._names.add(self._entry_count, Entry.from_record(record))


_ENTRY_COLUMNS = streams.ENTRY_ROW.names or ()
