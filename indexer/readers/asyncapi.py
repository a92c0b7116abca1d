"""AsyncAPI 2 and 3: each send and each receive is an operation."""

import re
from collections.abc import Iterator
from typing import Any

from indexer.api.asyncapi.access import BrokerAccess
from indexer.api.asyncapi.exchanges import Exchange, exchanges, trait
from indexer.api.asyncapi.payloads import CONNECTION, Payloads
from indexer.api.facts import Card
from indexer.api.operations import risk_of_name, summarised
from indexer.api.rendering.access import shared_pieces
from indexer.api.rendering.fields import json_text
from indexer.api.schema.pointers import DataFile, Node, Resolver
from indexer.api.schema.shapes import Shapes
from indexer.api.visibility import Visibility
from indexer.data.values import as_map, as_text, is_true
from indexer.markup.description import description, description_line
from indexer.readers.api_entries import ApiEntries
from indexer.sites.links import operation_page, slug, templated_link, web_address
from indexer.sites.site import SpecOperation
from indexer.sites.source_file import SourceFile
from search.errors import InputError
from search.index.model import Entry
from search.index.operation import Operation

_ACTIONS = ("send", "receive", "publish", "subscribe")
_LONGEST_BINDINGS = 300
_NO_SUBJECT = ("api", "ws")


def is_asyncapi(data: Any) -> bool:
    return as_text(as_map(data).get("asyncapi"))[:1].isdigit()


def read_asyncapi(file: SourceFile, data: dict[str, Any]) -> list[Entry]:
    if (version := as_text(data["asyncapi"]))[0] not in "23":
        file.warn(f"AsyncAPI {version[:20]} is read as if it were 2 or 3.", _line_of(file, "asyncapi"))
    for key in ("channels", "operations", "components"):
        if not isinstance(data.get(key) or {}, dict):
            raise InputError(f"{file.path}:{_line_of(file, key)}: '{key}' is not a map.", "Correct the spec.")
    return list(_Document(file, data).entries())


def _line_of(file: SourceFile, text: str) -> int:
    return file.text.count("\n", 0, max(0, file.text.find(text))) + 1


class _Document:
    def __init__(self, file: SourceFile, data: dict[str, Any]) -> None:
        self._file = file
        self._root = root = Node(data, DataFile(data, file.path))
        self._resolver = resolver = Resolver(file, root.file)
        self._info = resolver.child(root, "info")
        self._title = as_text(self._info.fields.get("title"))[:200] or file.relative.stem
        self._made = ApiEntries(file, self._title)
        self._visibility = Visibility(file, resolver, root)
        stated = resolver.children(resolver.child(root, "components"), "schemas")
        self._schemas = {as_text(name)[:300]: schema for name, schema in stated}
        self._shapes = Shapes(resolver, self._schemas)
        self._payloads = Payloads(file, self._shapes, self._made.fields, root)
        self._access = BrokerAccess(resolver, root)
        file.api_identity = f"{self._title} {as_text(self._info.fields.get('version'))} AsyncAPI"

    def entries(self) -> Iterator[Entry]:
        operations = list(self._operations())
        if self._visibility.hides_all:
            return
        yield from self._made.guide(self._title, self._text(self._info, "description"))
        yield from operations
        schemas = self._visibility.schemas(self._schemas)
        shapes = {name: self._shapes.of(self._payloads.schema(each)) for name, each in schemas.items()}
        yield from (self._made.schema(name, shape) for name, shape in shapes.items())
        yield from self._made.errors(shapes.values())
        if pieces := shared_pieces(self._access.servers, self._access.schemes):
            yield self._made.resource("Servers and authentication", "authentication", pieces)

    def _operations(self) -> Iterator[Entry]:
        keys = {id(each.value): as_text(key) for key, each in self._resolver.children(self._root, "channels")}
        for each in exchanges(self._resolver, self._root):
            channel_key = keys.get(id(each.channel.value), each.address)
            if each.action not in _ACTIONS:
                line = _line_of(self._file, each.id)
                self._file.warn(f"the operation {each.id} has no action, send or receive; left out.", line)
            elif self._visibility.admits(channel_key, each.node, each.channel):
                messages = [message for message in each.messages if self._visibility.is_open(message[1])]
                yield self._operation(each._replace(messages=messages), channel_key)

    def _operation(self, exchange: Exchange, channel_key: str) -> Entry:
        name = exchange.id or f"{exchange.action} {exchange.address}"
        tags = [as_text(each.fields.get("name")) for each in self._tags(exchange)]
        card = Card(servers=self._access.servers_of(exchange), security=self._access.security_of(exchange))
        title, text = self._words(exchange)
        summary, card.prose = summarised(title, description(text))
        operation = Operation(id=exchange.id, summary=summary, protocol="asyncapi")
        operation.domain = slug(tags[0]) if tags else self._domain(exchange.address)
        operation.names = [exchange.address, *(each for each, _ in exchange.messages)]
        operation.risk = "read" if exchange.is_received else risk_of_name(name, summary) or "write"
        operation.deprecated = any(
            is_true(each.fields.get("deprecated")) for each in (exchange.node, exchange.channel)
        )
        operation.terms = self._terms(exchange)
        self._payloads.read(exchange, operation, card, name)
        parts = {"name": exchange.id, "method": exchange.action, "path": exchange.address, "summary": summary}
        url = templated_link(self._file, tag=next(iter(tags), ""), **parts)
        url = url or web_address(trait(self._resolver, exchange.node, "externalDocs").fields.get("url"))
        url = url or operation_page(self._file, SpecOperation(self._file.location, channel_key, {}))
        return self._made.operation(name, operation, card, url, " ".join([*tags, exchange.address, "event"]))

    def _domain(self, address: str) -> str:
        """The first word of a channel that is no version and no parameter."""
        words = re.findall(r"[^\W_]+", re.sub(r"\{[^{}]*\}", "", address).lower())
        telling = (each for each in words if each not in _NO_SUBJECT and not re.fullmatch(r"v?\d\w*", each))
        return next(telling, slug(self._title))

    def _tags(self, exchange: Exchange) -> list[Node]:
        owners = (exchange.node, *self._resolver.items(exchange.node, "traits"), exchange.channel)
        return [tag for each in owners for tag in self._resolver.items(each, "tags")]

    def _words(self, exchange: Exchange) -> tuple[str, str]:
        """The summary and the description. Authors put them on the operation, its message or its channel."""
        messages = [each for _, each in exchange.messages]
        owners = [exchange.node, *(messages if len(messages) == 1 else ()), exchange.channel]
        said = [
            (self._text(each, "summary") or self._text(each, "title"), self._text(each, "description"))
            for each in owners
        ]
        title = next((summary for summary, text in said if summary or text), "")
        texts = dict.fromkeys(text for pair in said for text in pair if text and text != title)
        listed = (
            [f"- {name}: {text}" for name, text in self._summaries(exchange)] if len(messages) > 1 else []
        )
        return description_line(title), "\n\n".join([*texts, "\n".join(listed)])

    def _summaries(self, exchange: Exchange) -> Iterator[tuple[str, str]]:
        for name, each in exchange.messages:
            if text := description_line(self._text(each, "summary") or self._text(each, "description")):
                yield name, text

    def _terms(self, exchange: Exchange) -> dict[str, str]:
        """Bindings hold what one protocol needs, such as a queue's name or a quality of service."""
        bindings: dict[str, Any] = {}
        for owner in (exchange.channel, exchange.node):
            stated = trait(self._resolver, owner, "bindings")
            for protocol in stated.fields:
                own = self._resolver.child(stated, protocol).fields
                said = ("bindingVersion", *(CONNECTION if protocol in ("ws", "http") else ()))
                kept = {key: each for key, each in own.items() if key not in said and each not in ({}, [])}
                if kept and len(text := json_text(kept)) <= _LONGEST_BINDINGS and "$ref" not in text:
                    bindings[protocol] = bindings.get(protocol, {}) | kept
        names = [as_text(name) for name, _ in exchange.messages if name]
        terms = {
            "Message": names[0] if len(names) == 1 else "",
            "Bindings": json_text(bindings) if bindings else "",
        }
        return {label: text for label, text in terms.items() if text}

    def _text(self, node: Node, key: str) -> str:
        return self._made.fields.text(trait(self._resolver, node, key).value)
