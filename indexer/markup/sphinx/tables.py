"""Tables written as lists or as CSV, and the one line that a cell's blocks become."""

import csv
from collections.abc import Sequence

from indexer.markup.nodes import inlines, walk
from indexer.markup.sphinx.directive import Directive, code_span, paragraph
from indexer.markup.tree import Admonition, Anchor, ApiObject, Code, Heading, Inline, ItemList, Node, Table


def cell(nodes: Sequence[Node]) -> Inline:
    content: Inline = []
    for node in walk(nodes):
        parts = inlines(node)
        if isinstance(node, Anchor):
            content.append(node)
        elif isinstance(node, Code):
            parts = [[code_span(" ".join(node.text.split()))]]
        elif isinstance(node, ApiObject):
            parts = [[*map(Anchor, filter(None, [node.anchor])), ", ".join(map(code_span, node.signatures))]]
        elif isinstance(node, Admonition):
            parts = [[f"{node.title or node.kind.capitalize()}:"]]
        elif isinstance(node, Heading):
            parts = [[node.title]]
        for part in parts:
            content += [" ", *part] if content else part
    return content


def table(head: Sequence[Sequence[Inline]], rows: list[list[Inline]]) -> Table:
    """Several rows of headers become one."""
    header: list[Inline] = [[] for _ in range(max(map(len, head), default=0))]
    for above, row in zip([(), *head], head, strict=False):
        for column, content in enumerate(row):
            if column >= len(above) or content != above[column]:
                header[column] += [" ", *content] if header[column] else content
    return Table(header, rows)


def list_table(directive: Directive) -> list[Node]:
    nodes = directive.children()
    match nodes:
        case [ItemList(items)]:
            rows = [
                [cell(each) for each in row[0].items]
                if len(row) == 1 and isinstance(row[0], ItemList)
                else [cell(row)]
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
            [cell(directive.syntax.blocks(each, directive.line)) for each in row] for row in reader if row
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
    return [*paragraph(directive.title()), table(head + rows[:count], rows[count:])]
