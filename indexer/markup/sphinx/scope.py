"""What Sphinx remembers while it reads one page, and the limits on that reading."""

import posixpath
import re
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from itertools import pairwise
from pathlib import Path
from typing import TYPE_CHECKING

from docutils.nodes import make_id

from indexer.code.objects import warn_of_unfilled
from indexer.document.limits import LimitError, TooDeepError
from indexer.document.tree import Anchor, Heading, Node
from indexer.sites.source_file import SourceFile
from indexer.sites.sphinx_project import SphinxProject

if TYPE_CHECKING:
    from indexer.code.python.library import Library

MAX_NESTING = 30
MAX_INCLUDES = 2000
MAX_EXPANSION = 4_000_000
# In characters. Without it, substitutions that nest and hold no text would be free.
COST_OF_SUBSTITUTION = 100
_NUMBERED = re.compile(r"id\d+")


@dataclass
class Scope:
    file: SourceFile
    # The page, then the files that are being included.
    chain: list[Path] = field(default_factory=list)
    default_role: str = ""
    domain: str = "py"
    highlight: str = ""
    program: str = ""
    # By domain: the current module, and the class or other object that is being described.
    modules: dict[str, str] = field(default_factory=dict)
    parents: dict[str, str] = field(default_factory=dict)
    # The roles that the page defines, and those that they are based on.
    roles: dict[str, str] = field(default_factory=dict)
    # What the page says of itself, under the keys of front matter.
    front: dict[str, str] = field(default_factory=dict)
    # Whether it includes one of docutils' lists of characters, whose names are those of HTML.
    has_character_names: bool = False
    # Whether it is for the comments of a package, in which autodoc would only repeat that package's objects.
    is_comment: bool = False
    # The code that autodoc reads, once a directive has needed it.
    library: "Library | None" = None
    # Each name that autodoc did not find there, with its line.
    _unfilled: dict[str, int] = field(default_factory=dict)
    _ids: set[str] = field(default_factory=set)
    _serials: Counter[str] = field(default_factory=Counter)
    _depth: int = 0
    _includes: int = 0
    _expansion: int = 0

    def __post_init__(self) -> None:
        self.chain = [self.file.path]
        self.default_role = self.project.text("default_role")
        self.domain = self.project.text("primary_domain") or "py"
        self.highlight = self.project.text("highlight_language")

    @property
    def project(self) -> SphinxProject:
        return self.file.site.sphinx

    def warn(self, message: str, line: int) -> None:
        self.file.warn(message, line, self.chain[-1])

    def note_unfilled(self, name: str, line: int) -> None:
        self._unfilled.setdefault(name, line if len(self.chain) == 1 else 1)

    def report_autodoc(self) -> None:
        warn_of_unfilled(self.file, "autodoc", self._unfilled)

    def new_id(self, name: str = "") -> str:
        """As docutils names a section, a label or a footnote: `id1`, `id2`… when the name gives no new id."""
        found = make_id(name)
        while not found or found in self._ids:
            self._serials["id"] += 1
            found = f"id{self._serials['id']}"
        self._ids.add(found)
        return found

    def new_object_id(self, prefix: str, name: str) -> str:
        """As Sphinx names an object, a module or a term."""
        found = object_id(prefix, name)
        while found in ("", prefix) or found in self._ids:
            found = f"{prefix}-{self._serials[prefix]}" if prefix else f"id{self._serials[prefix]}"
            self._serials[prefix] += 1
        self._ids.add(found)
        return found

    def in_tree(self, written: str) -> str:
        """A path is relative to the page, or with a leading slash to the project's folder."""
        base = self.project.folder if written.startswith("/") else str(self.file.relative.parent)
        return posixpath.normpath(posixpath.join(base, written.lstrip("/")))

    def link_to(self, path: str) -> str:
        return posixpath.relpath(f"/{path}", f"/{self.file.relative.parent}")

    def read(self, written: str, line: int, *, is_quoted: bool = False) -> tuple[Path, str] | None:
        """The one way in which a directive reads a file. A package's comment names one of its site's."""
        if self.is_comment:
            return None
        beside_includer = self.chain[-1].parent / written
        candidates = [self.file.root / self.in_tree(written), *[beside_includer] * (len(self.chain) > 1)]
        path = next(filter(self.file.has_neighbour, candidates), None)
        if path is None:
            self.warn(f"the included file {written} is not inside the source; left out.", line)
            return None
        text = self.file.include(path, is_quoted=is_quoted)
        self._includes += 1
        if self._includes > MAX_INCLUDES:
            raise LimitError(f"includes more than the limit of {MAX_INCLUDES:,} files", "Split the page.")
        self.expand(len(text))
        return path, text

    def expand(self, characters: int) -> None:
        self._expansion += characters
        if self._expansion > MAX_EXPANSION:
            raise LimitError(
                f"includes and substitutions add more than the limit of {MAX_EXPANSION:,} characters",
                "Split the page.",
            )

    @contextmanager
    def deeper(self) -> Iterator[None]:
        if self._depth >= MAX_NESTING:
            raise TooDeepError(MAX_NESTING)
        self._depth += 1
        yield
        self._depth -= 1


def prefer_labels(nodes: list[Node]) -> list[Node]:
    """Sphinx links to a section by its label when the section's own id is only a number."""
    for at, (label, heading) in enumerate(pairwise(tuple(nodes))):
        if isinstance(label, Anchor) and isinstance(heading, Heading) and _NUMBERED.fullmatch(heading.anchor):
            nodes[at : at + 2] = Anchor(heading.anchor), replace(heading, anchor=label.name)
    return nodes


def object_id(prefix: str, name: str) -> str:
    """Unlike a section's id, it keeps capitals, dots and underscores."""
    written = f"{prefix}-{name}" if prefix else name
    if not written.isascii():
        written = "".join(map(_folded, written))
    return re.sub(r"[^\w.]+", "-", written).lstrip("-0123456789._").rstrip("-")


def _folded(character: str) -> str:
    if character.isascii():
        return character
    letters = make_id(f"a{character}a")[1:-1]
    return letters.upper() if character.isupper() else letters
