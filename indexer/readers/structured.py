"""JSON and YAML: an API description, a tool catalogue, an error catalogue, or nothing of ours."""

import re
from functools import partial
from typing import Any

from indexer.api.schema.shapes import MAX_PARTS, TooManyPartsError
from indexer.data.loading import load_data
from indexer.data.overlays import overlaid
from indexer.data.values import as_map
from indexer.readers.asyncapi import is_asyncapi, read_asyncapi
from indexer.readers.error_catalogue import ABOUT_ERRORS, CATALOGUE_NAME, read_error_data
from indexer.readers.mcp_catalogue import find_catalogue, read_catalogue
from indexer.readers.openapi import is_spec, read_spec
from indexer.sites.source_file import SourceFile
from indexer.sources.tree_file import PassedOver
from search.errors import InputError
from search.files import read_text
from search.index.model import Entry

_TELLING_NAME = re.compile(r"openapi|swagger|asyncapi|mcp-tools", re.IGNORECASE)
_TELLING_CONTENT = re.compile(
    r"""(?:^|["'])(?:openapi|swagger|asyncapi)["']?\s*:\s*["']?\d|"inputSchema"|"__schema"|\bhttp_code\b""",
    re.M,
)


def read_structured(file: SourceFile) -> list[Entry]:
    stem, was_named = file.relative.stem, file.required
    try:
        data = load_data(file.text, file.path)
        if data is None and (_TELLING_NAME.search(stem) or CATALOGUE_NAME.search(stem)):
            raise InputError(f"{file.path}:1: the file is empty.", "Export it again, or exclude it.")
    except InputError:
        if file.required or _TELLING_NAME.search(stem) or CATALOGUE_NAME.search(stem) or _is_telling(file):
            file.required = True
        if file.required or ABOUT_ERRORS.search(stem):
            raise
        # Config files with comments or templates are common, and none of our business.
        raise PassedOver("neither valid data nor recognisably a spec or a catalogue") from None
    file.required = True
    try:
        if is_spec(data):
            return read_spec(file, _with_overlays(file, data))
        if is_asyncapi(data):
            return read_asyncapi(file, _with_overlays(file, data))
        if schema := as_map(as_map(data).get("data", data)).get("__schema"):
            from indexer.readers.graphql_schema import read_introspection

            return read_introspection(file, schema)
        if catalogue := find_catalogue(data):
            return read_catalogue(file, catalogue)
    except TooManyPartsError:
        raise InputError(
            f"{file.path}: one schema expands past the limit of {MAX_PARTS} parts through allOf and $ref.",
            "Simplify it.",
        ) from None
    file.required = was_named
    return read_error_data(file, data)


def _with_overlays(file: SourceFile, data: Any) -> Any:
    for path in file.overlays:
        text = read_text(path)
        data = overlaid(data, load_data(text, path), text, path, partial(file.warn, path=path))
    return data


def _is_telling(file: SourceFile) -> bool:
    return "text" in vars(file) and _TELLING_CONTENT.search(file.text) is not None
