"""The MCP resources: the error catalogue, the operations, and any page."""

from urllib.parse import parse_qs, unquote

from search.docsearch import Engine
from search.errors import NotFoundError
from search.index.model import Piece
from search.query.request import MAX_BUDGET, checked_text, echo
from search.tools.api import operation_line
from search.tools.links import entries_at
from search.tools.pages import entries_text, in_default_version
from search.tools.parts import Block, LongText, Reply, Splitter, heading

MEDIA_TYPE = "text/markdown"
_LISTED = {
    "errors": "Every error code, with its cause and the next call to make.",
    "operations": "Every operation, on one line with its risk.",
}
PAGE_TEMPLATE = "pages/{url}{?cursor}"


def listed_resources(scheme: str) -> list[dict[str, str]]:
    return [
        {"uri": f"{scheme}://{name}", "name": name, "description": description, "mimeType": MEDIA_TYPE}
        for name, description in _LISTED.items()
    ]


def read_resource(engine: Engine, scheme: str, uri: str) -> Reply:
    address, _, query = checked_text("uri", uri).partition("?")
    name = address.removeprefix(f"{scheme}://") if address.startswith(f"{scheme}://") else ""
    # Platforms commonly publish their catalogue as SCHEME://docs/errors.
    name = name.removeprefix("docs/")
    whole = _long_text(engine, name.rstrip("/") if name.rstrip("/") in _LISTED else name)
    if whole is None:
        known = ", ".join(f"{scheme}://{each}" for each in (*_LISTED, "pages/{url}"))
        raise NotFoundError(f"No resource is {echo(uri)}.", f"Read one of: {known}.")

    def wrap(text: str, cursor: str) -> str:
        return f"{text}\n\nNext page: {address}?cursor={cursor}" if cursor else text or "None in this index."

    cursor = parse_qs(query).get("cursor", [""])[0]
    return Splitter(engine.snapshot, whole, engine.usable(MAX_BUDGET), wrap).part(cursor)


def _long_text(engine: Engine, name: str) -> LongText | None:
    snapshot = engine.snapshot
    if name.startswith("pages/"):
        return entries_text(snapshot, entries_at(snapshot, unquote(name.removeprefix("pages/"))))
    if name not in _LISTED:
        return None
    numbers = in_default_version(snapshot, getattr(snapshot.names, name))

    def block(at: int) -> Block:
        if name == "operations":
            return [Piece(operation_line(snapshot.head(numbers[at]), snapshot))]
        error = snapshot.entry(numbers[at])
        return [heading(error.title), Piece(error.url), *error.pieces]

    return LongText(name, len(numbers), block)
