"""How a function or a class is called."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

import griffe
from griffe import ParameterKind

from indexer.code.python import annotations
from indexer.code.python.library import Definition, Library
from indexer.code.python.modules import ONLY_OVERLOADS, decorator_name
from indexer.code.python.view import base_name

_STARS = {ParameterKind.var_positional: "*", ParameterKind.var_keyword: "**"}
_ANYTHING = re.compile(r"\*_*(?:a|args?)|\*\*\w+")
_LONGEST_DEFAULT = 40
# These make a constructor of a class's annotated attributes.
_FIELD_DECORATORS = frozenset({"dataclass", "define", "frozen", "mutable", "s", "attrs"})
_KEYWORD_BASES = frozenset({"BaseModel", "BaseSettings", "SQLModel", "TypedDict"})
_FIELD_BASES = _KEYWORD_BASES | {"NamedTuple", "Struct"}


@dataclass(frozen=True)
class Parameter:
    name: str
    kind: ParameterKind | None
    type: str = ""
    default: str = ""
    description: str = ""

    @property
    def starred_name(self) -> str:
        return _STARS.get(self.kind or ParameterKind.keyword_only, "") + self.name

    def text(self, *, has_type: bool) -> str:
        default = "…" if len(self.default) > _LONGEST_DEFAULT else self.default
        if has_type and self.type:
            return f"{self.starred_name}: {self.type}" + (f" = {default}" if default else "")
        return self.starred_name + (f"={default}" if default else "")


@dataclass(frozen=True)
class Signature:
    parameters: Sequence[Parameter]
    returns: str = ""

    @property
    def names_nothing(self) -> bool:
        """Whether it is only `*args` and `**kwargs`."""
        return bool(self.parameters) and all(
            _ANYTHING.fullmatch(each.starred_name) for each in self.parameters
        )

    def text(self, *, has_types: bool = True) -> str:
        parts: list[str] = []
        before = None
        for each in self.parameters:
            if before is ParameterKind.positional_only and each.kind is not before:
                parts.append("/")
            if each.kind is ParameterKind.keyword_only and before not in (
                each.kind,
                ParameterKind.var_positional,
            ):
                parts.append("*")
            parts.append(each.text(has_type=has_types))
            before = each.kind
        if before is ParameterKind.positional_only:
            parts.append("/")
        return f"({', '.join(parts)})" + (f" -> {self.returns}" if self.returns else "")


@dataclass(frozen=True)
class Calls:
    # None where only overloads are known, or nothing.
    main: Signature | None = None
    overloads: Sequence[Signature] = ()


def function_calls(function: Definition, *, is_bound: bool) -> Calls:
    """The source has the defaults, and a stub the types."""
    forms = [each for each in (function.code, function.stub) if isinstance(each, griffe.Function)]
    overloads = [_signature(each, is_bound) for each in forms[-1].overloads or forms[0].overloads or ()]
    whole = [_signature(each, is_bound) for each in dict.fromkeys(forms) if ONLY_OVERLOADS not in each.labels]
    if not whole or (whole[0].names_nothing and overloads):
        return Calls(None, overloads)
    if len(whole) == 1 or whole[0].names_nothing:
        return Calls(whole[-1], overloads)
    types = {each.name: each.type for each in whole[1].parameters}
    parameters = [replace(each, type=types.get(each.name) or each.type) for each in whole[0].parameters]
    return Calls(Signature(parameters, whole[1].returns or whole[0].returns), overloads)


def class_calls(library: Library, heir: Definition) -> Calls:
    lineage = library.lineage(heir)
    bases = {base_name(base).rpartition(".")[2] for each in lineage for base in each.bases}
    candidates = []
    for holder in lineage:
        names = [name for name in ("__init__", "__new__") if name in holder.members]
        is_model = not names and holder is lineage[0] and bases & _FIELD_BASES
        if is_model or (_has_fields(holder) and "__init__" not in names):
            return Calls(_from_fields(lineage, are_keywords=bool(bases & _KEYWORD_BASES)))
        for constructor in (library.member(heir, name) for name in names):
            if constructor and isinstance(constructor.typed, griffe.Function):
                candidates.append(_without_returns(function_calls(constructor, is_bound=True)))
        if "__init__" in names:
            break
    telling = (each for each in candidates if not (each.main and each.main.names_nothing))
    return next(telling, candidates[-1] if candidates else Calls())


def _without_returns(calls: Calls) -> Calls:
    main = calls.main and Signature(calls.main.parameters)
    return Calls(main, [Signature(each.parameters) for each in calls.overloads])


def _signature(function: griffe.Function, is_bound: bool) -> Signature:
    parameters = list(map(_parameter, function.parameters))
    has_receiver = is_bound and ("staticmethod" not in function.labels or function.name == "__new__")
    if has_receiver and parameters and parameters[0].kind not in _STARS:
        del parameters[0]
    return Signature(parameters, annotations.plain_type(function.returns))


def _parameter(written: griffe.Parameter) -> Parameter:
    default = "" if written.kind in _STARS else str(written.default or "")
    description = annotations.description(written.annotation, None)
    if advice := annotations.deprecated_because(written.annotation):
        description = f"Deprecated: {advice}\n\n{description}"
    return Parameter(
        written.name, written.kind, annotations.plain_type(written.annotation), default, description
    )


def _has_fields(holder: griffe.Class) -> bool:
    return any(
        decorator_name(each) in _FIELD_DECORATORS and annotations.keyword(each.value, "init") != "False"
        for each in holder.decorators
    )


def _from_fields(lineage: list[griffe.Class], *, are_keywords: bool) -> Signature:
    fields: dict[str, Parameter] = {}
    is_decorated = any(map(_has_fields, lineage))
    for holder in reversed(lineage):
        if holder.name not in _FIELD_BASES and (_has_fields(holder) or not is_decorated):
            fields |= {each.name: each for each in _fields(holder, are_keywords)}
    return Signature(sorted(fields.values(), key=lambda each: each.kind is ParameterKind.keyword_only))


def _fields(holder: griffe.Class, are_keywords: bool) -> list[Parameter]:
    are_optional = str(holder.keywords.get("total")) == "False"
    are_keywords |= any(annotations.keyword(each.value, "kw_only") == "True" for each in holder.decorators)
    found = []
    for name, member in holder.members.items():
        if not isinstance(member, griffe.Attribute) or not _is_field(member):
            continue
        stated_type = annotations.plain_type(member.annotation)
        if stated_type.endswith("KW_ONLY"):
            are_keywords = True
        elif not (name.startswith("_") and are_keywords):
            is_keyword = are_keywords or annotations.keyword(member.value, "kw_only") == "True"
            kind = ParameterKind.keyword_only if is_keyword else ParameterKind.positional_or_keyword
            default = annotations.field_default(member.value) or ("…" if are_optional else "")
            found.append(Parameter(name, kind, stated_type, default))
    return found


def _is_field(member: griffe.Attribute) -> bool:
    is_declared = member.annotation is not None or str(member.value).startswith(
        ("attr.ib(", "attrib(", "field(")
    )
    is_taken = annotations.keyword(member.value, "init") != "False"
    return (
        is_declared and is_taken and "instance-attribute" in member.labels and "property" not in member.labels
    )
