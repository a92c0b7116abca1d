"""Quarto's Markdown: Pandoc's divs and spans, code cells, cross-references, and `var` and `meta`."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from markdown_it import MarkdownIt

from indexer.data.values import as_map, as_text
from indexer.document.nodes import rewrite_inlines, walk
from indexer.document.tree import Anchor, Code, Heading, Inline, Link, Node
from indexer.markup.dialects.cells import shown_cell
from indexer.markup.dialects.spans import bracketed_span
from indexer.markup.html import html_nodes
from indexer.markup.markdown.document import Flavour
from indexer.markup.markdown.rules import add_block_rule, emit, emit_tag
from indexer.markup.markdown.state import Context, State
from indexer.markup.markdown.tags import Syntax, Tag, attributes
from indexer.sites.site import FrontMatter
from indexer.sites.source_file import SourceFile
from search.index.model import reference_to

_DIV = re.compile(r":{3,}+[ \t]*+(?:\{(.*)\}|([\w-]+))?[ \t:]*")
_CELL = re.compile(r"(`{3,}+)[ \t]*\{(=?\w+)([^{}]*(?:\{[^{}]*\}[^{}]*)*)\}[ \t]*")
_HEADING = re.compile(r"(#{1,6}) +(.*?)(?: *\{[^{}]*\})?[ \t]*")
# nbdev drops a heading that ends with a hyphen.
_UNSHOWN_HEADING = re.compile(r"(?<=\n\n)#{1,6} .* -(?=\n\n|\n?\Z)")
_CAPTION = re.compile(r"(?:Table)?: +(.*?) *\{[^{}]*\}[ \t]*")
_VALUE = re.compile(r"(?<!\{)\{\{< *(var|meta) +([\w.-]+) *>\}\}")
_REFERENCE = re.compile(r"(?<!\w)(\[-?)?@((sec|fig|tbl|lst|eq|thm|exm|def)-[\w-]*\w)(?(1)\])", re.IGNORECASE)
_KINDS = {
    "sec": "Section",
    "fig": "Figure",
    "tbl": "Table",
    "lst": "Listing",
    "eq": "Equation",
    "thm": "Theorem",
    "exm": "Example",
    "def": "Definition",
}
_WEB_FORMATS = ("html", "html:js", "html5")
_OPEN = "divs"


@dataclass
class _Div:
    opener: Tag
    # In a tabset, the level of the headings that name its tabs, once the first is met.
    tab_level: int = 0


def _plugin(md: MarkdownIt) -> None:
    add_block_rule(md, pandoc_div, ":")
    add_block_rule(md, pandoc_caption, ":T")
    add_block_rule(md, quarto_tab, "#")
    add_block_rule(md, quarto_cell, "`")
    md.inline.ruler.before("link", "bracketed_span", bracketed_span)


def pandoc_div(state: State, line: int, _end: int, silent: bool) -> bool:
    match = state.match(_DIV, line)
    if not match or silent:
        return bool(match)
    opened: list[_Div] = state.env.setdefault(_OPEN, [])
    state.line = line + 1
    if match[1] is not None or match[2]:
        tag = _opening(match[1] or f".{match[2] or ''}", state.context)
        opened.append(_Div(tag))
        emit_tag(state, tag)
    elif opened:
        div = opened.pop()
        if div.tab_level:
            emit_tag(state, Tag(Syntax.ELEMENT, "Tab", closes=True))
        emit_tag(state, Tag(div.opener.syntax, div.opener.name, closes=True))
    return True


def _opening(written: str, page: Context) -> Tag:
    stated, classes = attributes(written), re.findall(r"(?<!\S)\.([\w-]+)", written)
    values = {"title": stated.get("title", ""), "id": "".join(re.findall(r"(?<!\S)#([\w-]+)", written)[:1])}
    if not _is_shown(classes, stated, page):
        return Tag(Syntax.COLONS, "comment")
    if callout := next((each for each in classes if each.startswith("callout")), ""):
        return Tag(Syntax.ELEMENT, "Callout", {**values, "type": callout})
    return Tag(Syntax.ELEMENT, "Tabs" if "panel-tabset" in classes else "Div", values)


def _is_shown(classes: list[str], stated: dict[str, str], page: Context) -> bool:
    """On the web, with the audience for its profiles."""
    if "content-visible" not in classes and "content-hidden" not in classes:
        return "hidden" not in classes
    assert page.file is not None
    profiles = (*page.file.audience, *page.front.get("profiles", ()))
    facts: dict[str, Callable[[str], bool]] = {
        "format": lambda name: name in _WEB_FORMATS,
        "profile": lambda name: name in profiles,
        "meta": lambda name: _found(page.front, name) is True,
    }
    holds = all(
        is_so(stated[key]) == (word == "when")
        for fact, is_so in facts.items()
        for word in ("when", "unless")
        if (key := f"{word}-{fact}") in stated
    )
    return holds == ("content-visible" in classes)


def pandoc_caption(state: State, line: int, _end: int, silent: bool) -> bool:
    match = state.match(_CAPTION, line)
    if match and not silent:
        emit(state, *map(Anchor, re.findall(r"\{#([\w-]+)", match[0])))
        state.push("inline", "", 0).content = match[1]
        state.line = line + 1
    return bool(match)


def quarto_tab(state: State, line: int, _end: int, silent: bool) -> bool:
    opened, heading = state.env.get(_OPEN), state.match(_HEADING, line)
    if not (
        heading
        and opened
        and opened[-1].opener.name == "Tabs"
        and opened[-1].tab_level in (0, len(heading[1]))
    ):
        return False
    if not silent:
        state.line = line + 1
        if opened[-1].tab_level:
            emit_tag(state, Tag(Syntax.ELEMENT, "Tab", closes=True))
        opened[-1].tab_level = len(heading[1])
        emit_tag(state, Tag(Syntax.ELEMENT, "Tab", {"title": heading[2]}))
    return True


def quarto_cell(state: State, line: int, end: int, silent: bool) -> bool:
    """Also raw output, such as `{=html}`."""
    match = state.match(_CELL, line)
    if not match or silent:
        return bool(match)
    marker, language, header = match.groups()
    last = next((at for at in range(line + 1, end) if state.text(at).rstrip() == marker), end)
    source = state.code(line + 1, last, state.sCount[line])
    state.line = min(last + 1, end)
    if language.startswith("="):
        emit(state, *(html_nodes(source) if language == "=html" else ()))
        return True
    in_header = dict.fromkeys(re.findall(r"(\w+) *= *(?i:F|FALSE)\b", header), False)
    if code := shown_cell(source, as_map(state.context.front.get("execute")) | in_header).code:
        emit(state, Code(f"{code}\n", language))
    return True


def _prepare(text: str, file: SourceFile, front: FrontMatter) -> str:
    def printed(match: re.Match[str]) -> str:
        value = as_text(_found(file.site.variables if match[1] == "var" else front, match[2]))
        if not value:
            file.warn(f"{match[1]} {match[2]} is in neither the page nor the config; left out.")
        return value

    if file.path.suffix == ".ipynb":
        text = _UNSHOWN_HEADING.sub("", text)
    return _VALUE.sub(printed, text)


def _found(value: Any, name: str) -> Any:
    for key in name.split("."):
        value = as_map(value).get(key)
    return value


def _finish(nodes: list[Node], page: Context) -> list[Node]:
    assert page.file is not None
    titles = {name: label.title for name, label in page.file.site.labels.items()}
    for node in walk(nodes):
        if isinstance(node, Heading) and (name := page.file.site.anchors.stated_id(node)):
            titles[name] = node.title
    rewrite_inlines(nodes, lambda part: _with_references(part, titles))
    return nodes


def _with_references(part: str | Link | Anchor, titles: dict[str, str]) -> Inline:
    """Numbers are given as the site is built, so a reference shows a section's title, or what it names."""
    if not isinstance(part, str) or part.startswith("`"):
        return [part]
    content: Inline = []
    end = 0
    for match in _REFERENCE.finditer(part):
        name = match[2][0].lower() + match[2][1:]
        content += (
            part[end : match.start()],
            Link(titles.get(name, _KINDS[match[3].lower()]), reference_to(name)),
        )
        end = match.end()
    return [*content, part[end:]]


QUARTO = Flavour(_plugin, _finish, _prepare)
