"""A server's settings: flags over `DOCBUDGET_*` variables over the config file's `[server]` table."""

import os
import re
from dataclasses import dataclass, fields
from ipaddress import ip_address, ip_network
from pathlib import Path
from typing import Any

from search.docsearch import checked_headroom
from search.errors import InputError, did_you_mean
from search.files import load_table, read_toml
from search.index.layout import DEFAULT_INDEX
from search.tools.catalogue import profile_tools

DEFAULT_TOKENS_FILE = "docbudget-tokens.json"
_DAY = 24 * 3600
_PATHS = ("index", "tokens_file", "query_log")
_FILE_KEYS = (
    "name",
    "encoding",
    "default_version",
    "base_url",
    "site",
    "language",
    "source",
    "synonyms",
    "server",
)


@dataclass(frozen=True)
class Settings:
    """docs/configuration.md describes each."""

    index: str = str(DEFAULT_INDEX)
    host: str = "127.0.0.1"
    port: int = 8000
    workers: int = 1
    profile: str = "essential"
    headroom: float = 1.0
    meta_prefix: str = "docbudget"
    resource_scheme: str = "docs"
    public: bool = False
    public_url: str = ""
    allowed_hosts: tuple[str, ...] = ()
    allowed_origins: tuple[str, ...] = ()
    trusted_proxies: tuple[str, ...] = ()
    max_body_bytes: int = 65_536
    tokens_file: str = ""
    oauth_issuer: str = ""
    oauth_audience: str = ""
    oauth_jwks_url: str = ""
    oauth_scope: str = ""
    calls_per_minute: int = 600
    calls_per_hour: int = 2000
    freeze_seconds: int = 3600
    redis_url: str = ""
    query_log: str = ""

    @property
    def needs_credentials(self) -> bool:
        return bool(self.tokens_file or self.oauth_issuer)


def load_settings(config: str | os.PathLike[str] | None = None, **given: Any) -> Settings:
    values = _from_file(Path(config)) if config else {}
    for field in fields(Settings):
        if text := os.environ.get(f"DOCBUDGET_{field.name.upper()}"):
            values[field.name] = re.findall(r"[^\s,]+", text) if field.default == () else text
    for name, value in given.items():
        if value is not None:
            values[name] = os.fspath(value) if isinstance(value, os.PathLike) else value
    settings = load_table(Settings, values, "Server settings")
    _check(settings)
    return settings


def is_loopback(host: str) -> bool:
    try:
        return ip_address(host).is_loopback
    except ValueError:
        return host.lower() == "localhost"


def _from_file(path: Path) -> dict[str, Any]:
    whole = read_toml(path)
    for key in whole.keys() - _FILE_KEYS:
        is_misplaced = key in vars(Settings)
        remedy = "Put it under [server]." if is_misplaced else did_you_mean(key, _FILE_KEYS)
        raise InputError(f"{path}: unknown key '{key}'.", remedy)
    table: dict[str, Any] = whole.get("server", {})
    load_table(Settings, table, f"{path}, [server]")
    relative = {
        key: str(path.parent / table[key]) for key in _PATHS if table.get(key) and "://" not in table[key]
    }
    return table | relative


def _check(settings: Settings) -> None:
    def require(name: str, holds: object, remedy: str) -> None:
        if not holds:
            raise InputError(f"The setting {name} cannot be {getattr(settings, name)!r}.", remedy)

    profile_tools(settings.profile)
    checked_headroom(settings.headroom)
    require("port", 0 <= settings.port < 2**16, "Use a number up to 65535.")
    for name in ("workers", "max_body_bytes", "calls_per_minute", "calls_per_hour"):
        require(name, getattr(settings, name) > 0, "Use a number above 0.")
    require("freeze_seconds", 0 < settings.freeze_seconds <= _DAY, f"Use 1 to {_DAY}, which is 24 hours.")
    require(
        "meta_prefix", re.fullmatch(r"[A-Za-z][\w.-]{0,39}", settings.meta_prefix), "Use a name such as acme."
    )
    require(
        "resource_scheme",
        re.fullmatch(r"[a-z][a-z0-9+.-]*", settings.resource_scheme),
        "Use a name such as docs.",
    )
    require(
        "oauth_scope", re.fullmatch(r"[ !#-\[\]-~]*", settings.oauth_scope), "Separate scopes with spaces."
    )
    for name in ("public_url", "oauth_issuer", "oauth_jwks_url"):
        require(
            name, re.fullmatch(r"(https?://[!#-\[\]-~]+)?", getattr(settings, name)), "Use an http(s) URL."
        )
    if settings.oauth_jwks_url or settings.oauth_audience or settings.oauth_scope:
        require("oauth_issuer", settings.oauth_issuer, "The other oauth settings need it.")
    if settings.oauth_issuer:
        require("oauth_audience", settings.oauth_audience or settings.public_url, "Set it, or public_url.")
    for proxy in settings.trusted_proxies:
        try:
            ip_network(proxy)
        except ValueError:
            require("trusted_proxies", False, "List addresses or networks, such as 10.0.0.0/8.")
