"""Reads one file, in a worker process or in the build's own."""

from pathlib import PurePath

from indexer.document.limits import LimitError
from indexer.readers.entries import read_entries
from indexer.readers.formats import FileRole, role_of
from indexer.readers.outcome import Outcome
from indexer.sites.source_file import SourceFile
from indexer.sources.tree_file import PassedOver
from search.errors import InputError
from search.index.batch import Batch, make_batch
from search.index.model import Entry
from search.text.tokens import token_counter


def read_file(file: SourceFile, encoding: str) -> Outcome:
    outcome = Outcome(file.warnings, file.consulted)
    try:
        entries = read_entries(file)
    except PassedOver as reason:
        outcome.passed_over = str(reason)
        if file.source.path == file.path:
            outcome.failure = (
                f"{file.path}: nothing to index: {reason}. Name a file that holds documentation."
            )
    except (InputError, LimitError) as error:
        message = str(error) if isinstance(error, InputError) else f"{file.path}: {error}. {error.remedy}"
        outcome.passed_over = "could not be read"
        if file.required:
            outcome.failure = message
        else:
            outcome.warnings.append(message)
    else:
        outcome.included, outcome.api_identity = _used_up(file), file.api_identity
        if file.api_identity or any(entry.kind != "resource" or entry.route for entry in entries):
            outcome.entries = entries
        else:
            outcome.batch = batch_of(entries, encoding)
    vars(file).pop("text", None)
    return outcome


def _used_up(file: SourceFile) -> list[str]:
    """The neighbours that are no pages of their own. A quoted page stays one, or its other text is lost."""
    quoted = (each for each in file.quoted if role_of(PurePath(each)) is not FileRole.PAGE)
    return sorted({*file.included, *quoted})


def batch_of(entries: list[Entry], encoding: str) -> Batch:
    return make_batch(entries, token_counter(encoding))
