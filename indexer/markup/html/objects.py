"""Functions, classes and other API objects, as Sphinx and mkdocstrings write them."""

import re

from selectolax.lexbor import LexborNode

from indexer.document.pieces import one_line
from indexer.document.tree import Anchor, ApiObject, Link, Paragraph
from indexer.markup.html.parsing import HEADING_TAGS, attribute, classes, elements, visible

_DOMAINS = ("py", "c", "cpp", "js", "std", "rst", "http")
# Before version 3, Sphinx gave only the kind.
_BARE_KINDS = ("function", "class", "method", "classmethod", "staticmethod", "attribute", "data", "exception")
_KINDS = {"cmdoption": "option", "classmethod": "method", "staticmethod": "method"}
_QUALIFIED = re.compile(r"(?!id\d+$)[\w$.]+")


def sphinx_object(definitions: LexborNode, terms: list[LexborNode]) -> ApiObject | None:
    """Without its description. None for an ordinary term, and for an object that has no anchor."""
    domain, kind, *_ = [*classes(definitions), "", ""]
    if domain in (*_BARE_KINDS, "cmdoption", "envvar"):
        domain, kind = "py" if domain in _BARE_KINDS else "std", domain
    ids = [name for term in terms for node in term.css("[id]") if (name := node.id)]
    if domain not in _DOMAINS or not ids:
        return None
    terms_with_ids = [term for term in terms if term.id] or terms
    name, *others = dict.fromkeys(each for term in terms_with_ids for each in _names(term, domain))
    kind = "route" if domain == "http" else _KINDS.get(kind, kind or "object")
    marks = Paragraph([*map(Anchor, ids[1:]), *_links(terms)])
    return ApiObject(kind, name, [_text(term) for term in terms], ids[0], [marks], others)


def _names(term: LexborNode, domain: str) -> list[str]:
    stated = attribute(term, "id")
    if domain in ("py", "js", "c") and _QUALIFIED.fullmatch(stated):
        return [stated.removeprefix("c.") if domain == "c" else stated]
    names = [_text(node) for node in term.css(".descname")]
    if domain == "http" or not any(names):
        return [_text(term)]
    if domain == "std":
        return list(filter(None, names))
    owner = term.css_first(".descclassname")
    return [(_text(owner) if owner else "") + names[0]]


def mkdocstrings_object(node: LexborNode) -> ApiObject | None:
    """Takes the heading and the signatures out of the element. A module stays an ordinary section."""
    kind = _stated_kind(node)
    parts = list(elements(node))
    heading = next((each for each in parts if each.tag in (*HEADING_TAGS, "a") and each.id), None)
    if kind == "module" or heading is None:
        return None
    blocks = [each for each in parts if {"doc-signature", "doc-overloads"} & set(classes(each))]
    signatures = [code for block in blocks for code in block.css("pre")] or _code_in(heading)
    if kind == "function" and _enclosing_kind(node) == "class":
        kind = "method"
    name = attribute(heading, "id")
    lines = _signature_lines(signatures, heading)
    found = ApiObject(kind, name, lines, name, [Paragraph([*_links(signatures)])])
    for part in (heading, *blocks):
        part.decompose(recursive=False)
    return found


def _code_in(heading: LexborNode) -> list[LexborNode]:
    return [each for each in elements(heading) if each.tag == "code" and "doc-symbol" not in classes(each)]


def _signature_lines(signatures: list[LexborNode], heading: LexborNode) -> list[str]:
    """Each on one line, with the heading's labels, such as `async`. Without any, the name stands for them."""
    lines = [re.sub(r"(?<=\() |,? (?=\))", "", _text(each)) for each in signatures]
    labels = ", ".join(_text(each) for each in heading.css(".doc-label"))
    return [f"{line} ({labels})" if labels else line for line in lines or [attribute(heading, "id")]]


def _stated_kind(node: LexborNode) -> str:
    kinds = (each[4:] for each in classes(node) if each.startswith("doc-") and each != "doc-object")
    return next(kinds, "module")


def _enclosing_kind(node: LexborNode) -> str:
    outer = node.parent
    while outer is not None and outer.tag == "div" and "doc-object" not in classes(outer):
        outer = outer.parent
    return _stated_kind(outer) if outer else ""


def _links(nodes: list[LexborNode]) -> list[Link]:
    return [Link("", attribute(link, "href")) for node in nodes for link in node.css("a[href]")]


def _text(node: LexborNode) -> str:
    return one_line(visible(node.text()))
