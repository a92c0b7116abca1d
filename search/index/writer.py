"""Writes batches into an empty folder, as a complete index."""

import math
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing
from pathlib import Path

import numpy as np
import orjson

from search import weights
from search.index import batch as streams
from search.index import postings
from search.index.batch import Batch
from search.index.inbound import inbound
from search.index.layout import sync
from search.index.links import INBOUND_TABLE, INBOUND_TERMS, LINKS, LinkResolver
from search.index.manifest import BuildOptions, Manifest, checksum, content_id
from search.index.model import KINDS, Entry, EntryNumber
from search.index.names import NAMES, NameTable
from search.index.namesakes import QUALIFIERS, Namesakes
from search.index.page_keys import PageKeys
from search.index.tables import Tables, starts
from search.index.vocabulary import VOCABULARY, Vocabulary


class IndexWriter(ExitStack):
    def __init__(self, folder: Path, options: BuildOptions) -> None:
        super().__init__()
        self._folder = folder
        self._options = options
        self._files = {name: self.enter_context((folder / name).open("wb")) for name in streams.STREAMS}
        self._entry_count = self._piece_count = self._object_count = 0
        # A repeated copy stays readable on its own page, but only the first is searched.
        self._searched: dict[int, int] = {}
        self._links = LinkResolver(PageKeys(options.page_suffixes))
        self._names, self._namesakes = NameTable(), Namesakes()
        self._priors: dict[int, postings.Priors] = {}
        self._words: Counter[bytes] = Counter()
        self._kinds: Counter[str] = Counter()
        self._languages: Counter[str] = Counter()
        self._sources: Counter[str] = Counter()
        self._versions: set[str] = set()

    def add(self, batch: Batch) -> None:
        for stream, data in batch.items():
            self._files[stream].write(data)
        self._words.update(batch[streams.WORDS].splitlines())
        rows = np.frombuffer(batch[streams.ENTRY_TABLE], streams.ENTRY_ROW)
        sizes = iter(np.frombuffer(batch[streams.PASSAGE_TABLE], streams.PASSAGE_ROW)["pieces"].tolist())
        for line, links, identity, passages in zip(
            batch[streams.ENTRIES].splitlines(),
            batch[streams.WRITTEN_LINKS].splitlines(),
            rows["identity"].tolist(),
            rows["passages"].tolist(),
            strict=True,
        ):
            entry, number = Entry.from_record(orjson.loads(line)), EntryNumber(self._entry_count)
            if passages and self._searched.setdefault(identity, number) == number:
                self._register(number, entry)
            elif entry.skill:
                # A guide is read whole, with its bare headings and what it shares with others.
                self._names.skills.append(number)
            written = [(self._piece_count + at, target) for at, target in orjson.loads(links)]
            self._links.add(number, entry, bool(passages), written)
            self._entry_count += 1
            self._piece_count += sum(next(sizes) for _ in range(passages))

    def finish(self) -> Manifest:
        self.close()
        with ThreadPoolExecutor(1) as background:
            # The streams are most of an index. They go to the disk and are hashed while the rest is derived.
            hashed = background.map(_synced_checksum, [self._folder / name for name in streams.STREAMS])
            self._write_links_and_postings()
            self._write_look_ups()
            known = dict(zip(streams.STREAMS, hashed, strict=True))
        paths = sorted(path for path in self._folder.rglob("*") if path.is_file())
        names = [path.relative_to(self._folder).as_posix() for path in paths]
        files = {name: known.get(name) or checksum(self._folder / name) for name in names}
        manifest = Manifest(
            profile=self._options,
            id=content_id(self._options, files),
            counts={kind: self._kinds[kind] for kind in KINDS},
            languages=[language for language, _ in self._languages.most_common()],
            versions=sorted(self._versions - {""}),
            files=files,
            sources=[name for name, _ in self._sources.most_common() if name],
            objects=self._object_count,
        )
        manifest.write(self._folder)
        return manifest

    def _register(self, number: EntryNumber, entry: Entry) -> None:
        self._namesakes.add(entry)
        self._priors[number] = _priors(entry)
        self._kinds[entry.kind] += 1
        self._languages[entry.language] += 1
        self._versions.add(entry.version)
        self._sources[entry.source] += 1
        if entry.object_kind:
            self._object_count += 1
        if not entry.is_section or entry.skill:
            self._names.add(number, entry)

    def _write_look_ups(self) -> None:
        vocabulary = Vocabulary.of(self._words, postings.Postings(self._folder / postings.FOLDER).frequency)
        (self._folder / VOCABULARY).write_bytes(orjson.dumps(vocabulary))
        (self._folder / NAMES).write_bytes(orjson.dumps(self._names))
        (self._folder / QUALIFIERS).write_bytes(orjson.dumps(self._namesakes.qualifiers()))

    def _write_links_and_postings(self) -> None:
        """These come last, because an entry is also found by the sentences that link to it."""
        tables, links = Tables(self._folder), self._links.resolved()
        rows, inbound_terms = inbound(tables, links)
        (self._folder / LINKS).write_bytes(links.tobytes())
        (self._folder / INBOUND_TABLE).write_bytes(rows.tobytes())
        (self._folder / INBOUND_TERMS).write_bytes(inbound_terms)
        first_inbound = starts(rows["terms"] * streams.TERM.itemsize).tolist()
        first_head, first_body = tables.first_head_term.tolist(), tables.first_body_term.tolist()
        first_passage = tables.first_passage.tolist()
        pages_seen: set[int] = set()
        column = {
            name: tables.entries[name].tolist()
            for name in ("name_terms", "path_terms", "page", *postings.FACETS)
        }
        with closing(postings.PostingsWriter(self._folder / postings.FOLDER)) as writer:
            for number in self._searched.values():
                row = {name: values[number] for name, values in column.items()}
                head = tables.head_terms[first_head[number] : first_head[number + 1]]
                # A path counts once for its page, or its words would seem as common as the page is long.
                if row["page"] in pages_seen:
                    head = head[: len(head) - row["path_terms"]]
                pages_seen.add(row["page"])
                repeated = head[: row["name_terms"]].tobytes() * (weights.NAME_FIELD - 1) + head.tobytes()
                opening = inbound_terms[first_inbound[number] : first_inbound[number + 1]] + repeated
                facets = " ".join(postings.facets(**{name: row[name] for name in postings.FACETS}))
                for passage in range(first_passage[number], first_passage[number + 1]):
                    body = tables.body_terms[first_body[passage] : first_body[passage + 1]]
                    writer.add(passage, opening + body.tobytes(), facets, self._priors[number])
                    # One long operation must not fill the candidates with its name alone.
                    opening = repeated if KINDS[row["kind"]] == "resource" else b""
            writer.finish()


def _synced_checksum(path: Path) -> str:
    sync(path)
    return checksum(path)


def _priors(entry: Entry) -> postings.Priors:
    """The two priors that are strong enough to decide which passages are candidates at all."""
    are_notes = entry.is_secondary and entry.kind == "resource" and not entry.is_card
    usual = entry.weight * math.exp(weights.SIGNALS["release_notes"]) if are_notes else entry.weight
    return postings.Priors(usual, entry.weight)
