"""MkDocs' API references: `::: module.name` blocks, and `[text][module.name]` cross-references."""

import re
from collections.abc import Mapping
from functools import partial
from textwrap import dedent
from typing import Any

from markdown_it import MarkdownIt
from markdown_it.rules_inline import StateInline

from indexer.code.objects import warn_of_unfilled
from indexer.data.loading import load_yaml
from indexer.data.values import as_list, as_map, as_text
from indexer.document.nodes import inline_text
from indexer.document.tree import Anchor, Heading, Link, Node, Paragraph
from indexer.markup.markdown.components import is_known_name
from indexer.markup.markdown.rules import add_block_rule, context, emit, emit_inline, inline_of, nested
from indexer.markup.markdown.state import Context, State
from search.errors import InputError
from search.index.model import reference_to

_BLOCK = re.compile(r"(#{0,6}) ?:::[ \t]+([^\W\d][\w.:/-]*)[ \t]*")
# `grid[row][column]` is no reference.
_REFERENCE = re.compile(r"(?<![\w\]])\[((?:[^\[\]`]|`[^`]*+`){1,400}+)\]\[((?:[^\W\d][\w.:/#-]{0,400}+)?)\]")
_DOCTEST = re.compile(r"^( *)>>> .*(?:\n\1.*\S.*)*", re.MULTILINE)
_UNFILLED, _LIBRARY = "unfilled objects", "library"


def mkdocstrings_plugin(md: MarkdownIt) -> None:
    add_block_rule(md, documented_object, ":#")
    md.inline.ruler.after("link", "cross_reference", cross_reference)


def documented_object(state: State, line: int, end: int, silent: bool) -> bool:
    """The indented lines below it are options."""
    match = state.match(_BLOCK, line)
    hashes, name = match.groups() if match else ("", "")
    if not ("." in name or (name and state.context.generator.has_mkdocs_syntax and not is_known_name(name))):
        return False
    if not silent:
        last = line + 1
        while last < end and (state.isEmpty(last) or state.sCount[last] > state.sCount[line]):
            last += 1
        if hashes:
            emit(state, Heading(len(hashes), name, name, name, anchor=name))
        options = dedent(state.code(line + 1, last, state.sCount[line]))
        nodes = _from_code(state, name, options)
        if nodes is None:
            state.env.setdefault(_UNFILLED, {}).setdefault(name, state.context.first_line + line)
        emit(state, *(nodes or [Paragraph([Anchor(name), f"`{name}`"])]))
        state.line = last
    return True


def _from_code(state: State, name: str, written_options: str) -> list[Node] | None:
    page, file = state.context, state.context.file
    if file is None or page.is_comment:
        return None
    # Importing griffe takes a tenth of a second, which other projects need not pay.
    from indexer.code.python.repository import site_library
    from indexer.markup.markdown.mkdocstrings_objects import Reference

    handler = file.site.python_handler
    if _LIBRARY not in page.env:
        paths = [(file.site.folder / as_text(each)).resolve() for each in as_list(handler.get("paths"))]
        page.env[_LIBRARY] = site_library(file, file.site.folder, file.source.code, paths)
    options = _options(handler) | _options(_block_settings(written_options, page))
    return Reference(page.env[_LIBRARY], partial(_docstring, state), options).nodes(name)


def _block_settings(written: str, page: Context) -> dict[str, Any]:
    try:
        return as_map(load_yaml(written, page.paths[-1]))
    except InputError:
        page.warn("the options of a mkdocstrings block are not valid YAML; the defaults are assumed.")
        return {}


def _options(settings: Mapping[str, Any]) -> dict[str, Any]:
    """Early versions had two tables of them."""
    return {
        key: value
        for name in ("selection", "rendering", "options")
        for key, value in as_map(settings.get(name)).items()
    }


def _docstring(state: State, text: str) -> list[Node]:
    """It is read as a part of the page, except that a block within it is not filled in turn."""
    state.context.is_comment = True
    nodes = nested(state, with_doctests_fenced(text))
    state.context.is_comment = False
    return nodes


def with_doctests_fenced(text: str) -> str:
    """Markdown would take a session for a quotation."""
    if ">>> " not in text or "```" in text:
        return text
    return _DOCTEST.sub(lambda found: f"\n{found[1]}```pycon\n{found[0]}\n{found[1]}```", text)


def warn_of_documented_objects(page: Context) -> None:
    if page.file:
        warn_of_unfilled(page.file, "mkdocstrings", page.env.get(_UNFILLED, {}))


def cross_reference(state: StateInline, silent: bool) -> bool:
    # While a link's text is scanned, a match would count as a link inside that link.
    if silent or state.src[state.pos] != "[":
        return False
    if not (context(state).is_comment or context(state).generator.has_mkdocs_syntax):
        return False
    match = _REFERENCE.match(state.src, state.pos, state.posMax)
    if match:
        text = inline_text(inline_of(state, match[1]))
        name = match[2] or "-".join(text.strip("`*").split())
        emit_inline(
            state,
            Link(
                text,
                reference_to(*dict.fromkeys([name, name.lower(), *([f".{name}"] if "." in name else [])])),
            ),
        )
        state.pos = match.end()
    return bool(match)
