"""The lines with which generators include a file."""

import re
from collections.abc import Callable
from dataclasses import dataclass

from indexer.markup.markdown.excerpts import Selection, line_ranges
from indexer.markup.markdown.tags import attributes


@dataclass(frozen=True)
class Include:
    path: str
    selection: Selection = Selection()  # noqa: RUF009 (frozen)
    is_code: bool = False
    title: str = ""
    # What an MDX partial prints for `{name}` or `{props.name}`.
    properties: tuple[tuple[str, str], ...] = ()


def include_in(line: str) -> Include | None:
    for pattern, read in _FORMS:
        if match := pattern.fullmatch(line):
            return read(*match.groups(""))
    return None


def snippet(target: str, *, lone_runs_on: bool = True) -> Include:
    """PyMdown's and mdBook's `file:section` and `file:3:5`."""
    path, _, part = target.partition(":")
    if part.startswith("//"):
        return Include(target)
    if re.fullmatch(r"[\d:,]+", part):
        return Include(path, Selection(ranges=line_ranges(part, ":", lone_runs_on=lone_runs_on)))
    return Include(path, Selection(part))


def _vitepress_code(target: str, rest: str) -> Include:
    # Numbers in braces only highlight.
    path, _, region = target.partition("#")
    title = re.search(r"\[([^\[\]]+)\]", rest)
    return Include(path, Selection(region), is_code=True, title=title[1] if title else "")


def _vitepress_page(target: str, lines: str) -> Include:
    path, _, region = target.partition("#")
    return Include(path, Selection(region, line_ranges(lines.replace(",", ":"), ":")))


def _fastapi_code(path: str, rest: str) -> Include:
    lines = re.search(r"\bln\[([\d:,]+)\]", rest)
    return Include(path, Selection(ranges=line_ranges(lines[1], ":") if lines else ()), is_code=True)


def _markdown_include(path: str, rest: str) -> Include:
    lines = re.search(r"(?:lines=|ln:)([\d ,-]+)", rest)
    return Include(path, Selection(ranges=line_ranges(lines[1], "-") if lines else ()))


def _docfx_code(arguments: str) -> Include:
    stated = attributes(arguments)
    selection = Selection(stated.get("id", ""), line_ranges(stated.get("range", ""), "-"))
    return Include(stated.get("source", ""), selection, is_code=True)


def _docfx_link(kind: str, path: str, part: str) -> Include:
    lines = re.match(r"#(L\d[-L\d]*)|.*\brange=([\d,-]+)", part)
    name = None if lines else re.match(r"(?:#|.*\bname=)([\w.-]+)", part)
    ranges = line_ranges((lines[1] or lines[2]).replace("L", ""), "-") if lines else ()
    return Include(path, Selection(name[1] if name else "", ranges), is_code=kind.lower() != "include")


_READERS: dict[str, Callable[..., Include]] = {
    r"""-+8<-+[ \t]+["']([^"']+)["']""": snippet,
    r"<<<[ \t]+([^\s{\[]++)(.*)": _vitepress_code,
    r"<!--[ \t]*@include:[ \t]*([^\s{]+?)(?:\{([\d,]*)\})?[ \t]*-->": _vitepress_page,
    r"\{\*[ \t]+(\S++)(.*)\*\}": _fastapi_code,
    r"\{!>?[ \t]*([^\s!]++)([^}]*)\}": _markdown_include,
    r"\{\{[ \t]*#(?:rustdoc_)?include[ \t]+(\S+?)[ \t]*\}\}": lambda target: snippet(
        target, lone_runs_on=False
    ),
    r"""\{\{?[%<]-?[ \t]*(?:include(?:-markdown|_relative)?|readfile)[ \t]+(?:file=)?"""
    r"""["']?([^\s"'%>]++).*[%>]\}\}?""": Include,
    r":::code[ \t](.*source=.*)": _docfx_code,
    r"\[!((?i:include)|[Cc]ode(?:-[\w#+]+)?)[ \t]*\[[^\]]*\]\(([^)#?\s]++)([^)]*)\)\]": _docfx_link,
    r"\[[\w, ]*\]\((docblock://[^)?]++)[^)]*\)": Include,
}
_FORMS = [(re.compile(pattern), read) for pattern, read in _READERS.items()]
