"""Types and values as they are shown, and the descriptions that they carry."""

import ast
import warnings
from collections.abc import Iterable
from contextlib import suppress
from inspect import cleandoc

import griffe

Written = griffe.Expr | str | None
_FIELDS = ("Field", "field", "ib", "attrib")


def plain_type(annotation: Written) -> str:
    """Without the metadata of `Annotated`."""
    return str((_annotated(annotation) or [annotation])[0] or "")


def description(annotation: Written, value: Written) -> str:
    """From `Annotated[…, Doc(…)]`, `Field(description=…)` or `property(doc=…)`."""
    for call in _calls([*_annotated(annotation)[1:], value]):
        stated = (
            call.arguments[:1]
            if called_name(call) == "Doc"
            else [keyword(call, "description") or keyword(call, "doc")]
        )
        if text := "".join(texts(stated)):
            return cleandoc(text)
    return ""


def deprecated_because(annotation: Written) -> str:
    calls = (each for each in _calls(_annotated(annotation)[1:]) if called_name(each) == "deprecated")
    return cleandoc(" ".join(text for call in calls for text in texts(call.arguments[:1])))


def field_default(value: Written) -> str:
    """What a constructor takes when a field is left out. Empty for a required one."""
    if not isinstance(value, griffe.ExprCall) or called_name(value) not in _FIELDS:
        return str(value or "")
    if factory := keyword(value, "default_factory") or keyword(value, "factory"):
        return f"{factory}()" if isinstance(factory, griffe.ExprName | griffe.ExprAttribute) else "…"
    unnamed = (each for each in value.arguments if not isinstance(each, griffe.ExprKeyword))
    return str(keyword(value, "default") or next(unnamed, "")).removesuffix("...")


def called_name(call: griffe.ExprCall) -> str:
    return str(call.function).rpartition(".")[2]


def keyword(call: Written, name: str) -> Written:
    arguments = call.arguments if isinstance(call, griffe.ExprCall) else ()
    return next(
        (each.value for each in arguments if isinstance(each, griffe.ExprKeyword) and each.name == name), None
    )


def texts(values: Iterable[Written]) -> list[str]:
    """Those that are string literals."""
    found = []
    for value in values:
        if isinstance(value, str) and value.startswith(("'", '"')):
            with suppress(ValueError, SyntaxError), warnings.catch_warnings(action="ignore"):
                found.append(str(ast.literal_eval(value)))
    return found


def _annotated(annotation: Written) -> list[Written]:
    if isinstance(annotation, griffe.ExprSubscript) and isinstance(annotation.slice, griffe.ExprTuple):
        return list(annotation.slice.elements) if str(annotation.left).endswith("Annotated") else []
    return []


def _calls(values: Iterable[Written]) -> list[griffe.ExprCall]:
    return [each for each in values if isinstance(each, griffe.ExprCall)]
