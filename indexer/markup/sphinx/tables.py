"""Tables written as lists or as CSV."""

import csv

from indexer.document.cells import as_line, merged_header
from indexer.document.tree import Code, Inline, ItemList, Node, Table
from indexer.markup.sphinx.directive import Directive, paragraph


def list_table(directive: Directive) -> list[Node]:
    nodes = directive.children()
    match nodes:
        case [ItemList(items)]:
            rows = [
                [as_line(each) for each in row[0].items]
                if len(row) == 1 and isinstance(row[0], ItemList)
                else [as_line(row)]
                for row in items
            ]
            return _captioned(directive, [], rows)
    return [*paragraph(directive.title()), *nodes]


def csv_table(directive: Directive) -> list[Node]:
    options, text = directive.options, directive.body
    if "url" in options:
        directive.scope.warn("a table from an address is not fetched; left out.", directive.line)
    if "file" in options and (found := directive.scope.read(options["file"], directive.line)):
        text = found[1]
    delimiter = {"tab": "\t", "space": " "}.get(stated := options.get("delim", ""), stated[:1] or ",")

    def rows(text: str, delimiter: str) -> list[list[Inline]]:
        reader = csv.reader(
            text.splitlines(keepends=True),
            delimiter=delimiter,
            quotechar=options.get("quote", "")[:1] or '"',
            escapechar=options.get("escape", "")[:1] or None,
            skipinitialspace=delimiter != " ",
        )
        return [
            [as_line(directive.syntax.blocks(each, directive.line)) for each in row] for row in reader if row
        ]

    try:
        header = options.get("header", "")
        return _captioned(
            directive, rows(header, delimiter if delimiter in header else ","), rows(text, delimiter)
        )
    except csv.Error as error:
        directive.scope.warn(f"not valid CSV ({error}); kept as it is written.", directive.line)
        return [*paragraph(directive.title()), Code(text)]


def _captioned(directive: Directive, head: list[list[Inline]], rows: list[list[Inline]]) -> list[Node]:
    stated = directive.options.get("header-rows", "")
    count = int(stated) if stated.isdecimal() and len(stated) < 5 else 0
    return [*paragraph(directive.title()), Table(merged_header(head + rows[:count]), rows[count:])]
