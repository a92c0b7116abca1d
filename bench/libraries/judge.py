"""Imports a distribution, and prints its documented public classes, functions and methods as JSON.

It runs under the project's own interpreter, so it uses only the standard library.
"""

import importlib
import inspect
import json
import re
import sys
import warnings
from collections import defaultdict
from collections.abc import Iterator
from contextlib import redirect_stdout, suppress
from enum import EnumType
from importlib.metadata import files
from typing import Any

_NOT_FOR_USERS = re.compile(r"(?:^|\.)(?:_|tests\b|conftest\b|test_(?!utils)|setup$)")
# A method's parameter `__x` runs as `_Class__x`.
_MANGLED = re.compile(r"^_[A-Z][^\W_]*(?=__)")


def modules(distribution: str) -> list[str]:
    paths = (each.with_suffix("") for each in files(distribution) or () if each.suffix == ".py")
    names = (".".join(each.parts).removesuffix(".__init__") for each in paths)
    return sorted(each for each in names if not _NOT_FOR_USERS.search(each) and each[0] != ".")


def public(names: list[str]) -> Iterator[tuple[str, Any, bool]]:
    """Each name with its object, and whether that takes a `self` that callers do not pass."""
    tops = {each.partition(".")[0] for each in names}

    def is_own(found: Any) -> bool:
        return str(getattr(found, "__module__", "")).partition(".")[0].lstrip("_") in tops

    for module_name in names:
        # An optional dependency may be missing.
        with suppress(Exception, SystemExit):
            module = importlib.import_module(module_name)
            stated = getattr(module, "__all__", None)
            for name in dir(module) if stated is None else stated:
                found = None if name.startswith("_") else getattr(module, name, None)
                is_offered = stated is not None or (hasattr(module, "__path__") and is_own(found))
                if not (is_offered or getattr(found, "__module__", None) == module_name):
                    continue
                if inspect.isclass(found) or inspect.isroutine(found):
                    yield f"{module_name}.{name}", found, False
                if stated is not None and is_own(type(found)) and not inspect.isclass(found):
                    yield from methods(f"{module_name}.{name}", type(found), type(found))
                if inspect.isclass(found):
                    # What a class inherits is asked for through it only if the class is documented too.
                    for holder in filter(is_own, found.__mro__ if found.__doc__ else [found]):
                        yield from methods(f"{module_name}.{name}", found, holder)


def methods(prefix: str, heir: type, holder: type) -> Iterator[tuple[str, Any, bool]]:
    for name, member in vars(holder).items():
        if not name.startswith("_") and inspect.getattr_static(heir, name, None) is member:
            function = member.__func__ if issubclass(type(member), classmethod | staticmethod) else member
            if type(function).__name__ in ("function", "method_descriptor"):
                yield f"{prefix}.{name}", function, not isinstance(member, staticmethod)


def all_names(names: list[str]) -> dict[int, list[str]]:
    """Every name that reaches an object, by the object's id. An answer may show any of them."""
    found = defaultdict(list)
    for module_name in filter(sys.modules.__contains__, names):
        for name, each in list(vars(sys.modules[module_name]).items()):
            found[id(each)].append(f"{module_name}.{name}")
            # A lazy object may raise when it is asked for its `__class__`.
            for holder in each.__mro__ if issubclass(type(each), type) else ():
                for method_name, function, _ in methods(f"{module_name}.{name}", each, holder):
                    found[id(function)].append(method_name)
    return found


def parameters(found: Any, has_receiver: bool) -> list[str] | None:
    """None where the running object does not tell."""
    if isinstance(found, EnumType):
        return None
    try:
        listed = list(inspect.signature(found).parameters.values())
    except (TypeError, ValueError):
        return None
    stars = (inspect.Parameter.VAR_POSITIONAL, inspect.Parameter.VAR_KEYWORD)
    listed = listed[1:] if has_receiver and listed and listed[0].kind not in stars else listed
    return (
        None
        if listed and all(each.kind in stars for each in listed)
        else [_MANGLED.sub("", each.name) for each in listed]
    )


def main() -> None:
    warnings.simplefilter("ignore")
    with redirect_stdout(sys.stderr):
        found = list(public(modules(sys.argv[1])))
    names, aliases = defaultdict(list), all_names(modules(sys.argv[1]))
    for name, each, _ in found:
        names[id(each)].append(name)
    rows = {
        id(each): {
            "names": names[id(each)],
            "aliases": aliases[id(each)],
            "parameters": parameters(each, has_receiver),
        }
        for _, each, has_receiver in found
        if (each.__doc__ or "").strip()
    }
    json.dump(list(rows.values()), sys.stdout)


if __name__ == "__main__":
    main()
