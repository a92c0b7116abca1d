"""autosummary: a list of objects, and with `:toctree:` the page that Sphinx would write for each."""

import re
from pathlib import PurePosixPath

from indexer.code.python.objects import kind_of
from indexer.document.nodes import code_span
from indexer.document.tree import ItemList, Link, Node, Paragraph
from indexer.markup.sphinx.autodoc import Autodoc, Target
from indexer.markup.sphinx.directive import Directive
from indexer.markup.sphinx.scope import Scope, object_id
from search.index.model import reference_to

_NAME = re.compile(r"^[ \t]*(~?)([A-Za-z_][\w.]*)", re.MULTILINE)
_FIRST_SENTENCE = re.compile(r".*?(?:\.(?=\s+[A-Z])|\n\s*\n|\Z)", re.DOTALL)
_TEMPLATE_OPTIONS = re.compile(r"\.\. auto(?:class|module)::.*\n((?:[ \t]+:[\w-]+:[^{\n]*\n)*)")
_TEMPLATE_LOOP = re.compile(r"auto(method|attribute)::.*\{\{")


def autosummary(directive: Directive) -> list[Node]:
    scope, autodoc = directive.scope, Autodoc(directive)
    items: list[list[Node]] = []
    for shortens, written in _NAME.findall(f"{directive.argument}\n{directive.body}"):
        target = autodoc.find(written, is_member=True)
        if target is None:
            scope.note_unfilled(written, directive.line)
            continue
        anchor = object_id("" if target.path else "module", target.name)
        link = Link(code_span(written.rpartition(".")[2] if shortens else written), reference_to(anchor))
        first = _FIRST_SENTENCE.match(autodoc.describer.docstring(target.definition))
        summary = directive.syntax.inline(" ".join(first[0].split()) if first else "")
        items.append([Paragraph([link, ": ", *summary] if summary else [link])])
        if "toctree" in directive.options and scope.project.settings.get("autosummary_generate") is not False:
            _generate(directive, autodoc, target)
    return [ItemList(items)] if items else []


def _generate(directive: Directive, autodoc: Autodoc, target: Target) -> None:
    scope = directive.scope
    name = scope.project.table("autosummary_filename_map").get(target.name, target.name)
    path = PurePosixPath(scope.in_tree(f"{directive.options['toctree'] or '.'}/{name}.rst"))
    # One that is committed is a page of its own.
    if not scope.file.has_neighbour(scope.file.root / path):
        scope.file.generate(path, _page(directive, autodoc, target))


def _page(directive: Directive, autodoc: Autodoc, target: Target) -> str:
    definition = target.definition
    kind = "module" if definition.is_module else "class" if definition.is_class else "function"
    template = _template(directive.scope, directive.options.get("template") or f"autosummary/{kind}.rst")
    members = list(autodoc.members(target, _listing_options(directive.scope))) if kind != "function" else []
    lines = [target.name, "=" * len(target.name), "", f".. currentmodule:: {target.module}", ""]
    lines.append(f".. auto{kind}:: {target.name}")
    lines += (f"   {each}" for each in _template_options(template, kind, members))
    has_pages = ":toctree:" in template.partition("block modules")[0]
    lines += _summary([each.name for each in members], [":toctree:"] if has_pages else [])
    if kind == "module" and "recursive" in directive.options:
        names = [f"{target.name}.{each}" for each in autodoc.library.submodules(definition) if each[0] != "_"]
        same = [f":template: {each}" for each in [directive.options.get("template")] if each]
        lines += _summary(names, [":toctree:", ":recursive:", *same])
    return "\n".join(lines) + "\n"


def _template_options(template: str, kind: str, members: list[Target]) -> list[str]:
    """A template is never run. Its plain options are taken, and a loop stands for all members of its kind."""
    if not template:
        return [":special-members: __init__"] if kind == "class" else []
    stated = _TEMPLATE_OPTIONS.search(template)
    options = [each.strip() for each in (stated[1] if stated else "").splitlines()]
    loops = set(_TEMPLATE_LOOP.findall(template))
    looped = (each for each in members if _directive_for(each) in loops)
    names = [each.path.rpartition(".")[2] for each in looped] + re.findall("__call__", template)
    return [*options, f":members: {', '.join(names)}"] if loops and names else options


def _directive_for(member: Target) -> str:
    return "method" if kind_of(member.definition, is_member=True) == "method" else "attribute"


def _listing_options(scope: Scope) -> dict[str, str]:
    options = ["members", "undoc-members", "inherited-members"]
    if scope.project.settings.get("autosummary_ignore_module_all", True):
        options.append("ignore-module-all")
    if scope.project.settings.get("autosummary_imported_members"):
        options.append("imported-members")
    return dict.fromkeys(options, "")


def _summary(names: list[str], options: list[str]) -> list[str]:
    return [
        "",
        ".. autosummary::",
        *(f"   {each}" for each in options),
        "",
        *(f"   ~{each}" for each in names),
    ]


def _template(scope: Scope, name: str) -> str:
    stated = scope.project.settings.get("templates_path")
    folders = [
        scope.file.root / scope.in_tree(f"/{each}") for each in (stated if isinstance(stated, list) else ())
    ]
    paths = (folder / each for folder in folders for each in (name, f"autosummary/{name}"))
    path = next(filter(scope.file.has_neighbour, paths), None)
    return scope.file.include(path, is_quoted=True) if path else ""
