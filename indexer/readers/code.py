"""The API of a package, and the README in its metadata."""

import os
from collections import Counter
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

from indexer.code.files import CodeFiles
from indexer.code.languages import LANGUAGES
from indexer.code.nicknames import add_nicknames
from indexer.code.package import CodePage, Package
from indexer.document.tree import ApiObject, Heading, Node
from indexer.markup.comments import CommentMarkup
from indexer.readers.page import Page, page_entries
from indexer.sites.links import escaped, slug
from indexer.sites.source_file import SourceFile
from search.index.model import Entry


@dataclass(kw_only=True)
class CodeFile(SourceFile):
    """Stands for all the code of a package, since a name may lead from any of its files to any other."""

    package: Package

    @cached_property
    def size(self) -> int:
        paths = (self.root / each for each in (*self.package.code, *self.package.left_out))
        return sum(os.path.getsize(each) for each in paths if each.is_file())  # noqa: PTH202


@dataclass(kw_only=True)
class DescriptionFile(SourceFile):
    """A README that is stored after a block of headers. It goes by a name that tells its format."""

    stored_at: str

    @cached_property
    def path(self) -> Path:
        return self.root / self.stored_at

    @cached_property
    def text(self) -> str:
        return self._read(self.path).partition("\n\n")[2]


def read_code(file: SourceFile) -> list[Entry]:
    package = file.package if isinstance(file, CodeFile) else _package_at(file)
    pages = LANGUAGES[package.registry].read(package, CodeFiles(file), CommentMarkup(file))
    entries = [entry for page in pages for entry in _entries(file, page)]
    add_nicknames(entries)
    return entries


def _package_at(file: SourceFile) -> Package:
    suffix = file.path.suffix.lower()
    return next(each for each in LANGUAGES.values() if suffix in each.suffixes).package_at(file.path)


def _entries(file: SourceFile, page: CodePage) -> list[Entry]:
    url = escaped(page.link if isinstance(file, CodeFile) else file.source.base_url + page.link)
    whole = Page(url, _with_own_sections(page.nodes), title=page.title, language="en", is_code=True)
    entries = page_entries(file, whole)
    # A comment's links are written for the package's site, and lead nowhere here.
    for entry in entries:
        entry.links = []
        entry.pieces = [each._replace(links=()) if each.links else each for each in entry.pieces]
    return entries


def _with_own_sections(nodes: list[Node]) -> list[Node]:
    """Each heading of a module's text gets an anchor, and the objects after it a section of their own."""
    uses: Counter[str] = Counter()
    found: list[Node] = []
    is_in_text = False
    for node in nodes:
        if isinstance(node, Heading):
            uses[name := slug(node.title)] += 1
            node = replace(
                node, level=node.level + 1, anchor=name + (f"-{uses[name]}" if uses[name] > 1 else "")
            )
            is_in_text = True
        elif isinstance(node, ApiObject) and is_in_text:
            found.append(Heading(1, "API", "API", "API"))
            is_in_text = False
        found.append(node)
    return found
