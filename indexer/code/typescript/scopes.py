"""What a module or a namespace declares, imports and exports."""

from dataclasses import dataclass, field
from typing import NamedTuple

from tree_sitter import Node

from indexer.code.typescript.syntax import Source, child, word

_KINDS = {
    **dict.fromkeys(
        ("function_signature", "function_declaration", "generator_function_declaration"), "function"
    ),
    **dict.fromkeys(("class_declaration", "abstract_class_declaration", "class"), "class"),
    "interface_declaration": "interface",
    "type_alias_declaration": "type",
    "enum_declaration": "enum",
}
# In place of a name, for all that a module exports.
WHOLE = "*"


class Origin(NamedTuple):
    """Where a name comes from. Without a specifier, it is a dotted name in the same scope."""

    specifier: str
    name: str


@dataclass(eq=False)
class Declaration:
    kind: str
    name: str
    node: Node
    scope: "Scope"
    comment: str = ""
    # Of a namespace.
    inner: "Scope | None" = None


@dataclass(eq=False)
class Scope:
    source: Source
    parent: "Scope | None" = None
    # A name may have several: overloads, or an interface with a constant.
    declared: dict[str, list[Declaration]] = field(default_factory=dict)
    imported: dict[str, Origin] = field(default_factory=dict)
    exported: dict[str, Origin] = field(default_factory=dict)
    # The specifiers of its `export * from`.
    starred: list[str] = field(default_factory=list)
    # The name in `export = name`.
    assigned: str = ""
    # Each `declare module "name" { … }`.
    modules: list[tuple[str, "Scope"]] = field(default_factory=list)
    # In declarations, all is exported unless there is a list of exports or a default one.
    lists_exports: bool = False

    def read(self, block: Node) -> "Scope":
        for statement, comment in self.source.commented(block):
            if statement.type == "export_statement":
                self._export(statement, comment)
            elif statement.type == "import_statement":
                self._import(statement)
            else:
                self._declare(statement, comment)
        if ".d." in self.source.path.name and not self.lists_exports:
            self.exported = {name: Origin("", name) for name in self.declared} | self.exported
        return self

    def _import(self, statement: Node) -> None:
        if required := child(statement, "import_require_clause"):
            specifier = word(required.child_by_field_name("source"))
            self.imported[word(required.named_children[0])] = Origin(specifier, WHOLE)
        specifier, clause = word(statement.child_by_field_name("source")), child(statement, "import_clause")
        for part in clause.named_children if clause else ():
            if part.type == "identifier":
                self.imported[word(part)] = Origin(specifier, "default")
            elif part.type == "namespace_import":
                self.imported[word(child(part, "identifier"))] = Origin(specifier, WHOLE)
            else:
                self.imported |= _renamed(part, specifier)

    def _export(self, statement: Node, comment: str) -> None:
        specifier = word(statement.child_by_field_name("source"))
        declaration, value = map(statement.child_by_field_name, ("declaration", "value"))
        is_default = child(statement, "default") is not None
        if declaration or (value and value.type == "class"):
            names = self._declare(declaration or value or statement, comment)
            self.exported |= {"default" if is_default else name: Origin("", name) for name in names}
        elif value:
            self.exported["default"], self.lists_exports = Origin("", word(value)), True
        elif clause := child(statement, "export_clause"):
            self.exported |= _renamed(clause, specifier)
            self.lists_exports = True
        elif namespace := child(statement, "namespace_export"):
            self.exported[word(namespace.named_child(0) or namespace.children[-1])] = Origin(specifier, WHOLE)
        elif specifier:
            self.starred.append(specifier)
            self.lists_exports = True
        elif child(statement, "="):
            self.assigned, self.lists_exports = word(statement.named_child(0)), True

    def _declare(self, node: Node, comment: str) -> list[str]:
        """Gives the names that it declares."""
        if node.type in ("ambient_declaration", "expression_statement"):
            return [name for each in node.named_children for name in self._declare(each, comment)]
        if node.type in ("lexical_declaration", "variable_declaration"):
            variables = (each for each in node.named_children if each.type == "variable_declarator")
            return [self._add("constant", each, comment).name for each in variables]
        if node.type in ("internal_module", "module"):
            return self._namespace(node, comment)
        if node.type == "import_alias":
            name, *_, meant = map(word, node.named_children)
            self.imported[name] = Origin("", meant)
            return [name]
        return [self._add(_KINDS[node.type], node, comment).name] if node.type in _KINDS else []

    def _namespace(self, node: Node, comment: str) -> list[str]:
        name, body = map(node.child_by_field_name, ("name", "body"))
        if name is None or body is None:
            return []
        if name.type == "string":
            self.modules.append((word(name), Scope(self.source, self).read(body)))
            return []
        scope, names = self, word(name).split(".")
        for each in names:
            inner = Scope(self.source, scope)
            scope.declared.setdefault(each, []).append(
                Declaration("namespace", each, node, scope, comment, inner)
            )
            if scope is not self:
                scope.exported[each] = Origin("", each)
            scope = inner
        scope.read(body)
        return names[:1]

    def _add(self, kind: str, node: Node, comment: str) -> Declaration:
        found = Declaration(kind, word(node.child_by_field_name("name")) or "default", node, self, comment)
        self.declared.setdefault(found.name, []).append(found)
        return found


def _renamed(clause: Node, specifier: str) -> dict[str, Origin]:
    pairs = (map(each.child_by_field_name, ("name", "alias")) for each in clause.named_children)
    return {word(alias or name): Origin(specifier, word(name)) for name, alias in pairs if name}
