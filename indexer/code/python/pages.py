"""A package's public objects, on one page for each file that defines some."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import griffe

from indexer.code.files import CodeFiles
from indexer.code.objects import ObjectCount, listed, member_names, named, other_spellings, weigh
from indexer.code.package import CodePage, Markup, Package
from indexer.code.python.docstrings import guessed_blocks
from indexer.code.python.library import Definition, Library
from indexer.code.python.objects import Describer, kind_of, value_line
from indexer.code.python.surface import Public, public_objects
from indexer.document.nodes import code_span
from indexer.document.tree import ApiObject, Heading, Node, Paragraph

_DEEPEST_CLASS = 3


def package_pages(package: Package, files: CodeFiles, markup: Markup) -> Iterator[CodePage]:
    library = Library(package.search_folders, files)
    surface = public_objects(package, library)
    writer = _Writer(library, Describer(library, lambda text: guessed_blocks(text, markup)), surface)
    count = ObjectCount(files)
    pages: dict[Path, CodePage] = {}
    for public in filter(writer.is_worth_an_entry, surface):
        found, sections = writer.entry(public)
        if not count.admits(found):
            break
        path = public.definition.file
        if path not in pages:
            folder = next(each for each in package.search_folders if path.is_relative_to(each))
            pages[path] = CodePage(package.link(path.relative_to(folder).as_posix()), "", [])
        nodes = pages[path].nodes
        if public.definition.is_module:
            pages[path] = pages[path]._replace(title=found.name, nodes=[found, *sections, *nodes])
        else:
            nodes.append(found)
    return iter(pages.values())


class _Writer:
    def __init__(self, library: Library, describer: Describer, surface: list[Public]) -> None:
        self._library, self._describer = library, describer
        # By the path of each public class's definition, since a stub's class is another object.
        self._class_names = {
            form.path: each.names[0]
            for each in surface
            for form in (each.definition.code, each.definition.stub)
            if each.definition.is_class
        }
        self._own_tops = {each.names[0].partition(".")[0] for each in surface}
        self._adopted: set[tuple[str, str]] = set()
        self._instances = Counter(self._own_class_of(each.definition) for each in surface)

    def is_worth_an_entry(self, public: Public) -> bool:
        """Without a word about them, a module's variables are mostly loggers and type variables."""
        found = public.definition
        if isinstance(found.typed, griffe.Class | griffe.Function) or self._describer.docstring(found):
            return True
        if public.is_offered and self._own_class_of(found):
            return True
        module = self._library.module(public.names[0].rpartition(".")[0])
        is_exported = module and (
            self._library.exports(module) is not None or module.code is not found.code.parent
        )
        return bool(is_exported) and not found.is_module

    def entry(self, public: Public) -> tuple[ApiObject, list[Node]]:
        """The object, and for a module the sections of its docstring, which are often a guide."""
        definition, (name, *others) = public.definition, public.names
        found = self._describer.object(definition, name, is_member=False)
        is_documented = self._describer.is_documented(definition)
        weigh(found, is_documented=is_documented, is_prominent=public.is_offered)
        if definition.is_module:
            return _without_sections(found)
        found.anchor = name.rpartition(".")[2]
        found.exact_names = [
            *others,
            definition.typed.path,
            *(".".join(each.split(".")[-length:]) for each in public.names for length in (1, 2)),
        ]
        found.children += other_spellings(name, others)
        if definition.is_class:
            self._add_members(found, definition, public, 1)
        elif made_by := self._own_class_of(definition):
            self._add_members_of_class(found, made_by, public)
        return found, []

    def _own_class_of(self, variable: Definition) -> Definition | None:
        found = self._library.class_of(variable)
        return found if found and self._is_own(found.code) else None

    def _is_own(self, found: griffe.Object) -> bool:
        return found.path.partition(".")[0].lstrip("_") in self._own_tops

    def _add_members_of_class(self, instance: ApiObject, made_by: Definition, public: Public) -> None:
        """The only instance of a class that has no entry, such as a package's `logger`, stands for it."""
        if made_by.code.path in self._class_names or self._instances[made_by] > 1:
            instance.lineage = self._lineage(made_by)
            return
        if not self._describer.docstring(public.definition):
            instance.children += self._describer.nodes(self._describer.docstring(made_by))
        self._add_members(instance, made_by, public, 1)

    def _lineage(self, heir: Definition) -> list[str]:
        return [self._class_names.get(each.path, each.path) for each in self._library.lineage(heir)]

    def _add_members(self, owner: ApiObject, definition: Definition, public: Public, depth: int) -> None:
        """An attribute with no text is a line of its class's entry."""
        owner.lineage = list(dict.fromkeys([owner.name, *self._lineage(definition)[1:]]))
        lines: dict[str, str] = {}
        members: list[ApiObject] = []
        for name, former_owner, member in self._members(owner, definition):
            is_documented = self._describer.is_documented(member)
            exact_names = [f"{former_owner}.{name}"] if former_owner else []
            if not is_documented and kind_of(member, is_member=True) == "attribute":
                lines[name] = value_line(member, name)
                owner.exact_names += [f"{owner.name}.{name}", *exact_names]
                continue
            found = self._describer.object(member, f"{owner.name}.{name}", is_member=True)
            found.anchor = f"{owner.anchor}.{name}"
            found.exact_names = exact_names + member_names(name, is_documented=is_documented)
            weigh(found, is_documented=is_documented, is_prominent=public.is_offered)
            if member.is_class and depth < _DEEPEST_CLASS:
                self._add_members(found, member, public, depth + 1)
            members.append(found)
        owner.children += listed("Attributes", ([Paragraph([code_span(each)])] for each in lines.values()))
        owner.children += named("Members", [each.name.rpartition(".")[2] for each in members])
        owner.children += members

    def _members(self, owner: ApiObject, definition: Definition) -> Iterator[tuple[str, str, Definition]]:
        """Its own, and those of the bases that have no entry. The first heir of such a base shows them."""
        own = (definition.code.path, definition.stub.path)
        for name, holder in self._library.holders(definition).items():
            is_inherited = holder.path not in own
            if name.startswith("_") and name != "__call__":
                continue
            if is_inherited and not self._adopts(owner, holder, name):
                continue
            if member := self._library.member(definition, name):
                yield name, holder.path if is_inherited else "", member

    def _adopts(self, owner: ApiObject, holder: griffe.Class, name: str) -> bool:
        """Another package's members are wanted on a main class, such as an app, and not on each model."""
        if holder.path in self._class_names or (holder.path, name) in self._adopted:
            return False
        if not self._is_own(holder) and owner.name.count(".") > 1:
            return False
        self._adopted.add((holder.path, name))
        return True


def _without_sections(module: ApiObject) -> tuple[ApiObject, list[Node]]:
    nodes = module.children
    first = next((at for at, each in enumerate(nodes) if isinstance(each, Heading)), len(nodes))
    return replace(module, children=nodes[:first]), nodes[first:]
