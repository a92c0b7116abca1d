"""Roles: the text that each shows, and where it leads. An unknown one shows its words."""

import re
import sys
import unicodedata

from docutils.nodes import make_id

from indexer.document.nodes import code_span
from indexer.document.tree import Inline, Link
from indexer.markup.sphinx.scope import Scope, object_id
from search.index.model import reference_to

_CALLABLE = frozenset({"func", "meth"})
_OBJECTS = _CALLABLE | {
    *("class", "exc", "attr", "data", "const", "obj", "mod", "type", "deco", "any", "paramref"),
    *("member", "var", "macro", "struct", "union", "enum", "enumerator", "concept"),
}
_VERBATIM = frozenset(
    {"code", "literal", "expr", "texpr", "regexp", "kbd", "command", "program", "file", "samp"}
)
_CODE = frozenset({"keyword", "token", "makevar", "mailheader", "mimetype", "download", "dir", "role"})
_NAMED_IN_STANDARD_DOMAIN = frozenset({"envvar", "confval", "option"})
_WRAPPED = {
    **dict.fromkeys(("emphasis", "dfn", "title-reference", "title", "t"), "*{}*"),
    **dict.fromkeys(("sup", "superscript"), "^{}"),
    "strong": "**{}**",
}
_NUMBERED = {"pep": "PEP ", "pep-reference": "PEP ", "rfc": "RFC ", "rfc-reference": "RFC "}
_NUMBERED |= {"cve": "CVE-", "cwe": "CWE-"}
_SILENT = re.compile(r"octicon|fa[bsr]?|material-\w+|raw(?:-\w+)?")
_SHORTHAND = re.compile(r"_[a-z]\w*")
_ESCAPE = re.compile(r"\\(?:\s|(.))", re.DOTALL)


def role(name: str, written: str, scope: Scope, *, has_escapes: bool = True) -> Inline:
    name = name.lower() or scope.default_role or "title-reference"
    name = re.sub(r"^external(?:\+[^:]+)?:", "", scope.roles.get(name, name))
    domain, _, kind = name.rpartition(":")
    if kind == "math":
        return [code_span(written)]
    text = " ".join((_ESCAPE.sub(r"\1", written) if has_escapes else written).split())
    if kind in _VERBATIM:
        return [code_span(text)]
    if kind in _WRAPPED:
        return [_WRAPPED[kind].format(text)]
    if kind in ("guilabel", "menuselection"):
        return [re.sub(r"&(?=\S)(&?)", r"\1", text).replace("-->", "‣")]
    if kind == "sub-ref":
        return [scope.project.text(text)] if text in ("version", "release") else []
    if _SILENT.fullmatch(kind):
        return []
    title, target = split_title(text) if "\\<" not in written else ("", text)
    return _reference(domain, kind, title, target, scope)


def _reference(domain: str, kind: str, title: str, target: str, scope: Scope) -> Inline:
    if kind in _OBJECTS and domain != "std":
        return _object(domain or scope.domain, kind, title, target, scope)
    if kind in ("ref", "numref"):
        return label_link(title, target, scope)
    if kind == "doc":
        return page_link(title, target, scope)
    if kind == "term":
        anchors = (object_id("term", each) for each in (target, target.lower(), target.capitalize()))
        return [Link(title or target, reference_to(*dict.fromkeys(anchors)))]
    if kind in _NAMED_IN_STANDARD_DOMAIN:
        return _named(kind, title, target, scope)
    if kind == "keyword" and scope.project.label(target, scope.file.relative):
        return label_link(code_span(title or target), target, scope)
    return [_unlinked(domain, kind, title, target, scope)]


def _unlinked(domain: str, kind: str, title: str, target: str, scope: Scope) -> str:
    if kind == "token" and not title and target.startswith("~"):
        target = target.rpartition(":")[2]  # without the name of its grammar
    if kind in _CODE or domain == "http":
        return code_span(title or target.lstrip("!~"))
    return title or _caption(kind, target, scope)


def split_title(text: str) -> tuple[str, str]:
    """`title <target>`, or a target alone."""
    title, bracket, target = text.rpartition("<")
    return (title.strip(), target[:-1]) if bracket and title and target.endswith(">") else ("", text)


def label_link(title: str, label: str, scope: Scope) -> Inline:
    target = scope.project.label(label, scope.file.relative)
    if target is None:
        # With `autosectionlabel`, a section's title is a label, after its page's name if so configured.
        name = label.rpartition(":")[2] or label
        return [Link(title or name, reference_to(make_id(name)))]
    return [Link(title or target.title or label, f"{scope.link_to(target.path)}#{make_id(label)}")]


def page_link(title: str, name: str, scope: Scope) -> Inline:
    path = scope.in_tree(name)
    target = scope.project.pages.get(path) or scope.project.pages.get(path.rpartition(".")[0])
    if target is None:
        return [title or name]
    return [Link(title or target.title or name, scope.link_to(target.path))]


def option_id_prefix(program: str, option: str) -> str:
    return "-".join(filter(None, ["cmdoption", program, "" if option.startswith(("-", "/")) else "arg"]))


def _object(domain: str, kind: str, title: str, target: str, scope: Scope) -> Inline:
    name = target.lstrip("!~.").removesuffix("()")
    is_abbreviated = domain == "py" and _has_shorthand(name, scope)
    if is_abbreviated:
        name = name.partition(".")[2]
    title = title or _object_title(kind, target, name)
    if target.startswith("!") or title.startswith("!"):
        return [code_span(title.lstrip("!"))]
    if kind == "any" and (label := scope.project.label(name, scope.file.relative)) and label.title:
        return label_link("" if title == name else title, name, scope)
    anchors = _object_anchors(domain, kind, target, name, scope, is_abbreviated=is_abbreviated)
    return [Link(code_span(title), reference_to(*dict.fromkeys(anchors)))]


def _object_title(kind: str, target: str, name: str) -> str:
    shown = re.split(r"\.|::", name)[-1] if "~" in target[:2] else name
    is_call = target.endswith("()") or (kind in _CALLABLE and not name.endswith(")"))
    return "@" * (kind == "deco") + shown + "()" * is_call


def _object_anchors(
    domain: str, kind: str, target: str, name: str, scope: Scope, *, is_abbreviated: bool
) -> list[str]:
    """Those that the name may stand for, in the order in which Sphinx looks for them."""
    if kind == "mod":
        return [object_id("module", name)]
    module, parent = scope.modules.get(domain, ""), scope.parents.get(domain, "")
    prefixes = [(), (parent,), (module,), (module, parent)]
    names = [".".join(filter(None, [*prefix, name])) for prefix in prefixes]
    is_nearest_first = target.lstrip("~").startswith(".")
    if is_nearest_first:
        names.reverse()
    anchors = [object_id("", f"c.{each}" if domain == "c" else each) for each in names]
    if domain == "py" and (is_abbreviated or "." in name or is_nearest_first):
        anchors.append(f".{name.rpartition('.')[0] if kind == 'paramref' else name}")
    if domain == "py" and "." not in name and kind in _CALLABLE:
        anchors.append(f"object.{name}")
    return anchors


def _has_shorthand(name: str, scope: Scope) -> bool:
    """Some projects write `_orm.Session`, where `_orm` stands for a module and cannot be imported."""
    first, dot, _ = name.partition(".")
    if not (dot and _SHORTHAND.fullmatch(first)) or first in sys.stdlib_module_names:
        return False
    if scope.is_comment:
        return not (scope.file.root / first).is_dir()
    return any(
        first in scope.project.table(each)
        for each in scope.project.settings
        if each.endswith("module_prefixes")
    )


def _named(kind: str, title: str, target: str, scope: Scope) -> Inline:
    if target.startswith("!"):
        return [code_span(target[1:])]
    anchors = [object_id(kind, target)]
    if kind == "option":
        command, dash, rest = f" {target}".partition(" -")
        option = re.split(r"[ =\[]", f"-{rest}")[0] if dash else target
        programs = (command.strip(), scope.program, "") if dash and command else (scope.program, "")
        anchors = [object_id(option_id_prefix(each, option), option) for each in programs]
    return [Link(code_span(title or target), reference_to(*dict.fromkeys(anchors)))]


def _caption(kind: str, target: str, scope: Scope) -> str:
    if kind in _NUMBERED:
        return _NUMBERED[kind] + target
    match scope.project.table("extlinks").get(kind):
        case [_, str(caption)]:
            return caption.replace("%s", target) if "%s" in caption else caption + target
    return target


def characters(codes: str) -> str:
    """The text of a `unicode` directive, which gives characters by number."""

    def character(word: str) -> str:
        code = re.fullmatch(r"(?:0x|\\?x|U\+?|\\u|&#x)([0-9a-f]{1,5});?|([0-9]{1,6})", word, re.IGNORECASE)
        found = chr(int(code[1], 16) if code[1] else int(code[2])) if code else word
        return found if not code or unicodedata.category(found) not in ("Cc", "Cs") else ""

    return "".join(map(character, re.split(r"(?:^|\s)\.\. ", codes)[0].split()))
