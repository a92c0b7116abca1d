"""The language of a page that does not state it: from its path, else from its prose."""

import locale
import re
from functools import cache
from pathlib import PurePosixPath
from typing import Any

from search.index.model import Entry, Form
from search.text.languages import STEMMERS, language_code

_UNSTEMMED = (
    "az bg bn cs et fa gu he hi hy ja ka kk km kn ko lt lv mr nb ne nn pl sk sr sw te th uk ur uz vi zh"
)
_IN_PATHS = frozenset({*STEMMERS, *_UNSTEMMED.split()})
# As names of folders, these mean other things more often than languages.
_ONLY_DETECTED = frozenset(
    {"am", "ca", "eu", "hr", "id", "is", "lo", "mk", "ml", "ms", "my", "pa", "si", "sl", "sq"}
)
_TAG = re.compile(r"([a-z]{2})(?:[-_](?:[A-Z]{2}|419|[Hh]an[st]|[Ll]atn|[Cc]yrl|([a-z]{2})))?")
_LOCALES = {f"{language_code(name[:2])}{name[2:5]}" for name in locale.locale_alias} | {"es_la", "en_uk"}
_SAMPLE_CHARACTERS = 4000
_LEAST_CONFIDENCE, _CONFIDENCE_AGAINST_PATH = 0.6, 0.9

_ENGLISH_WORDS = re.compile(
    r" (?:the|and|to|has|will|are|be|for|with|that|this|you|your|from|not|or|if|it|by|can|when|which)(?= )"
)
# How many of those words a hundred bytes hold. English prose has about three.
_LIKELY_ENGLISH, _PLAINLY_ENGLISH = 1.2, 2.0


def path_language(path: PurePosixPath) -> tuple[str, PurePosixPath]:
    """The language named by a `.fr.md` suffix or a `fr/` folder, and the path without it."""
    if len(path.suffixes) > 1 and (language := _named(path.suffixes[-2][1:])):
        return language, path.with_name(path.name.removesuffix("".join(path.suffixes[-2:])) + path.suffix)
    for depth, folder in enumerate(path.parts[:-1]):
        if language := _named(folder):
            return language, PurePosixPath(*path.parts[:depth], *path.parts[depth + 1 :])
    return "", path


def detected_language(entries: list[Entry], in_path: str = "") -> str:
    """The path is believed unless the page is plainly English: `es/` may be about an event store.

    English when there is too little prose to tell.
    """
    words = _prose(entries)
    english = 100 * len(_ENGLISH_WORDS.findall(f" {words} ")) / (len(words.encode()) or 1)
    is_too_short = words.isascii() and words.count(" ") < 4
    # The detector takes most of a second and 100 MB to load, which most sites are spared.
    if english >= (_PLAINLY_ENGLISH if in_path else _LIKELY_ENGLISH):
        return "en"
    if is_too_short or (in_path and not words.isascii()):
        return language_code(in_path) or "en"
    code, confidence = _detector().classify(words)
    if in_path:
        return "en" if code == "en" and confidence >= _CONFIDENCE_AGAINST_PATH else language_code(in_path)
    return language_code(code) if confidence >= _LEAST_CONFIDENCE else "en"


def _prose(entries: list[Entry]) -> str:
    sample = ""
    for entry in entries:
        prose = (each.text for each in entry.pieces if each.form not in (Form.FENCE, Form.CODE))
        sample += " ".join([entry.name, *prose, ""])
        if len(sample) > _SAMPLE_CHARACTERS:
            break
    # Not `\w`, which would part the letters of Indian scripts from their vowel signs.
    words = re.sub(r"`[^`]*`|https?://\S+|[\0-&(-@\[-`{-\x7f]", " ", sample[:_SAMPLE_CHARACTERS])
    return " ".join(words.lower().split())


@cache
def _detector() -> Any:
    from py3langid.langid import MODEL_FILE, LanguageIdentifier

    detector = LanguageIdentifier.from_model_file(MODEL_FILE, norm_probs=True)
    # It also knows dialects and creoles, which it takes short pages for.
    detector.set_languages(sorted(set(map(language_code, _IN_PATHS)) | _ONLY_DETECTED))
    return detector


def _named(name: str) -> str:
    tag = _TAG.fullmatch(name)
    if tag is None or tag[1] not in _IN_PATHS:
        return ""
    # `pt-br` is a locale, and `no-op` is not.
    return tag[1] if not tag[2] or f"{language_code(tag[1])}_{tag[2]}" in _LOCALES else ""
