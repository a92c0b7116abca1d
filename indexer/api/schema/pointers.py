"""Follows `$ref` within a file and to others of its source, and warns of those that lead nowhere."""

import os
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple
from urllib.parse import unquote

from indexer.data.loading import load_data
from indexer.data.values import as_list, as_map
from indexer.sites.source_file import SourceFile

_WRITTEN = re.compile(r"""\$ref["']?\s*:\s*["']?([^\s"',}]+)|\n""")
_LONGEST_QUOTED = 200
# No list is longer, and Python refuses to convert thousands of digits.
_LONGEST_KEY = 2000
_INDEX_DIGITS = 9


@dataclass(eq=False)
class DataFile:
    """What references are relative to: a spec, one of its files, or a tool's schema."""

    root: Any
    path: Path = field(default_factory=Path)

    @cached_property
    def identified(self) -> dict[str, Any]:
        """The schemas that name themselves, under `#anchor` or their `$id`."""
        found: dict[str, Any] = {}
        waiting, seen = [self.root], set()
        while waiting:
            value = waiting.pop()
            if isinstance(value, dict | list) and id(value) not in seen:
                seen.add(id(value))
                waiting += value.values() if isinstance(value, dict) else value
                for key, mark in (("$anchor", "#"), ("$dynamicAnchor", "#"), ("$id", "")):
                    if isinstance(name := as_map(value).get(key), str):
                        found[mark + name] = value
        return found


class Node(NamedTuple):
    value: Any
    file: DataFile

    @property
    def fields(self) -> dict[str, Any]:
        return as_map(self.value)

    def at(self, key: str) -> "Node":
        """The value under a key, with no reference followed."""
        return Node(self.fields.get(key), self.file)


class Resolver:
    def __init__(self, file: SourceFile | None = None, root: DataFile | None = None) -> None:
        """Schemas that hold no reference need no file."""
        self._file = file
        self._files: dict[Path, DataFile | None] = {Path(os.path.normpath(root.path)): root} if root else {}
        self._texts: dict[Path, str] = {}
        self._lines: dict[Path, dict[str, int]] = {}
        self._targets: dict[tuple[DataFile, str], Node] = {}
        self._ends: dict[int, tuple[Any, Node]] = {}

    def child(self, node: Node, *keys: str) -> Node:
        for key in keys:
            node = self.resolved(node.at(key))
        return node

    def children(self, node: Node, key: str) -> Iterator[tuple[str, Node]]:
        parent = self.child(node, key)
        for name, value in parent.fields.items():
            yield str(name), self.resolved(Node(value, parent.file))

    def items(self, node: Node, key: str) -> list[Node]:
        parent = self.child(node, key)
        return [self.resolved(Node(value, parent.file)) for value in as_list(parent.value)]

    def resolved(self, node: Node) -> Node:
        """The end of a chain of references. Keys beside a `$ref` override its target's."""
        chain: dict[int, Node] = {}
        while isinstance(reference := node.fields.get("$ref"), str):
            if known := self._ends.get(id(node.value)):
                node = known[1]
            elif id(node.value) in chain:
                node = Node(None, node.file)
            else:
                chain[id(node.value)] = node
                node = self.target(reference, node.file)
        for link in reversed(chain.values()):
            if beside := {key: value for key, value in link.fields.items() if key != "$ref"}:
                node = Node(node.fields | beside, node.file)
            # Holding the value keeps its id from being used again.
            self._ends[id(link.value)] = link.value, node
        return node

    def target(self, reference: str, origin: DataFile) -> Node:
        """What one reference points to, which may be another."""
        key = origin, reference
        if key not in self._targets:
            self._targets[key] = self._found(reference, origin)
        return self._targets[key]

    def reference_to(self, node: Node, name: str, origin: DataFile) -> dict[str, str]:
        """For a schema that is made here of parts from several files."""
        reference = f"#/{len(self._targets)}/{name}"
        self._targets[origin, reference] = node
        return {"$ref": reference}

    def _found(self, reference: str, origin: DataFile) -> Node:
        address, _, pointer = reference.partition("#")
        start = self._start(address, reference, origin) if address else Node(origin.root, origin)
        if start is None:
            return Node(None, origin)
        value, pointer = start.value, unquote(pointer)
        if pointer and "/" not in pointer and pointer not in as_map(value):
            value, pointer = start.file.identified.get(f"#{pointer}"), ""
        value = _pointed(value, pointer)
        if value is None:
            self._report(reference, origin, "points to nothing")
        return Node(value, start.file)

    def _start(self, address: str, reference: str, origin: DataFile) -> Node | None:
        is_remote = re.match(r"[a-z][a-z0-9+.-]*:|//", address, re.IGNORECASE)
        if not is_remote and (found := self._neighbour(origin.path.parent / unquote(address))):
            return Node(found.root, found)
        if address in origin.identified:
            return Node(origin.identified[address], origin)
        problem = "is remote, and is not fetched" if is_remote else "is not a file inside the source"
        self._report(reference, origin, problem)
        return None

    def _neighbour(self, path: Path) -> DataFile | None:
        path = Path(os.path.normpath(path))
        if path not in self._files:
            self._files[path] = None
            if self._file and self._file.has_neighbour(path):
                text = self._texts[path] = self._file.include(path)
                self._files[path] = DataFile(text if path.suffix == ".md" else load_data(text, path), path)
        return self._files[path]

    def _report(self, reference: str, origin: DataFile, problem: str) -> None:
        assert self._file
        if origin.path not in self._lines:
            self._lines[origin.path] = _first_lines(self._texts.get(origin.path, self._file.text))
        line = self._lines[origin.path].get(reference)
        self._file.warn(f"$ref {reference[:_LONGEST_QUOTED]} {problem}.", line, origin.path)


def _pointed(value: Any, pointer: str) -> Any:
    """Some generators leave a key's slashes unescaped, so a step that names nothing goes on into the next."""
    name = ""
    for step in pointer.lstrip("/").split("/") if pointer.strip("/") else ():
        name += step.replace("~1", "/").replace("~0", "~")
        if isinstance(value, list) and name.isdecimal() and len(name) <= _INDEX_DIGITS:
            value, name = value[int(name)] if int(name) < len(value) else None, ""
        elif name in as_map(value):
            value, name = value[name], ""
        elif len(name) > _LONGEST_KEY:
            break
        else:
            name += "/"
    return None if name else value


def _first_lines(text: str) -> dict[str, int]:
    lines: dict[str, int] = {}
    line = 1
    for match in _WRITTEN.finditer(text):
        if match[1]:
            lines.setdefault(match[1], line)
        line += match[0].count("\n")
    return lines
