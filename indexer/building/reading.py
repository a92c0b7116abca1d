"""Reads files, in a worker process or in the build's own."""

from collections.abc import Sequence
from contextlib import suppress
from pathlib import PurePath

from indexer.document.limits import LimitError
from indexer.readers.entries import read_entries
from indexer.readers.formats import FileRole, role_of
from indexer.readers.outcome import Outcome
from indexer.sites.source_file import SourceFile
from indexer.sources.audience import RESTRICTED
from indexer.sources.tree_file import PassedOver
from search.errors import InputError
from search.index.batch import Batch, make_batches
from search.index.model import Entry
from search.text.tokens import token_counter


def read_files(files: Sequence[SourceFile], encoding: str) -> list[Outcome]:
    """Each step goes through all the files, which keeps its code and tables in the CPU's caches."""
    for file in files:
        if role_of(file.relative) is FileRole.PAGE:
            # The failure comes again, and is reported, when the file is read.
            with suppress(InputError):
                _ = file.text
    outcomes = list(map(_read_file, files))
    whole = [each for each in outcomes if each.entries and not _awaits_joining(each)]
    for outcome, batch in zip(whole, batches_of([each.entries for each in whole], encoding), strict=True):
        outcome.batch, outcome.entries = batch, []
    return outcomes


def _awaits_joining(outcome: Outcome) -> bool:
    return bool(outcome.api_identity) or any(
        each.kind != "resource" or each.route for each in outcome.entries
    )


def _read_file(file: SourceFile) -> Outcome:
    outcome = Outcome(file.warnings, file.consulted, file.restricted)
    try:
        outcome.entries = read_entries(file)
    except PassedOver as reason:
        outcome.passed_over = RESTRICTED if file.restricted else str(reason)
        # The files that hold a restricted spec's descriptions must not become pages of their own.
        outcome.included = _used_up(file) if file.restricted else []
        if file.source.path == file.path:
            remedy = (
                "Give its group with --audience."
                if file.restricted
                else "Name a file that holds documentation."
            )
            outcome.failure = f"{file.path}: nothing to index: {outcome.passed_over}. {remedy}"
    except (InputError, LimitError) as error:
        message = str(error) if isinstance(error, InputError) else f"{file.path}: {error}. {error.remedy}"
        outcome.passed_over = "could not be read"
        if file.required:
            outcome.failure = message
        else:
            outcome.warnings.append(message)
    else:
        outcome.included, outcome.api_identity = _used_up(file), file.api_identity
    vars(file).pop("text", None)
    return outcome


def _used_up(file: SourceFile) -> list[str]:
    """The neighbours that are no pages of their own. A quoted page stays one, or its other text is lost."""
    quoted = (each for each in file.quoted if role_of(PurePath(each)) is not FileRole.PAGE)
    top = file.root.resolve() if file.included else file.root
    return sorted({*(each for each in file.included if not file.site.names_as_page(top / each)), *quoted})


def batches_of(files: Sequence[list[Entry]], encoding: str) -> list[Batch]:
    return list(make_batches(files, token_counter(encoding))) if files else []
