"""One file of Python as griffe's objects, with what griffe leaves to its callers."""

import re
import sys
import warnings
from functools import lru_cache
from importlib.util import decode_source
from pathlib import Path
from textwrap import dedent

import griffe

from indexer.code.files import CodeFiles

# Labels that are added to griffe's. A function of a stub may have overloads and no implementation.
ONLY_OVERLOADS = "only overloads"
OPEN_EXPORTS = "open exports"
_CHANGED_EXPORTS = re.compile(r"^\s*__all__\.(?:extend|append)\(", re.MULTILINE)
_REEXPORT = re.compile(r" as (\w+)")
_TRAILING_COMMENT = re.compile(r"\s#:(.*)")
_PROPERTY = re.compile(r"property$|memoized_attribute$|^reify$", re.IGNORECASE)


def read_module(name: str, path: Path, files: CodeFiles) -> griffe.Module | None:
    """None, with a warning, for one that cannot be read."""
    if (data := files.read(path)) is None:
        return None
    try:
        return _parsed(name, path, data)
    except SyntaxError as error:
        python = f"Python {sys.version_info.major}.{sys.version_info.minor}"
        files.warn(
            f"{python}, which docbudget runs on, cannot parse it ({error.msg}); left out.", path, error.lineno
        )
    # griffe promises no kind of error, and one module must not cost the others.
    except Exception as error:
        files.warn(f"could not be read ({type(error).__name__}); left out.", path)
    return None


# Each page of a site's reference reads the same modules.
@lru_cache(maxsize=400)
def _parsed(name: str, path: Path, data: bytes) -> griffe.Module:
    text = decode_source(data)
    *packages, own_name = name.split(".")
    # Relative imports are resolved by way of the parents' names.
    parent = None
    for each in packages:
        parent = griffe.Module(each, filepath=Path("__init__.py"), parent=parent)
    with warnings.catch_warnings(action="ignore"):
        module = griffe.visit(own_name, path, text, extensions=griffe.Extensions(), parent=parent)
    lines = text.split("\n")
    if "__all__." in text and _CHANGED_EXPORTS.search(text):
        module.labels.add(OPEN_EXPORTS)
    _mark_reexports(module, lines)
    _complete(module, lines)
    return module


def _mark_reexports(module: griffe.Module, lines: list[str]) -> None:
    """`import x as x` says that the name is meant for others."""
    renamed: dict[int, set[str]] = {}
    for name, member in module.members.items():
        if isinstance(member, griffe.Alias) and (first := member.alias_lineno):
            if first not in renamed:
                renamed[first] = set(_REEXPORT.findall("\n".join(lines[first - 1 : member.alias_endlineno])))
            member.public = name in renamed[first] and member.target_path.rpartition(".")[2] == name


def _complete(owner: griffe.Module | griffe.Class, lines: list[str]) -> None:
    for name, overloads in owner.overloads.items():
        if overloads and not isinstance(owner.members.get(name), griffe.Function):
            first = owner.members[name] = overloads[0]
            first.overloads = overloads
            first.labels.add(ONLY_OVERLOADS)
    for member in owner.members.values():
        if isinstance(member, griffe.Class):
            _complete(member, lines)
        elif isinstance(member, griffe.Function):
            if any(_PROPERTY.search(decorator_name(each)) for each in member.decorators):
                member.labels.add("property")
        elif isinstance(member, griffe.Attribute) and not member.docstring and member.lineno:
            member.docstring = _comment(lines, member.lineno - 1)


def decorator_name(decorator: griffe.Decorator) -> str:
    called = decorator.value.function if isinstance(decorator.value, griffe.ExprCall) else decorator.value
    return str(called).rpartition(".")[2]


def _comment(lines: list[str], at: int) -> griffe.Docstring | None:
    """The `#:` comments above an assignment, or the one after it."""
    first = at
    while first and lines[first - 1].lstrip().startswith("#:"):
        first -= 1
    found = [each.lstrip()[2:] for each in lines[first:at]] or _TRAILING_COMMENT.findall(lines[at])
    return griffe.Docstring("\n" + dedent("\n".join(found))) if found else None
