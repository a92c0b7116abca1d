"""A build, from the sources to a new current generation."""

import os
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

from indexer.building.answers import attach_answers
from indexer.building.reuse import Reuse
from indexer.building.summary import (
    PackageSummary,
    RestrictedSummary,
    SiteSummary,
    summarise,
    summarise_packages,
    summarise_restricted,
)
from indexer.building.workers import Workers, rare_collections
from indexer.discovery.claims import discover
from indexer.discovery.config import Config
from indexer.joining.names import reopen_named_pages
from indexer.readers.formats import page_suffixes
from indexer.readers.outcome import Outcome
from indexer.sites.source_file import SourceFile
from indexer.sources.source import Source
from search.errors import InputError
from search.index.installed import save_installed
from search.index.layout import kept_generation, new_generation
from search.index.manifest import BuildOptions, Manifest
from search.index.passed_over import save_passed_over
from search.index.writer import IndexWriter
from search.text.tokens import check_encoding

# Told the number of files done and their total.
Progress = Callable[[int, int], None]


@dataclass
class Report:
    index: str
    id: str
    counts: dict[str, int]
    files: int
    reused: int
    passed_over: dict[str, str]
    warnings: list[str]
    seconds: float
    # How many of the resources are API objects.
    objects: int
    sites: list[SiteSummary]
    packages: list[PackageSummary]
    restricted: RestrictedSummary


@rare_collections()
def build(
    config: Config,
    sources: list[Source],
    out: Path,
    *,
    strict: bool = False,
    progress: Progress = lambda done, total: None,
) -> Report:
    started = time.perf_counter()
    check_encoding(config.encoding)
    found = discover(sources, str(config.default_version), out)
    files = found.files
    reuse = Reuse(out, config.encoding)
    known = [reuse.outcome(file) for file in files]
    unread = [file for file, outcome in zip(files, known, strict=True) if outcome is None]
    with Workers(unread, config.encoding) as workers:
        fresh = workers.read()
        read = []
        for file, outcome in zip(files, known, strict=True):
            read.append((file, outcome or next(fresh)))
            progress(len(read), len(files))
        _pass_over_included(read)
        warnings = list(
            dict.fromkeys([*found.warnings, *(each for _, outcome in read for each in outcome.warnings)])
        )
        _refuse_failures([outcome.failure for _, outcome in read if outcome.failure], warnings, strict)
        reopen_named_pages([outcome for _, outcome in read])
        workers.join_and_batch([(file, outcome) for file, outcome in read if outcome.entries])
    warnings += attach_answers(config.answer, [outcome for _, outcome in read], config.encoding)
    _refuse_failures([], warnings, strict)
    passed_over = found.passed_over | {
        str(file.path): each.passed_over for file, each in read if each.passed_over
    }
    written = [(file, outcome) for file, outcome in read if outcome.batch]
    if not written:
        named = ", ".join(each.package or str(each.path) for each in sources)
        raise InputError(
            "\n".join([*warnings, f"Nothing to index in {named}."]),
            f"{len(passed_over)} files were passed over. Name Markdown, HTML, text, OpenAPI or catalogues.",
        )
    sites = summarise((file, outcome.batch) for file, outcome in written if outcome.batch)
    packages = summarise_packages((file, outcome.batch) for file, outcome in written if outcome.batch)
    synonyms = {word: [each] if isinstance(each, str) else each for word, each in config.synonyms.items()}
    options = BuildOptions(
        config.encoding, config.name, synonyms, page_suffixes(), config.instructions.strip()
    )
    manifest = _write(written, options, passed_over, reuse, out)
    save_installed(out, {each.id: each.record for each in found.packages if each.record})
    seconds = round(time.perf_counter() - started, 2)
    reused = len(files) - len(unread)
    return Report(
        str(out),
        manifest.id,
        manifest.counts,
        len(written),
        reused,
        passed_over,
        warnings,
        seconds,
        manifest.objects,
        sites,
        packages,
        summarise_restricted(each for _, outcome in read for each in outcome.restricted),
    )


def _write(
    written: Sequence[tuple[SourceFile, Outcome]],
    options: BuildOptions,
    passed_over: dict[str, str],
    reuse: Reuse,
    out: Path,
) -> Manifest:
    for file, outcome in written:
        reuse.note_written(file, outcome)
    if manifest := reuse.unchanged(options):
        with kept_generation(out, manifest) as generation:
            if generation:
                save_passed_over(generation, passed_over)
                return manifest
    with new_generation(out) as generation, IndexWriter(generation, options) as writer:
        for _, outcome in written:
            assert outcome.batch
            writer.add(outcome.batch)
            outcome.batch = None
        reuse.save(generation)
        manifest = writer.finish()
        save_passed_over(generation, passed_over)
    return manifest


def _pass_over_included(read: Sequence[tuple[SourceFile, Outcome]]) -> None:
    """A partial or a spec's fragment is indexed where it is used, and not again by itself."""
    includers: dict[str, set[str]] = {}
    for file, outcome in read:
        for name in outcome.included:
            includers.setdefault(os.path.abspath(file.root / name), set()).add(os.path.abspath(file.path))  # noqa: PTH100
    for file, outcome in read if includers else ():
        path = os.path.abspath(file.path)  # noqa: PTH100
        # Files that include each other are both pages, and a whole spec is one wherever it is used.
        users = [user for user in includers.get(path, ()) if path not in includers.get(user, ())]
        if users and not outcome.api_identity and file.source.path != file.path:
            outcome.batch, outcome.entries, outcome.warnings, outcome.failure = None, [], [], ""
            outcome.passed_over = "read as part of another file"


def _refuse_failures(failures: list[str], warnings: list[str], strict: bool) -> None:
    if failures:
        raise InputError("\n".join([*failures, *(f"warning: {each}" for each in warnings)]))
    if strict and warnings:
        raise InputError("\n".join([*warnings, "--strict makes these warnings failures."]), "Correct them.")
