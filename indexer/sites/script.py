"""The literal values of a JavaScript or TypeScript config, read from its syntax tree."""

import posixpath
import re
from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any

from tree_sitter import Language, Node, Parser
from tree_sitter_typescript import language_tsx, language_typescript

from indexer.data.values import as_list, as_map
from indexer.sites.project import Computed, Project, Setting, guessed, scripts

_CONSTANTS = {"true": True, "false": False, "null": None, "undefined": None}
_WRAPPERS = (
    *(f"{kind}_expression" for kind in ("parenthesized", "as", "satisfies", "non_null", "await")),
    "template_substitution",
    "computed_property_name",
)
_FUNCTIONS = ("arrow_function", "function_expression", "function_declaration")
_OPERATORS: dict[str, Callable[[Any, Any], Any]] = {
    "+": lambda left, right: f"{left}{right}",
    **dict.fromkeys(("==", "==="), lambda left, right: left == right),
    **dict.fromkeys(("!=", "!=="), lambda left, right: left != right),
}
_ASSIGNED = re.compile(r"(module\.exports|window\.[\w$]+|[\w$]+)((?:\.[\w$]+){0,20})")
# Constants that are built from each other can double at each step.
_LONGEST_VALUE = 100_000
_DEEPEST_VALUE = 100


class Script:
    def __init__(
        self,
        project: Project,
        path: Path | None,
        opened: "dict[Path, Script] | None" = None,
        *,
        text: str | None = None,
    ) -> None:
        """`text` is the script, where that is not the whole file."""
        self._project, self._path = project, path or project.folder
        self._opened = {} if opened is None else opened
        self._opened[self._path] = self
        is_typescript = self._path.suffix.endswith("ts")
        grammar = language_typescript if is_typescript else language_tsx
        source = project.text(path) if text is None else text
        self._root = Parser(Language(grammar())).parse(source.encode()).root_node
        if self._root.has_error:
            line = _first_error(self._root).start_point[0] + 1
            project.warnings.append(
                f"{self._path}:{line}: the syntax here cannot be read, so settings may be missed. Correct it."
            )
        self._declared: dict[str, Node] = {}
        self._imported: dict[str, tuple[str, str]] = {}
        self._calls: dict[str, list[Node]] = defaultdict(list)
        # By the name of a constant: the keys that lead to each part of it that is assigned later.
        self._changes: dict[str, list[tuple[list[str], Node]]] = defaultdict(list)
        self._changed: dict[str, Any] = {}
        self._values: dict[int, Any] = {}
        self._depth = 0
        # Level by level, so that the outermost declaration of a name counts.
        level = [self._root]
        while level := [child for node in level for child in node.named_children]:
            for node in level:
                self._note(node)

    def exported(self) -> Setting:
        """The default export, through wrappers such as `defineConfig(…)`."""
        return self.constant("default")

    def constant(self, name: str) -> Setting:
        return self._project.settings(self._lookup(name), "the config" if name == "default" else name)

    def arguments(self, function: str, position: int = 0) -> list[Setting]:
        """One argument of each call to a function, which is named, or the default export of a module."""
        names = [name for name, origin in self._imported.items() if origin == (function, "default")]
        calls = (call for name in dict.fromkeys([function, *names]) for call in self._calls.get(name, ()))
        return [self._project.settings((self._arguments(call) or [{}])[position], function) for call in calls]

    def _note(self, node: Node) -> None:
        name, value = _text(node.child_by_field_name("name")), node.child_by_field_name("value")
        match node.type:
            case "variable_declarator" if value:
                self._declared.setdefault(name, value)
                if required := re.fullmatch(
                    r"""require\(['"]([^.'"][^'"]*)['"]\)(?:\.default)?""", _text(value)
                ):
                    self._imported[name] = required[1], "default"
            case "function_declaration":
                self._declared.setdefault(name, node)
            case "export_statement" if any(child.type == "default" for child in node.children):
                self._declared["default"] = value or _field(node, "declaration")
            case "assignment_expression":
                self._note_assignment(node)
            case "import_statement":
                self._note_import(node)
            case "call_expression":
                function = _text(_field(node, "function"))
                self._calls[re.sub(r"""^require\(['"](.*)['"]\)$""", r"\1", function)].append(node)

    def _note_assignment(self, node: Node) -> None:
        target = re.sub(r"""\[["'](\w+)["']\]""", r".\1", _text(_field(node, "left")))
        if not (match := _ASSIGNED.fullmatch(target)):
            return
        name, keys = match[1].replace("module.exports", "default"), match[2].split(".")[1:]
        if keys or name in self._declared:
            self._changes[name].append((keys, node))
        else:
            self._declared[name] = _field(node, "right")

    def _note_import(self, node: Node) -> None:
        module = _text(_field(node, "source"))[1:-1]
        clauses = (each for each in node.named_children if each.type == "import_clause")
        for part in (part for clause in clauses for part in clause.named_children):
            if part.type == "identifier":
                self._imported[_text(part)] = module, "default"
            for each in part.named_children:
                name = _text(_field(each, "name"))
                self._imported[_text(each.child_by_field_name("alias")) or name] = module, name

    def _lookup(self, name: str) -> Any:
        if name in self._changed:
            return self._changed[name]
        if name in self._declared:
            value = self._value(self._declared[name])
        else:
            value = self._import(*self._imported[name]) if name in self._imported else None
        for keys, assignment in sorted(self._changes.get(name, ()), key=lambda each: each[1].start_byte):
            # An assignment may read what the earlier ones have left.
            self._changed[name] = value
            value = self._changed[name] = self._assigned(value, keys, assignment)
        return value

    def _assigned(self, old: Any, keys: list[str], assignment: Node) -> Any:
        if keys:
            table = as_map(guessed(old))
            changed = table | {keys[0]: self._assigned(table.get(keys[0]), keys[1:], assignment)}
            return replace(old, guess=changed) if isinstance(old, Computed) else changed
        new = self._value(_field(assignment, "right"))
        conditions = list(self._conditions(assignment))
        if not any(isinstance(each, Computed) for each in conditions):
            return new if all(conditions) else old
        return self._guess(assignment, guessed(new if all(map(guessed, conditions)) else old))

    def _conditions(self, node: Node) -> Iterator[Any]:
        """What must hold for a statement to run."""
        while parent := node.parent:
            if parent.type == "if_statement":
                holds = self._value(_field(parent, "condition"))
                yield (
                    self._derived(parent, lambda value: not value, holds)
                    if node.type == "else_clause"
                    else holds
                )
            elif parent.type in ("switch_case", "catch_clause"):
                yield self._unknown(parent)
            node = parent

    def _import(self, module: str, name: str) -> Any:
        """Only the project's own files are followed."""
        if not module.startswith((".", "@/")):
            return None
        folders = (
            [self._path.parent] if module[0] == "." else [self._project.folder, self._project.path("src")]
        )
        stems = [str(folder / re.sub(r"^@/|\.[cm]?js$", "", module)) for folder in folders]
        path = self._project.first(*stems, *scripts(*stems, *(f"{stem}/index" for stem in stems)))
        if path is None or path.suffix == ".json":
            data = self._project.data(path)
            return data if name == "default" else as_map(data).get(name)
        script = self._opened.get(path) or Script(self._project, path, self._opened)
        script._depth = self._depth
        found = script._lookup(name)
        return as_map(script._lookup("default")).get(name) if found is None else found

    def _value(self, node: Node) -> Any:
        if node.id not in self._values:
            # This is also what a value that refers to itself finds.
            self._values[node.id] = self._unknown(node)
            if self._depth < _DEEPEST_VALUE:
                self._depth += 1
                value = self._evaluate(node)
                self._depth -= 1
                if not isinstance(guessed(value), str | list) or len(guessed(value)) <= _LONGEST_VALUE:
                    self._values[node.id] = value
        return self._values[node.id]

    def _evaluate(self, node: Node) -> Any:
        parts = _parts(node)
        match node.type:
            case kind if kind in _CONSTANTS:
                return _CONSTANTS[kind]
            case "number" | "string_fragment":
                return _text(node)
            case "escape_sequence":
                return _text(node)[1:]
            case "string" | "template_string":
                return self._derived(node, lambda *texts: "".join(map(str, texts)), *map(self._value, parts))
            case kind if parts and kind in _WRAPPERS:
                return self._value(parts[0])
            case "identifier" | "shorthand_property_identifier":
                found = str(self._path.parent) if _text(node) == "__dirname" else self._lookup(_text(node))
                return self._unknown(node) if found is None else found
            case "array":
                spread = (
                    self._spread(each) if each.type == "spread_element" else [self._value(each)]
                    for each in parts
                )
                return [item for each in spread for item in as_list(each)]
            case "object":
                return {key: value for each in parts for key, value in self._members(each).items()}
            case "member_expression":
                return self._property(node)
            case "unary_expression" if _text(node).startswith("!"):
                return self._derived(node, lambda value: not value, self._value(parts[0]))
            case "binary_expression" | "ternary_expression":
                return self._operation(node, [self._value(each) for each in parts])
            case "call_expression" | "new_expression":
                return self._call(node)
            case kind if kind in _FUNCTIONS:
                body = _field(node, "body")
                returned = [each for each in _parts(body) if each.type == "return_statement"]
                results = _parts(returned[-1]) if returned else [body]
                return self._value(results[0]) if results else None
        return self._unknown(node)

    def _spread(self, node: Node) -> Any:
        return guessed(self._value(_parts(node)[0]))

    def _members(self, node: Node) -> dict[str, Any]:
        if node.type == "spread_element":
            return as_map(self._spread(node))
        if node.type == "pair":
            key = _field(node, "key")
            is_expression = key.type in ("string", "computed_property_name")
            name = guessed(self._value(key)) if is_expression else _text(key)
            return {str(name): self._value(_field(node, "value"))}
        return {_text(_field(node, "name")): self._value(node)}

    def _property(self, node: Node) -> Any:
        owner, name = _field(node, "object"), _text(_field(node, "property"))
        if _text(owner) in ("process.env", "import.meta.env"):
            # A published site is a production build.
            return "production" if name == "NODE_ENV" else self._guess(node, None)
        if _text(node) == "import.meta.dirname":
            return str(self._path.parent)
        value = self._value(owner)
        if not isinstance(guessed(value), dict):
            return self._unknown(node)
        return self._derived(node, lambda table: table.get(name), value)

    def _operation(self, node: Node, operands: list[Any]) -> Any:
        first, operator = operands[0], _text(node.child_by_field_name("operator"))
        if operator in _OPERATORS:
            return self._derived(node, _OPERATORS[operator], *operands)
        holds = bool(guessed(first)) or isinstance(guessed(first), dict | list)
        match operator:
            case "" if not _is_unknown(first):
                chosen = operands[1 if holds else -1]
            case "||" | "??":
                chosen = first if holds or (operator == "??" and guessed(first) is not None) else operands[-1]
            case "&&" if not _is_unknown(first):
                chosen = operands[-1] if holds else first
            case _:
                return self._unknown(node)
        is_guess = isinstance(first, Computed) and not _is_unknown(chosen)
        return self._guess(node, guessed(chosen)) if is_guess else chosen

    def _call(self, node: Node) -> Any:
        callee, arguments = _parts(node)[0], self._arguments(node)
        match _text(callee), arguments:
            case "require", [str(module)]:
                found = self._import(module, "default")
                return self._unknown(node) if found is None else found
            case "require.resolve" | "URL", [only]:
                return only
            case "path.join" | "path.resolve" | "join" | "resolve", [_, *_]:
                return self._derived(node, lambda *names: posixpath.join(*map(str, names)), *arguments)
            case "Object.keys", [dict(table)]:
                return list(table)
            case _, []:
                return self._value(callee)
        # A function that is given a config, such as `withMermaid`, is taken to keep its settings.
        tables = [guessed(each) for each in arguments if isinstance(guessed(each), dict)]
        settings = {key: value for each in tables for key, value in each.items()}
        return settings if tables else self._unknown(node)

    def _arguments(self, call: Node) -> list[Any]:
        arguments = call.child_by_field_name("arguments")
        return [self._value(each) for each in _parts(arguments)] if arguments else []

    def _derived(self, node: Node, function: Callable[..., Any], *operands: Any) -> Any:
        if any(map(_is_unknown, operands)):
            return self._unknown(node)
        value = function(*("" if each is None else each for each in map(guessed, operands)))
        is_guess = any(isinstance(each, Computed) for each in operands)
        return self._guess(node, guessed(value)) if is_guess else value

    def _guess(self, node: Node, value: Any) -> Computed:
        return Computed(self._path, node.start_point[0] + 1, value, is_guessed=True)

    def _unknown(self, node: Node) -> Computed:
        return Computed(self._path, node.start_point[0] + 1)


def _is_unknown(value: Any) -> bool:
    return isinstance(value, Computed) and not value.is_guessed


def _first_error(node: Node) -> Node:
    while inner := next((each for each in node.children if each.has_error), None):
        node = inner
    return node


def _parts(node: Node) -> list[Node]:
    return [each for each in node.named_children if each.type != "comment"]


def _field(node: Node, name: str) -> Node:
    """The node itself where a syntax error has left the field out."""
    return node.child_by_field_name(name) or node


def _text(node: Node | None) -> str:
    return (node.text or b"").decode() if node else ""
