"""autodoc's directives, filled from the code with the names and ids that Sphinx gives."""

import re
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import NamedTuple

from indexer.code.python.library import Definition, Library
from indexer.code.python.objects import Describer
from indexer.code.python.repository import site_library
from indexer.document.nodes import code_span, walk
from indexer.document.tree import Anchor, ApiObject, Node, Paragraph
from indexer.markup.sphinx.directive import Directive
from indexer.markup.sphinx.scope import Scope

_ARGUMENT = re.compile(r"([\w.]+(?:::[\w.]+)?)\s*(\(.*)?", re.DOTALL)
_MEMBER_KINDS = ("method", "attribute", "property")
_DEEPEST_CLASS = 4
_CONSTRUCTORS = ("__init__", "__new__")

Options = Mapping[str, str]


class Target(NamedTuple):
    module: str
    # Within the module. Empty for the module itself.
    path: str
    definition: Definition

    @property
    def name(self) -> str:
        return ".".join(filter(None, self[:2]))

    def member(self, name: str, definition: Definition) -> "Target":
        return Target(self.module, f"{self.path}.{name}".lstrip("."), definition)


class Autodoc:
    def __init__(self, directive: Directive) -> None:
        self._directive, self._scope = directive, directive.scope
        self.library = _library(directive.scope)
        self.describer = Describer(self.library, lambda _: self._blocks)

    def nodes(self) -> list[Node] | None:
        """None if the code does not hold the object."""
        kind = self._directive.name.removeprefix("auto")
        written = _ARGUMENT.match(self._directive.argument)
        name = written[1].replace("::", ".") if written else ""
        if kind == "module":
            module = self.library.module(name)
            return self._module(Target(name, "", module), self._options()) if module else None
        if not (written and (target := self.find(name, is_member=kind in _MEMBER_KINDS))):
            return None
        found = self._object(target, self._options(), self._directive)
        if written[2]:
            lead = "class " if target.definition.is_class else ""
            found.signatures = [f"{lead}{name.rpartition('.')[2]}{written[2].splitlines()[0]}"]
        return [found]

    def find(self, written: str, *, is_member: bool) -> Target | None:
        module, parent = self._scope.modules.get("py", ""), self._scope.parents.get("py", "")
        prefixes = [(module, parent), (module,)] if is_member else [(module,), (module, parent)]
        prefixes.insert(0 if "." in written and not is_member else 2, ())
        for name in dict.fromkeys(".".join(filter(None, (*prefix, written))) for prefix in prefixes):
            if found := self.library.find(name):
                return self._target(name, found)
        return None

    def members(self, owner: Target, options: Options) -> Iterator[Target]:
        stated = _names(options.get("members", ""))
        slots = self._slots(owner.definition)
        offered = [*self._offered(owner, options), *slots] if "members" in options and not stated else []
        asked = [
            *stated,
            *_names(options.get("special-members", "")),
            *_names(options.get("private-members", "")),
        ]
        if owner.definition.is_class and self._scope.project.text("autodoc_class_signature") == "separated":
            asked += _CONSTRUCTORS
        excluded = _names(options.get("exclude-members", ""))
        for name in dict.fromkeys([*asked, *offered]):
            found = None if name in excluded else self.library.member(owner.definition, name)
            if found is None or found.is_module:
                continue
            if name in asked or self._is_shown(name, found, options, is_slot=name in slots):
                yield owner.member(name, found)

    def _target(self, name: str, found: Definition) -> Target:
        if found.is_module:
            return Target(name, "", found)
        module = name.rpartition(".")[0]
        while "." in module and not self.library.module(module):
            module = module.rpartition(".")[0]
        return Target(module, name.removeprefix(f"{module}."), found)

    def _options(self) -> Options:
        stated = self._directive.options
        defaults = self._scope.project.table("autodoc_default_options")
        options = {
            name: "" if each in (True, None) else str(each)
            for name, each in defaults.items()
            if each is not False
        }
        for name, value in stated.items():
            options[name] = f"{options.get(name, '')},{value[1:]}" if value.startswith("+") else value
        if "inherited-members" in options:
            options.setdefault("members", "")
        return {name: value for name, value in options.items() if f"no-{name}" not in stated}

    def _module(self, target: Target, options: Options) -> list[Node]:
        self._scope.modules["py"] = target.module
        nodes: list[Node] = (
            [] if _has_no_id(options) else [Anchor(self._scope.new_object_id("module", target.name))]
        )
        nodes += self._blocks(self.describer.docstring(target.definition))
        nodes += self._directive.children()
        return nodes + self._member_objects(target, options, nodes)

    def _object(self, target: Target, options: Options, directive: Directive | None = None) -> ApiObject:
        definition, is_member = target.definition, "." in target.path
        anchor = "" if _has_no_id(options) else self._scope.new_object_id("", target.name)
        with self._inside(target):
            found = self.describer.object(definition, target.name, is_member=is_member)
            found.children += directive.children() if directive else []
        found.anchor = anchor
        if anchor:
            found.exact_names = [target.path] if is_member else [definition.typed.path, target.path]
        if definition.is_class and target.path.count(".") < _DEEPEST_CLASS:
            found.lineage = [target.name]
            for base in self.library.unread_bases(definition) if "inherited-members" in options else ():
                self._scope.note_unfilled(base, self._directive.line)
            is_alias = target.path.rpartition(".")[2] != definition.typed.name
            if is_alias and directive is None:
                found.children = [Paragraph([f"Alias of {code_span(definition.typed.name)}."])]
            else:
                found.children += self._member_objects(target, options, found.children)
        return found

    def _member_objects(self, owner: Target, options: Options, described: list[Node]) -> list[Node]:
        """A list of names is for the owner alone, and what the author describes is not described again."""
        done = {each.name for each in walk(described) if isinstance(each, ApiObject)}
        inner = {**options, "members": ""} if "members" in options else options
        return [self._object(each, inner) for each in self.members(owner, options) if each.name not in done]

    def _offered(self, owner: Target, options: Options) -> list[str]:
        library, definition = self.library, owner.definition
        if definition.is_module:
            stated = None if "ignore-module-all" in options else library.exports(definition)
            if stated is not None:
                return stated
            return (
                library.names(definition) if "imported-members" in options else library.own_names(definition)
            )
        holders, own = library.holders(definition), (definition.code, definition.stub)
        if "inherited-members" not in options:
            return [name for name, holder in holders.items() if holder in own]
        stops = [
            each for each in library.lineage(definition) if each.name in _names(options["inherited-members"])
        ]
        hidden = {base for each in stops for base in library.lineage(Definition(each, each))}
        return [name for name, holder in holders.items() if holder in own or holder not in hidden]

    def _slots(self, owner: Definition) -> list[str]:
        """Sphinx takes them for a class's own, even where it inherits them."""
        stated = self.library.member(owner, "__slots__") if owner.is_class else None
        return _names(str(getattr(stated.code, "value", ""))) if stated else []

    def _is_shown(self, name: str, found: Definition, options: Options, *, is_slot: bool) -> bool:
        text = self.describer.docstring(found)
        if name.startswith("__") and name.endswith("__"):
            # Python documents the methods of `object`, and an override inherits that.
            is_inherited = name not in _CONSTRUCTORS and callable(vars(object).get(name))
            return options.get("special-members") == "" and (bool(text) or is_inherited)
        is_private = ":meta private:" in text or (name.startswith("_") and ":meta public:" not in text)
        if is_private and options.get("private-members") != "":
            return False
        is_listed = "undoc-members" in options and (is_slot or _is_declared(found))
        return is_listed or self.describer.is_documented(found)

    @contextmanager
    def _inside(self, target: Target) -> Iterator[None]:
        """The references in a docstring are read from its object's module and class."""
        scope = self._scope
        outer = scope.parents.copy(), scope.modules.copy()
        scope.modules["py"] = target.module
        scope.parents["py"] = target.path if target.definition.is_class else target.path.rpartition(".")[0]
        yield
        scope.parents, scope.modules = outer

    def _blocks(self, text: str) -> list[Node]:
        return self._directive.syntax.blocks(text, self._directive.line) if text else []


def _library(scope: Scope) -> Library:
    if scope.library is None:
        scope.library = site_library(scope.file, scope.file.site.folder, scope.file.source.code)
    return scope.library


def _is_declared(found: Definition) -> bool:
    """Sphinx lists a variable of a module or an instance only if it has a comment or a stated type."""
    labels = found.code.labels
    is_variable = "module-attribute" in labels or labels == {"instance-attribute"}
    return not is_variable or getattr(found.code, "annotation", None) is not None


def _names(listed: str) -> list[str]:
    return re.findall(r"\w+", listed)


def _has_no_id(options: Options) -> bool:
    return "noindex" in options or "no-index" in options
