"""YAML, TOML and JSON front matter."""

import json
import re
import tomllib
from pathlib import Path
from typing import Any

from indexer.data.loading import load_yaml
from indexer.sources.tree_file import TreeFile
from search.errors import InputError
from search.files import read_text

_FENCED = re.compile(
    r"\s*+(---|\+\+\+|;;;)(yaml|toml|json)?[ \t]*\n(.*?)^(?:\1|\.\.\.)[ \t]*$\n?", re.DOTALL | re.MULTILINE
)
# Hugo's: an object alone on its lines.
_OBJECT = re.compile(r'\s*+(\{\s*"[^\n]*\}|\{\s*".*?^\})[ \t]*$\n?', re.DOTALL | re.MULTILINE)
_FORMATS = {"---": "yaml", "+++": "toml", ";;;": "json"}
_SETTING = re.compile(r"""^(?:[ \t]*")?([\w .-]{1,100}?)"?[ \t]*[:=][ \t]*(.*)""", re.MULTILINE)
_YAML_KEY = re.compile(r"^(?=[\w\"])", re.MULTILINE)
# Python refuses to print an integer of more than 4,300 digits.
_HUGE_NUMBER = re.compile(r"[:=\[,-]\s*+[-+]?(?:0[xob]|\d)[\da-fA-F_:]{1000}")


def split_front_matter(text: str, file: TreeFile, path: Path) -> tuple[dict[str, Any], str, int]:
    """The settings under lower-case keys, the rest of the text, and the line where that begins."""
    if match := _FENCED.match(text):
        form, block = match[2] or _FORMATS[match[1]], match[3]
    elif match := _OBJECT.match(text):
        form, block = "json", match[1]
    else:
        return {}, text, 1
    # Text pasted from a web page brings no-break spaces, which no format takes for spaces.
    block = block.replace("\xa0", " ")
    # Prose between two rules is not front matter.
    if block.strip() and not (_SETTING.search(block) or block.lstrip().startswith("{")):
        return {}, text, 1
    settings = _load(block, form, path)
    if settings is None and match.re is not _OBJECT:
        file.warn("the front matter is not valid; each of its settings is read by itself.", 1, path)
        settings = _one_by_one(block, form, path)
    # Without a title, an object at the top is more likely a sample.
    if not isinstance(settings, dict) or (match.re is _OBJECT and "title" not in map(str.lower, settings)):
        return {}, text, 1
    lowered = {str(key).lower(): value for key, value in settings.items()}
    return lowered, text[match.end() :], match[0].count("\n") + 1


def neighbours_front_matter(file: TreeFile, path: Path) -> dict[str, Any]:
    """Empty if there is no such page."""
    return split_front_matter(read_text(path), file, path)[0] if file.has_neighbour(path) else {}


def _one_by_one(block: str, form: str, path: Path) -> dict[str, Any]:
    """A slip in a title must not cost the page its list of readers. What is not valid is taken as text."""
    settings: dict[str, Any] = {}
    for written in _YAML_KEY.split(block) if form == "yaml" else block.split("\n"):
        if isinstance(values := _load(written, form, path), dict):
            settings |= values
        elif match := _SETTING.match(written):
            settings[match[1]] = " ".join(written[match.start(2) :].split()).removesuffix(",").strip("\"'")
    return settings


def _load(block: str, form: str, path: Path) -> object:
    """None if it is not valid."""
    if _HUGE_NUMBER.search(block):
        return None
    try:
        if form == "json":
            return json.loads(block if block.lstrip().startswith("{") else f"{{{block}}}")
        return tomllib.loads(block) if form == "toml" else load_yaml(block, path) or {}
    except (InputError, ValueError, RecursionError):
        return None
