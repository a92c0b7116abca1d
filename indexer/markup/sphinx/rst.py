"""reStructuredText as the document tree."""

import re
import textwrap
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from html.entities import html5
from itertools import takewhile

from docutils import nodes

from indexer.document import tree
from indexer.document.cells import Spans, as_line, merged_header
from indexer.document.nodes import code_span, inline_text
from indexer.document.tree import Inline, Node
from indexer.markup.sphinx import directives, roles
from indexer.markup.sphinx.directive import Directive, led_by, paragraph, split_options
from indexer.markup.sphinx.fields import field_nodes
from indexer.markup.sphinx.rst_parser import RstParser, WrittenDirective, WrittenRole, WrittenTitle
from indexer.markup.sphinx.samples import sample
from indexer.markup.sphinx.scope import COST_OF_SUBSTITUTION, Scope, prefer_labels
from indexer.sites.source_file import SourceFile
from indexer.sites.sphinx_project import label_name

_EMPHASIS = {"emphasis": "*", "strong": "**"}


@dataclass
class Definitions:
    """What a page may use before it defines it."""

    substitutions: dict[str, WrittenDirective] = field(default_factory=dict)
    # Where each named link leads.
    targets: dict[str, str] = field(default_factory=dict)


def parse_rst(file: SourceFile) -> tuple[list[Node], Scope]:
    """A page that uses a name before the include that defines it is read twice."""
    definitions = Definitions()
    reader = RstReader(Scope(file), definitions)
    found = reader.page(file.text)
    if reader.undefined & {*definitions.substitutions, *definitions.targets}:
        reader = RstReader(Scope(file), definitions)
        found = reader.page(file.text)
    return found, reader.scope


class RstReader:
    def __init__(self, scope: Scope, definitions: Definitions) -> None:
        self.scope = scope
        self.undefined: set[str] = set()
        self._definitions = definitions
        self._parser = RstParser()
        self._styles: list[object] = []
        self._substituting: list[str] = []
        self._footnotes: dict[str, int] = {}
        self._unnamed_footnotes: Counter[str] = Counter()
        self._spans = Spans()

    def page(self, text: str) -> list[Node]:
        before, after = (self.scope.project.text(name) for name in ("rst_prolog", "rst_epilog"))
        prolog, body, epilog = (self._parse(each, 1) for each in (before, text, after))
        first = next((each for each in body if not isinstance(each, nodes.comment)), None)
        if isinstance(first, nodes.field_list):
            # Sphinx takes these fields for the page's metadata, and does not show them.
            body.remove(first)
            self.scope.front |= {each[0].astext().lower(): each[1].astext() for each in _elements(first)}
        return prefer_labels(self._children([*prolog, *body, *epilog]))

    def blocks(self, text: str, line: int) -> list[Node]:
        return self._children(self._parse(text, line).children)

    def inline(self, text: str) -> Inline:
        return self._inline(self._parser.inline(text)) if text else []

    def _parse(self, text: str, line: int) -> nodes.document:
        document = self._parser.blocks(text, line)
        for each in _elements(document):
            self._define(each)
        return document

    def _define(self, node: nodes.Element) -> None:
        if isinstance(node, WrittenDirective) and node["defines"]:
            self._definitions.substitutions[label_name(node["defines"])] = node
        elif isinstance(node, WrittenTitle):
            title = node.astext()
            self._definitions.targets.setdefault(label_name(title), f"#{nodes.make_id(title)}")
        elif isinstance(node, nodes.target):
            for name in node["names"]:
                anchor = nodes.make_id(node.get("refname", name))
                self._definitions.targets[name] = node.get("refuri") or f"#{anchor}"

    def _children(self, children: Iterable[nodes.Node]) -> list[Node]:
        elements = (each for each in children if isinstance(each, nodes.Element))
        return directives.group_tabs([node for each in elements for node in self._block(each)])

    def _nested(self, children: Iterable[nodes.Node]) -> list[Node]:
        with self.scope.deeper():
            return self._children(children)

    def _block(self, node: nodes.Element) -> list[Node]:
        match node:
            case nodes.paragraph() | nodes.attribution() | nodes.line():
                return paragraph(self._inline(node.children))
            case WrittenDirective():
                self._define(node)
                return [] if node["defines"] else directives.run(self._directive(node))
            case WrittenTitle():
                return [self._heading(node)]
            case nodes.literal_block() | nodes.doctest_block():
                return [sample(node.astext(), self.scope.highlight)]
            case nodes.table():
                return [self._table(node)]
            case nodes.target():
                return list(self._target(node))
            case nodes.footnote() | nodes.citation():
                return self._footnote(node)
            case nodes.system_message():
                return self._unreadable(node)
            case nodes.comment():
                return []
        return self._list_or_container(node)

    def _list_or_container(self, node: nodes.Element) -> list[Node]:
        match node:
            case nodes.bullet_list():
                return [tree.ItemList([self._nested(item) for item in _elements(node)])]
            case nodes.enumerated_list():
                return [tree.ItemList([self._nested(item) for item in _elements(node)], node.get("start", 1))]
            case nodes.definition_list_item():
                label = [part for each in _elements(node)[:-1] for part in (" : ", *self._inline(each))]
                return [tree.Labelled(label[1:], self._nested(_elements(node)[-1]))]
            case nodes.option_list_item():
                options, description = _elements(node)
                return [tree.Labelled([code_span(options.astext())], self._nested(description))]
            case nodes.field_list():
                fields = map(_elements, _elements(node))
                return field_nodes([(self._inline(name), self._nested(body)) for name, body in fields])
        return self._nested(node)

    def _footnote(self, node: nodes.Element) -> list[Node]:
        name = "".join(node["names"])
        anchor = tree.Anchor(self.scope.new_id(name))
        body = self._nested(each for each in node if not isinstance(each, nodes.label))
        return [anchor, *led_by([self._footnote_mark(node, name)], body)]

    def _directive(self, node: WrittenDirective) -> Directive:
        lines: list[str] = node["lines"]
        head = lines[:1] + list(takewhile(str.strip, lines[1:]))
        argument, options = split_options(head[1:])
        if node["name"] == "meta":
            options = split_options(lines)[1]
        elif directives.opens_with_field(node["name"], options):
            head, argument, options = head[:1], [], {}
        rest = lines[len(head) :]
        blank = sum(1 for _ in takewhile(lambda line: not line.strip(), rest))
        written = textwrap.dedent("\n".join(head[:1] + argument)).strip("\n")
        body = "\n".join(rest[blank:]).rstrip()
        return Directive(
            node["name"], written, options, body, node["line"], node["line"] + len(head) + blank, self
        )

    def _heading(self, node: WrittenTitle) -> tree.Heading:
        if node["style"] not in self._styles:
            self._styles.append(node["style"])
        shown, named = [], []
        for child in node.children:
            text = inline_text(self._inline([child]))
            text = text if isinstance(child, nodes.Text) else re.sub(r"^[`*]+|[`*]+$", "", text)
            shown.append(text)
            # An id is made before references and substitutions are looked up.
            is_reference = isinstance(child, WrittenRole) and child["name"] in ("ref", "doc")
            is_bare = is_reference and "<" not in child.astext()
            is_looked_up = is_bare or isinstance(child, nodes.substitution_reference)
            named.append(child.astext() if is_looked_up else text)
        title = " ".join("".join(shown).split())
        level = self._styles.index(node["style"]) + 1
        return tree.Heading(level, node.rawsource, title, title, self.scope.new_id("".join(named)))

    def _target(self, node: nodes.Element) -> Iterator[tree.Anchor]:
        """Every target takes an id, which a later section of the same name then cannot have."""
        self._define(node)
        name = self.scope.new_id("".join(node["names"] or node["dupnames"]))
        if "refuri" not in node and "refname" not in node:
            yield tree.Anchor(name)

    def _table(self, node: nodes.Element) -> Node:
        rows: dict[str, list[list[Inline]]] = {"thead": [], "tbody": []}
        for part in _elements(_elements(node)[0]):
            grid: list[dict[int, Inline]] = [{} for _ in part.children]
            for number, row in enumerate(_elements(part)):
                column = 0
                for entry in _elements(row):
                    while column in grid[number]:
                        column += 1
                    content = as_line(self._nested(entry))
                    self._spans.count(entry.get("morerows", 0), content)
                    for cells in grid[number : number + entry.get("morerows", 0) + 1]:
                        cells |= {column + each + 1: [] for each in range(entry.get("morecols", 0))}
                        cells[column] = content
            if part.tagname in rows:
                rows[part.tagname] = [[cells[each] for each in sorted(cells)] for cells in grid]
        return tree.Table(merged_header(rows["thead"]), rows["tbody"])

    def _unreadable(self, message: nodes.Element) -> list[Node]:
        """Docutils puts the text that it gives up on into its message."""
        problem = message[0].astext()
        kept = [each.astext() for each in message if isinstance(each, nodes.literal_block)]
        if not kept or message["level"] < 3:
            return []
        if "table" in problem:
            self.scope.warn("a malformed table; kept as it is written.", message.get("line") or 1)
            return [tree.Code(kept[0])]
        lines = (line for line in kept[0].splitlines() if re.search(r"\w", line))
        return [tree.Paragraph(self.inline(line.strip())) for line in lines]

    def _inline(self, children: Iterable[nodes.Node]) -> Inline:
        content: Inline = []
        for node in children:
            text = node.astext().replace("\n", " ")
            match node:
                case nodes.Text():
                    content.append(text.replace(" --- ", " — "))
                case WrittenRole():
                    written = "".join(map(str, node.children)).replace("\0", "\\")
                    content += roles.role(node["name"], written, self.scope)
                case nodes.literal():
                    content.append(code_span(text))
                # Around `*args`, more stars would make it `**args`.
                case nodes.emphasis() | nodes.strong() if "*" not in text:
                    content.append(f"{_EMPHASIS[node.tagname]}{text}{_EMPHASIS[node.tagname]}")
                case nodes.reference():
                    content += self._reference(node)
                case nodes.target():
                    content += [*self._target(node), text]
                case nodes.substitution_reference():
                    content += self._substitution(text)
                case nodes.footnote_reference() | nodes.citation_reference():
                    self.scope.new_id()
                    content.append(self._footnote_mark(node, node.get("refname", "")))
                case _:
                    content.append(text)
        return content

    def _reference(self, node: nodes.Element) -> Inline:
        content = self._inline(node.children)
        name = node.get("refname", "")
        target = node.get("refuri") or self._definitions.targets.get(name)
        if target:
            return [tree.Link(inline_text(content), target)]
        self.undefined.add(name)
        # A name such as `from_` is no link unless the page defines it.
        return [node.rawsource] if name and re.fullmatch(r"[\w.+:-]+", node.rawsource) else content

    def _substitution(self, written: str) -> Inline:
        name = label_name(written)
        definition = self._definitions.substitutions.get(name)
        if definition is None or name in self._substituting:
            self.undefined.add(name)
            if self.scope.has_character_names and (character := html5.get(f"{written};")):
                return [character]
            return [(name in ("version", "release") and self.scope.project.text(name)) or written]
        directive = self._directive(definition)
        self.scope.expand(len(directive.argument) + len(directive.body) + COST_OF_SUBSTITUTION)
        if directive.name == "unicode":
            return [roles.characters(directive.argument)]
        self._substituting.append(name)
        with self.scope.deeper():
            text = f"{directive.argument} {directive.body}".strip()
            content = self.inline(text) if directive.name == "replace" else as_line(directives.run(directive))
        self._substituting.pop()
        return content

    def _footnote_mark(self, node: nodes.Element, name: str) -> str:
        if not node.get("auto"):
            return f"[{(node[0] if node.children else node).astext()}]"
        if not name:
            self._unnamed_footnotes[node.tagname] += 1
            name = f"#{self._unnamed_footnotes[node.tagname]}"
        return f"[{self._footnotes.setdefault(name, len(self._footnotes) + 1)}]"


def _elements(node: nodes.Element) -> list[nodes.Element]:
    return [each for each in node.children if isinstance(each, nodes.Element)]
