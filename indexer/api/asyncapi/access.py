"""The brokers that carry a channel, and how a client proves who it is to them."""

from indexer.api.access import scheme_of, servers_in
from indexer.api.asyncapi.exchanges import Exchange, trait
from indexer.api.facts import Requirement, Scheme, Server
from indexer.api.schema.pointers import Node, Resolver
from indexer.data.values import as_list, as_text

_MOST = 20
_TOKENS = {"oauth2": "an OAuth 2 token", "openIdConnect": "an OpenID Connect token"}


class BrokerAccess:
    def __init__(self, resolver: Resolver, root: Node) -> None:
        self._resolver = resolver
        self._nodes = dict(resolver.children(root, "servers"))
        self._defined = dict(resolver.children(resolver.child(root, "components"), "securitySchemes"))
        self.schemes = [self._scheme(name, node) for name, node in self._defined.items()]
        self.servers = self._servers(list(self._nodes.values()))

    def servers_of(self, exchange: Exchange) -> list[Server]:
        return self._servers(self._carrying(exchange))

    def security_of(self, exchange: Exchange) -> list[Requirement] | None:
        """An operation's own is needed as well as its server's."""
        of_server = [each for node in self._carrying(exchange)[:1] for each in self._requirements(node)]
        own = self._requirements(exchange.node)
        if of_server and own:
            return [first + second for first in of_server for second in own][:_MOST]
        return of_server or own or None

    def _carrying(self, exchange: Exchange) -> list[Node]:
        """Version 2 lists a channel's servers by name, and version 3 by reference."""
        listed = self._resolver.items(exchange.channel, "servers")
        found = [self._nodes.get(as_text(each.value), each) for each in listed]
        return found or list(self._nodes.values())

    def _servers(self, nodes: list[Node]) -> list[Server]:
        found = []
        for node in nodes[:_MOST]:
            fields, variables = node.fields, self._resolver.children(node, "variables")
            url = as_text(fields.get("url")) or as_text(fields.get("host")) + as_text(fields.get("pathname"))
            stated = fields | {"url": url, "variables": {name: each.value for name, each in variables}}
            protocol = f"{as_text(fields.get('protocol'))} {as_text(fields.get('protocolVersion'))}".strip()
            found += [each._replace(protocol=protocol[:60]) for each in servers_in([stated])]
        return found

    def _requirements(self, owner: Node) -> list[Requirement]:
        stated = trait(self._resolver, owner, "security")
        listed = (self._resolver.resolved(Node(each, stated.file)) for each in as_list(stated.value)[:_MOST])
        return list(map(self._requirement, listed))

    def _requirement(self, node: Node) -> Requirement:
        """Version 3 gives the scheme itself, and version 2 a map of names to scopes."""
        if isinstance(kind := node.fields.get("type"), str):
            name = next((name for name, each in self._defined.items() if each.value is node.value), kind)
            return [(self._scheme(name, node), _scopes(node.fields.get("scopes")))]
        stated = list(node.fields.items())[:_MOST]
        return [
            (self._scheme(name, self._defined.get(name, node.at(""))), _scopes(each)) for name, each in stated
        ]

    def _scheme(self, name: str, node: Node) -> Scheme:
        """What OpenAPI calls an `apiKey` is an `httpApiKey` here."""
        kind = as_text(node.fields.get("type"))[:60]
        if kind in ("httpApiKey", "http", "oauth2", "openIdConnect"):
            fields = node.fields | {"type": "apiKey" if kind == "httpApiKey" else kind}
            scheme = scheme_of(name, Node(fields, node.file), self._resolver)
            # Each broker has its own place for a token, which is seldom a header.
            return scheme._replace(name=_TOKENS[kind], key="") if kind in _TOKENS else scheme
        said = f"an API key as the {as_text(node.fields.get('in'))[:60]}" if kind == "apiKey" else kind
        return Scheme(said or as_text(name)[:300], description=as_text(node.fields.get("description")))


def _scopes(listed: object) -> list[str]:
    return [as_text(each)[:300] for each in as_list(listed)[:100]]
