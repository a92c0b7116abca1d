"""MyST: Sphinx's directives and roles in Markdown, as a markdown-it plugin."""

import re
import textwrap
from collections.abc import Iterator
from dataclasses import replace
from urllib.parse import unquote

from markdown_it import MarkdownIt
from markdown_it.rules_inline import StateInline

from indexer.data.values import as_list
from indexer.document.cells import as_line
from indexer.document.nodes import inlines, walk
from indexer.document.tree import Anchor, Heading, Inline, Link, Node
from indexer.markup.markdown.builder import build
from indexer.markup.markdown.inline import read_inline
from indexer.markup.markdown.rules import add_block_rule, context, emit_inline
from indexer.markup.markdown.state import Context, State
from indexer.markup.sphinx import directives, roles
from indexer.markup.sphinx.directive import Directive, split_options
from indexer.markup.sphinx.fields import field_nodes
from indexer.markup.sphinx.rst import Definitions, RstReader
from indexer.markup.sphinx.scope import COST_OF_SUBSTITUTION, Scope, prefer_labels
from indexer.sources.front_matter import split_front_matter

_OPENING = re.compile(r"(`{3,}+|~{3,}+|:{3,}+)[ \t]*+\{(\w[\w:.+-]*+)\}(.*)")
_TARGET = re.compile(r"\(([^()]+)\)=[ \t]*")
_FIELD = re.compile(r":([^:`\s][^:`]*+):(?:[ \t]+(.*))?")
_YAML_MARKS = re.compile(r"""^(["'])(.*)\1$|^[|>]-? """)
_UNSHOWN = re.compile(r"%.*|\+{3}(?:[ \t].*)?")
_ROLE = re.compile(r"\{(\w[\w:.+-]*+)\}(`++)(.{1,2000}?)(?<!`)\2(?!`)", re.DOTALL)
_SUBSTITUTION = re.compile(r"\{\{ *+(\w[\w.-]*+) *+(?:\|[^{}\n]*+)?\}\}")
_UNTITLED_LINK = re.compile(r"\[\]\(<?([^\s()<>]++)>?\)|<((?:project|path|inv):[^\s<>]++)>")


def myst_plugin(md: MarkdownIt) -> None:
    """It must come before other dialects, which have their own ideas of fences."""
    add_block_rule(md, myst_directive, "`~:")
    add_block_rule(md, myst_target, "(")
    add_block_rule(md, myst_unshown, "%+")
    add_block_rule(md, myst_fields, ":", interrupts=False)
    add_block_rule(md, myst_substitution, "{", interrupts=False)
    md.inline.ruler.after("text", "myst_inline", myst_inline)


def finish_myst(nodes: list[Node], page: Context) -> list[Node]:
    """Gives the headings their ids, and the links their targets."""
    reader = _reader(page)
    scope = reader.scope
    for content in (content for node in walk(nodes) for content in inlines(node)):
        for at, part in enumerate(content):
            if isinstance(part, Link) and (found := reader.link(part.text, part.target)):
                content[at] = found[0]
    # nbsphinx gives a notebook's headings the ids that Jupyter does.
    extensions = as_list(scope.project.settings.get("extensions"))
    is_nbsphinx = scope.file.path.suffix == ".ipynb" and "nbsphinx" in extensions
    for at, node in enumerate(nodes):
        if isinstance(node, Heading) and not node.anchor:
            stated = re.search(r"\{[^{}]*?#([\w-]+)[^{}]*\}$", node.source)
            title = node.title.replace("`", "")
            anchor = title.replace(" ", "-") if is_nbsphinx else scope.new_id(stated[1] if stated else title)
            nodes[at] = replace(node, title=title, anchor=anchor)
    scope.report_autodoc()
    return directives.group_tabs(prefer_labels(nodes))


class _MystReader:
    def __init__(self, page: Context) -> None:
        assert page.file is not None
        self.scope = Scope(page.file)
        self._page = page
        self._rst = RstReader(self.scope, Definitions())
        self._substituting: list[str] = []
        own = myst if isinstance(myst := page.front.get("myst"), dict) else page.front
        stated = own.get("substitutions")
        self.substitutions = {
            **self.scope.project.table("myst_substitutions"),
            **(stated if isinstance(stated, dict) else {}),
        }

    def blocks(self, text: str, line: int) -> list[Node]:
        page, scope = self._page, self.scope
        outer, page.first_line = page.first_line, line
        if line == 1 and len(scope.chain) > 1:
            _, text, page.first_line = split_front_matter(text, scope.file, scope.chain[-1])
        nodes = build(State(text, page, []).read_all(), page)
        page.first_line = outer
        return directives.group_tabs(nodes)

    def inline(self, text: str) -> Inline:
        return read_inline(text, self._page)

    def directive(self, name: str, argument: str, text: str, line: int) -> Iterator[Node]:
        if name == "eval-rst":
            with self.scope.deeper():
                yield from self._rst.blocks(text, line + 1)
            return
        lines = textwrap.dedent(text).split("\n")
        options, length = _options(lines)
        if directives.opens_with_field(name, options) and lines[0].startswith(":"):
            options, length = {}, 0
        body = "\n".join(lines[length:])
        blank = len(body) - len(body.lstrip("\n"))
        directive = Directive(
            name, argument, options, body[blank:].rstrip(), line, line + 1 + length + blank, self
        )
        yield from directives.run(directive)

    def label(self, name: str) -> Iterator[Node]:
        yield Anchor(self.scope.new_id(name))

    def fields(self, written: list[tuple[str, str]], line: int) -> Iterator[Node]:
        with self.scope.deeper():
            yield from field_nodes([(self.inline(name), self.blocks(text, line)) for name, text in written])

    def substituted(self, name: str, line: int) -> Iterator[Node]:
        value = self.substitutions[name]
        text = str(value) if isinstance(value, str | int | float) and name not in self._substituting else ""
        self.scope.expand(len(text) + COST_OF_SUBSTITUTION)
        self._substituting.append(name)
        with self.scope.deeper():
            nodes = self.blocks(text, line)
        self._substituting.pop()
        yield from nodes

    def link(self, title: str, written: str) -> Inline:
        """A link may name a label or a page. Empty for any other."""
        scope = self.scope
        target = re.sub(r"^(?:project|path):", "", written)
        path, _, fragment = unquote(target).partition("#")
        if not (path and fragment) and scope.project.label(path or fragment, scope.file.relative):
            return roles.label_link(title, path or fragment, scope)
        if path and ":" not in path and isinstance(page := roles.page_link(title, path, scope)[0], Link):
            return [Link(page.text, f"{page.target}#{fragment}" if fragment else page.target)]
        return [] if title and target == written else [Link(title or fragment or path, target)]


def _reader(page: Context) -> _MystReader:
    if "myst" not in page.env:
        page.env["myst"] = _MystReader(page)
    reader: _MystReader = page.env["myst"]
    return reader


def _options(lines: list[str]) -> tuple[dict[str, str], int]:
    """They are written as fields, or between two rules. Also gives how many lines they take."""
    if lines[0].rstrip() == "---" and "---" in lines[1:]:
        end = lines.index("---", 1)
        written, length = [each if each[:1] == " " else f":{each}" for each in lines[1:end]], end + 1
    else:
        length = 0
        while length < len(lines) and re.match(
            r":[\w-]+:(?: |$)|:? +\S" if length else r":[\w-]+:(?: |$)", lines[length]
        ):
            length += 1
        written = [re.sub(r"^:(?= )", "", each) for each in lines[:length]]
    options = split_options(written)[1]
    return {name: _YAML_MARKS.sub(r"\2", value) for name, value in options.items()}, length


def _emit_later(state: State, nodes: Iterator[Node], end: int) -> None:
    """The nodes are made as the tree is built, so that directives and roles run in the page's order."""
    state.push("nodes", "", 0).meta["nodes"] = nodes
    state.line = end


def myst_directive(state: State, line: int, end: int, silent: bool) -> bool:
    opening = state.match(_OPENING, line)
    if not opening or silent:
        return bool(opening)
    marker, name, argument = opening.groups()
    last, is_closed = line + 1, False
    while last < end and (state.sCount[last] >= state.blkIndent or state.isEmpty(last)):
        text = state.text(last)
        is_closed = text.startswith(marker) and not text.rstrip().strip(marker[0])
        if is_closed := is_closed and state.sCount[last] < state.sCount[line] + 4:
            break
        last += 1
    body = state.code(line + 1, last, state.sCount[line])
    page = state.context
    nodes = _reader(page).directive(name.lower(), argument.strip(), body, page.first_line + line)
    _emit_later(state, nodes, last + is_closed)
    return True


def myst_target(state: State, line: int, _end: int, silent: bool) -> bool:
    target = state.match(_TARGET, line)
    if target and not silent:
        _emit_later(state, _reader(state.context).label(target[1]), line + 1)
    return bool(target)


def myst_unshown(state: State, line: int, _end: int, silent: bool) -> bool:
    """A comment, or the break between two cells of a notebook."""
    found = state.match(_UNSHOWN, line)
    if found and not silent:
        state.line = line + 1
    return bool(found)


def myst_fields(state: State, line: int, end: int, _silent: bool) -> bool:
    written: list[tuple[str, str]] = []
    at, column = line, state.sCount[line]
    while at < end and state.sCount[at] == column and (found := state.match(_FIELD, at)):
        first = at = at + 1
        while at < end and (state.isEmpty(at) or state.sCount[at] > column):
            at += 1
        written.append((found[1], f"{found[2] or ''}\n{textwrap.dedent(state.code(first, at, column))}"))
    if written:
        _emit_later(state, _reader(state.context).fields(written, state.context.first_line + line), at)
    return bool(written)


def myst_substitution(state: State, line: int, end: int, _silent: bool) -> bool:
    """Alone in its paragraph, it may stand for blocks."""
    found, reader = state.match(_SUBSTITUTION, line), _reader(state.context)
    if not found or found[1] not in reader.substitutions or (line + 1 < end and not state.isEmpty(line + 1)):
        return False
    _emit_later(state, reader.substituted(found[1], state.context.first_line + line), line + 1)
    return True


def myst_inline(state: StateInline, silent: bool) -> bool:
    if state.src[state.pos] not in "{[<":
        return False
    page = context(state)
    reader, here = _reader(page), (state.src, state.pos, state.posMax)
    if found := _ROLE.match(*here):
        parts = [] if silent else roles.role(found[1], found[3], reader.scope, has_escapes=False)
    elif (found := _SUBSTITUTION.match(*here)) and found[1] in reader.substitutions:
        parts = [] if silent else as_line(list(reader.substituted(found[1], page.first_line)))
    elif (found := _UNTITLED_LINK.match(*here)) and not state.linkLevel:
        parts = reader.link("", found[1] or found[2])
    else:
        return False
    if not silent:
        emit_inline(state, *parts)
    state.pos = found.end()
    return True
