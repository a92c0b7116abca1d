"""The kinds of pattern with which configs name files."""

import re
import warnings
from collections.abc import Iterable
from contextlib import suppress
from functools import cache
from pathlib import PurePosixPath

from pathspec import GitIgnoreSpec
from wcmatch import glob


def matches_glob(path: PurePosixPath, patterns: tuple[str, ...], *, whole: bool = False) -> bool:
    """Whether a glob, which starts at the top, matches the path or, unless `whole`, a folder around it."""
    if not patterns:
        return False
    matcher = _globs(patterns)
    return any(matcher.match(str(each)) for each in ([path] if whole else [path, *path.parents[:-1]]))


@cache
def _globs(patterns: tuple[str, ...]) -> "glob.WcMatcher[str]":
    cleaned = [each.removeprefix("./").strip("/") for each in patterns]
    return glob.compile(cleaned, flags=glob.GLOBSTAR | glob.BRACE | glob.DOTGLOB | glob.EXTGLOB, limit=0)


def crossing_glob(pattern: str) -> str:
    """For a generator whose `**` crosses folders even as a part of a name: `**.md`."""
    return re.sub(r"(^|/)\*\*(?=[^/])", r"\1**/*", pattern)


def matches_expression(path: str, expression: str) -> bool:
    """One that Python cannot read matches nothing."""
    with suppress(re.error), warnings.catch_warnings(action="ignore"):
        return re.search(expression, path) is not None
    return False


@cache
def ignore_rules(text: str) -> GitIgnoreSpec:
    """Rules in the format of `.gitignore`."""
    return GitIgnoreSpec.from_lines(_valid_rules(text.splitlines()))


def _valid_rules(lines: Iterable[str]) -> Iterable[str]:
    # Git takes a malformed rule to match nothing.
    for line in lines:
        with suppress(ValueError):
            GitIgnoreSpec.from_lines([line])
            yield line
