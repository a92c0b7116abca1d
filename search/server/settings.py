"""A server's settings: flags over `DOCBUDGET_*` variables over the config file's `[server]` table."""

import os
import re
from dataclasses import dataclass, fields
from difflib import get_close_matches
from ipaddress import ip_network
from pathlib import Path
from typing import Annotated, Any

from pydantic import AfterValidator, Field, HttpUrl, PositiveInt, TypeAdapter, ValidationError

from search.errors import InputError, did_you_mean
from search.files import read_toml
from search.index.layout import DEFAULT_INDEX
from search.query.request import MAX_HEADROOM
from search.server.origins import normal_origin
from search.server.redaction import redacted
from search.tools.catalogue import Access, profile_name

DEFAULT_TOKENS_FILE = "docbudget-tokens.json"
_DAY = 24 * 3600
_PATHS = ("index", "tokens_file", "query_log")
_FILE_KEYS = (
    *("name", "encoding", "default_version", "base_url", "site", "language", "page_link", "audience"),
    *("environment", "source", "synonyms", "answer", "instructions", "server"),
)
_PREFIX = "DOCBUDGET_"
_OTHER_VARIABLES = ("config", "token", "vocabulary_dir")
# What Kubernetes and Docker's links set for a service whose name starts like ours.
_SERVICE_LINK_NAME = re.compile(r"(?:^|_)(?:service_(?:host|port)|port_\d+_)")
_SERVICE_LINK_VALUE = re.compile(r"(?:tcp|udp|sctp)://")


def _plain_url(text: str) -> str:
    """Kept as written, because an issuer and an audience are compared letter by letter."""
    if text and ((url := HttpUrl(text)).username or url.password):
        raise ValueError("It must not hold a user name or a password")
    return text


def _redis_url(text: str) -> str:
    if text and "://" not in text:
        raise ValueError("Write it as redis://host:6379/0")
    return text


# These go into headers, between quotes.
_Url = Annotated[str, Field(pattern=r"^[!#-\[\]-~]*$"), AfterValidator(_plain_url)]
_Scopes = Annotated[str, Field(pattern=r"^[ !#-\[\]-~]*$")]


@dataclass(frozen=True)
class Settings:
    """docs/configuration.md describes each."""

    index: str = str(DEFAULT_INDEX)
    host: str = "127.0.0.1"
    port: Annotated[int, Field(ge=0, le=65_535)] = 8000
    workers: PositiveInt = 1
    profile: Annotated[str, AfterValidator(profile_name)] = "essential"
    headroom: Annotated[float, Field(ge=1, le=MAX_HEADROOM)] = 1.0
    meta_prefix: Annotated[str, Field(pattern=r"^[A-Za-z][\w.-]{0,39}$")] = "docbudget"
    resource_scheme: Annotated[str, Field(pattern=r"^[a-z][a-z0-9+.-]*$")] = "docs"
    public: bool = False
    public_url: _Url = ""
    allowed_hosts: tuple[str, ...] = ()
    allowed_origins: tuple[Annotated[str, AfterValidator(normal_origin)], ...] = ()
    trusted_proxies: tuple[Annotated[str, AfterValidator(lambda text: str(ip_network(text)))], ...] = ()
    max_body_bytes: PositiveInt = 65_536
    tokens_file: str = ""
    oauth_issuer: _Url = ""
    oauth_audience: str = ""
    oauth_jwks_url: _Url = ""
    oauth_scope: _Scopes = ""
    calls_per_minute: PositiveInt = 600
    calls_per_hour: PositiveInt = 2000
    freeze_seconds: Annotated[int, Field(gt=0, le=_DAY)] = 3600
    redis_url: Annotated[str, AfterValidator(_redis_url)] = ""
    query_log: str = ""
    oauth_key_cache_seconds: Annotated[int, Field(ge=2)] = _DAY

    @property
    def needs_credentials(self) -> bool:
        return bool(self.tokens_file or self.oauth_issuer)

    @property
    def limits_calls(self) -> bool:
        return self.needs_credentials or self.public

    def access(self) -> Access:
        """What a call over HTTP needs and may do."""
        limits = {"perMinute": self.calls_per_minute, "perHour": self.calls_per_hour}
        return Access(self.oauth_scope, limits if self.limits_calls else {})


_NAMES = [field.name for field in fields(Settings)]
# Each setting's value, and where it was stated.
_Stated = dict[str, tuple[Any, str]]


def load_settings(config: str | os.PathLike[str] | None = None, **given: Any) -> Settings:
    stated = (_from_file(Path(config)) if config else {}) | _from_variables()
    for name, value in given.items():
        if value is not None:
            plain = os.fspath(value) if isinstance(value, os.PathLike) else value
            stated[name] = plain, f"The setting {name}"
    settings = _validated(stated)
    for name in ("oauth_jwks_url", "oauth_audience", "oauth_scope"):
        if getattr(settings, name) and not settings.oauth_issuer:
            raise InputError(f"{stated[name][1]} needs oauth_issuer.", "Set both, or neither.")
    if settings.oauth_issuer and not (settings.oauth_audience or settings.public_url):
        raise InputError(
            f"{stated['oauth_issuer'][1]} needs an audience.", "Set oauth_audience or public_url."
        )
    return settings


def _validated(stated: _Stated) -> Settings:
    for name in stated.keys() - _NAMES:
        raise InputError(f"{stated[name][1]} is unknown.", did_you_mean(name, _NAMES))
    try:
        return TypeAdapter(Settings).validate_python({name: value for name, (value, _) in stated.items()})
    except ValidationError as error:
        first = error.errors()[0]
        # A URL that is refused may be too malformed for its password to be found by its place.
        value = redacted(re.sub(r"(?<=')(\w+://)?.*@", r"\1***@", repr(first["input"]).replace('"', "'")))
        cause = f"{stated[str(first['loc'][0])][1]} cannot be {value}."
        # Not chained: pydantic's own message quotes the value, password and all.
        raise InputError(cause, first["msg"].removeprefix("Value error, ").rstrip(".") + ".") from None


def _from_file(path: Path) -> _Stated:
    whole = read_toml(path)
    for key in whole.keys() - _FILE_KEYS:
        remedy = "Put it under [server]." if key in _NAMES else did_you_mean(key, _FILE_KEYS)
        raise InputError(f"{path}: unknown key '{key}'.", remedy)
    if not isinstance(table := whole.get("server", {}), dict):
        raise InputError(f"{path}: 'server' is not a table.", "Write [server], then its settings.")
    for key in _PATHS:
        if isinstance(value := table.get(key), str) and value and "://" not in value:
            table[key] = str(path.parent / value)
    return {key: (value, f"{path}, [server]: '{key}'") for key, value in table.items()}


def _from_variables() -> _Stated:
    stated: _Stated = {}
    for variable, text in os.environ.items():
        if not variable.upper().startswith(_PREFIX) or not text:
            continue
        name = variable[len(_PREFIX) :].lower()
        if _SERVICE_LINK_NAME.search(name) or (name.endswith("port") and _SERVICE_LINK_VALUE.match(text)):
            continue
        if name in _NAMES and variable.isupper():
            is_list = getattr(Settings, name) == ()
            stated[name] = re.findall(r"[^\s,]+", text) if is_list else text, variable
        elif name not in _OTHER_VARIABLES:
            _refuse_misspelling(variable, name)
    return stated


def _refuse_misspelling(variable: str, name: str) -> None:
    """A misspelt `oauth_issuer` or `tokens_file` would leave the server open."""
    for meant in (name, f"oauth_{name}"):
        cutoff = 0.75 if meant == name else 0.9
        for close in get_close_matches(meant, [*_NAMES, *_OTHER_VARIABLES], 1, cutoff):
            # The client's own variables, such as DOCBUDGET_TOKEN_2, are none of our business.
            if close != "token":
                raise InputError(f"{variable} is not a setting.", f"Did you mean {_PREFIX}{close.upper()}?")
