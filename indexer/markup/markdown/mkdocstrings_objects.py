"""What a mkdocstrings block shows of the code, by the options of its Python handler."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from typing import Any

from indexer.code.python.library import Definition, Library
from indexer.code.python.objects import Describer
from indexer.data.values import as_list, as_text
from indexer.document.tree import ApiObject, Heading, Node
from indexer.sites.links import slug
from indexer.sources.patterns import matches_expression

_DEFAULT_FILTERS = ["!^_[^_]"]
_DEEPEST = 8

Options = Mapping[str, Any]


class Reference:
    def __init__(self, library: Library, blocks: Callable[[str], list[Node]], options: Options) -> None:
        self._library, self._options = library, options
        self._describer = Describer(library, lambda _: blocks)

    def nodes(self, name: str) -> list[Node] | None:
        """None if the code does not hold the object."""
        found = self._library.find(name)
        if found is None:
            return None
        is_member = bool(found.typed.parent and found.typed.parent.is_class)
        return [self._object(found, name, self._options.get("members"), 0, is_member=is_member)]

    def _object(
        self, definition: Definition, name: str, stated: object, depth: int, *, is_member: bool
    ) -> ApiObject:
        """`stated` is the `members` option, which holds for the block's own object alone."""
        found = self._describer.object(definition, name, is_member=is_member)
        found.anchor = name
        found.children = [_with_id(each, name) for each in found.children]
        if not definition.is_module:
            found.exact_names = [".".join(name.split(".")[-2:])] if is_member else [name.rpartition(".")[2]]
            found.exact_names.append(definition.typed.path)
        found.lineage = [name] if definition.is_class else []
        for own_name, member in self._members(definition, stated, depth).items():
            found.children.append(
                self._object(member, f"{name}.{own_name}", None, depth + 1, is_member=definition.is_class)
            )
        return found

    def _members(self, owner: Definition, stated: object, depth: int) -> dict[str, Definition]:
        if stated is False or depth > _DEEPEST or not (owner.is_class or owner.is_module):
            return {}
        names = list(map(as_text, stated)) if isinstance(stated, list) else self._offered(owner)
        members = {name: found for name in names if (found := self._library.member(owner, name))}
        if not self._options.get("show_submodules"):
            members = {name: each for name, each in members.items() if not each.is_module}
        if self._options.get("merge_init_into_class"):
            members.pop("__init__", None)
        if not stated:
            members = {name: each for name, each in members.items() if self._passes_filters(name)}
        shows_all = self._options.get("show_if_no_docstring")
        return {name: each for name, each in members.items() if shows_all or self._has_text(each, depth)}

    def _offered(self, owner: Definition) -> list[str]:
        library = self._library
        if owner.is_module:
            exported = library.exports(owner)
            is_only_public = self._options.get("filters") == "public" and exported is not None
            own = [] if is_only_public else library.own_names(owner)
            submodules = library.submodules(owner) if self._options.get("show_submodules") else []
            return [*own, *(exported or ()), *submodules]
        inherited = self._options.get("inherited_members")
        return [
            name
            for name, holder in library.holders(owner).items()
            if holder in (owner.code, owner.stub) or inherited is True or name in as_list(inherited)
        ]

    def _passes_filters(self, name: str) -> bool:
        """The last filter that matches decides. If none does, a list of only inclusions leaves it out."""
        stated = self._options.get("filters", _DEFAULT_FILTERS)
        filters = list(map(as_text, as_list(_DEFAULT_FILTERS if stated == "public" else stated)))
        matching = [each for each in filters if matches_expression(name, each.removeprefix("!"))]
        if matching:
            return not matching[-1].startswith("!")
        return not filters or any(each.startswith("!") for each in filters)

    def _has_text(self, found: Definition, depth: int) -> bool:
        return self._describer.has_own_text(found) or bool(self._members(found, None, depth + 1))


def _with_id(node: Node, owner: str) -> Node:
    """The id of a heading in a docstring starts with its object's, and so takes none of the page's."""
    return replace(node, anchor=f"{owner}--{slug(node.title)}") if isinstance(node, Heading) else node
