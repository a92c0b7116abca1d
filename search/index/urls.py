"""The two parts of a link: its page, and the anchor of a section in it."""

import re

# A site that runs in the browser may keep its routes in the fragment. Its anchors then follow `?id=`.
HASH_ROUTE = "#/"
_HASH_ROUTED = re.compile(r"(?:[^#]*(?:/|/index\.html))?#/")


def split_anchor(url: str) -> tuple[str, str]:
    page, _, anchor = url.partition(_separator(url))
    return page, anchor


def join_anchor(url: str, anchor: str) -> str:
    """It replaces any anchor that the link has."""
    return f"{split_anchor(url)[0]}{_separator(url)}{anchor}"


def _separator(url: str) -> str:
    return "?id=" if HASH_ROUTE in url and _HASH_ROUTED.match(url) else "#"
