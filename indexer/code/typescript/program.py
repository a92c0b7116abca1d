"""Follows names through imports and exports, and reads a file only when it is reached."""

import re
from functools import cache
from pathlib import Path

from indexer.code.files import CodeFiles
from indexer.code.typescript.resolution import MANIFEST, declarations, imported_file
from indexer.code.typescript.scopes import WHOLE, Declaration, Origin, Scope
from indexer.code.typescript.syntax import Source
from search.errors import InputError
from search.files import decode

# All the declarations of one name. Empty for a name that leads nowhere.
Binding = list[Declaration]

_REFERENCE = re.compile(r"""^///\s*<reference\s+path=["']([^"']+)""", re.MULTILINE)
_IMPORTED_TYPE = re.compile(r"""import\(["']([^"']+)["']\)\.?(.*)""")
_LONGEST_CHAIN = 60


class Program:
    def __init__(self, files: CodeFiles) -> None:
        # What `declare module "name"` declares, by that name.
        self.ambient: dict[str, Binding] = {}
        self._files = files
        self._modules: dict[Path, Binding] = {}
        self._exports: dict[Scope, dict[str, tuple[Scope, Origin]]] = {}
        self._following: set[tuple[Scope, Origin]] = set()
        self._file_of = cache(self._find_file)

    def module(self, path: Path) -> Binding:
        """A file as a namespace."""
        if path not in self._modules:
            self._modules[path] = []
            if scope := self._read(path):
                self._modules[path] = [Declaration("namespace", "", scope.source.root, scope, inner=scope)]
                self._read_additions(scope)
        return self._modules[path]

    def assigned(self, module: Binding) -> Binding:
        """What its `export =` makes of a module."""
        scopes = (each.inner for each in module if each.inner and each.inner.assigned)
        return next((self.find(each, each.assigned) for each in scopes), [])

    def members(self, namespace: Binding) -> dict[str, Binding]:
        names = dict.fromkeys(name for each in namespace if each.inner for name in self._names(each.inner))
        return {name: found for name in names if (found := self.member(namespace, name))}

    def member(self, namespace: Binding, name: str) -> Binding:
        origins = (self._names(each.inner).get(name) for each in namespace if each.inner)
        return list(
            dict.fromkeys(found for origin in filter(None, origins) for found in self._follow(*origin))
        )

    def find(self, scope: Scope, dotted: str) -> Binding:
        """What a name means in a scope."""
        if imported := _IMPORTED_TYPE.fullmatch(dotted):
            found, rest = self._follow(scope, Origin(imported[1], WHOLE)), imported[2].split(".")
        else:
            first, *rest = dotted.split(".")
            found = self._local(scope, first)
        for name in filter(None, rest):
            found = self.member(found, name)
        return found

    def _local(self, scope: Scope | None, name: str) -> Binding:
        while scope and name not in scope.declared:
            if name in scope.imported:
                return self._follow(scope, scope.imported[name])
            scope = scope.parent
        return scope.declared[name] if scope else []

    def _follow(self, scope: Scope, origin: Origin) -> Binding:
        if (scope, origin) in self._following or len(self._following) > _LONGEST_CHAIN:
            return []
        self._following.add((scope, origin))
        found = self._imported(scope, origin) if origin.specifier else self.find(scope, origin.name)
        self._following.remove((scope, origin))
        return found

    def _imported(self, scope: Scope, origin: Origin) -> Binding:
        module = self._module_for(scope, origin.specifier)
        assigned = self.assigned(module)
        if origin.name == WHOLE or (assigned and origin.name == "default"):
            return assigned or module
        return self.member(assigned or module, origin.name)

    def _names(self, scope: Scope) -> dict[str, tuple[Scope, Origin]]:
        if scope not in self._exports:
            found = self._exports[scope] = {name: (scope, each) for name, each in scope.exported.items()}
            for specifier in scope.starred:
                module = self._follow(scope, Origin(specifier, WHOLE))
                for inner in filter(None, (each.inner for each in module)):
                    starred = self._names(inner).items()
                    found |= {name: each for name, each in starred if name != "default" and name not in found}
        return self._exports[scope]

    def _module_for(self, scope: Scope, specifier: str) -> Binding:
        if specifier in self.ambient:
            return self.ambient[specifier]
        path = self._file_of(specifier, scope.source.path)
        return self.module(path) if path else []

    def _find_file(self, specifier: str, importer: Path) -> Path | None:
        try:
            path = imported_file(specifier, importer, self._exists)
        except InputError as error:
            self._files.warn(f"{specifier} is left out: {error}", importer)
            return None
        if path is None and specifier.startswith("."):
            self._files.warn(f"{specifier} has no declarations; what comes from it is left out.", importer)
        return path

    def _exists(self, path: Path) -> bool:
        """Another package's manifest is read for the record, since its upgrade may only move its link."""
        return self._files.exists(path) and (path.name != MANIFEST or self._files.read(path) is not None)

    def _read(self, path: Path) -> Scope | None:
        if (data := self._files.read(path)) is None:
            return None
        try:
            source = Source(path, decode(data, path))
            scope = Scope(source).read(source.root)
        except (InputError, RecursionError):
            self._files.warn("could not be read as TypeScript; left out.", path)
            return None
        broken = (each for each in (source.root, *source.root.children) if each.is_error)
        if first := next(broken, None):
            self._files.warn(
                "this could not be parsed, so a declaration may be missing.", path, first.start_point[0] + 1
            )
        return scope

    def _read_additions(self, scope: Scope) -> None:
        """A file may declare modules by name, add to another file's, and refer to more files that do."""
        for name, inner in scope.modules:
            if name.startswith("."):
                self._augment(self._follow(scope, Origin(name, WHOLE)), inner)
            elif not (scope.exported or scope.imported or scope.starred) or not scope.declared:
                self.ambient.setdefault(name, []).append(
                    Declaration("namespace", "", inner.source.root, inner, inner=inner)
                )
        for written in _REFERENCE.findall(scope.source.text(scope.source.root)):
            if path := declarations(scope.source.path.parent, written, self._files.exists):
                self.module(path)

    def _augment(self, module: Binding, addition: Scope) -> None:
        if target := next((each.inner for each in module if each.inner), None):
            for name, declared in addition.declared.items():
                target.declared.setdefault(name, []).extend(declared)
                target.exported.setdefault(name, Origin("", name))
            addition.imported |= addition.parent.imported if addition.parent else {}
            addition.declared, addition.parent = {}, target
            self._exports.pop(target, None)
