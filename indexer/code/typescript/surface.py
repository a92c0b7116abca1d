"""What a package exports, under which names and from which paths."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

from indexer.code.package import Package
from indexer.code.typescript.jsdoc import is_hidden
from indexer.code.typescript.members import descendants, members
from indexer.code.typescript.program import Binding, Program
from indexer.code.typescript.scopes import Declaration

_DEEPEST_NAMESPACE = 3
# A module may export these, and no import may bind them.
_RESERVED_WORDS = frozenset(
    {"await", "break", "case", "catch", "class", "const", "continue", "debugger", "delete", "do", "else"}
    | {"enum", "export", "extends", "false", "finally", "for", "function", "if", "import", "in", "instanceof"}
    | {"interface", "let", "new", "null", "return", "static", "super", "switch", "this", "throw", "true"}
    | {"try", "typeof", "var", "void", "while", "with", "yield"}
)


@dataclass
class Export:
    binding: Binding
    # Dotted within a namespace.
    name: str
    # What it is imported from, and the line that does it.
    path: str
    import_line: str
    other_names: list[str] = field(default_factory=list)

    @property
    def qualified_name(self) -> str:
        return f"{self.path}.{self.name}"


def exports(package: Package, program: Program) -> list[Export]:
    """Each once, under its first name: the package's before a subpath's, a plain before a dotted one."""
    found: dict[Declaration, Export] = {}
    # Without its path, a name means the first export that has it.
    meant: dict[str, Export] = {}
    for path, module in _modules(package, program):
        for export in _exports_of(program, path, module):
            first = found.setdefault(export.binding[0], export)
            first.other_names.append(export.qualified_name)
            if meant.setdefault(export.name, first) is first:
                first.other_names.append(export.name)
    return [*found.values(), *_unexported_types(program, found)]


def _modules(package: Package, program: Program) -> list[tuple[str, Binding]]:
    files = (Path((package.folder / each).resolve()) for each in package.code)
    stated = list(zip(package.import_paths, map(program.module, files), strict=True))
    own = package.name.removeprefix("@types/")
    # The declarations of a platform, such as Node's, are all modules of other names.
    is_platform = package.name.startswith("@types/")
    ambient = [each for each in program.ambient.items() if is_platform or f"{each[0]}/".startswith(f"{own}/")]
    return [*stated, *ambient]


def _exports_of(program: Program, path: str, module: Binding) -> Iterator[Export]:
    level: list[Export] = []
    assigned = program.assigned(module)
    if assigned and all(each.kind == "namespace" for each in assigned):
        # What such a namespace holds is imported by name.
        module = assigned
    elif assigned:
        name = _identifier(path)
        level.append(Export(assigned, name, path, f'import {name} from "{path}"'))
    # An export's first name is the one that it is declared by, and its last is `default`.
    named = program.members(module).items()
    for name, binding in sorted(named, key=lambda each: (each[0] == "default", each[0] != each[1][0].name)):
        if name == "default":
            name = (
                binding[0].name if binding[0].name not in ("", "default", "_default") else _identifier(path)
            )
            level.append(Export(binding, name, path, f'import {name} from "{path}"'))
        elif not name.startswith("_"):
            imported = f"* as {_identifier(path)}" if name in _RESERVED_WORDS else f"{{ {name} }}"
            level.append(Export(binding, name, path, f'import {imported} from "{path}"'))
    for _ in range(_DEEPEST_NAMESPACE):
        level = [each for each in level if not all(is_hidden(form.comment) for form in each.binding)]
        yield from level
        level = [
            Export(binding, f"{outer.name}.{name}", path, outer.import_line)
            for outer in level
            for name, binding in program.members(outer.binding).items()
            if not name.startswith("_")
        ]


def _identifier(path: str) -> str:
    """`bodyParser` for `body-parser`."""
    return re.sub(r"\W+(\w?)", lambda found: found[1].upper(), re.split("[/:]", path)[-1])


def _unexported_types(program: Program, exported: dict[Declaration, Export]) -> Iterator[Export]:
    """A function's options are often of a type that cannot be imported, and are no less needed for that."""
    seen = set(exported)
    for user in exported.values():
        for form in user.binding:
            for binding in _parameter_types(program, form):
                if binding[0] not in seen and binding[0].kind in ("interface", "type") and members(binding):
                    seen.add(binding[0])
                    export = Export(binding, binding[0].name, user.path, "")
                    export.other_names = [export.qualified_name, export.name]
                    yield export


def _parameter_types(program: Program, form: Declaration) -> list[Binding]:
    if form.kind == "namespace":
        return []
    lists = (
        each for each in descendants(form.node, ("statement_block",)) if each.type == "formal_parameters"
    )
    nodes = (node for each in lists for node in descendants(each) if node.type == "type_identifier")
    names = dict.fromkeys(map(form.scope.source.text, nodes))
    return [found for name in names if (found := program.find(form.scope, name))]
