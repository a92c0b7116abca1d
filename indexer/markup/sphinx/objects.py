"""The directives that describe an API object, with the names and ids that Sphinx gives it."""

import re
from http import HTTPMethod
from typing import NamedTuple

from indexer.document.nodes import code_span
from indexer.document.tree import Anchor, ApiObject, Labelled, Node
from indexer.markup.sphinx.directive import Directive, paragraph
from indexer.markup.sphinx.roles import option_id_prefix
from indexer.markup.sphinx.scope import Scope

# For each directive of Python and JavaScript, its kind of object and what stands before its signature.
_SCRIPT_KINDS = {
    **{kind: (kind, "") for kind in ("function", "method", "attribute", "data")},
    **{kind: (kind, f"{kind} ") for kind in ("class", "exception", "property", "type")},
    "classmethod": ("method", "classmethod "),
    "staticmethod": ("method", "static "),
    "abstractmethod": ("method", "abstractmethod "),
    "decorator": ("function", "@"),
    "decoratormethod": ("method", "@"),
    **{
        f"{written}{kind}": (kind, f"{shown} ")
        for kind in ("function", "method")
        for written, shown in (("coroutine", "coroutine"), ("awaitable", "awaitable"), ("co", "coroutine"))
    },
}
_MODIFIERS = {"final": "final ", "abstractmethod": "abstract ", "abstract": "abstract ", "async": "async "}
_MODIFIERS |= {"classmethod": "classmethod ", "staticmethod": "static ", "property": "property "}
_C_KINDS = ("function", "member", "var", "macro", "type", "struct", "union", "enum", "enumerator", "class")
_STANDARD_KINDS = {"option": "option", "cmdoption": "option", "envvar": "envvar", "confval": "confval"}
_HTTP_METHODS = (*map(str.lower, HTTPMethod), "copy", "any")
_LONGEST_SIGNATURE = 5000


class _Signature(NamedTuple):
    shown: str
    names: list[str]
    # The prefix and the name that each id is made of.
    ids: list[tuple[str, str]]
    # What the objects inside this one are members of.
    parent: str = ""


def describe(directive: Directive) -> list[Node] | None:
    """None for a directive that is about no object."""
    scope = directive.scope
    domain, _, name = directive.name.rpartition(":")
    domain = domain or ("std" if name in _STANDARD_KINDS else scope.domain)
    if not (written := _written_signatures(directive.argument)):
        return None
    if domain in ("py", "js") and name in _SCRIPT_KINDS:
        kind = _SCRIPT_KINDS[name][0]
        signatures = [_script(each, domain, name, directive) for each in written]
    elif domain in ("c", "cpp") and name in _C_KINDS:
        kind, signatures = name, [_c(each, domain, name, scope) for each in written]
    elif domain == "std" and name in _STANDARD_KINDS:
        kind = _STANDARD_KINDS[name]
        signatures = [_standard(each, kind, scope) for each in written]
    elif domain == "http" and name in _HTTP_METHODS:
        kind, signatures = "route", [_route(each, name) for each in written]
    elif ":" in directive.name and re.fullmatch(r"[a-z]+", domain) and name not in ("module", "namespace"):
        kind, signatures = name, [_Signature(each, [each.split("(")[0].strip()], []) for each in written]
    else:
        return None
    return _object(directive, domain, kind, signatures)


def module(directive: Directive) -> list[Node]:
    scope = directive.scope
    domain, _, name = directive.name.rpartition(":")
    scope.modules[domain or scope.domain] = "" if directive.argument == "None" else directive.argument
    if name == "currentmodule" or _has_no_id(directive):
        return directive.children()
    if synopsis := directive.options.get("synopsis"):
        scope.front.setdefault("description", synopsis)
    return [Anchor(scope.new_object_id("module", directive.argument)), *directive.children()]


def nameless(directive: Directive) -> list[Node]:
    """`describe` and `object` look like an object, but nothing can refer to them."""
    return [Labelled([", ".join(map(code_span, directive.argument.splitlines()))], directive.children())]


def _written_signatures(argument: str) -> list[str]:
    """Each on one line and without escapes. There are none if one is too long to be a signature."""
    lines = [line.strip() for line in re.sub(r"\\\n\s*", "", argument).splitlines()]
    written = [re.sub(r"\\([*_])", r"\1", line) for line in _whole(lines)]
    return [] if any(len(each) > _LONGEST_SIGNATURE for each in written) else written


def _whole(lines: list[str]) -> list[str]:
    """A line that leaves a bracket open after a comma or the bracket itself goes on in the next."""
    joined: list[list[str]] = []
    for line in filter(None, lines):
        if joined and (joined[-1][-1].endswith((",", "(")) or line.startswith(")")):
            joined[-1].append(line)
        else:
            joined.append([line])
    return [" ".join(parts) for parts in joined]


def _object(directive: Directive, domain: str, kind: str, signatures: list[_Signature]) -> list[Node]:
    scope = directive.scope
    names = list(dict.fromkeys(name for each in signatures for name in each.names if name))
    wanted = [] if _has_no_id(directive) else dict.fromkeys(pair for each in signatures for pair in each.ids)
    # A route's id is made by its extension, and keeps characters that Sphinx would drop.
    ids = [name if kind == "route" else scope.new_object_id(prefix, name) for prefix, name in wanted]
    outer = scope.parents.copy(), scope.modules.copy()
    scope.parents[domain] = signatures[-1].parent
    if "module" in directive.options:
        scope.modules[domain] = directive.options["module"]
    children: list[Node] = []
    for fact in ("type", "default"):
        if kind == "confval" and fact in directive.options:
            children += paragraph(
                [f"{fact.capitalize()}: ", *directive.syntax.inline(directive.options[fact])]
            )
    children += directive.children()
    scope.parents, scope.modules = outer
    shown = [each.shown for each in signatures]
    if not names:
        return [Labelled([", ".join(map(code_span, shown))], children)]
    described = ApiObject(kind, names[0], shown, ids[0] if ids else "", children, names[1:])
    return [*map(Anchor, ids[1:]), described]


def _has_no_id(directive: Directive) -> bool:
    return "noindex" in directive.options or "no-index" in directive.options


def _script(written: str, domain: str, name: str, directive: Directive) -> _Signature:
    scope, options = directive.scope, directive.options
    kind, lead = _SCRIPT_KINDS[name]
    found = re.match(r"((?:async |new )?)([\w.$]+)\s*(?=$|[(\[:=])", written)
    if found is None:
        return _Signature(written, [], [])
    module = options.get("module", scope.modules.get(domain, ""))
    parent = scope.parents.get(domain, "")
    path = found[2] if not parent or found[2].startswith(f"{parent}.") else f"{parent}.{found[2]}"
    qualified = f"{module}.{path}" if module else path
    rest = written[found.end(2) :]
    if kind in ("function", "method") and not rest and lead != "@" and "property" not in options:
        rest = "()"
    rest += "".join(
        f"{mark}{options[key]}" for key, mark in (("type", ": "), ("value", " = ")) if key in options
    )
    modifiers = "".join(shown for option, shown in _MODIFIERS.items() if option in options)
    shown = f"{modifiers}{found[1]}{lead}{found[2] if parent else qualified}{rest}"
    members_of = path if kind in ("class", "exception") else path.rpartition(".")[0]
    return _Signature(shown, [qualified], [("", qualified.replace("$", "_S_"))], members_of)


def _c(written: str, domain: str, kind: str, scope: Scope) -> _Signature:
    pointer = re.match(r"[^()]*\(\s*\*\s*(\w+)\s*\)\s*\(", written)
    declared = re.findall(r"[A-Za-z_~][\w.:~]*", re.split(r"[(\[=]| : ", written)[0])
    name = pointer[1] if pointer else declared[-1] if declared else ""
    parent, separator = scope.parents.get(domain, ""), "." if domain == "c" else "::"
    if name and parent and not name.startswith(parent + separator):
        name = parent + separator + name
    lead = f"{kind} " if kind in ("struct", "union", "enum", "class") else ""
    # The id of a C++ object encodes its types, which only a parser of C++ can tell.
    return _Signature(lead + written, [name], [("", f"c.{name}")] if domain == "c" else [], name)


def _standard(written: str, kind: str, scope: Scope) -> _Signature:
    if kind != "option":
        return _Signature(written, [written], [(kind, written)])
    found = (re.match(r"[^\s=]+", each.strip()) for each in written.split(", "))
    options = [each[0].removesuffix("[") for each in found if each]
    names = [f"{scope.program} {each}" for each in options if scope.program] + options
    return _Signature(written, names, [(option_id_prefix(scope.program, each), each) for each in options])


def _route(written: str, method: str) -> _Signature:
    shown = f"{method.upper()} {written}"
    name = re.sub(r"\((?:[^():]*:)?\s*([^():]*)\)", r"{\1}", shown)
    return _Signature(shown, [name], [("", f"{method}-{re.sub('[{}]', '', re.sub('[<>:/]', '-', written))}")])
