"""OpenAPI 2.0 to 3.2: operations, webhooks, named schemas, and the guides in a spec's descriptions."""

import re
from collections.abc import Iterator
from typing import Any

from indexer.api.data import as_list, as_map, as_text, is_true
from indexer.api.operations import DEPRECATED_WEIGHT, domain_of, listing, opening
from indexer.api.references import Document, Node, Resolver
from indexer.api.schemas import Schemas
from indexer.markup.description import description, description_line
from indexer.markup.flatten import flatten
from indexer.markup.sections import split_sections
from indexer.pieces import prose
from indexer.readers.page import Page, page_entries
from indexer.sites.links import page_link, slug, templated_link, web_address, with_anchor
from indexer.source_file import SourceFile
from search.errors import InputError
from search.index.model import Entry, Piece
from search.index.operation import Operation

_METHODS = ("get", "put", "post", "delete", "options", "head", "patch", "trace", "query")
_RISKS = {"GET": "read", "HEAD": "read", "OPTIONS": "read", "QUERY": "read", "DELETE": "destructive"}
# Bulk deletions take a body, so they are often a POST.
_DESTROYS = re.compile(r"(?:Deprecated\. )?(?:delete|remove|purge|destroy|supprim|elimin)", re.IGNORECASE)
# A schema repeats the fields of the operations that use it, and answers fewer questions.
_SCHEMA_WEIGHT = 0.7
# A longer enum is the platform's whole list of codes, not this response's.
_CODES_A_RESPONSE = 10


def is_spec(data: Any) -> bool:
    return bool(re.match(r"\d", as_text(as_map(data).get("openapi", as_map(data).get("swagger")))))


def read_spec(file: SourceFile, data: dict[str, Any]) -> list[Entry]:
    for key in ("paths", "webhooks", "components"):
        if not isinstance(data.get(key) or {}, dict):
            line = file.text.count("\n", 0, file.text.find(key)) + 1
            raise InputError(f"{file.path}:{line}: '{key}' is not a map.", "Correct the spec.")
    return list(_Spec(file, data).entries())


class _Spec:
    def __init__(self, file: SourceFile, data: dict[str, Any]) -> None:
        self._file = file
        self._resolver = Resolver(file)
        self._schemas = Schemas(self._resolver, names_are_entries=True)
        self._root = Node(data, Document(file.path, data))
        self._info = self._resolver.child(self._root, "info")
        self._title = as_text(self._info.fields.get("title"))[:200] or file.relative.stem
        file.api_identity = f"{self._title} {as_text(self._info.fields.get('version'))}"

    def entries(self) -> Iterator[Entry]:
        resolver = self._resolver
        yield from self._guides()
        for group in ("paths", "webhooks", "x-webhooks"):
            for path, item in resolver.children(self._root, group):
                if path.startswith("x-"):
                    continue
                methods = [(key, resolver.child(item, key)) for key in item.fields if key.lower() in _METHODS]
                for method, operation in [*methods, *resolver.children(item, "additionalOperations")]:
                    resolver.start_entry()
                    yield self._operation(
                        method.upper(), as_text(path)[:500], item, operation, group != "paths"
                    )
        components = resolver.child(self._root, "components")
        for owner, key in ((components, "schemas"), (self._root, "definitions")):
            for name, schema in resolver.children(owner, key):
                resolver.start_entry()
                yield self._schema(as_text(name)[:300], schema)

    def _guides(self) -> Iterator[Entry]:
        tags = [(as_text(tag.fields.get("name")), tag) for tag in self._resolver.items(self._root, "tags")]
        for name, owner in [(self._title, self._info), *tags]:
            if text := self._description(owner):
                sections = split_sections(flatten(f"# {name}\n\n{text}"))
                page = Page(page_link(self._file), sections, [""] * len(sections), self._title)
                for entry in page_entries(self._file, page):
                    entry.links, entry.links_to_data_file = [], True
                    yield entry

    def _operation(self, method: str, path: str, item: Node, node: Node, is_webhook: bool) -> Entry:
        fields = node.fields
        operation_id = as_text(fields.get("operationId"))[:300]
        tags = [as_text(tag) for tag in as_list(fields.get("tags"))]
        deprecated = is_true(fields.get("deprecated"))
        summary = description_line(fields.get("summary") or item.fields.get("summary"))
        pieces = opening(summary, self._description(node) or self._description(item), deprecated=deprecated)
        operation = Operation(
            method=method,
            path=path,
            id=operation_id,
            summary=pieces[0].text,
            domain=_domain(operation_id, tags, path),
            risk=_RISKS.get(method) or ("destructive" if _DESTROYS.match(pieces[0].text) else "write"),
            input_schema={"type": "object", "properties": {}, "required": []},
        )
        if is_webhook:
            pieces.append(Piece("Webhook: the platform sends this request to you."))
        pieces += self._request(item, node, operation) + self._responses(node, operation)
        pieces += listing("Scopes", self._scopes(node))
        tag = tags[0] if tags else ""
        url = (
            templated_link(self._file, name=operation_id, method=method, path=path, tag=tag, summary=summary)
            or web_address(as_map(fields.get("externalDocs")).get("url"))
            or self._generated_page(tag, summary or f"{method} {path}", fields)
        )
        return Entry(
            "operation",
            operation.route,
            url or with_anchor(page_link(self._file), operation_id or slug(operation.route)),
            pieces,
            aliases=[operation_id] if operation_id else [],
            context=" ".join([*tags, "webhook"] if is_webhook else tags),
            weight=DEPRECATED_WEIGHT if deprecated else 1.0,
            is_secondary=deprecated,
            links_to_data_file=not url,
            operation=operation,
        )

    def _request(self, item: Node, node: Node, operation: Operation) -> list[Piece]:
        resolver, schemas = self._resolver, self._schemas
        # An operation's parameter replaces the path's of the same name and place.
        parameters = {
            (as_text(each.fields.get("name")), as_text(each.fields.get("in"))): each
            for each in (*resolver.items(item, "parameters"), *resolver.items(node, "parameters"))
            if "name" in each.fields
        }
        body = resolver.child(node, "requestBody")
        lines: dict[bool, list[Piece]] = {True: [], False: []}
        for (name, place), parameter in parameters.items():
            if place == "body":
                body = parameter
                continue
            required = place == "path" or is_true(parameter.fields.get("required"))
            schema = self._payload(parameter)[1]
            schema = schema if schema.fields else parameter
            lines[required] += schemas.field_line(name, schema, required, place=place, owner=parameter)
            self._note_input(operation, name, schema, required)
        pieces = [Piece("Parameters:"), *lines[True], *lines[False]] if any(lines.values()) else []
        media_type, schema = self._payload(body)
        fields = schemas.field_lines(schema, for_request=True)
        facts = [
            media_type.replace("application/json", ""),
            schemas.type_label(schema).removeprefix("object"),
        ]
        label = ", ".join(filter(None, facts))
        if fields:
            pieces += [Piece(f"Body ({label}):" if label else "Body:"), *fields]
        elif schema.fields.get("properties") != {} and body.fields:
            pieces += prose(f"Body: {label or 'object'}. {description_line(body.fields.get('description'))}")
        shape = schemas.shape(schema, through_arrays=False)
        for name, child in shape.properties.items():
            self._note_input(operation, name, child, name in shape.required)
        return pieces

    def _note_input(self, operation: Operation, name: str, schema: Node, required: bool) -> None:
        operation.input_schema["properties"][name] = self._schemas.outline(schema)
        if required:
            operation.input_schema["required"].append(name)

    def _responses(self, node: Node, operation: Operation) -> list[Piece]:
        pieces, failures = [], []
        for status, response in self._resolver.children(node, "responses"):
            if status.startswith(("4", "5")):
                codes = self._error_codes(response)
                operation.errors += codes
                failures.append(" ".join([status, *codes]))
            elif status.startswith(("2", "3")):
                schema = self._payload(response)[1]
                keys = list(self._schemas.shape(schema).properties)
                operation.output_keys = operation.output_keys or keys
                label = self._schemas.type_label(schema).removeprefix("object")
                detail = ", ".join(keys) or description_line(response.fields.get("description"))
                pieces += prose(f"Returns {status}{f' ({label})' if label else ''}: {detail}".rstrip(": "))
        stated = _stated_codes(node)
        failures += [code for code in stated if code not in operation.errors]
        operation.errors = list(dict.fromkeys(operation.errors + stated))
        return pieces + listing("Errors", failures)

    def _error_codes(self, response: Node) -> list[str]:
        """The codes that a failure names in an extension, in its examples, or in a short enum."""
        codes = _stated_codes(response)
        for _, media in self._resolver.children(response, "content"):
            examples = [each.fields.get("value") for _, each in self._resolver.children(media, "examples")]
            for example in map(as_map, [media.fields.get("example"), *examples]):
                code = as_map(example.get("error")).get("code") or example.get("code")
                codes += [code] if isinstance(code, str) and " " not in code else []
        if field := self._schemas.shape(self._payload(response)[1]).properties.get("code"):
            values = self._schemas.enum(field)
            codes += values if len(values) <= _CODES_A_RESPONSE else []
        return list(dict.fromkeys(codes))

    def _payload(self, owner: Node) -> tuple[str, Node]:
        """The media type and schema of a body, a response or a parameter; JSON if there is a choice."""
        media = dict(self._resolver.children(owner, "content"))
        chosen = next((name for name in media if "json" in name), next(iter(media), ""))
        holder = media.get(chosen, owner)
        return chosen, self._resolver.child(
            holder, "itemSchema" if "itemSchema" in holder.fields else "schema"
        )

    def _scopes(self, node: Node) -> list[str]:
        security = node.fields.get("security", self._root.fields.get("security"))
        lists = [scopes for requirement in as_list(security) for scopes in as_map(requirement).values()]
        return list(dict.fromkeys(as_text(scope) for scopes in lists for scope in as_list(scopes)))

    def _generated_page(self, tag: str, summary: str, fields: dict[str, Any]) -> str:
        """Mintlify makes a page for each operation of the specs in its navigation."""
        folder = dict(self._file.site.api_folders).get(str(self._file.relative))
        if folder is None or not self._file.source.base_url:
            return ""
        stated = as_text(as_map(fields.get("x-mint")).get("href")).lstrip("/")
        return page_link(self._file, stated or "/".join(filter(None, (folder, slug(tag), slug(summary)))))

    def _schema(self, name: str, schema: Node) -> Entry:
        schemas = self._schemas
        pieces = description(self._description(schema))
        if fields := schemas.field_lines(schema):
            pieces += [Piece("Fields:"), *fields]
        else:
            label = schemas.type_label(schema._replace(reference="")) or "any"
            pieces += prose(f"Type: {label}. {schemas.choices(schema, None)}")
        return Entry(
            "resource",
            name,
            with_anchor(page_link(self._file), name),
            pieces,
            page_title=self._title,
            aliases=[name],
            context="schema",
            weight=_SCHEMA_WEIGHT,
            is_secondary=True,
            links_to_data_file=True,
        )

    def _description(self, node: Node) -> str:
        text = self._resolver.child(node, "description").value
        return text if isinstance(text, str) else ""


def _stated_codes(node: Node) -> list[str]:
    lists = (as_list(node.fields.get(key)) for key in ("x-error-codes", "x-errors"))
    return [code for each in lists for item in each if (code := as_text(as_map(item).get("code", item)))]


def _domain(operation_id: str, tags: list[str], path: str) -> str:
    if "." in operation_id:
        return domain_of(operation_id)
    literal = (part for part in path.split("/") if part and not re.fullmatch(r"v\d+|api|\{.*", part))
    return slug(tags[0] if tags else next(literal, "root"))
