"""What an operation's messages hold: the channel's parameters, the headers and the payload."""

import re
from collections.abc import Iterator
from typing import Any

from indexer.api.asyncapi.avro import from_avro
from indexer.api.asyncapi.exchanges import Exchange, messages_of, trait
from indexer.api.facts import Body, Card, Field, MessageCall, Response
from indexer.api.fields import FIELDS, Direction, Fields
from indexer.api.inputs import arguments
from indexer.api.schema.examples import example_of
from indexer.api.schema.pointers import Node
from indexer.api.schema.shapes import Shape, Shapes
from indexer.data.values import as_map, as_text
from indexer.sites.source_file import SourceFile
from search.index.operation import Operation

# The keys of a binding that hold a schema of inputs, and where those are sent.
CONNECTION = {"query": "connection query", "headers": "connection header"}
_JSON_SCHEMA = re.compile(r"^$|asyncapi|openapi|schema\+(?:json|yaml)")


class Payloads:
    def __init__(self, file: SourceFile, shapes: Shapes, fields: Fields, root: Node) -> None:
        self._file, self._shapes, self._fields, self._root = file, shapes, fields, root
        self._resolver = shapes.resolver
        self._converted: dict[int, Node] = {}

    def read(self, exchange: Exchange, operation: Operation, card: Card, owner: str) -> None:
        shapes = self._add_parameters(exchange, card, owner)
        options = []
        for field, shape in self._connection(exchange, owner):
            if field.is_required:
                shapes.append(shape)
                card.parameters.append(field)
                card.examples[field.place, field.name] = example_of(shape, field.name)
            else:
                options.append(field)
        shapes += self._add_headers(exchange, card, owner)
        payload = self._payload(exchange.messages)
        example = self._add_body(exchange, payload, card, owner) if payload.keywords else None
        card.call = MessageCall(exchange.address, exchange.is_received, example, options)
        if exchange.is_received:
            channel = [each for each in card.parameters if each.place != "header"]
            only_channel = Card(parameters=channel, examples=card.examples)
            operation.input_schema = arguments(only_channel, shapes[: len(channel)], None)[0]
            operation.output_keys = self._fields.keys(payload)
        else:
            operation.input_schema, operation.example = arguments(card, shapes, payload)
        self._add_reply(exchange, operation, card, owner)

    def schema(self, node: Node, stated_format: str = "") -> Node:
        """Version 3 states a schema's format beside it, and version 2 in the message."""
        resolved = self._resolver.resolved(node)
        if "schemaFormat" in resolved.fields:
            stated_format, node = as_text(resolved.fields["schemaFormat"]), resolved.at("schema")
        if _JSON_SCHEMA.search(stated_format):
            return node
        if "avro" not in stated_format:
            line = self._file.text.count("\n", 0, max(0, self._file.text.find(stated_format))) + 1
            self._file.warn(
                f"a schema in {stated_format[:100]} is not read, so its fields are not listed.", line
            )
            return Node(None, node.file)
        avro = self._resolver.resolved(node).value
        if id(avro) not in self._converted:
            self._converted[id(avro)] = Node(from_avro(avro), node.file)
        return self._converted[id(avro)]

    def _add_parameters(self, exchange: Exchange, card: Card, owner: str) -> list[Shape]:
        stated, shapes = dict(self._resolver.children(exchange.channel, "parameters")), []
        for name in dict.fromkeys(re.findall(r"\{([^{}]+)\}", exchange.address)):
            node = stated.get(name) or Node({}, exchange.channel.file)
            # In version 3 a parameter is its own schema, and always a string.
            schema = (
                node.at("schema")
                if "schema" in node.fields
                else Node({"type": "string"} | node.fields, node.file)
            )
            shapes.append(self._shapes.of(schema))
            field = self._fields.listed(name, shapes[-1], owner, "sent", required=True)
            field.place = "channel"
            field.description = self._fields.text(node.fields.get("description")) or field.description
            card.parameters.append(field)
            card.examples["channel", field.name] = example_of(shapes[-1], name)
        return shapes

    def _connection(self, exchange: Exchange, owner: str) -> Iterator[tuple[Field, Shape]]:
        """What a WebSocket's handshake or an HTTP request takes, whichever way the messages go."""
        for holder, protocol in ((exchange.channel, "ws"), (exchange.node, "http")):
            binding = self._resolver.child(trait(self._resolver, holder, "bindings"), protocol)
            for key, place in CONNECTION.items():
                schema = self._shapes.of(binding.at(key))
                for name in list(schema.properties)[:FIELDS]:
                    shape, is_required = schema.field(name), name in schema.required
                    field = self._fields.listed(name, shape, owner, "sent", required=is_required)
                    field.place = place
                    yield field, shape

    def _add_headers(self, exchange: Exchange, card: Card, owner: str) -> list[Shape]:
        """A header is required when every message requires it."""
        owners = [self._headers(message) for _, message in exchange.messages[:FIELDS]]
        shapes = {name: each.field(name) for each in owners for name in list(each.properties)[:FIELDS]}
        for name, shape in shapes.items():
            is_required = all(name in each.required for each in owners)
            field = self._listed(name, shape, exchange, owner, is_required)
            field.place = "header"
            card.parameters.append(field)
            if is_required:
                card.examples["header", field.name] = example_of(shape, name)
        return list(shapes.values())

    def _headers(self, message: Node) -> Shape:
        owners = [message, *self._resolver.items(message, "traits")]
        return self._shapes.of(*(self.schema(each.at("headers")) for each in owners))

    def _payload(self, messages: list[tuple[str, Node]]) -> Shape:
        """Several messages are the variants of one payload."""
        resolver, file = self._resolver, self._root.file
        schemas = [
            (name, self.schema(each.at("payload"), as_text(trait(resolver, each, "schemaFormat").value)))
            for name, each in messages
        ]
        options = [resolver.reference_to(schema, name, file) for name, schema in schemas if schema.fields]
        return self._shapes.of(Node({"anyOf": options} if options else {}, file))

    def _add_body(self, exchange: Exchange, shape: Shape, card: Card, owner: str) -> Any:
        """Gives the example."""
        messages = [each for _, each in exchange.messages]
        value = self._listed("payload", shape, exchange, owner, is_required=True)
        value.place = "payload"
        usual = self._root.fields.get("defaultContentType")
        types = (
            as_text(trait(self._resolver, each, "contentType").value or usual)[:100] for each in messages
        )
        given = [as_map(one).get("payload") for each in messages for one in self._examples(each)]
        example = example_of(shape, "payload", given, shows_a_field=True, is_sent=not exchange.is_received)
        card.body = Body(value, list(filter(None, dict.fromkeys(types))), example=example)
        return example

    def _examples(self, message: Node) -> list[Any]:
        listed = trait(self._resolver, message, "examples")
        return [each.value for each in self._resolver.items(Node({"": listed.value}, listed.file), "")]

    def _listed(self, name: str, shape: Shape, exchange: Exchange, owner: str, is_required: bool) -> Field:
        """Nothing that the reader receives is an input of theirs."""
        direction: Direction = "returned" if exchange.is_received else "sent"
        is_needed = is_required and not exchange.is_received
        field = self._fields.listed(name, shape, owner, direction, required=is_needed, opens_named=True)
        field.is_required = is_required
        return field

    def _add_reply(self, exchange: Exchange, operation: Operation, card: Card, owner: str) -> None:
        reply = self._resolver.child(exchange.node, "reply")
        if not reply.fields:
            return
        address = self._resolver.child(reply, "channel", "address").value
        location = self._resolver.child(reply, "address", "location").value
        where = as_text(address) or (
            f"the address in `{as_text(location)}`" if location else "the same channel"
        )
        shape = self._payload(messages_of(self._resolver, self._root, reply))
        keys = self._fields.keys(shape)
        if exchange.is_received:
            operation.terms["You reply on"] = f"{where}, with {', '.join(keys)}" if keys else where
        else:
            value = self._fields.listed("", shape, owner, "returned", required=False, levels=0)
            card.responses.append(Response("", f"A reply on {where}", value, keys=keys))
            operation.output_keys = keys
