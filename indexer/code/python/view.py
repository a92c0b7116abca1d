"""Follows names through imports, assignments and base classes, and reads a module only when it is reached."""

import sys
from collections.abc import Callable
from pathlib import Path

import griffe

from indexer.code.python.modules import OPEN_EXPORTS

_LONGEST_CHAIN = 60


class View:
    """The code as it runs, or as a type checker sees it: `module` gives a source file or its stub."""

    def __init__(self, module: Callable[[str], griffe.Module | None]) -> None:
        self.module = module
        self._members: dict[tuple[griffe.Object, str], griffe.Object | None] = {}
        self._lineages: dict[griffe.Class, list[griffe.Class]] = {}
        self._starred: dict[griffe.Module, dict[str, griffe.Module]] = {}
        self._exports: dict[griffe.Module, list[str] | None] = {}
        self._depth = 0

    def find(self, dotted: str) -> griffe.Object | None:
        """What `from a.b import c` gives, and then the attributes of that."""
        parts = dotted.split(".")
        for length in range(max(1, len(parts) - 1), 0, -1):
            module = self.module(".".join(parts[:length]))
            if found := self._below(module, parts[length:]):
                return found
        return None

    def member(self, owner: griffe.Object, name: str) -> griffe.Object | None:
        if (owner, name) not in self._members and self._depth < _LONGEST_CHAIN:
            # Names that lead to each other lead nowhere.
            self._members[owner, name] = None
            self._depth += 1
            self._members[owner, name] = self._member(owner, name)
            self._depth -= 1
        return self._members.get((owner, name))

    def in_scope(self, scope: griffe.Object, dotted: str) -> griffe.Object | None:
        """What a name means in the body of a class or a module."""
        first, *rest = dotted.split(".")
        is_local = isinstance(scope, griffe.Class) and first in scope.members
        return self._below(self.member(scope if is_local else scope.module, first), rest)

    def lineage(self, heir: griffe.Class) -> list[griffe.Class]:
        """The class and those of its ancestors that can be read, each before its own bases."""
        if heir not in self._lineages and self._depth < _LONGEST_CHAIN:
            self._lineages[heir] = [heir]
            self._depth += 1
            bases = filter(None, (self._base(heir, each) for each in heir.bases))
            ancestors = [each for base in bases for each in self.lineage(base) if each is not heir]
            self._depth -= 1
            self._lineages[heir] = [heir, *reversed(dict.fromkeys(reversed(ancestors)))]
        return self._lineages.get(heir, [heir])

    def class_of(self, variable: griffe.Object) -> griffe.Class | None:
        """The class that it is stated to have, or is made by."""
        if not isinstance(variable, griffe.Attribute):
            return None
        called = variable.value.function if isinstance(variable.value, griffe.ExprCall) else ""
        found = (
            self.in_scope(variable.module, base_name(each or "")) for each in (variable.annotation, called)
        )
        return next((each for each in found if isinstance(each, griffe.Class)), None)

    def unread_bases(self, heir: griffe.Class) -> list[str]:
        """The ancestors that it imports from code that is not here, except for the standard library's."""
        unread = (
            (each, base_name(base))
            for each in self.lineage(heir)
            for base in each.bases
            if not self._base(each, base)
        )
        origins = (each.module.imports.get(name.partition(".")[0], "") for each, name in unread)
        tops = {*sys.stdlib_module_names, "typing_extensions", "", heir.path.partition(".")[0]}
        return [each for each in origins if each.partition(".")[0] not in tops]

    def exports(self, module: griffe.Module) -> list[str] | None:
        """Its `__all__`, or None if it has none that can be read."""
        if module not in self._exports:
            self._exports[module] = None
            self._exports[module] = self._stated_exports(module)
        return self._exports[module]

    def starred(self, module: griffe.Module) -> dict[str, griffe.Module]:
        """The names that its `import *` lines bring in, each with the module that it comes from."""
        if module not in self._starred and self._depth < _LONGEST_CHAIN:
            found = self._starred[module] = {}
            self._depth += 1
            for name, alias in module.members.items():
                if (
                    isinstance(alias, griffe.Alias)
                    and "*" in name
                    and (other := self.module(alias.target_path))
                ):
                    stated = self.exports(other)
                    found |= dict.fromkeys(self._plain_names(other) if stated is None else stated, other)
            self._depth -= 1
        return self._starred.get(module, {})

    def _plain_names(self, module: griffe.Module) -> list[str]:
        names = (*module.members, *self.starred(module))
        return [each for each in names if each.isidentifier() and not each.startswith("_")]

    def _stated_exports(self, module: griffe.Module) -> list[str] | None:
        stated = module.members.get("__all__")
        if isinstance(stated, griffe.Alias):
            return self._exports_of(self.module(stated.target_path.rpartition(".")[0]))
        if not module.exports:
            is_empty = isinstance(stated, griffe.Attribute) and str(stated.value) in ("[]", "()")
            return [] if is_empty and OPEN_EXPORTS not in module.labels else None
        names = self._plain_names(module) if OPEN_EXPORTS in module.labels else []
        for each in module.exports:
            if isinstance(each, str):
                names.append(each)
            elif (imported := self._imported_exports(module, each)) is None:
                return None
            else:
                names += imported
        return list(dict.fromkeys(names))

    def _imported_exports(self, module: griffe.Module, name: griffe.ExprName) -> list[str] | None:
        """For `other.__all__` within an `__all__`."""
        if isinstance(name.parent, griffe.ExprName):
            return self._exports_of(self.in_scope(module, name.parent.path))
        found = self.member(module, name.name)
        return self._exports_of(found.parent) if found and found.name == "__all__" else None

    def _exports_of(self, module: griffe.Object | None) -> list[str] | None:
        return self.exports(module) if isinstance(module, griffe.Module) else None

    def _below(self, owner: griffe.Object | None, names: list[str]) -> griffe.Object | None:
        for name in names:
            owner = self.member(owner, name) if owner else None
        return owner

    def _member(self, owner: griffe.Object, name: str) -> griffe.Object | None:
        if isinstance(owner, griffe.Class):
            stated = (each.members[name] for each in self.lineage(owner) if name in each.members)
            return next(map(self._followed, stated), None)
        if made_by := self.class_of(owner):
            return self.member(made_by, name)
        if not isinstance(owner, griffe.Module):
            return None
        found = self._followed(owner.members[name]) if name in owner.members else None
        if found is None and (origin := self.starred(owner).get(name)):
            found = self.member(origin, name)
        return found or (self.module(f"{owner.path}.{name}") if is_package(owner) else None)

    def _followed(self, member: griffe.Object | griffe.Alias) -> griffe.Object | None:
        if isinstance(member, griffe.Alias):
            return self.find(member.target_path)
        is_plain = isinstance(member, griffe.Attribute) and not member.docstring
        value = member.value if is_plain and isinstance(member, griffe.Attribute) else None
        if isinstance(value, griffe.ExprName | griffe.ExprAttribute) and member.parent:
            meant = self.in_scope(member.parent, str(value))
            # In a class, `response_class = Response` is a setting and no other name for that class.
            if member.parent.is_module and isinstance(meant, griffe.Function | griffe.Class):
                return meant
            if isinstance(meant, griffe.Function) and "class-attribute" in member.labels:
                return meant
        return member

    def _base(self, heir: griffe.Class, written: griffe.Expr | str) -> griffe.Class | None:
        name = base_name(written)
        found = self.in_scope(heir.parent or heir, name)
        if found is heir and name in heir.module.imports:
            found = self.find(heir.module.imports[name])
        return found if isinstance(found, griffe.Class) else None


def base_name(written: griffe.Expr | str) -> str:
    return str(written).partition("[")[0]


def is_package(module: griffe.Module) -> bool:
    return not isinstance(module.filepath, Path) or module.is_init_module
