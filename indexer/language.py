"""The language of a page: declared if it is, else detected."""

import re
from pathlib import PurePosixPath

import pycld2

from search.index.languages import STEMMERS, language_code
from search.index.model import Entry, Form

# `id`, `ts` and the like name other things more often than languages.
_IN_PATHS = frozenset({*STEMMERS, "cs", "fa", "he", "hi", "ja", "ko", "pl", "th", "uk", "vi", "zh"})
_TAG = re.compile(r"[a-z]{2}(?:[-_](?:[A-Za-z]{2}|[Hh]an[st]))?")
_SAMPLE_CHARACTERS = 4000


def path_language(path: PurePosixPath) -> tuple[str, PurePosixPath]:
    """The language named by a `.fr.md` suffix or a `fr/` folder, and the path without it."""
    if len(path.suffixes) > 1 and (language := _named(path.suffixes[-2][1:])):
        return language, path.with_name(path.name.removesuffix("".join(path.suffixes[-2:])) + path.suffix)
    for depth, folder in enumerate(path.parts[:-1]):
        if language := _named(folder):
            return language, PurePosixPath(*path.parts[:depth], *path.parts[depth + 1 :])
    return "", path


def detected_language(entries: list[Entry]) -> str:
    """English when there is too little prose to tell."""
    sample = ""
    for entry in entries:
        prose = (each.text for each in entry.pieces if each.form not in (Form.FENCE, Form.CODE))
        sample += " ".join([entry.name, *prose, ""])
        if len(sample) > _SAMPLE_CHARACTERS:
            break
    words = " ".join(re.findall(r"[\w'’]+", sample[:_SAMPLE_CHARACTERS]))
    _, _, ((_, code, _, _), *_) = pycld2.detect(words, isPlainText=True)
    return "en" if code == "un" else language_code(code) or "en"


def _named(name: str) -> str:
    return name[:2] if _TAG.fullmatch(name) and name[:2] in _IN_PATHS else ""
