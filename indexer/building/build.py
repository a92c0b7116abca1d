"""A build, from the sources to a new current generation."""

import os
import time
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain
from pathlib import Path

from indexer.building.answers import attach_answers
from indexer.building.processes import rare_collections
from indexer.building.reuse import Reuse
from indexer.building.summary import (
    PackageSummary,
    RestrictedSummary,
    SiteSummary,
    summarise,
    summarise_packages,
    summarise_restricted,
)
from indexer.building.workers import Workers
from indexer.discovery.claims import Discovery, discover
from indexer.discovery.config import Config
from indexer.joining.names import reopen_named_pages
from indexer.readers.formats import page_suffixes
from indexer.readers.outcome import Outcome
from indexer.sites.source_file import SourceFile
from indexer.sources.source import Source
from search.errors import InputError
from search.index.batch import Batch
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
    reuse = Reuse(out, config.encoding)
    known = [reuse.outcome(file) for file in found.files]
    read, warnings = _read(found, known, config.encoding, strict, progress)
    outcomes = [outcome for _, outcome in read]
    warnings += attach_answers(config.answer, outcomes, config.encoding)
    _refuse_failures([], warnings, strict)
    passed_over = found.passed_over | {
        str(file.path): each.passed_over for file, each in read if each.passed_over
    }
    written = [(file, outcome) for file, outcome in read if outcome.batch]
    if not written:
        raise _nothing_to_index(sources, warnings, len(passed_over))
    sites, packages = summarise(_batches(written)), summarise_packages(_batches(written))
    manifest = _write(written, _options(config), passed_over, reuse, out)
    save_installed(out, {each.id: each.record for each in found.packages if each.record})
    return Report(
        index=str(out),
        id=manifest.id,
        counts=manifest.counts,
        files=len(written),
        reused=len(known) - known.count(None),
        passed_over=passed_over,
        warnings=warnings,
        seconds=round(time.perf_counter() - started, 2),
        objects=manifest.objects,
        sites=sites,
        packages=packages,
        restricted=summarise_restricted(each for outcome in outcomes for each in outcome.restricted),
    )


def _read(
    found: Discovery, known: list[Outcome | None], encoding: str, strict: bool, progress: Progress
) -> tuple[list[tuple[SourceFile, Outcome]], list[str]]:
    """Reads the files whose outcome is not known, and joins their entries. Also gives the warnings."""
    unread = [file for file, outcome in zip(found.files, known, strict=True) if outcome is None]
    with Workers(unread, encoding) as workers:
        fresh = workers.read()
        read = []
        for file, outcome in zip(found.files, known, strict=True):
            read.append((file, outcome or next(fresh)))
            progress(len(read), len(found.files))
        _pass_over_included(read)
        outcomes = [outcome for _, outcome in read]
        warnings = list(dict.fromkeys(chain(found.warnings, *(each.warnings for each in outcomes))))
        _refuse_failures([each.failure for each in outcomes if each.failure], warnings, strict)
        reopen_named_pages(outcomes)
        workers.join_and_batch(read)
    return read, warnings


def _nothing_to_index(sources: list[Source], warnings: list[str], passed_over: int) -> InputError:
    named = ", ".join(each.package or str(each.path) for each in sources)
    return InputError(
        "\n".join([*warnings, f"Nothing to index in {named}."]),
        f"{passed_over} files were passed over. Name pages, API descriptions, catalogues or a package.",
    )


def _batches(written: Sequence[tuple[SourceFile, Outcome]]) -> Iterator[tuple[SourceFile, Batch]]:
    return ((file, outcome.batch) for file, outcome in written if outcome.batch)


def _options(config: Config) -> BuildOptions:
    synonyms = {word: [each] if isinstance(each, str) else each for word, each in config.synonyms.items()}
    return BuildOptions(config.encoding, config.name, synonyms, page_suffixes(), config.instructions.strip())


# Writing keeps nearly all that it makes, so a collection would find nothing.
@rare_collections(0)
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
