"""OpenAPI 2.0 to 3.2: operations, webhooks, named schemas, and the guides in a spec's descriptions."""

import re
from collections.abc import Iterator
from typing import Any

from indexer.api.access import SpecAccess
from indexer.api.facts import ApiEntry, Card, Sample
from indexer.api.messages import METHODS, Messages
from indexer.api.operations import domain_of, risk_of, summarised
from indexer.api.rendering.access import shared_pieces
from indexer.api.schema.pointers import DataFile, Node, Resolver
from indexer.api.schema.shapes import Shapes
from indexer.api.visibility import Visibility
from indexer.data.values import as_list, as_map, as_text, is_true
from indexer.markup.description import description, description_line
from indexer.readers.api_entries import ApiEntries
from indexer.sites.links import operation_page, slug, templated_link, web_address
from indexer.sites.site import SpecOperation
from indexer.sites.source_file import SourceFile
from search.errors import InputError
from search.index.model import Entry
from search.index.operation import Operation

_MOST_KEYWORDS, _LONGEST_KEYWORD = 50, 300
_SAMPLE_KEYS = ("x-codeSamples", "x-code-samples")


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
        self._root = root = Node(data, DataFile(data, file.path))
        self._resolver = resolver = Resolver(file, root.file)
        self._visibility = Visibility(file, resolver, root)
        self._schemas = {
            as_text(name)[:300]: schema
            for owner, key in ((resolver.child(root, "components"), "schemas"), (root, "definitions"))
            for name, schema in resolver.children(owner, key)
        }
        self._info = resolver.child(root, "info")
        self._title = as_text(self._info.fields.get("title"))[:200] or file.relative.stem
        self._made = ApiEntries(file, self._title)
        self._shapes, self._fields = Shapes(resolver, self._schemas), self._made.fields
        self._messages = Messages(self._shapes, self._fields, root)
        self._access = SpecAccess(resolver, root)
        file.api_identity = f"{self._title} {as_text(self._info.fields.get('version'))}"

    def entries(self) -> Iterator[Entry]:
        tags = {as_text(tag.fields.get("name")): tag for tag in self._resolver.items(self._root, "tags")}
        operations = list(self._operations(tags))
        if self._visibility.hides_all:
            return
        yield from self._made.guide(self._title, self._description(self._info))
        for name, tag in tags.items():
            if self._visibility.shows_tag(name) and self._visibility.is_open(tag):
                yield from self._made.guide(name, self._description(tag))
        yield from operations
        for name, schema in self._visibility.schemas(self._schemas).items():
            yield self._made.schema(name, self._shapes.of(schema))
        shows = self._visibility.shows_security_scheme
        schemes = [each for name, each in self._access.schemes.items() if shows(name)]
        if pieces := shared_pieces(self._access.servers, schemes):
            yield self._made.resource("Servers and authentication", "authentication", pieces)

    def _operations(self, tags: dict[str, Node]) -> Iterator[ApiEntry]:
        resolver = self._resolver
        for group in ("paths", "webhooks", "x-webhooks"):
            for path, item in resolver.children(self._root, group):
                methods = [(key, resolver.child(item, key)) for key in item.fields if key.lower() in METHODS]
                for method, node in [*methods, *resolver.children(item, "additionalOperations")]:
                    operation = Operation(as_text(method).upper()[:30], as_text(path)[:500])
                    own_tags = filter(
                        None, (tags.get(as_text(each)) for each in as_list(node.fields.get("tags")))
                    )
                    if not path.startswith("x-") and self._visibility.admits(
                        operation.route, node, item, *own_tags
                    ):
                        yield self._operation(operation, item, node, group != "paths")

    def _operation(self, operation: Operation, item: Node, node: Node, is_webhook: bool) -> ApiEntry:
        fields = node.fields
        tags = [as_text(tag) for tag in as_list(fields.get("tags"))]
        title = description_line(self._fields.text(fields.get("summary") or item.fields.get("summary")))
        words = description(self._description(node) or self._description(item))
        card = Card(samples=self._samples(node), is_webhook=is_webhook)
        operation.summary, card.prose = summarised(title, words)
        operation.id = as_text(fields.get("operationId"))[:300]
        operation.domain = _domain(operation.id, tags, operation.path)
        operation.risk = risk_of(operation.method, operation.summary)
        operation.deprecated = is_true(fields.get("deprecated"))
        self._messages.read(item, node, operation, card)
        if not is_webhook:
            card.servers, card.security = self._access.servers_of(item, node), self._access.security_of(node)
            card.has_own_servers = bool(self._access.servers) and card.servers != self._access.servers
            operation.servers = list(dict.fromkeys(url for each in card.servers for url in each[:2]))
        url = self._link(operation, tags[0] if tags else "", title, fields)
        context = " ".join([*tags, "webhook"] if is_webhook else tags)
        entry = self._made.operation(operation.route, operation, card, url, context)
        entry.aliases = [operation.id] if operation.id else []
        entry.questions = _keywords(self._resolver.child(node, "x-keywords").value)
        return entry

    def _link(self, operation: Operation, tag: str, title: str, fields: dict[str, Any]) -> str:
        method, path = operation.method, operation.path
        return (
            templated_link(self._file, name=operation.id, method=method, path=path, tag=tag, summary=title)
            or web_address(as_map(fields.get("externalDocs")).get("url"))
            or operation_page(self._file, SpecOperation(self._file.location, operation.route, fields))
        )

    def _samples(self, node: Node) -> list[Sample]:
        found = []
        listed = [each for key in _SAMPLE_KEYS for each in self._resolver.items(node, key)]
        for sample in listed + self._resolver.items(node.at("x-readme"), "code-samples"):
            fields = sample.fields
            source = self._resolver.child(sample, "source").value or fields.get("code")
            if isinstance(source, str) and source.strip() and self._fields.may_repeat(source):
                language = as_text(fields.get("lang") or fields.get("language"))[:100]
                found.append(
                    Sample(language, as_text(fields.get("label") or fields.get("name"))[:100], source)
                )
        return found

    def _description(self, node: Node) -> str:
        return self._fields.text(self._resolver.child(node, "description").value)


def _keywords(stated: Any) -> list[str]:
    """A list, or one text with commas."""
    listed = stated.split(",") if isinstance(stated, str) else as_list(stated)
    return list(filter(None, (as_text(each)[:_LONGEST_KEYWORD] for each in listed[:_MOST_KEYWORDS])))


def _domain(operation_id: str, tags: list[str], path: str) -> str:
    if "." in operation_id:
        return domain_of(operation_id)
    literal = (part for part in path.split("/") if part and not re.fullmatch(r"v\d+|api|\{.*", part))
    return slug(tags[0] if tags else next(literal, "root"))
