"""A parsed `.proto` file, with what it declares and imports."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from indexer.api.protobuf.parsing import Declaration
from indexer.api.schema.linked import Schema
from search.errors import InputError


class NamedType(NamedTuple):
    # Without its package: `Oven.Damper`.
    name: str
    declared: Declaration
    schema: Schema


@dataclass(eq=False)
class ProtoFile:
    path: Path
    declarations: list[Declaration] = field(default_factory=list)
    fault: InputError | None = None
    is_proto3: bool = False
    package: str = ""
    is_vendored: bool = False
    # By their full names.
    types: dict[str, NamedType] = field(default_factory=dict)
    # Each with whether it is public, and so passed on.
    imports: list[tuple["ProtoFile", bool]] = field(default_factory=list)
    missing_imports: list[str] = field(default_factory=list)
    undefined: dict[str, None] = field(default_factory=dict)

    def of_kind(self, kind: type) -> list[Declaration]:
        return [each for each in self.declarations if isinstance(each.node, kind)]

    def qualified(self, name: str) -> str:
        return f"{self.package}.{name}".lstrip(".")

    def visible(self) -> list["ProtoFile"]:
        found = [self, *(each for each, _ in self.imports)]
        for each in found:
            found += [inner for inner, is_public in each.imports if is_public and inner not in found]
        return found
