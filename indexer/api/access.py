"""Where a spec's API is served, and how a caller proves who they are."""

import re

from indexer.api.facts import Field, Flow, Requirement, Scheme, Server
from indexer.api.schema.pointers import Node, Resolver
from indexer.data.values import as_list, as_map, as_text

_URLS = ("authorizationUrl", "deviceAuthorizationUrl", "tokenUrl", "refreshUrl", "openIdConnectUrl")
_LONGEST = 300
_MOST = 20


class SpecAccess:
    def __init__(self, resolver: Resolver, root: Node) -> None:
        self._root = root.fields
        defined = [
            *resolver.children(root, "securityDefinitions"),
            *resolver.children(resolver.child(root, "components"), "securitySchemes"),
        ]
        self.schemes = {name: scheme_of(name, node, resolver) for name, node in defined}
        self.servers = servers_in(self._root.get("servers")) or self._swagger_servers(self._root)
        self.security = self._requirements(self._root.get("security"))

    def servers_of(self, item: Node, operation: Node) -> list[Server]:
        own = servers_in(operation.fields.get("servers")) or servers_in(item.fields.get("servers"))
        return (
            own or ("schemes" in operation.fields and self._swagger_servers(operation.fields)) or self.servers
        )

    def security_of(self, operation: Node) -> list[Requirement] | None:
        own = self._requirements(operation.fields.get("security"))
        return self.security if own is None else own

    def _requirements(self, stated: object) -> list[Requirement] | None:
        if not isinstance(stated, list):
            return None
        return [self._requirement(as_map(each)) for each in stated[:_MOST]]

    def _requirement(self, stated: dict[str, object]) -> Requirement:
        return [
            (self.schemes.get(name) or Scheme(_short(name)), list(map(_short, as_list(scopes)[:100])))
            for name, scopes in list(stated.items())[:_MOST]
        ]

    def _swagger_servers(self, owner: dict[str, object]) -> list[Server]:
        host, base = _short(self._root.get("host")), _short(self._root.get("basePath")).rstrip("/")
        schemes = [_short(each) for each in as_list(owner.get("schemes"))[:_MOST]] or ["https"]
        urls = [f"{each}://{host}{base}" for each in sorted(schemes, key="https".__ne__)] if host else [base]
        return [Server(url, url) for url in urls if url]


def servers_in(listed: object) -> list[Server]:
    found = []
    for server in map(as_map, as_list(listed)[:_MOST]):
        url = _short(server.get("url")).rstrip("/")
        stated = {
            name: as_map(as_map(server.get("variables")).get(name))
            for name in re.findall(r"\{([^{}]*)\}", url)
        }
        default_url = url
        variables = []
        for name, each in stated.items():
            default = _short(each.get("default"))
            default_url = default_url.replace(f"{{{name}}}", default) if default else default_url
            rules = {"default": default} if default else {}
            text, choices = as_text(each.get("description")), as_list(each.get("enum"))
            variables.append(Field(name, description=text, rules=rules, choices=choices))
        if url:
            found.append(Server(url, default_url, as_text(server.get("description")), tuple(variables)))
    return found


def scheme_of(name: str, node: Node, resolver: Resolver) -> Scheme:
    fields = node.fields
    kind = _short(fields.get("type"))
    text = resolver.child(node, "description").value
    # Swagger 2.0 has one flow, written in the scheme itself, as is OpenID Connect's address.
    flows = {_short(fields.get("flow")): fields, **as_map(fields.get("flows"))}
    place, key, prefix = "header", "Authorization", "Bearer"
    if kind == "apiKey":
        place, key, prefix = _short(fields.get("in")) or "header", _short(fields.get("name")), ""
    elif kind in ("http", "basic"):
        prefix = _short(fields.get("scheme", kind))
        prefix = prefix.capitalize() if prefix.islower() else prefix
    elif kind not in ("oauth2", "openIdConnect"):
        place = key = prefix = ""
    found = [_flow(flow, as_map(each)) for flow, each in flows.items()]
    text = text if isinstance(text, str) else ""
    return Scheme(_short(name), kind, place, key, prefix, text, tuple(each for each in found if each.urls))


def _flow(name: str, fields: dict[str, object]) -> Flow:
    urls = {key: url for key in _URLS if (url := _short(fields.get(key)))}
    scopes = {
        _short(key): as_text(text)
        for key, text in as_map(fields.get("scopes") or fields.get("availableScopes")).items()
    }
    return Flow(_short(name), urls, scopes)


def _short(value: object) -> str:
    return as_text(value)[:_LONGEST]
