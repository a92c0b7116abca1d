"""YAML and TOML front matter."""

import re
import tomllib
from pathlib import Path
from typing import Any

from indexer.api.data import load_yaml
from indexer.source_file import SourceFile
from search.errors import InputError

_FRONT_MATTER = re.compile(r"\s*(---|\+\+\+)[ \t]*\n(.*?)^(?:\1|\.\.\.)[ \t]*$\n?", re.DOTALL | re.MULTILINE)
_SETTING = re.compile(r"^([\w .-]{1,100}?)[ \t]*[:=][ \t]*(.*)", re.MULTILINE)


def split_front_matter(text: str, file: SourceFile, path: Path) -> tuple[dict[str, Any], str, int]:
    """The settings under lower-case keys, the rest of the text, and the line where that begins."""
    match = _FRONT_MATTER.match(text)
    # Prose between two rules is not front matter.
    if not match or (match[2].strip() and not _SETTING.search(match[2])):
        return {}, text, 1
    # Text pasted from a web page brings no-break spaces, which neither format takes for spaces.
    block = match[2].replace("\xa0", " ")
    try:
        settings = tomllib.loads(block) if match[1] == "+++" else load_yaml(block, path) or {}
    except (InputError, tomllib.TOMLDecodeError, RecursionError):
        file.warn("the front matter is not valid; only its simple `key: value` lines are read.", 1, path)
        lines = _SETTING.findall(block)
        settings = {key: value.strip().strip("\"'") for key, value in lines}
    if not isinstance(settings, dict):
        return {}, text, 1
    return (
        {key.lower(): value for key, value in settings.items()},
        text[match.end() :],
        match[0].count("\n") + 1,
    )
