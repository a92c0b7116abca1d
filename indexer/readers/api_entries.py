"""The entries that every kind of API description gives: operations, named types, errors and guides."""

from collections import defaultdict
from collections.abc import Iterable, Iterator

from indexer.api.error_enums import error_codes
from indexer.api.facts import ApiEntry, Card, Failure
from indexer.api.fields import Fields
from indexer.api.rendering.cards import schema_pieces
from indexer.api.schema.keywords import MEANINGS, NUMBERS
from indexer.api.schema.shapes import Shape
from indexer.data.values import as_map, as_text
from indexer.markup.description import description, description_line
from indexer.markup.markdown.document import parse_markdown
from indexer.readers.page import Page, page_entries
from indexer.sites.links import page_link, slug, templated_link, with_anchor
from indexer.sites.source_file import SourceFile
from search import weights
from search.index.model import Entry, Piece
from search.index.operation import Operation

# A lower number is a position in its enum, which nobody would look up.
_LEAST_CODE_NUMBER = 100


class ApiEntries:
    def __init__(self, file: SourceFile, title: str) -> None:
        self._file, self._title = file, title
        self.fields = Fields()

    def operation(self, name: str, operation: Operation, card: Card, url: str, context: str) -> ApiEntry:
        """With no `url`, its link is the description's own address."""
        return ApiEntry(
            "operation",
            name,
            url or with_anchor(page_link(self._file), operation.id or slug(name)),
            [Piece(operation.summary), *card.prose],
            context=context,
            weight=weights.DEPRECATED if operation.deprecated else 1.0,
            is_secondary=operation.deprecated,
            links_to_data_file=not url,
            operation=operation,
            card=card,
        )

    def schema(self, name: str, shape: Shape) -> Entry:
        value = self.fields.defined(name, shape)
        meanings = {key: as_text(text) for key, text in as_map(shape.keywords.get(MEANINGS)).items()}
        return self.card(name, schema_pieces(description(value.description), value, meanings))

    def card(self, name: str, pieces: list[Piece]) -> Entry:
        """For a part of a schema that is asked for by name."""
        entry = self.resource(name, name, pieces)
        entry.aliases, entry.context, entry.weight = [name], "schema", weights.SCHEMA
        entry.is_resource_card = entry.is_secondary = True
        return entry

    def resource(self, name: str, anchor: str, pieces: list[Piece]) -> Entry:
        url = with_anchor(page_link(self._file), anchor)
        return Entry("resource", name, url, pieces, page_title=self._title, links_to_data_file=True)

    def guide(self, heading: str, text: str) -> Iterator[Entry]:
        """The sections of a long description."""
        if not text:
            return
        page = Page(page_link(self._file), parse_markdown(f"# {heading}\n\n{text}"), title=self._title)
        for entry in page_entries(self._file, page):
            entry.pieces = [piece._replace(links=(), is_bare_link=False) for piece in entry.pieces]
            entry.links, entry.route, entry.links_to_data_file = [], "", True
            yield entry

    def errors(self, shapes: Iterable[Shape]) -> list[Entry]:
        """One for each code, however many of these types are enums that list it."""
        enums: dict[str, list[Shape]] = defaultdict(list)
        for shape in shapes:
            for code in error_codes(shape):
                enums[code].append(shape)
        return [self._error(code, listing) for code, listing in enums.items()]

    def _error(self, code: str, enums: list[Shape]) -> Entry:
        meanings = (description_line(as_map(each.keywords.get(MEANINGS)).get(code)) for each in enums)
        numbers = (as_map(each.keywords.get(NUMBERS)).get(code) for each in enums)
        failure = Failure(
            causes=list(filter(None, meanings)),
            notes=[f"A value of {', '.join(each.name for each in enums)}."],
        )
        name = as_text(code)[:300]
        url = templated_link(self._file, name=name)
        return ApiEntry(
            "error",
            name,
            url or with_anchor(page_link(self._file), name),
            [Piece(" ".join(failure.causes))],
            aliases=sorted({str(n) for n in numbers if isinstance(n, int) and abs(n) >= _LEAST_CODE_NUMBER}),
            links_to_data_file=not url,
            failure=failure,
        )
