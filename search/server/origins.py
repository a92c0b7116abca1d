"""Which names the server answers to, and which sites' pages may call it."""

from collections.abc import Callable, Iterable
from ipaddress import ip_address
from urllib.parse import urlsplit

from pydantic import AnyUrl
from starlette.middleware.cors import CORSMiddleware
from starlette.types import ASGIApp

ANY = "*"
_EXPOSED_HEADERS = ("WWW-Authenticate", "Retry-After", "Docbudget-Tokens", "Docbudget-Next-Cursor")


class Admission:
    """The gate and CORS both ask this, so they cannot disagree."""

    def __init__(self, hosts: Iterable[str], origins: Iterable[str]) -> None:
        self._hosts = {_host_name(each if "://" in each else f"//{each}") for each in hosts} - {""}
        self._origins = set(origins)

    def allows_host(self, host: str) -> bool:
        name = _host_name(f"//{host}")
        # DNS rebinding needs a name, so a bare address is safe.
        return name == "localhost" or name in self._hosts or ANY in self._hosts or _is_address(name)

    def allows_origin(self, origin: str) -> bool:
        try:
            origin = normal_origin(origin)
        except ValueError:
            return False
        name = _host_name(origin)
        return bool({origin, ANY} & self._origins) or name in self._hosts or is_loopback(name)


class Cors(CORSMiddleware):
    def __init__(self, app: ASGIApp, allows: Callable[[str], bool]) -> None:
        super().__init__(
            app, allow_methods=("GET", "POST"), allow_headers=(ANY,), expose_headers=_EXPOSED_HEADERS
        )
        self._allows = allows

    def is_allowed_origin(self, origin: str) -> bool:
        return self._allows(origin)


def normal_origin(text: str) -> str:
    """As a browser sends it: in lower case and ASCII, without a default port or a final slash."""
    if text in (ANY, "null"):
        return text
    try:
        url = AnyUrl(text)
        origin = str(url).lower().removesuffix("/")
        if url.host and ANY not in url.host and origin.count("/") == 2 and not set("@?#") & set(origin):
            return origin
    except ValueError:
        pass
    raise ValueError("An origin is a scheme, a host and perhaps a port, as in https://app.example.com")


def is_loopback(host: str) -> bool:
    return ip_address(host).is_loopback if _is_address(host) else host.lower() == "localhost"


def _host_name(url: str) -> str:
    try:
        return urlsplit(url).hostname or ""
    except ValueError:
        return ""


def _is_address(name: str) -> bool:
    try:
        ip_address(name)
    except ValueError:
        return False
    return True
