"""The declarations of one name as an API object. Its members are for the caller to add."""

from tree_sitter import Node as Syntax

from indexer.code.objects import item, listed, shortened
from indexer.code.package import Markup
from indexer.code.typescript.jsdoc import comment_nodes, is_deprecated
from indexer.code.typescript.members import descendants, stated_type
from indexer.code.typescript.program import Binding
from indexer.code.typescript.scopes import Declaration
from indexer.code.typescript.syntax import word
from indexer.document.nodes import code_span
from indexer.document.tree import ApiObject, Labelled, Node, Paragraph

# In characters: of one line, and of those that open an entry together.
_LONGEST_LINE = 1000
_OPENING = 420
_LONGEST_TYPE_PARAMETERS = 80
_CALLABLE = ("function", "method", "call")
_BODIES = ("class_body", "interface_body", "enum_body", "statement_block")
_ORDER = (*_CALLABLE, "class", "interface", "enum", "constant", "type", "property", "namespace")


def describe(binding: Binding, calls: Binding, name: str, markup: Markup) -> ApiObject:
    """`calls` are its constructors or call signatures. A later overload with a comment stands with that."""
    forms = sorted(binding, key=lambda each: _ORDER.index(each.kind))
    forms = [each for each in forms if each.kind != "namespace" or each is forms[0]]
    own_name = name.rpartition(".")[2]
    retired = _retired_overloads([*forms, *calls])
    current = [each for each in (*forms, *calls) if each not in retired]
    first = next((each for each in (*binding, *calls) if each.comment and each not in retired), current[0])
    opening: list[str] = []
    later: list[list[Node]] = []
    text, comments = comment_nodes(first.comment, markup), {"", first.comment}
    are_overloads = sum(each.kind in _CALLABLE for each in (*forms, *calls)) > 1
    for form in current:
        line = signature(form, own_name)
        said = [] if form.comment in comments else comment_nodes(form.comment, markup)
        comments.add(form.comment)
        if said and are_overloads and opening:
            text.append(Labelled([f"Overload {code_span(line)}"], said))
            continue
        text += said
        if not opening or sum(map(len, [*opening, line])) <= _OPENING:
            opening.append(line)
        else:
            later.append([Paragraph([code_span(line)])])
    text += listed("Options", _options([*forms, *calls], markup))
    text += listed("Further signatures", later)
    items = (item(signature(each, own_name), "", comment_nodes(each.comment, markup)) for each in retired)
    text += listed("Deprecated overloads", items)
    return ApiObject(_kind(forms[0]), name, list(dict.fromkeys(opening)), "", text)


def signature(form: Declaration, name: str) -> str:
    """Under the name that it is exported by."""
    if form.kind == "namespace":
        return f"namespace {name}"
    source, node = form.scope.source, form.node
    body = node.child_by_field_name("body")
    if (value := node.child_by_field_name("value")) and form.kind == "constant":
        body = value.child_by_field_name("body")
    line = source.line(node, body.start_byte if body else None).removesuffix(" =>")
    if (parameters := node.child_by_field_name("type_parameters")) and form.kind not in _CALLABLE:
        written = source.line(parameters)
        if len(written) > _LONGEST_TYPE_PARAMETERS:
            names = (word(each.child_by_field_name("name")) for each in parameters.named_children)
            line = line.replace(written, f"<{', '.join(filter(None, names))}>", 1)
    if form.kind == "call":
        line = line.replace("constructor", f"new {name}", 1) if line.startswith("constructor") else line
        line = name + line if line.startswith(("(", "<")) else line
    elif form.kind == "constant":
        line = f"const {name}{line.removeprefix(form.name)}"
    elif form.name != name:
        line = line.replace(f" {form.name}", f" {name}", 1)
    return shortened(line, _OPENING if form.kind == "type" and "{" in line else _LONGEST_LINE)


def _retired_overloads(forms: Binding) -> Binding:
    """The deprecated ones, unless all are. The others must not pass for deprecated with them."""
    overloads = [each for each in forms if each.kind in _CALLABLE]
    found = [each for each in overloads if is_deprecated(each.comment)]
    return found if len(found) < len(overloads) else []


def _kind(form: Declaration) -> str:
    stated = stated_type(form) if form.kind == "constant" else None
    is_function = stated and any(each.type == "function_type" for each in stated.named_children)
    return "function" if is_function else form.kind


def _options(forms: Binding, markup: Markup) -> list[list[Node]]:
    """The commented properties of the object types that are written within a signature."""
    found: dict[str, list[Node]] = {}
    for form in forms:
        source = form.scope.source
        if form.kind == "namespace" or "/**" not in source.text(form.node):
            continue
        for inner in filter(_is_inner_object, descendants(form.node, _BODIES)):
            for node, comment in source.commented(inner):
                if comment:
                    line = shortened(source.line(node), _OPENING)
                    found.setdefault(line, item(line, "", comment_nodes(comment, markup)))
    return list(found.values())


def _is_inner_object(node: Syntax) -> bool:
    """The properties of an alias's or a constant's own object type are its members instead."""
    around = node.parent if node.type == "object_type" else None
    while around and around.type not in (
        "formal_parameters",
        "property_signature",
        "public_field_definition",
    ):
        around = around.parent
    return around is not None
