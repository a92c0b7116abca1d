"""An example document for a field of a root type."""

from collections.abc import Container

from indexer.api.graphql.definitions import (
    Definition,
    Definitions,
    Member,
    arguments_of,
    deprecation,
    is_required,
    type_name,
    type_text,
)
from search.text.analysis import name_key

_MOST_LEAVES = 3
_MOST_LEVELS = 3
_TELLING_LEAVES = ("id", "success", "name", "title", "code", "message")
# Relay's connections keep their items under these.
_ITEMS = ("nodes", "edges", "node")
_ERRORS = ("userErrors", "errors")


def example_document(kind: str, field: Member, sent: Container[str], definitions: Definitions) -> str:
    """Each argument in `sent` is a variable of the same name."""
    used = [each for each in arguments_of(field) if each.name in sent]
    variables = ", ".join(f"${each.name}: {type_text(each.node.type)}" for each in used)
    arguments = ", ".join(f"{each.name}: ${each.name}" for each in used)
    opening, call = (f"{kind}({variables})", f"{field.name}({arguments})") if used else (kind, field.name)
    selection = _Selector(definitions).selection(field, 1, is_payload=kind == "mutation")
    return f"{opening} {{ {call}{selection} }}"


class _Selector:
    def __init__(self, definitions: Definitions) -> None:
        self._definitions = definitions

    def selection(self, field: Member, level: int, *, is_payload: bool = False) -> str:
        """A few fields that tell what came back, in braces. Empty for a scalar or an enum."""
        returned = self._composite(field)
        if returned is None:
            return ""
        usable = [each for each in returned.members("fields") if _is_usable(each)]
        leaves = [each.name for each in usable if not self._composite(each)]
        telling = [each for each in _TELLING_LEAVES if each in leaves]
        leaves = telling if len(leaves) > _MOST_LEAVES and telling else leaves
        # A field with arguments may be a connection, which a server refuses without a page size.
        objects = [each for each in usable if self._composite(each) and not arguments_of(each)]
        objects.sort(key=lambda each: -_shared_length(each, field))
        followed = _followed(objects, leaves, is_payload) if level < _MOST_LEVELS else []
        names = leaves[:_MOST_LEAVES] + [each.name + self.selection(each, level + 1) for each in followed]
        return f" {{ {' '.join(names) or '__typename'} }}"

    def _composite(self, field: Member) -> Definition | None:
        found = self._definitions.find(type_name(field.node.type), field.path)
        return None if found is None or found.is_leaf else found


def _followed(objects: list[Member], leaves: list[str], is_payload: bool) -> list[Member]:
    """A connection's items, or what a mutation changed and its errors."""
    named = {each.name: each for each in objects}
    errors = [named[name] for name in _ERRORS if name in named and is_payload][:1]
    if "id" in leaves:
        return errors
    items = [named[name] for name in _ITEMS if name in named]
    others = [each for each in objects if each.name not in _ERRORS] if is_payload or not leaves else []
    return (items or others)[:1] + errors


def _shared_length(inner: Member, outer: Member) -> int:
    """`updateIssue` changes its payload's `issue`, though `actor` comes first."""
    return len(inner.name) if name_key(inner.name) in name_key(outer.name) else 0


def _is_usable(field: Member) -> bool:
    needs_arguments = any(map(is_required, arguments_of(field)))
    return not needs_arguments and deprecation(field.node) is None and field.name != "clientMutationId"
