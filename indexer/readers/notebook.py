"""Jupyter notebooks, as the Markdown page that their cells make."""

import re
from collections.abc import Iterator
from typing import Any

from indexer.data.loading import load_json
from indexer.data.values import as_list, as_map, as_text
from indexer.markup.dialects.cells import shown_cell
from indexer.readers.markdown import markdown_entries
from indexer.sites.site import FrontMatter
from indexer.sites.source_file import SourceFile
from indexer.sources.front_matter import split_front_matter
from search.errors import InputError
from search.index.model import Entry

# A longer output is a log or a table of data.
MAX_OUTPUT_LINES, MAX_OUTPUT_CHARACTERS = 20, 1000
_CELL_TYPES = ("markdown", "code", "raw")
_COLOURS = re.compile(r"\x1b\[[\d;]*[A-Za-z]")
# What Python prints for an object that is drawn, or that has no text of its own.
_NO_TEXT = re.compile(r"\[?<[A-Za-z_][^\n]*>\]?")
_LISTED_SETTINGS = re.compile(r"(# .+\n++(?:>.*\n++)++)((?:- +[a-z][\w-]*: .*\n++)++)")
_FENCE = re.compile(r"^ {0,3}(`{3,}(?!.*`)|~{3,})", re.MULTILINE)


def read_notebook(file: SourceFile) -> list[Entry]:
    notebook = as_map(load_json(file.text, file.path))
    if not isinstance(notebook.get("cells"), list):
        raise InputError(f"{file.path}:1: not a notebook of format 4.", "Save it again with Jupyter.")
    cells = [each for each in map(as_map, notebook["cells"]) if _joined(each.get("source")).strip()]
    front: FrontMatter = {}
    if cells and cells[0].get("cell_type") in ("markdown", "raw"):
        front, rest = _split_opening(_joined(cells[0]["source"]) + "\n", file)
        cells[0] = {**cells[0], "source": rest}
    front = file.site.settings_of(file, front) if file.place else front
    language = _language(as_map(notebook.get("metadata")))
    blocks = (block for cell in cells for block in _blocks(cell, language, as_map(front.get("execute"))))
    _warn_of_unknown_cells(file, notebook["cells"])
    return markdown_entries(file, front, "\n\n".join(blocks), 1)


def _warn_of_unknown_cells(file: SourceFile, cells: list[Any]) -> None:
    unknown = [at for at, cell in enumerate(cells, 1) if as_map(cell).get("cell_type") not in _CELL_TYPES]
    if unknown:
        more = f", as are {len(unknown) - 1:,} more" if unknown[1:] else ""
        file.warn(f"cell {unknown[0]} is left out{more}: a cell_type must be markdown, code or raw.")


def _split_opening(text: str, file: SourceFile) -> tuple[FrontMatter, str]:
    """The first cell's front matter, or the settings that nbdev lists under a title and a quoted summary."""
    if opening := _LISTED_SETTINGS.fullmatch(text):
        settings = re.sub(r"(?m)^- +", "", opening[2])
        return split_front_matter(f"---\n{settings}---\n", file, file.path)[0], opening[1]
    return split_front_matter(text, file, file.path)[:2]


def _language(metadata: dict[str, Any]) -> str:
    of_kernel = as_map(metadata.get("kernelspec")).get("language")
    return as_text(of_kernel or as_map(metadata.get("language_info")).get("name")).lower() or "python"


def _blocks(cell: dict[str, Any], language: str, options: dict[str, Any]) -> Iterator[str]:
    hidden, source = _hidden_parts(as_map(cell.get("metadata"))), _joined(cell["source"])
    if "cell" in hidden:
        return
    if cell.get("cell_type") == "markdown" and "input" not in hidden:
        yield _closed(shown_cell(source, {}).code if source.startswith("#|") else source)
    elif cell.get("cell_type") == "code":
        code, shows_output = shown_cell(source, options)
        if code and "input" not in hidden:
            yield _fenced(code, language)
        if shows_output and "output" not in hidden and (text := _output(as_list(cell.get("outputs")))):
            yield _fenced(text, "text")


def _hidden_parts(metadata: dict[str, Any]) -> set[str]:
    """`cell`, `input` or `output`, however Jupyter, MyST-NB, nbconvert or nbsphinx is told."""
    tags = (
        re.fullmatch(r"(?:remove|hide)[-_](cell|input|output)s?", as_text(each))
        for each in as_list(metadata.get("tags"))
    )
    folded = as_map(metadata.get("jupyter"))
    stated = {
        "cell": metadata.get("nbsphinx") == "hidden",
        "input": folded.get("source_hidden") or metadata.get("hide_input"),
        "output": folded.get("outputs_hidden"),
    }
    return {tag[1] for tag in tags if tag} | {part for part, is_hidden in stated.items() if is_hidden}


def _output(outputs: list[Any]) -> str:
    texts = []
    for output in map(as_map, outputs):
        data = as_map(output.get("data"))
        is_drawn = any(kind.startswith(("image/", "application/vnd")) for kind in data)
        shown = data.get("text/markdown") or data.get("text/plain")
        text = _joined(output.get("text") if output.get("name") == "stdout" else shown)
        if not is_drawn and not _NO_TEXT.fullmatch(text.strip()):
            texts.append(_COLOURS.sub("", text).rstrip())
    text = "\n".join(filter(None, texts))
    return text if len(text) <= MAX_OUTPUT_CHARACTERS and text.count("\n") < MAX_OUTPUT_LINES else ""


def _joined(lines: Any) -> str:
    text = (
        lines if isinstance(lines, str) else "".join(each for each in as_list(lines) if isinstance(each, str))
    )
    return re.sub(r"\r\n?", "\n", text)


def _fenced(code: str, language: str) -> str:
    marker = "`" * max([3, *(len(each) + 1 for each in re.findall("`{3,}", code))])
    return f"{marker}{language}\n{code}\n{marker}"


def _closed(markdown: str) -> str:
    """The end of a cell closes its last fence."""
    opener = ""
    for marker in _FENCE.findall(markdown):
        opener = "" if opener and marker.startswith(opener) else opener or marker
    return f"{markdown}\n{opener}"
