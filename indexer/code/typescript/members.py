"""The members of a class, an interface, an enum or an object type, and what each of those extends."""

import re
from collections.abc import Iterator
from dataclasses import replace

from tree_sitter import Node

from indexer.code.typescript.jsdoc import is_hidden
from indexer.code.typescript.program import Binding, Program
from indexer.code.typescript.scopes import Declaration
from indexer.code.typescript.syntax import child, word

_KINDS = {
    **dict.fromkeys(("method_signature", "method_definition", "abstract_method_signature"), "method"),
    **dict.fromkeys(("property_signature", "public_field_definition"), "property"),
    **dict.fromkeys(("enum_assignment", "property_identifier"), "property"),
    **dict.fromkeys(("call_signature", "construct_signature"), "call"),
}
_COMPOUNDS = ("intersection_type", "union_type", "parenthesized_type", "type_annotation")
_REFERENCES = ("type_identifier", "nested_type_identifier", "identifier", "member_expression")
_EXTENDS = ("extends_clause", "extends_type_clause")
_HERITAGE = (*_EXTENDS, "implements_clause")
# These keep the members of their first argument, or most of them.
_WRAPPER = re.compile(r"Omit|Partial|Required|Readonly|Prettify|Simplify")
_NAME = re.compile(r"[^\W_][\w$-]*|\$[\w$]*")
_MOST_ANCESTORS = 50
# The name under which constructors and call signatures are listed.
CALLS = ""


def members(binding: Binding) -> dict[str, Binding]:
    """The public ones that it declares itself."""
    found: dict[str, Binding] = {}
    for owner in binding:
        for body in _bodies(owner):
            for node, comment in owner.scope.source.commented(body):
                if member := _member(owner, node, comment):
                    found.setdefault(member.name, []).append(member)
    return found


def inherited_comments(program: Program, binding: Binding) -> dict[str, str]:
    """By a member's name, the nearest comment in what it extends or implements, which an editor shows too."""
    return {
        name: form.comment
        for base in reversed(ancestors(program, binding, _HERITAGE))
        for name, forms in members(base).items()
        for form in reversed(forms)
        if form.comment and not is_hidden(form.comment)
    }


def with_comment(member: Binding, comment: str) -> Binding:
    """Unless it has one of its own."""
    has_own = any(each.comment for each in member)
    return member if has_own else [replace(each, comment=comment) for each in member]


def ancestors(program: Program, binding: Binding, clauses: tuple[str, ...] = _EXTENDS) -> list[Binding]:
    """All that it takes members from, the nearest first. A constant takes those of its type."""
    found = [binding]
    for heir in found:
        for declaration in heir:
            for name in _base_names(declaration, clauses):
                base = program.find(declaration.scope, name)
                if base and len(found) <= _MOST_ANCESTORS and all(base[0] is not each[0] for each in found):
                    found.append(base)
    return found[1:]


def descendants(node: Node, skipped: tuple[str, ...] = ()) -> Iterator[Node]:
    """In the order of the text, without what is inside the `skipped` types."""
    waiting = [node]
    while waiting:
        yield (each := waiting.pop())
        waiting += (inner for inner in reversed(each.named_children) if inner.type not in skipped)


def stated_type(declaration: Declaration) -> Node | None:
    """What an alias stands for, or the type of a constant."""
    fields = {"type": "value", "constant": "type"}
    return (
        declaration.node.child_by_field_name(fields[declaration.kind]) if declaration.kind in fields else None
    )


def _member(owner: Declaration, node: Node, comment: str) -> Declaration | None:
    kind = _KINDS.get(node.type)
    name = word(node.child_by_field_name("name") or node) if kind in ("method", "property") else ""
    if kind is None or word(child(node, "accessibility_modifier")) in ("private", "protected"):
        return None
    if kind == "call" or name == "constructor":
        return Declaration("call", CALLS, node, owner.scope, comment)
    kind = "property" if child(node, "get", "set") else kind
    return Declaration(kind, name, node, owner.scope, comment) if _NAME.fullmatch(name) else None


def _bodies(owner: Declaration) -> list[Node]:
    if owner.kind in ("class", "interface", "enum"):
        return list(filter(None, [owner.node.child_by_field_name("body")]))
    return [each for each in _parts(stated_type(owner)) if each.type == "object_type"]


def _base_names(declaration: Declaration, clauses: tuple[str, ...]) -> list[str]:
    heritage = child(declaration.node, "class_heritage") or declaration.node
    stated = (
        each for clause in heritage.children if clause.type in clauses for each in clause.named_children
    )
    written = [*stated, stated_type(declaration)]
    parts = (part for each in written for part in _parts(each, with_unions=False))
    return [declaration.scope.source.text(each) for each in parts if each.type in _REFERENCES]


def _parts(node: Node | None, *, with_unions: bool = True) -> Iterator[Node]:
    """The object types and the names that a type is put together from."""
    waiting = [node] if node else []
    while waiting:
        each = waiting.pop()
        if each.type in (*_COMPOUNDS, "type_query"):
            waiting += reversed(each.named_children) if with_unions or each.type != "union_type" else ()
        elif each.type == "generic_type":
            name, arguments = each.named_children[0], each.named_children[-1]
            waiting += arguments.named_children[:1] if _WRAPPER.search(word(name)) else [name]
        else:
            yield each
