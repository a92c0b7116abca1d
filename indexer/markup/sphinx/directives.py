"""Which nodes each directive yields. An unknown one leaves its words."""

import re
import textwrap
from collections.abc import Iterable
from dataclasses import replace
from fnmatch import fnmatchcase
from itertools import groupby

from indexer.document.nodes import code_span, inline_text
from indexer.document.tree import (
    Admonition,
    Alternatives,
    Anchor,
    Code,
    Inline,
    ItemList,
    Labelled,
    Node,
    Paragraph,
)
from indexer.markup.html import html_nodes
from indexer.markup.sphinx import objects, samples, tables
from indexer.markup.sphinx.conditions import is_false
from indexer.markup.sphinx.directive import Directive, Handler, led_by, paragraph
from indexer.markup.sphinx.roles import label_link, page_link, split_title

_ADMONITIONS = "attention caution danger error hint important note tip warning seealso impl-detail"
_ADMONITION_OPTIONS = frozenset({"class", "name", "collapsible"})
_ADMONITION_TITLES = {"seealso": "See also", "impl-detail": "Implementation detail"}
_VERSIONS = {
    "versionadded": "Added in version",
    "versionchanged": "Changed in version",
    "versionremoved": "Removed in version",
    "deprecated": "Deprecated since version",
    "versiondeprecated": "Deprecated since version",
}
_PYTHON_AUTODOC = re.compile(
    r"auto(?:module|class|exception|function|decorator|method|attribute|property|data|type|summary|pydantic_\w+)"
)
_AUTODOC = re.compile(rf"{_PYTHON_AUTODOC.pattern}|autoapi\w+|autodoc2-\w+|doxygen\w+|js:auto\w+")
_SILENT = """index contents sectnum section-numbering tabularcolumns testsetup testcleanup image target-notes
    sectionauthor moduleauthor codeauthor header footer todo todolist title c:namespace cpp:namespace"""
_WORDY_OPTIONS = ("title", "caption", "header", "label", "description", "summary")


def run(directive: Directive) -> list[Node]:
    scope = directive.scope
    with scope.deeper():
        named = [Anchor(scope.new_id(name)) for name in [directive.options.get("name")] if name]
        if _AUTODOC.fullmatch(directive.name):
            return _autodoc(directive)
        if handler := _HANDLERS.get(directive.name.replace("version-", "version")):
            return [*named, *handler(directive)]
        return [*named, *(objects.describe(directive) or _unknown(directive))]


def opens_with_field(name: str, options: Iterable[str]) -> bool:
    """An admonition has few options, so any other line of that shape is its text."""
    takes_text = name in _ADMONITIONS.split() or name in _VERSIONS
    return takes_text and not _ADMONITION_OPTIONS.issuperset(options)


def group_tabs(nodes: Iterable[Node]) -> list[Node]:
    """Tabs that follow each other with nothing around them are one group."""
    grouped: list[Node] = []
    for is_tab, run_of_nodes in groupby(nodes, lambda node: isinstance(node, _LoneTab)):
        found = list(run_of_nodes)
        tabs = [Labelled(each.label, each.children) for each in found if isinstance(each, _LoneTab)]
        grouped += [Alternatives(tabs)] if is_tab else found
    return grouped


class _LoneTab(Labelled):
    """A tab that `group_tabs` has not yet put in its group."""


def _unknown(directive: Directive) -> list[Node]:
    stated = [directive.options[key] for key in _WORDY_OPTIONS if directive.options.get(key)]
    label = directive.syntax.inline(" ".join([directive.argument, *stated]).strip())
    children = directive.children()
    return [Labelled(label, children)] if children and any(label) else [*paragraph(label), *children]


def _autodoc(directive: Directive) -> list[Node]:
    """Without the code, what the author wrote inside the directive is kept."""
    # Importing griffe takes a tenth of a second, which other projects need not pay.
    from indexer.markup.sphinx.autodoc import Autodoc
    from indexer.markup.sphinx.autosummary import autosummary

    scope, kind = directive.scope, directive.name.removeprefix("auto")
    if not scope.is_comment and _PYTHON_AUTODOC.fullmatch(directive.name):
        found = autosummary(directive) if kind == "summary" else Autodoc(directive).nodes()
        if found is not None:
            return found
    scope.note_unfilled(
        directive.argument.partition("\n")[0].partition("(")[0] or directive.name, directive.line
    )
    if kind == "module":
        scope.modules["py"] = directive.argument
        return [Anchor(scope.new_object_id("module", directive.argument)), *directive.children()]
    if kind == "summary" or not directive.body:
        return []
    as_written = replace(directive, name=f"py:{kind}")
    return objects.describe(as_written) or _unknown(directive)


def _admonition(directive: Directive) -> list[Node]:
    kind = directive.name if directive.name not in _ADMONITION_TITLES else "note"
    return [Admonition(kind, _ADMONITION_TITLES.get(directive.name, ""), directive.content())]


def _titled_admonition(directive: Directive) -> list[Node]:
    classes = directive.options.get("class", "").split()
    kind = next((each for each in classes if each in _ADMONITIONS.split()), "note")
    return [Admonition(kind, inline_text(directive.title()), directive.children())]


def _version(directive: Directive) -> list[Node]:
    words = directive.argument.split(None, 2)
    if directive.name == "deprecated-removed":
        title = " ".join(map(" ".join, zip((_VERSIONS["deprecated"], "and removed in"), words, strict=False)))
        return [Admonition("deprecated", title, directive.content(2))]
    lead = _VERSIONS[directive.name.replace("-", "")]
    # A dash after the number would start a list.
    directive = replace(directive, argument=re.sub(r"^(\S+) +- ", r"\1 ", directive.argument))
    title, children = " ".join([lead, *words[:1]]), directive.content(1)
    if lead.startswith(("Deprecated", "Removed")):
        return [Admonition("deprecated", title if children else f"{title}.", children)]
    return led_by([f"{title}:" if children else f"{title}."], children)


def _audit_event(directive: Directive) -> list[Node]:
    name, arguments = [*directive.argument.split(), "", ""][:2]
    listed = ", ".join(filter(None, map(code_span, arguments.strip('"').split(","))))
    given = f"arguments {listed}" if listed else "no arguments"
    return directive.children() or [Paragraph([f"Raises an auditing event {code_span(name)} with {given}."])]


def _toctree(directive: Directive) -> list[Node]:
    scope = directive.scope
    if "hidden" in directive.options:
        return []
    links: list[Inline] = []
    for line in f"{directive.argument}\n{directive.body}".splitlines():
        title, name = split_title(line.strip())
        if "glob" in directive.options and re.search(r"[*?\[]", name):
            scope.expand(len(scope.project.pages))
            pattern, depth = scope.in_tree(name), scope.in_tree(name).count("/")
            links += (
                [*page_link("", scope.link_to(path), scope)]
                for path, target in scope.project.pages.items()
                if fnmatchcase(path, pattern)
                and ("**" in name or path.count("/") == depth)
                and target.path != str(scope.file.relative)
            )
        elif name and (title or name != "self"):
            links.append(page_link(title, name, scope))
    items: list[Node] = [ItemList([paragraph(link) for link in links])] if links else []
    caption = directive.options.get("caption")
    return [Labelled([caption], items)] if caption and items else items


def _glossary(directive: Directive) -> list[Node]:
    """Several terms may share a definition, which no definition list allows."""
    nodes: list[Node] = []
    terms: list[Inline] = []
    line = directive.body_line
    text = re.sub(r"(?m)^:(?= )", " ", directive.body)
    for block in re.split(r"(?m)^(?=\S)", text):
        term, _, definition = block.partition("\n")
        if term.strip() and not term.startswith(".. "):
            terms.append(directive.syntax.inline(term.split(" : ")[0]))
            name = re.sub(r"[`*]", "", inline_text(terms[-1]))
            nodes.append(Anchor(directive.scope.new_object_id("term", name)))
            if definition:
                label = [part for each in terms for part in (", ", *each)][1:]
                nodes.append(Labelled(label, directive.syntax.blocks(textwrap.dedent(definition), line + 1)))
                terms = []
        line += block.count("\n")
    return [*nodes, *map(Paragraph, terms)]


def _tab(directive: Directive) -> list[Node]:
    return [_LoneTab(directive.title(), directive.children())]


def _code_tab(directive: Directive) -> list[Node]:
    language, _, label = directive.argument.partition(" ")
    return [_LoneTab([label or language], [samples.sample(directive.body, language)])]


def _code_tabs(directive: Directive) -> list[Node]:
    nodes = directive.content()
    return group_tabs(_LoneTab([each.language], [each]) if isinstance(each, Code) else each for each in nodes)


def _card(directive: Directive) -> list[Node]:
    body = re.sub(r"(?m)^(?:\^{3,}|\+{3,}) *$", "", directive.body)
    children = directive.syntax.blocks(body, directive.body_line)
    return [Labelled(directive.title(), children)] if directive.argument else children


def _button(directive: Directive) -> list[Node]:
    text = inline_text(directive.syntax.inline(directive.body))
    if directive.name == "button-link":
        return paragraph([text or directive.argument])
    link = page_link if directive.options.get("ref-type") == "doc" else label_link
    return paragraph(link(text, directive.argument, directive.scope))


def _only(directive: Directive) -> list[Node]:
    """What the HTML builder would leave out is left out. A project's own tags are taken to be set."""
    other = r"(?:latex\w*|man|texinfo|text|epub|pdf)"
    is_elsewhere = re.fullmatch(rf"not html|{other}(?: or {other})*", directive.argument)
    return [] if is_elsewhere else directive.children()


def _ifconfig(directive: Directive) -> list[Node]:
    return [] if is_false(directive.argument, directive.scope.project.settings) else directive.children()


def _raw(directive: Directive) -> list[Node]:
    if "html" not in directive.argument.lower().split():
        return []
    found = directive.scope.read(path, directive.line) if (path := directive.options.get("file")) else None
    return html_nodes(found[1] if found else directive.body)


def _set(directive: Directive) -> list[Node]:
    """These change how the rest of the page is read."""
    scope, value = directive.scope, directive.argument
    match directive.name.removeprefix("std:"):
        case "highlight":
            scope.highlight = value
        case "program":
            scope.program = "" if value == "None" else " ".join(value.split())
        case "default-role":
            scope.default_role = value
        case "default-domain":
            scope.domain = value
        case "meta":
            scope.front |= directive.options
        case "role" if based := re.fullmatch(r"([^\s(]+) *\((.+)\)", value):
            scope.roles[based[1].lower()] = based[2].strip().lower()
    return []


def _each(names: str, handler: Handler) -> dict[str, Handler]:
    return dict.fromkeys(names.split(), handler)


_HANDLERS: dict[str, Handler] = {
    **_each(_SILENT, lambda directive: []),
    **_each(_ADMONITIONS, _admonition),
    **_each(" ".join([*_VERSIONS, "deprecated-removed"]), _version),
    **_each("highlight program std:program default-role default-domain meta role", _set),
    **_each("module currentmodule py:module py:currentmodule js:module", objects.module),
    **_each("describe object", objects.nameless),
    **_each("code-block code sourcecode code-cell prompt", samples.code_block),
    **_each(" ".join(samples.LANGUAGES), samples.in_known_language),
    **_each("math productionlist", samples.verbatim),
    **_each("tab tab-item group-tab tabbed", _tab),
    **_each("card grid-item-card dropdown", _card),
    **_each("button-link button-ref", _button),
    # The argument of these is a class, a size or a file, and no text.
    **_each("container rst-class cssclass figure figure-md grid card-carousel div", Directive.children),
    **_each("tabs tab-set grid-item epigraph highlights pull-quote compound hlist acks", Directive.content),
    "admonition": _titled_admonition,
    "audit-event": _audit_event,
    "availability": lambda directive: led_by(["Availability:"], directive.content()),
    "code-tab": _code_tab,
    "csv-table": tables.csv_table,
    "ifconfig": _ifconfig,
    "glossary": _glossary,
    "include": samples.include,
    "mdinclude": samples.include,
    "list-table": tables.list_table,
    "literalinclude": samples.literal_include,
    "only": _only,
    "parsed-literal": samples.parsed_literal,
    "raw": _raw,
    "rubric": lambda directive: paragraph(["**", *directive.title(), "**"]),
    "tab-set-code": _code_tabs,
    "toctree": _toctree,
}
