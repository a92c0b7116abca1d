"""Servers and authentication: a line of each for a card, and in full for the entry that all share."""

from indexer.api.facts import Card, Requirement, Scheme, Server
from indexer.api.rendering.fields import field_lines, item, line
from indexer.markup.description import description
from search.index.model import Form, Piece, Role

_SERVERS_ON_A_CARD = 3
_URL_LABELS = {
    "authorizationUrl": "authorization URL",
    "deviceAuthorizationUrl": "device authorization URL",
    "tokenUrl": "token URL",
    "refreshUrl": "refresh URL",
    "openIdConnectUrl": "discovery URL",
}
_KINDS = {"oauth2": "OAuth 2", "openIdConnect": "OpenID Connect", "apiKey": "API key"}


def access_lines(card: Card) -> list[Piece]:
    """Each is the same for all the operations that share it, so that an answer can say it once."""
    said = []
    if card.servers:
        addresses = " or ".join(map(_address, card.servers[:_SERVERS_ON_A_CARD]))
        said.append(f"Server: {addresses}" + " (not the API's usual one)" * card.has_own_servers)
    if card.security is not None:
        ways = (" and ".join(_credential(scheme) for scheme, _ in each) or "none" for each in card.security)
        said.append(f"Auth: {'; or '.join(dict.fromkeys(ways)) or 'none'}")
    return [Piece(text[:1000], Form.LINE, Role.ACCESS) for text in said]


def scopes(security: list[Requirement] | None) -> str:
    sets = [" + ".join(scope for _, listed in each for scope in listed) for each in security or ()]
    return "; or ".join(dict.fromkeys(filter(None, sets)))


def shared_pieces(servers: list[Server], schemes: list[Scheme]) -> list[Piece]:
    pieces = []
    for server in servers:
        said = f" ({server.description})" if server.description else ""
        pieces += line(Role.TEXT, f"Base URL: {_address(server)}{said}")
        pieces += [piece for each in server.variables for piece in field_lines(Role.TEXT, each)]
    for scheme in schemes:
        kind = ", ".join(filter(None, (scheme.name, _KINDS.get(scheme.kind))))
        pieces += line(Role.TEXT, f"Authenticate with {_credential(scheme)} ({kind}).")
        for flow in scheme.flows:
            urls = ", ".join(f"{_URL_LABELS[key]} {url}" for key, url in flow.urls.items())
            pieces += line(Role.TEXT, f"{_KINDS.get(scheme.kind, '')} {flow.name}".strip() + f": {urls}")
            for scope, text in flow.scopes.items():
                pieces += item(Role.TEXT, f"scope {scope}", text)
    # The words come after every fact, since some run to pages.
    return pieces + [piece for scheme in schemes for piece in description(scheme.description)]


def _address(server: Server) -> str:
    default = f"by default {server.default_url}" if server.url != server.default_url else ""
    facts = ", ".join(filter(None, [server.protocol and f"protocol {server.protocol}", default]))
    return f"{server.url} ({facts})" if facts else server.url


def _credential(scheme: Scheme) -> str:
    if not scheme.key:
        return "a client certificate (mutual TLS)" if scheme.kind == "mutualTLS" else scheme.name
    secret = {"": "<key>", "Basic": "<base64 of user:password>", "Bearer": "<token>"}.get(
        scheme.prefix, "<credentials>"
    )
    if scheme.flows:
        secret = f"<{_KINDS.get(scheme.kind, 'access')} token>"
    if scheme.place == "header":
        return f"header `{scheme.key}: {f'{scheme.prefix} {secret}'.strip()}`"
    return f"{'query parameter' if scheme.place == 'query' else scheme.place} `{scheme.key}={secret}`"
