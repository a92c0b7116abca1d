"""Reads one file, in a worker process or in the build's own."""

from indexer.markup.limits import LimitError
from indexer.outcome import Outcome
from indexer.readers import read_entries
from indexer.source_file import PassedOver, SourceFile
from search.errors import InputError
from search.index.batch import Batch, make_batch
from search.index.model import Entry
from search.index.tokens import token_counter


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
        outcome.included, outcome.api_identity = sorted(file.included), file.api_identity
        if file.api_identity or any(entry.kind != "resource" or entry.route for entry in entries):
            outcome.entries = entries
        else:
            outcome.batch = batch_of(entries, encoding)
    vars(file).pop("text", None)
    return outcome


def batch_of(entries: list[Entry], encoding: str) -> Batch:
    return make_batch(entries, token_counter(encoding))
