"""Reads partials and included files into the page that uses them."""

import re
from functools import cache
from pathlib import Path
from typing import cast

from markdown_it import MarkdownIt

from indexer.document.tree import Code
from indexer.markup.markdown.excerpts import Selection
from indexer.markup.markdown.include_forms import Include, include_in, snippet
from indexer.markup.markdown.rules import add_block_rule, emit
from indexer.markup.markdown.state import Context, State
from indexer.sites.source_file import SourceFile
from indexer.sources.front_matter import split_front_matter
from search.errors import InputError

MAX_INCLUDE_DEPTH = 10
MAX_INCLUDES = 2000
MAX_INCLUDED_CHARACTERS = 32_000_000
_MARKDOWN_SUFFIXES = (".md", ".mdx", ".markdown", ".mdoc", ".qmd", ".txt", "")
_LONGEST_LINE = 1000
_PROPERTY = re.compile(r"\{(?<![$`{]\{)(?:(?:props\.)?(\w+)|\{(\w+)\})\}")
_SCISSORS = re.compile(r"-+8<-+[ \t]*")
_IN_SAMPLE = re.compile(r"^([ \t]*+)((?:-+8<-+ |\{!|\{\{ ?#).{1,1000})$", re.MULTILINE)


def includes_plugin(md: MarkdownIt) -> None:
    add_block_rule(md, include_line, "-<{:[")
    add_block_rule(md, include_list, "-")


def include_line(state: State, line: int, _end: int, silent: bool) -> bool:
    start = state.start(line)
    if state.src[start + 1] == " " or state.eMarks[line] - start > _LONGEST_LINE:
        return False
    wanted = include_in(state.text(line).rstrip())
    if wanted and not silent:
        include(state, wanted, line)
        state.line = line + 1
    return wanted is not None


def include_list(state: State, line: int, end: int, silent: bool) -> bool:
    """PyMdown's files on the lines between two pairs of scissors."""
    if not state.match(_SCISSORS, line):
        return False
    last = next((at for at in range(line + 1, end) if state.match(_SCISSORS, at)), None)
    if last and not silent:
        for at in range(line + 1, last):
            if (target := state.text(at).strip()) and not target.startswith(";"):
                include(state, snippet(target), at)
        state.line = last + 1
    return last is not None


def include(state: State, wanted: Include, line: int) -> None:
    page = state.context
    found = includer(state).read(wanted, line)
    if found is None or page.file is None:
        return
    path, text = found
    if wanted.is_code or path.suffix.lower() not in _MARKDOWN_SUFFIXES:
        emit(state, Code(text.rstrip() + "\n", path.suffix[1:], wanted.title))
        return
    outer_line = page.first_line
    _, body, page.first_line = split_front_matter(text, page.file, path)
    if values := dict(wanted.properties):
        body = _PROPERTY.sub(lambda match: values.get((match[1] or match[2]).lower()) or match[0], body)
    page.paths.append(path)
    first, number = len(state.tokens), includer(state).count
    State(page.prepared(body), page, state.tokens, state.level).read_all()
    for token in state.tokens[first:]:
        if token.type == "heading_open":
            token.meta.setdefault("inclusion", number)
    page.paths.pop()
    page.first_line = outer_line


def included_sample(state: State, code: str, line: int) -> str:
    """MkDocs and mdBook include inside a fence too."""
    if "8<" not in code and "{!" not in code and "#include " not in code and "_include " not in code:
        return code

    def replacement(match: re.Match[str]) -> str:
        wanted = include_in(match[2].rstrip())
        is_run = match[2].startswith("{{") or state.context.generator.has_mkdocs_syntax
        if not (wanted and is_run and state.context.file):
            return match[0]
        found = includer(state).read(wanted, line)
        return "\n".join(match[1] + each for each in found[1].rstrip().split("\n")) if found else ""

    return _IN_SAMPLE.sub(replacement, code)


def includer(state: State) -> "_Includer":
    if "includer" not in state.env:
        state.env["includer"] = _Includer(state.context)
    return cast("_Includer", state.env["includer"])


class _Includer:
    def __init__(self, page: Context) -> None:
        # The path of each partial that MDX has imported, by its component's name.
        self.imports: dict[str, str] = {}
        self._page = page
        self.count = self._characters = 0
        # A page often includes one file many times.
        self._locate = cache(self._find)
        self._text = cache(self._include)

    def read(self, wanted: Include, line: int) -> tuple[Path, str] | None:
        page, file = self._page, self._page.file
        if file is None:
            return None
        path = self._locate(wanted.path, page.paths[-1])
        if path is None:
            page.warn(f"the included file {wanted.path} is not inside the source; left out.", line)
            return None
        if not (wanted.is_code or wanted.selection.name) and path.resolve() in map(Path.resolve, page.paths):
            page.warn(f"{wanted.path} includes itself; left out.", line)
            return None
        whole = self._text(path, is_quoted=wanted.is_code or wanted.selection != Selection())
        longest_value = max((len(value) for _, value in wanted.properties), default=0)
        repeats = max(1, len(wanted.selection.ranges))
        self._count_in(len(whole) * repeats + longest_value * whole.count("{"), line)
        text = wanted.selection.of(whole, is_markdown=path.suffix.lower() in _MARKDOWN_SUFFIXES)
        if text is None:
            page.warn(f"{wanted.path} has no part named {wanted.selection.name}; left out.", line)
            return None
        return path, text

    def _count_in(self, characters: int, line: int) -> None:
        self.count += 1
        self._characters += characters
        if (
            len(self._page.paths) > MAX_INCLUDE_DEPTH
            or self.count > MAX_INCLUDES
            or self._characters > MAX_INCLUDED_CHARACTERS
        ):
            raise InputError(
                f"{self._page.paths[-1]}:{self._page.first_line + line}: includes pass the limit of "
                f"{MAX_INCLUDE_DEPTH} levels, {MAX_INCLUDES:,} files "
                f"or {MAX_INCLUDED_CHARACTERS:,} characters.",
                "Include less in one page.",
            )

    def _include(self, path: Path, *, is_quoted: bool) -> str:
        assert self._page.file is not None
        return self._page.file.include(path, is_quoted=is_quoted)

    def _find(self, target: str, including: Path) -> Path | None:
        file = self._page.file
        assert file is not None
        return next(filter(file.has_neighbour, _candidates(file, target, including)), None)


def _candidates(file: SourceFile, target: str, including: Path) -> list[Path]:
    """Generators look beside the page, then in the folders above it and their folders of partials."""
    # The site's root may be the folder just above the source.
    roots = [*file.include_roots, file.root / ".."]
    if from_root := re.match(r"@site/|@/|~/|/", target):
        return [root / target[from_root.end() :] for root in roots]
    target = target.removeprefix("docblock://")
    above = (file.root / parent for parent in file.relative.parents)
    folders = dict.fromkeys([including.parent, *above, *roots])
    return [folder / below / target for folder in folders for below in ("", "_includes", "snippets")]
