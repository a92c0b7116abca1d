"""What of a package is public, and under which names."""

from collections.abc import Iterator
from dataclasses import dataclass

import griffe

from indexer.code.package import Package
from indexer.code.python.library import Definition, Library
from indexer.code.python.paths import module_name
from indexer.code.python.view import is_package


@dataclass
class Public:
    definition: Definition
    # The one that users import comes first.
    names: list[str]
    # Whether a package or an `__all__` offers it, which a module's other names only happen to be.
    is_offered: bool = False


def public_objects(package: Package, library: Library) -> list[Public]:
    """The modules too. What is nearest the top comes first."""
    found: dict[griffe.Object, Public] = {}
    names = list(dict.fromkeys(map(module_name, package.code)))
    tops = {each.partition(".")[0] for each in names}
    offering: set[str] = set()
    for name in names:
        if (module := library.module(name)) is None:
            continue
        found.setdefault(module.code, Public(module, [name], is_offered=True))
        is_offered = _is_package(module) or library.exports(module) is not None or "." not in name
        if is_offered:
            offering.add(name)
        for own_name, definition in _public_members(library, module, tops):
            public = found.setdefault(definition.typed, Public(definition, []))
            public.names.append(f"{name}.{own_name}")
            public.is_offered |= is_offered
            # A stub may describe it under only one of its names.
            if public.definition.stub is public.definition.code:
                public.definition = definition
    top = package.name.replace("-", "_")
    for public in found.values():
        own_name = public.definition.typed.name
        public.names.sort(
            key=lambda each: (
                each.count("."),
                each.partition(".")[0] != top,
                not each.endswith(f".{own_name}"),
                each.rpartition(".")[0] not in offering,
            )
        )
    return sorted(found.values(), key=lambda each: each.names[0].count("."))


def _public_members(library: Library, module: Definition, tops: set[str]) -> Iterator[tuple[str, Definition]]:
    stated = library.exports(module)
    names = (
        [each for each in library.names(module) if _is_meant(module, each, tops)]
        if stated is None
        else stated
    )
    for name in names:
        found = None if name.startswith("_") else library.member(module, name)
        if found is None or found.is_module:
            continue
        is_own = found.typed.path.partition(".")[0].lstrip("_") in tops
        if stated is not None or is_own or any(name in each.members for each in (module.code, module.stub)):
            yield name, found


def _is_meant(module: Definition, name: str, tops: set[str]) -> bool:
    """Without an `__all__`, an import is for others only if it says so, or is a package's of its own code."""
    members = [each.members[name] for each in (module.code, module.stub) if name in each.members]
    return not members or any(
        not isinstance(each, griffe.Alias)
        or each.public
        or (_is_package(module) and each.target_path.partition(".")[0].lstrip("_") in tops)
        for each in members
    )


def _is_package(module: Definition) -> bool:
    return isinstance(module.code, griffe.Module) and is_package(module.code)
