"""The Python code in some folders. A name is looked up twice: in the source, and in the stubs."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache, partial
from pathlib import Path

import griffe

from indexer.code.files import CodeFiles
from indexer.code.python.modules import read_module
from indexer.code.python.view import View, is_package


@dataclass(frozen=True)
class Definition:
    """What a name stands for. With only source or only a stub, the two are the same."""

    code: griffe.Object
    stub: griffe.Object

    @property
    def typed(self) -> griffe.Object:
        """The one that says what it is: a function that is made by a call is one only to its stub."""
        return self.stub if isinstance(self.code, griffe.Attribute) else self.code

    @property
    def is_class(self) -> bool:
        return isinstance(self.typed, griffe.Class)

    @property
    def is_module(self) -> bool:
        return isinstance(self.typed, griffe.Module)

    @property
    def file(self) -> Path:
        path = self.typed.filepath
        return path if isinstance(path, Path) else path[0]


class Library:
    def __init__(self, folders: Sequence[Path], files: CodeFiles) -> None:
        self._folders, self._files = folders, files
        self._file = cache(self._read)
        self.source = View(cache(partial(self._module, suffixes=(".py", ".pyi"))))
        self.stubs = View(cache(partial(self._module, suffixes=(".pyi", ".py"))))

    def find(self, dotted: str) -> Definition | None:
        return _paired(self.source.find(dotted), self.stubs.find(dotted))

    def module(self, name: str) -> Definition | None:
        return _paired(self.source.module(name), self.stubs.module(name))

    def member(self, owner: Definition, name: str) -> Definition | None:
        return _paired(self.source.member(owner.code, name), self.stubs.member(owner.stub, name))

    def lineage(self, heir: Definition) -> list[griffe.Class]:
        views = ((self.source, heir.code), (self.stubs, heir.stub))
        classes = (view.lineage(each) for view, each in views if isinstance(each, griffe.Class))
        return list(dict.fromkeys(each for lineage in classes for each in lineage))

    def class_of(self, variable: Definition) -> Definition | None:
        return _paired(self.source.class_of(variable.code), self.stubs.class_of(variable.stub))

    def unread_bases(self, heir: Definition) -> list[str]:
        return self.source.unread_bases(heir.code) if isinstance(heir.code, griffe.Class) else []

    def holders(self, heir: Definition) -> dict[str, griffe.Class]:
        """The name of each member of a class, with the class that it has it from."""
        found: dict[str, griffe.Class] = {}
        for holder in (heir.code, heir.stub, *self.lineage(heir)):
            if isinstance(holder, griffe.Class):
                found |= {name: holder for name in holder.members if name not in found}
        return found

    def exports(self, module: Definition) -> list[str] | None:
        views = ((self.source, module.code), (self.stubs, module.stub))
        lists = [view.exports(each) for view, each in views if isinstance(each, griffe.Module)]
        if all(each is None for each in lists):
            return None
        return list(dict.fromkeys(name for each in lists for name in each or ()))

    def names(self, module: Definition) -> list[str]:
        """All that a module defines or imports."""
        views = ((self.source, module.code), (self.stubs, module.stub))
        names = (
            name
            for view, each in views
            if isinstance(each, griffe.Module)
            for name in (*each.members, *view.starred(each))
        )
        return list(filter(str.isidentifier, dict.fromkeys(names)))

    def own_names(self, module: Definition) -> list[str]:
        """What a module defines itself."""
        members = module.stub.members | module.code.members
        return [name for name, each in members.items() if not each.is_alias]

    def submodules(self, module: Definition) -> list[str]:
        if not isinstance(module.code, griffe.Module) or not is_package(module.code):
            return []
        folder = module.file if module.file.is_dir() else module.file.parent
        paths = (
            *folder.glob("*.py"),
            *folder.glob("*.pyi"),
            *(each.parent for each in folder.glob("*/__init__.py")),
        )
        return sorted({each.stem for each in paths if each.stem.isidentifier()} - {"__init__"})

    def _module(self, name: str, suffixes: tuple[str, ...]) -> griffe.Module | None:
        parts = name.split(".")
        if not all(map(str.isidentifier, parts)):
            return None
        if path := next(filter(self._files.exists, self._paths(parts, suffixes)), None):
            return self._file(name, path)
        # A namespace package has no file.
        folders = [path for each in self._folders if (path := each.joinpath(*parts)).is_dir()]
        return _namespace(name, tuple(folders)) if folders else None

    def _paths(self, parts: list[str], suffixes: tuple[str, ...]) -> Iterator[Path]:
        top, *rest = parts
        for folder in self._folders:
            for suffix in suffixes:
                for name in (f"{top}-stubs", top) if suffix == ".pyi" else (top,):
                    stem = folder.joinpath(name, *rest)
                    yield from (stem / f"__init__{suffix}", stem.with_name(stem.name + suffix))

    def _read(self, name: str, path: Path) -> griffe.Module | None:
        return read_module(name, path, self._files)


@cache
def _namespace(name: str, folders: tuple[Path, ...]) -> griffe.Module:
    return griffe.Module(name, filepath=list(folders))


def _paired(code: griffe.Object | None, stub: griffe.Object | None) -> Definition | None:
    either = code or stub
    return Definition(either, stub or either) if either else None
