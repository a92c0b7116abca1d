"""Which parts of an API description the index's audience may read. Every reader of an API asks here."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import Any

from indexer.api.schema.pointers import Node, Resolver
from indexer.data.values import as_list, as_map, as_text, is_true
from indexer.sites.site import SpecOperation
from indexer.sites.source_file import SourceFile
from indexer.sources.audience import INTERNAL, Viewers, first_unmet, stated_viewers

_INTERNAL_MARKS = ("x-internal", "x-fern-ignore", "x-excluded")


def shows_internal(file: SourceFile) -> bool:
    return first_unmet([INTERNAL], file.audience) is None


class Visibility:
    """Ask about every operation first: what only restricted operations use is restricted too."""

    def __init__(self, file: SourceFile, resolver: Resolver, root: Node) -> None:
        self._file, self._resolver = file, resolver
        self._whole = [root.fields, root.at("info").fields]
        self._shown: list[Node] = []
        self._hidden: list[Node] = []
        self._removed: list[Node] = []
        if any(mark in file.text for mark in _INTERNAL_MARKS):
            for node in self._reached([root]):
                self._remove_marked_inputs(node)

    def admits(self, route: str, operation: Node, *holders: Node) -> bool:
        """`holders` are what the operation is in or under: a path, a channel, its tags."""
        stated = _restrictions(operation.fields, *(each.fields for each in holders), *self._whole)
        by_site = self._file.site.operation_restrictions(
            SpecOperation(self._file.location, route, operation.fields)
        )
        name = as_text(operation.fields.get("operationId"))
        is_admitted = self._file.admits("operation", [*stated, *by_site], name)
        inputs = (each.at(key) for each in holders for key in ("parameters", "messages"))
        (self._shown if is_admitted else self._hidden).extend([operation, *inputs])
        return is_admitted

    def is_open(self, node: Node) -> bool:
        """By its own marks alone."""
        return first_unmet(_restrictions(node.fields), self._file.audience) is None

    @property
    def hides_all(self) -> bool:
        return bool(self._hidden) and not self._shown

    def shows_tag(self, name: str) -> bool:
        return self._shows(lambda fields: name in as_list(fields.get("tags")))

    def shows_security_scheme(self, name: str) -> bool:
        def is_required(fields: Mapping[str, Any]) -> bool:
            return any(name in as_map(each) for each in as_list(fields.get("security")))

        return any(map(is_required, self._whole)) or self._shows(is_required)

    def _shows(self, uses: Callable[[Mapping[str, Any]], bool]) -> bool:
        """Whether something is shown, given which operations use it."""
        return any(uses(each.fields) for each in self._shown) or not any(
            uses(each.fields) for each in self._hidden
        )

    def schemas(self, named: dict[str, Node]) -> dict[str, Node]:
        marked = [each for each in named.values() if not self.is_open(each)]
        if not (marked or self._hidden or self._removed):
            return named
        suspect = {id(each.value) for each in self._reached([*self._hidden, *self._removed, *marked])}
        others = [each for each in named.values() if id(each.value) not in suspect]
        public = {id(each.value) for each in self._reached([*self._shown, *others])}
        return {name: each for name, each in named.items() if id(each.value) in public and self.is_open(each)}

    def _remove_marked_inputs(self, node: Node) -> None:
        fields = node.fields
        if parameters := as_list(fields.get("parameters")):
            parameters[:] = [
                each for each in parameters if self.is_open(self._resolver.resolved(Node(each, node.file)))
            ]
        properties = as_map(fields.get("properties"))
        for name in [name for name, each in properties.items() if not self.is_open(Node(each, node.file))]:
            self._removed.append(Node(properties.pop(name), node.file))
            if name in as_list(fields.get("required")):
                fields["required"].remove(name)

    def _reached(self, starts: Iterable[Node]) -> Iterator[Node]:
        """Every map and list that these hold or refer to."""
        seen: set[int] = set()
        waiting = list(starts)
        while waiting:
            value, file = node = waiting.pop()
            if isinstance(value, dict | list) and id(value) not in seen:
                seen.add(id(value))
                yield node
                waiting += (
                    Node(each, file) for each in (value.values() if isinstance(value, dict) else value)
                )
                if isinstance(reference := node.fields.get("$ref"), str):
                    waiting.append(self._resolver.target(reference, file))


def _restrictions(*owners: Mapping[str, Any]) -> list[Viewers]:
    restrictions = []
    for fields in owners:
        if any(is_true(fields.get(mark)) for mark in _INTERNAL_MARKS):
            restrictions.append(INTERNAL)
        mintlify = as_map(fields.get("x-mint"))
        restrictions += stated_viewers(
            mintlify.get("groups") or as_map(mintlify.get("metadata")).get("groups")
        )
    return restrictions
