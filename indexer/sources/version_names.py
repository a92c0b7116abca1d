"""Versions as folders and menus name them."""

import re
from collections.abc import Iterable

# A bare number is not enough: `2024/` and `01/` are years and chapters.
VERSION_FOLDER = re.compile(r"(?:v|version-)\d+(?:\.(?:\d+|x))*|\d+(?:\.(?:\d+|x))+|latest|stable|next")


def newest_first(versions: Iterable[str]) -> list[str]:
    def order(version: str) -> tuple[bool, list[int], str]:
        numbers = [int(each) for each in re.findall(r"\d{1,18}", version)]
        return version in ("latest", "stable", "current"), numbers, version

    return sorted(set(versions), key=order, reverse=True)


def version_in(label: str) -> str:
    """The number or date in a menu's label, such as `Version 2.1 (latest)`. Empty unless there is one."""
    found = re.findall(r"(?<![\w.-])v?\d[\w.-]*", label.partition("(")[0])
    return found[0] if len(found) == 1 else ""
