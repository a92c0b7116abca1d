"""What a page needs to know of its Sphinx project: some settings, and the titles that references show."""

import os
import posixpath
import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import Path, PurePosixPath
from typing import Any, NamedTuple

from search.errors import InputError
from search.files import read_text

_ADORNMENT = r"(?:={2,}|-{2,}|~{2,}|\^{2,}|\*{2,}|#{2,}|\+{2,}|\"{2,}|'{2,}|`{2,}|_{2,}|\.{3,}|:{3,})[ \t]*$"
_RST_MARKS = re.compile(
    r"^[ \t]*+\.\. +_`?(?P<label>[^\n`]{1,200}?)`?:[ \t]*$"
    rf"|^(?!{_ADORNMENT}) *+(?P<title>[^\n]{{1,300}}+)\n{_ADORNMENT}",
    re.MULTILINE,
)
_MYST_MARKS = re.compile(
    r"^\((?P<label>[^\n()]{1,200})\)=[ \t]*$|^#{1,6} +(?P<title>[^\n]{1,300})", re.MULTILINE
)
_MYST_FENCE = re.compile(r"^(`{3,}+|~{3,}+)[^\n]*+\n(?:.*?^\1|.*)", re.MULTILINE | re.DOTALL)
_BETWEEN_LABEL_AND_TITLE = re.compile(
    rf"(?:\s++|\.\. (?:index|highlight)::.*(?:\n +.*)*+|{_ADORNMENT})*+", re.M
)
_MARKUP = re.compile(r"(?::[\w:.+-]+:|\{[\w:.+-]+\})?`+[~!]?([^`<]*+)[^`]*+`+_{0,2}|\*+|\\")
_REPLACEMENT = re.compile(r"^ *\.\. +\|([^|\n]+)\| +replace:: +(.{1,300})", re.MULTILINE)
_SUBSTITUTION = re.compile(r"\|([^|]+)\|_{0,2}|\{\{ *(\w+) *\}\}")


class Target(NamedTuple):
    path: str  # in the source's tree
    title: str


@dataclass(frozen=True)
class SphinxProject:
    """It is part of the site's settings, so a page is read again when a title that it may show changes."""

    # Sphinx's source directory, in the source's tree.
    folder: str = ""
    # The literal values in `conf.py`.
    settings: Mapping[str, Any] = field(default_factory=dict)
    # By path without suffix.
    pages: Mapping[str, Target] = field(default_factory=dict)
    labels: Mapping[str, list[Target]] = field(default_factory=dict)

    def text(self, name: str) -> str:
        value = self.settings.get(name)
        return value if isinstance(value, str) else ""

    def table(self, name: str) -> Mapping[Any, Any]:
        value = self.settings.get(name)
        return value if isinstance(value, dict) else {}

    def label(self, name: str, page: PurePosixPath) -> Target | None:
        """Versions and translations repeat their labels, so the one nearest to the page is meant."""
        targets = self.labels.get(label_name(name), ())
        return max(targets, key=lambda each: len(posixpath.commonpath([each.path, page])), default=None)


def label_name(written: str) -> str:
    return " ".join(written.lower().split())


def read_project(root: Path, folder: str, settings: Mapping[str, Any]) -> SphinxProject:
    stated = settings.get("source_suffix")
    suffixes = {".rst", ".md", *map(str, stated if isinstance(stated, list | tuple | dict) else [stated])}
    pages: dict[str, Target] = {}
    labels: dict[str, list[Target]] = {}
    project = SphinxProject(folder, settings)
    shared = {name: project.text(name) for name in ("version", "release") if project.text(name)}
    shared |= _replacements(f"{project.text('rst_prolog')}\n{project.text('rst_epilog')}")
    shared |= {str(name): str(value) for name, value in project.table("myst_substitutions").items()}
    for path in _sources(root, folder, suffixes):
        try:
            text = read_text(path)
        except InputError:
            continue  # reported when it is read as a page
        values = shared | _replacements(text)
        marks = [
            (label, _filled(title, values)) for label, title in _marks(text, path.suffix.lower() == ".md")
        ]
        relative = path.relative_to(root)
        page_title = next((title for label, title in marks if not label), "")
        pages[relative.with_suffix("").as_posix()] = Target(relative.as_posix(), page_title)
        for label, title in marks:
            if label:
                labels.setdefault(label, []).append(Target(relative.as_posix(), title))
    return SphinxProject(folder, settings, pages, labels)


def _replacements(text: str) -> dict[str, str]:
    return {name: _plain(value) for name, value in _REPLACEMENT.findall(text)} if "replace::" in text else {}


def _filled(title: str, values: Mapping[str, str]) -> str:
    return _SUBSTITUTION.sub(lambda match: values.get(match[1] or match[2], match[0]), title)


def _plain(text: str) -> str:
    return " ".join(_MARKUP.sub(lambda each: each[1] or "", text).split())


def _sources(root: Path, folder: str, suffixes: set[str]) -> Iterator[Path]:
    tree = root.resolve()
    for parent, folders, names in os.walk(root / folder):
        folders[:] = sorted(
            name for name in folders if name[0] != "." and name not in ("_build", "node_modules")
        )
        for path in (Path(parent, name) for name in sorted(names)):
            if path.suffix.lower() in suffixes and path.is_file() and path.resolve().is_relative_to(tree):
                yield path


def _marks(text: str, is_myst: bool) -> Iterator[tuple[str, str]]:
    """Each label with the title that it stands before, if any; and each title with an empty label."""
    text = _MYST_FENCE.sub("-\n", text) if is_myst else text
    waiting: list[str] = []
    end = 0
    for mark in (_MYST_MARKS if is_myst else _RST_MARKS).finditer(text):
        if waiting and not _BETWEEN_LABEL_AND_TITLE.fullmatch(text, end, mark.start()):
            yield from ((label, "") for label in waiting)
            waiting = []
        end = mark.end()
        if mark["label"]:
            waiting.append(label_name(mark["label"]))
        else:
            title = _plain(mark["title"])
            yield from ((label, title) for label in [*waiting, ""])
            waiting = []
    yield from ((label, "") for label in waiting)
