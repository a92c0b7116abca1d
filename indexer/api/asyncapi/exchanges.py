"""The operations of AsyncAPI 2 and 3 in one form."""

from collections.abc import Iterator
from typing import NamedTuple

from indexer.api.schema.pointers import Node, Resolver
from indexer.data.values import as_text


class Exchange(NamedTuple):
    id: str
    # As the document writes it: send, receive, publish or subscribe.
    action: str
    address: str
    node: Node
    channel: Node
    # Each with its name.
    messages: list[tuple[str, Node]]

    @property
    def is_received(self) -> bool:
        """By the reader. Version 3 says what the application does, and version 2 what others may do."""
        return self.action in ("send", "subscribe")


def exchanges(resolver: Resolver, root: Node) -> list[Exchange]:
    return [*_of_version_two(resolver, root), *_of_version_three(resolver, root)]


def _of_version_two(resolver: Resolver, root: Node) -> Iterator[Exchange]:
    for address, channel in resolver.children(root, "channels"):
        for action in (each for each in ("publish", "subscribe") if each in channel.fields):
            node = resolver.child(channel, action)
            message = resolver.child(node, "message")
            listed = resolver.items(message, "oneOf") or [message]
            messages = [_named(resolver, root, each) for each in listed if each.fields]
            name = as_text(trait(resolver, node, "operationId").value)
            yield Exchange(name[:300], action, as_text(address)[:500], node, channel, messages)


def _of_version_three(resolver: Resolver, root: Node) -> Iterator[Exchange]:
    for name, node in resolver.children(root, "operations"):
        channel = resolver.child(node, "channel")
        action, address = as_text(node.fields.get("action")).lower(), as_text(channel.fields.get("address"))
        if not name.startswith("x-"):
            messages = messages_of(resolver, root, node)
            yield Exchange(as_text(name)[:300], action, address[:500], node, channel, messages)


def messages_of(resolver: Resolver, root: Node, owner: Node) -> list[tuple[str, Node]]:
    """Of an operation or a reply in version 3. One that lists none has all those of its channel."""
    offered = list(resolver.children(resolver.child(owner, "channel"), "messages"))
    if "messages" not in owner.fields:
        return offered
    names = {id(each.value): name for name, each in offered}
    listed = resolver.items(owner, "messages")
    return [
        (names[id(each.value)], each) if id(each.value) in names else _named(resolver, root, each)
        for each in listed
    ]


def trait(resolver: Resolver, node: Node, key: str) -> Node:
    """Its own value under a key, or else that of the last of its traits to have one."""
    owners = [node, *reversed(resolver.items(node, "traits"))]
    return resolver.child(next((each for each in owners if key in each.fields), node), key)


def _named(resolver: Resolver, root: Node, message: Node) -> tuple[str, Node]:
    shared = resolver.children(resolver.child(root, "components"), "messages")
    keys = (name for name, each in shared if each.value is message.value)
    return as_text(message.fields.get("name") or message.fields.get("messageId")) or next(keys, ""), message
