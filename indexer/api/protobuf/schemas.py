"""The messages and enums of a set of files as JSON Schema. A file is parsed when it is first needed."""

from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path, PurePosixPath

from proto_schema_parser import ast

from indexer.api.protobuf.annotations import (
    field_keywords,
    is_deprecated,
    is_internal,
    is_required,
    refuses_zero,
)
from indexer.api.protobuf.files import ImportFinder, is_common_package, is_in_vendor_folder
from indexer.api.protobuf.parsing import Declaration, parse_proto
from indexer.api.protobuf.proto_file import NamedType, ProtoFile
from indexer.api.protobuf.scalars import SCALARS, WELL_KNOWN
from indexer.api.schema.keywords import GROUP, LABEL, MEANINGS, NUMBERS, REQUIRED_GROUPS
from indexer.api.schema.linked import LinkedSchemas, Schema, sentences
from search.errors import InputError
from search.files import read_text


class Schemas(LinkedSchemas):
    def __init__(self, root: Path, paths: tuple[Path, ...], *, shows_internal: bool) -> None:
        super().__init__()
        self._root, self._finder = root, ImportFinder(root, paths)
        self._files: dict[Path, ProtoFile] = {}
        self._shows_internal = shows_internal
        # Whether a message is only for internal methods depends on every file.
        if any(map(_may_mark_as_internal, paths)):
            for path in paths:
                self.file(path)
        self._withheld = self.only_internal()

    def is_public(self, named: NamedType) -> bool:
        return not self._hides(named.declared) and id(named.schema) not in self._withheld

    def file(self, path: Path) -> ProtoFile:
        """With all that it imports. Every type is declared before any is filled in."""
        fresh = [] if path in self._files else [self._declared(path)]
        for file in fresh:
            for statement, _ in file.of_kind(ast.Import):
                found = self._finder.find(statement.name, file.path)
                if found is None:
                    file.missing_imports.append(statement.name)
                    continue
                if found not in self._files:
                    fresh.append(self._declared(found))
                file.imports.append((self._files[found], statement.public))
        for file in fresh:
            self._fill(file)
        return self._files[path]

    def of_type(self, written: str, scope: str, file: ProtoFile) -> Schema:
        """A name is looked for in its own scope, then in each one around it."""
        if built_in := SCALARS.get(written) or WELL_KNOWN.get(written.lstrip(".")):
            return built_in | {LABEL: written.rpartition(".")[2]}
        scopes, visible = [] if written.startswith(".") else scope.split("."), file.visible()
        for depth in range(len(scopes), -1, -1):
            name = ".".join(filter(None, [*scopes[:depth], written.lstrip(".")]))
            if name in WELL_KNOWN:
                return WELL_KNOWN[name] | {LABEL: name.rpartition(".")[2]}
            if found := next((each.types[name] for each in visible if name in each.types), None):
                return {"allOf": [found.schema], LABEL: found.name}
        file.undefined[written.lstrip(".")] = None
        return {"type": "object", LABEL: written.lstrip(".")}

    def _declared(self, path: Path) -> ProtoFile:
        file = self._files[path] = ProtoFile(path)
        try:
            file.is_proto3, file.declarations = parse_proto(read_text(path), path)
        except InputError as error:
            file.fault = error
        file.package = next((each.node.name for each in file.of_kind(ast.Package)), "")
        relative = PurePosixPath(*path.parts[len(self._root.parts) :])
        file.is_vendored = is_in_vendor_folder(relative) or is_common_package(file.package)
        for name, declared in _nested_types(file.declarations, ""):
            file.types[file.qualified(name)] = NamedType(name, declared, self.declare(name))
        return file

    def _fill(self, file: ProtoFile) -> None:
        for full_name, (_, declared, schema) in file.types.items():
            is_enum = isinstance(declared.node, ast.Enum)
            content = _enum(self._shown(declared)) if is_enum else self._message(declared, full_name, file)
            if self._hides(declared):
                self.of_internal.append(content)
                schema["type"] = content["type"]
            else:
                schema |= content | {"description": declared.comment}
        for service in file.of_kind(ast.Service):
            for method in (each for each in service.members if isinstance(each.node, ast.Method)):
                users = self.of_internal if self._hides(service) or self._hides(method) else self.of_public
                types = method.node.input_type, method.node.output_type
                users += [self.of_type(each.type, file.package, file) for each in types]

    def _hides(self, declared: Declaration) -> bool:
        return not self._shows_internal and is_internal(declared)

    def _shown(self, owner: Declaration) -> list[Declaration]:
        return [each for each in owner.members if not self._hides(each)]

    def _fields(self, owner: Declaration, scope: str, file: ProtoFile) -> list[Declaration]:
        hidden = (each for each in owner.members if _is_field(each) and self._hides(each))
        self.of_internal += [self._field(each, scope, file) for each in hidden]
        return [each for each in self._shown(owner) if _is_field(each) or isinstance(each.node, ast.OneOf)]

    def _message(self, message: Declaration, scope: str, file: ProtoFile) -> Schema:
        properties: dict[str, Schema] = {}
        required, groups = [], []
        for member in self._fields(message, scope, file):
            if _is_field(member):
                properties[_field_name(member)] = self._field(member, scope, file)
                is_needed = is_required(member) or (file.is_proto3 and refuses_zero(member))
                required += [_field_name(member)] if is_needed else []
            else:
                options = self._fields(member, scope, file)
                # Google marks a required `oneof` on its fields.
                is_needed = is_required(member) or any(map(is_required, options))
                group = {GROUP: f"oneof {member.node.name}{', send exactly one' if is_needed else ''}"}
                properties |= {_field_name(each): self._field(each, scope, file) | group for each in options}
                groups += [list(map(_field_name, options))] if is_needed and options else []
        return {"type": "object", "properties": properties, "required": required, REQUIRED_GROUPS: groups}

    def _field(self, declared: Declaration, scope: str, file: ProtoFile) -> Schema:
        node = declared.node
        if isinstance(node, ast.MapField):
            values = self.of_type(node.value_type, scope, file)
            label = f"map<{node.key_type}, {values[LABEL]}>"
            found = {"type": "object", "additionalProperties": values, LABEL: label}
        else:
            found = self.of_type(node.name if isinstance(node, ast.Group) else node.type, scope, file)
            if node.cardinality == ast.FieldCardinality.REPEATED:
                found = {"type": "array", "items": found, LABEL: f"repeated {found[LABEL]}"}
        return found | field_keywords(declared)


def _nested_types(members: list[Declaration], prefix: str) -> Iterator[tuple[str, Declaration]]:
    for each in members:
        if isinstance(each.node, ast.Message | ast.Enum | ast.Group):
            yield prefix + each.node.name, each
            yield from _nested_types(each.members, f"{prefix}{each.node.name}.")
        elif isinstance(each.node, ast.OneOf):
            yield from _nested_types(each.members, prefix)


def _is_field(member: Declaration) -> bool:
    return isinstance(member.node, ast.Field | ast.MapField | ast.Group)


def _field_name(member: Declaration) -> str:
    """As it is declared, which a JSON parser takes as well as its camel case."""
    return str(member.node.name.lower() if isinstance(member.node, ast.Group) else member.node.name)


def _may_mark_as_internal(path: Path) -> bool:
    with suppress(InputError):
        return "_visibility" in read_text(path)
    return False


def _enum(members: list[Declaration]) -> Schema:
    values = [each for each in members if isinstance(each.node, ast.EnumValue)]
    # Zero stands for a field that was not sent.
    usable = [each.node.name for each in values if each.node.number and not is_deprecated(each)]
    return {
        "type": "string",
        "enum": [each.node.name for each in values],
        "examples": usable[:1],
        MEANINGS: {
            each.node.name: sentences(each.comment, "Deprecated." if is_deprecated(each) else "")
            for each in values
        },
        NUMBERS: {each.node.name: each.node.number for each in values},
    }
