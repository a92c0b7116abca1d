"""Follows `$ref` within a document, and into other files of the same source."""

import os
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple
from urllib.parse import unquote

from indexer.api.data import as_list, as_map, load_data
from indexer.source_file import SourceFile
from search.errors import InputError

MAX_STEPS_AN_ENTRY = 100_000


class Document(NamedTuple):
    path: Path
    root: Any


class Node(NamedTuple):
    """A value, and the document that its references are relative to."""

    value: Any
    document: Document
    # The reference that led here, if one did.
    reference: str = ""

    @property
    def fields(self) -> dict[str, Any]:
        return as_map(self.value)


class Resolver:
    def __init__(self, file: SourceFile) -> None:
        self._file = file
        self._documents: dict[Path, Document | None] = {}
        self._texts: dict[Path, str] = {}
        self._targets: dict[tuple[int, str], Node] = {}
        self._steps = 0

    def start_entry(self) -> None:
        self._steps = 0

    def child(self, node: Node, *keys: str) -> Node:
        for key in keys:
            node = self.resolved(Node(node.fields.get(key), node.document))
        return node

    def children(self, node: Node, key: str) -> Iterator[tuple[str, Node]]:
        parent = self.child(node, key)
        for name, value in parent.fields.items():
            yield str(name), self.resolved(Node(value, parent.document))

    def items(self, node: Node, key: str) -> list[Node]:
        if key not in node.fields:
            return []
        parent = self.child(node, key)
        return [self.resolved(Node(value, parent.document)) for value in as_list(parent.value)]

    def resolved(self, node: Node) -> Node:
        """The end of a chain of references. Keys beside a `$ref` override its target's."""
        followed: set[int] = set()
        first = ""
        while True:
            self._step()
            reference = node.fields.get("$ref")
            if not isinstance(reference, str):
                return node._replace(reference=first) if first else node
            key = id(node.document), reference
            if key not in self._targets:
                self._targets[key] = self._target(reference, node.document)
            target, first = self._targets[key], first or reference
            if id(target) in followed:
                return Node(None, node.document, first)
            followed.add(id(target))
            beside = {name: value for name, value in node.fields.items() if name != "$ref"}
            node = Node({**target.fields, **beside}, target.document) if beside else target

    def _step(self) -> None:
        self._steps += 1
        if self._steps > MAX_STEPS_AN_ENTRY:
            raise InputError(
                f"{self._file.path}: one operation or schema expands past the limit of "
                f"{MAX_STEPS_AN_ENTRY:,} values through its $refs.",
                "Simplify its schemas.",
            )

    def _target(self, reference: str, origin: Document) -> Node:
        address, _, pointer = reference.partition("#")
        if re.match(r"[a-z][a-z0-9+.-]*:|//", address, re.IGNORECASE):
            return self._unresolved(reference, origin, "is remote, and is not fetched")
        document = self._document(origin.path.parent / unquote(address)) if address else origin
        if document is None:
            return self._unresolved(reference, origin, "is not a file inside the source")
        value = document.root
        for step in unquote(pointer).lstrip("/").split("/") if pointer.strip("/") else ():
            name = step.replace("~1", "/").replace("~0", "~")
            if isinstance(value, list) and name.isdecimal() and int(name) < len(value):
                value = value[int(name)]
            elif name in as_map(value):
                value = value[name]
            else:
                return self._unresolved(reference, origin, "points to nothing")
        return Node(value, document)

    def _document(self, path: Path) -> Document | None:
        path = Path(os.path.normpath(path))
        if path not in self._documents:
            self._documents[path] = None
            if self._file.has_neighbour(path):
                text = self._texts[path] = self._file.include(path)
                self._documents[path] = Document(
                    path, text if path.suffix == ".md" else load_data(text, path)
                )
        return self._documents[path]

    def _unresolved(self, reference: str, origin: Document, problem: str) -> Node:
        text = self._texts.get(origin.path, self._file.text)
        line = text.count("\n", 0, max(0, text.find(reference))) + 1
        self._file.warn(f"$ref {reference} {problem}.", line, origin.path)
        return Node(None, origin)
