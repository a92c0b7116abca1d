"""A package's exports, on one page for each file that declares some."""

import os
from collections.abc import Iterator
from pathlib import Path

from tree_sitter import Node

from indexer.code.files import CodeFiles
from indexer.code.objects import ObjectCount, listed, member_names, named, other_spellings, weigh
from indexer.code.package import CodePage, Markup, Package
from indexer.code.typescript.jsdoc import is_hidden
from indexer.code.typescript.members import CALLS, ancestors, inherited_comments, members, with_comment
from indexer.code.typescript.objects import describe, signature
from indexer.code.typescript.program import Binding, Program
from indexer.code.typescript.scopes import Declaration
from indexer.code.typescript.surface import Export, exports
from indexer.document.nodes import code_span
from indexer.document.tree import ApiObject, Paragraph


def package_pages(package: Package, files: CodeFiles, markup: Markup) -> Iterator[CodePage]:
    program = Program(files)
    surface = exports(package, program)
    writer, count = _Writer(package, program, markup, surface), ObjectCount(files)
    pages: dict[Path, CodePage] = {}
    for export in surface:
        if not count.admits(found := writer.entry(export)):
            break
        path = export.binding[0].scope.source.path
        if path not in pages:
            pages[path] = CodePage(package.link(_shown_path(path, package)), export.path, [])
        pages[path].nodes.append(found)
    return iter(pages.values())


def _shown_path(path: Path, package: Package) -> str:
    """A file of another package goes by that one's name."""
    relative = Path(os.path.relpath(path, package.folder)).as_posix()
    if not relative.startswith("../") and "node_modules/" not in relative:
        return relative
    return path.as_posix().rpartition("/node_modules/")[2] if "node_modules" in path.parts else path.name


class _Writer:
    def __init__(self, package: Package, program: Program, markup: Markup, surface: list[Export]) -> None:
        self._package, self._program, self._markup = package, program, markup
        self._names = {each.binding[0]: each.qualified_name for each in surface}
        # A member answers to its name alone only where no export has that.
        self._plain_names = {name for each in surface for name in each.other_names}
        # For each base that is not exported, a name that the entries of its members answer to.
        self._base_names: dict[Declaration, str] = {}
        self._adopted: set[Node] = set()
        types = (each.binding for each in surface if each.binding[0].kind != "constant")
        self._extended = {base[0] for each in types for base in ancestors(program, each)}

    def entry(self, export: Export) -> ApiObject:
        binding, bases = export.binding, ancestors(self._program, export.binding)
        own = members(binding)
        calls = next(filter(None, (each.get(CALLS) for each in (own, *map(members, bases)))), [])
        meant = self._function_meant(binding, bases)
        found = describe(binding, calls or meant, export.name, self._markup)
        found.signatures.append(export.import_line or "(This type is not exported.)")
        found.anchor, found.exact_names = export.name, [*export.other_names]
        if (own_name := export.name.rpartition(".")[2]) not in self._plain_names:
            found.exact_names.append(own_name)
        is_prominent = export.path == self._package.import_paths[0]
        weigh(found, is_documented=bool(found.children), is_prominent=is_prominent)
        found.children += other_spellings(
            export.qualified_name, (each for each in export.other_names if not each.endswith(".default"))
        )
        if own or bases:
            found.lineage = [export.qualified_name, *map(self._name_of, bases)]
            self._add_members(found, self._members(export, own, bases), is_prominent)
        if binding[0].kind == "namespace":
            found.children += named("Exports", list(self._program.members(binding)))
        return found

    def _function_meant(self, binding: Binding, bases: list[Binding]) -> Binding:
        """For `const parse: typeof other.parse`."""
        return (
            [each for each in bases[0] if each.kind == "function"]
            if bases and binding[0].kind == "constant"
            else []
        )

    def _name_of(self, base: Binding) -> str:
        unexported = f"{self._package.name}.{len(self._base_names)}.{base[0].name}"
        return self._names.get(base[0]) or self._base_names.setdefault(base[0], unexported)

    def _members(
        self, export: Export, own: dict[str, Binding], bases: list[Binding]
    ) -> dict[str, tuple[Binding, str]]:
        """Each with the name of its holder. The first heir of a base that has no entry shows its members."""
        found = {name: (each, export.qualified_name) for name, each in own.items()}
        taken = set(own)
        for base in bases:
            is_left_to_a_type = export.binding[0].kind == "constant" and base[0] in self._extended
            adopts = base[0] not in self._names and not is_left_to_a_type
            for name, member in members(base).items():
                if adopts and name not in taken and member[0].node not in self._adopted:
                    found[name] = member, self._name_of(base)
                    self._adopted.add(member[0].node)
                taken.add(name)
        found.pop(CALLS, None)
        comments = inherited_comments(self._program, export.binding) if found else {}
        return {
            name: (with_comment(forms, comments.get(name, "")), holder)
            for name, (forms, holder) in found.items()
            if not all(is_hidden(each.comment) for each in forms)
        }

    def _add_members(
        self, owner: ApiObject, held: dict[str, tuple[Binding, str]], is_prominent: bool
    ) -> None:
        """A property with no comment is a line of its owner's entry."""
        lines, entries = [], []
        for name, (binding, holder) in held.items():
            is_documented = any(each.comment for each in binding)
            exact_names = [f"{owner.lineage[0]}.{name}", f"{holder}.{name}"]
            line = signature(binding[0], name)
            if not is_documented and binding[0].kind == "property" and "/**" not in _text(binding[0]):
                lines += [] if line in owner.signatures[0] else [line]
                owner.exact_names += exact_names
                continue
            found = describe(binding, [], f"{owner.name}.{name}", self._markup)
            found.anchor = found.name
            found.exact_names = exact_names
            if name not in self._plain_names:
                found.exact_names += member_names(name, is_documented=is_documented)
            weigh(found, is_documented=is_documented, is_prominent=is_prominent)
            entries.append(found)
        owner.children += named("Members", [each.name.rpartition(".")[2] for each in entries])
        owner.children += listed("Properties", ([Paragraph([code_span(each)])] for each in lines))
        owner.children += entries


def _text(declaration: Declaration) -> str:
    return declaration.scope.source.text(declaration.node)
