"""One definition as an API object. Its members are for the caller to choose."""

import re
from collections.abc import Callable

import griffe

from indexer.code.objects import deprecation, item, listed, named, shortened
from indexer.code.python import annotations
from indexer.code.python.docstrings import Blocks, docstring_nodes
from indexer.code.python.library import Definition, Library
from indexer.code.python.modules import decorator_name
from indexer.code.python.signatures import Calls, Signature, class_calls, function_calls
from indexer.code.python.view import base_name
from indexer.document.nodes import code_span
from indexer.document.tree import ApiObject, Node, Paragraph

# In characters. A longer signature would leave a small answer no room for the text, so its types come later.
_LONGEST_SIGNATURE = 320
_LONGEST_VALUE = 160
_MODIFIERS = {
    "abstractmethod": "abstract",
    "classmethod": "classmethod",
    "staticmethod": "static",
    "async": "async",
}
_DEPRECATED = re.compile(r"_?deprecated(?:_\d+)?")


class Describer:
    def __init__(self, library: Library, blocks_for: Callable[[str], Blocks]) -> None:
        """`blocks_for` gives the parser for a docstring."""
        self._library, self._blocks_for = library, blocks_for

    def docstring(self, found: Definition) -> str:
        """A member that has none takes that of the one it overrides."""
        holder = found.typed.parent
        ancestors = (
            self._library.lineage(Definition(holder, holder)) if isinstance(holder, griffe.Class) else []
        )
        overridden = (each.members.get(found.typed.name) for each in ancestors[1:])
        forms = (found.code, found.stub, *(each for each in overridden if isinstance(each, griffe.Object)))
        return next(filter(None, map(_own_text, forms)), "")

    def is_documented(self, found: Definition) -> bool:
        return bool(self.docstring(found) or self._constructor_docstring(found) or _deprecation_mark(found))

    def has_own_text(self, found: Definition) -> bool:
        return bool(_own_text(found.code) or _own_text(found.stub) or self._constructor_docstring(found))

    def nodes(self, docstring: str) -> list[Node]:
        return docstring_nodes(docstring, self._blocks_for(docstring)) if docstring else []

    def object(self, found: Definition, name: str, *, is_member: bool) -> ApiObject:
        """`name` is qualified."""
        kind, own_name = kind_of(found, is_member=is_member), name.rpartition(".")[2]
        text = [*self._deprecation(found), *self.nodes(self.docstring(found))]
        if kind == "module":
            return ApiObject(kind, name, [f"module {name}"], "", text)
        if kind in ("attribute", "data", "property"):
            return ApiObject(kind, name, [value_line(found, own_name)], "", text)
        if found.is_class:
            lead, calls = f"class {own_name}", class_calls(self._library, found)
            text += self.nodes(self._constructor_docstring(found))
        else:
            lead = " ".join(
                [*(word for label, word in _MODIFIERS.items() if label in found.typed.labels), own_name]
            )
            calls = function_calls(found, is_bound=bool(found.typed.parent and found.typed.parent.is_class))
        lines, details = self._calls(lead, own_name, calls)
        return ApiObject(kind, name, lines, "", [*text, *details, *named("Bases", _bases(found))])

    def _constructor_docstring(self, found: Definition) -> str:
        if not found.is_class:
            return ""
        own = (
            each.members.get(name) for name in ("__init__", "__new__") for each in (found.code, found.stub)
        )
        text = next(filter(None, (_own_text(each) for each in own if isinstance(each, griffe.Function))), "")
        return "" if text == _own_text(found.code) else text

    def _calls(self, lead: str, name: str, calls: Calls) -> tuple[list[str], list[Node]]:
        """The lines that open the entry, and what follows its text."""
        first = calls.main or next(iter(calls.overloads), None)
        if first is None:
            return [lead], []
        overloads = list(dict.fromkeys(each.text() for each in calls.overloads))
        if calls.main is None and sum(map(len, overloads)) <= _LONGEST_SIGNATURE:
            return [lead + each for each in overloads], self._parameters(first)
        has_types = len(first.text()) <= _LONGEST_SIGNATURE
        details = self._parameters(first)
        if not has_types and not details and not overloads:
            typed = (each for each in first.parameters if each.type)
            details = listed(
                "Types", ([Paragraph([code_span(f"{each.name}: {each.type}")])] for each in typed)
            )
        unshown = overloads if calls.main or not has_types else overloads[1:]
        details += listed("Overloads", ([Paragraph([code_span(name + each)])] for each in unshown))
        remark = "" if calls.main or len(overloads) == 1 else f" (the first of {len(overloads)} overloads)"
        return [lead + first.text(has_types=has_types) + remark], details

    def _parameters(self, signature: Signature) -> list[Node]:
        described = (each for each in signature.parameters if each.description)
        items = (item(each.starred_name, each.type, self.nodes(each.description)) for each in described)
        return listed("Parameters", items)

    def _deprecation(self, found: Definition) -> list[Node]:
        mark = _deprecation_mark(found)
        return [deprecation(self.nodes(_advice(mark.value)))] if mark else []


def kind_of(found: Definition, *, is_member: bool) -> str:
    form = found.typed
    if isinstance(form, griffe.Module):
        return "module"
    if isinstance(form, griffe.Class):
        return (
            "exception" if any(each.endswith(("Error", "Exception")) for each in _bases(found)) else "class"
        )
    if "property" in form.labels:
        return "property"
    if isinstance(form, griffe.Function):
        return "method" if is_member else "function"
    return "attribute" if is_member else "data"


def value_line(found: Definition, name: str) -> str:
    """`name: type = value`, for an attribute or a property."""
    stated = getattr(found.stub, "annotation", None) or getattr(found.code, "annotation", None)
    line = f"{name}: {stated_type}" if (stated_type := annotations.plain_type(stated)) else name
    if "property" in found.typed.labels:
        return f"property {shortened(line, _LONGEST_SIGNATURE)}"
    # What a constructor assigns is mostly its own argument.
    is_constant = found.code.labels != {"instance-attribute"}
    value = annotations.field_default(getattr(found.code, "value", None)) if is_constant else ""
    return shortened(line, _LONGEST_SIGNATURE) + (f" = {shortened(value, _LONGEST_VALUE)}" if value else "")


def _own_text(form: griffe.Object) -> str:
    overloads = (form.overloads or ()) if isinstance(form, griffe.Function) else ()
    text = next((each.docstring.value for each in (form, *overloads) if each.docstring), "")
    if not text and isinstance(form, griffe.Attribute):
        return annotations.description(form.annotation, form.value) or _getter_text(form)
    return text


def _getter_text(form: griffe.Attribute) -> str:
    """For `name = property(getter)`."""
    if not isinstance(form.value, griffe.ExprCall) or "property" not in annotations.called_name(form.value):
        return ""
    first = str(next(iter(form.value.arguments), ""))
    getter = form.parent.members.get(first) if form.parent else None
    return _own_text(getter) if isinstance(getter, griffe.Function) else ""


def _deprecation_mark(found: Definition) -> griffe.Decorator | None:
    forms = (each for each in (found.code, found.stub) if isinstance(each, griffe.Function | griffe.Class))
    marks = (each for form in forms for each in form.decorators)
    return next((each for each in marks if _DEPRECATED.fullmatch(decorator_name(each))), None)


def _advice(decorator: annotations.Written) -> str:
    arguments = decorator.arguments if isinstance(decorator, griffe.ExprCall) else ()
    stated = [
        *arguments,
        *(annotations.keyword(decorator, each) for each in ("message", "reason", "details")),
    ]
    words = (
        f"Since {each}." if re.fullmatch(r"[\d.]+", each) else each for each in annotations.texts(stated)
    )
    return " ".join(" ".join(words).split())


def _bases(found: Definition) -> list[str]:
    written = found.typed.bases if isinstance(found.typed, griffe.Class) else []
    names = (base_name(each).rpartition(".")[2] for each in written)
    return [
        each for each in names if each.isidentifier() and each[0] != "_" and each not in ("object", "Generic")
    ]
