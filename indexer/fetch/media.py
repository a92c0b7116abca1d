"""What kind of file a download is, and the files that a spec refers to."""

import codecs
import re
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path, PurePosixPath

from httpx2 import URL

from indexer.data.loading import load_data
from indexer.fetch.addresses import all_resolved
from search.errors import InputError

DATA = (".json", ".yaml")
SCHEMAS = (".graphql", ".graphqls", ".gql", ".proto")
TEXT = (".md", ".txt")
SPEC_NAME = re.compile(r"(?:openapi|swagger|asyncapi)[^/]*\.(?:json|ya?ml)$", re.IGNORECASE)
_BY_MEDIA_TYPE = {"html": ".html", "markdown": ".md", "json": ".json", "yaml": ".yaml", "openapi": ".yaml"}
_BY_NAME = {".mdx": ".md", ".yml": ".yaml", ".htm": ".html", ".gz": ".xml"}
_REFERENCE_TO_A_FILE = re.compile(r"""\$ref["']?\s*+:\s*+["']?+[^#]""")


def suffix_of(content_type: str, path: str) -> str:
    """Static hosts call all but HTML plain text, or bytes; then the name decides."""
    media_type = content_type.partition(";")[0].strip().lower()
    for word, suffix in _BY_MEDIA_TYPE.items():
        if word in media_type:
            return suffix
    if media_type in ("text/xml", "application/xml"):
        return ".xml"
    named = PurePosixPath(path).suffix.lower()
    return _BY_NAME.get(named, named) or (".txt" if media_type == "text/plain" else "")


def self_describing(content: bytes, charset: str | None) -> bytes:
    """A saved file has no `Content-Type`, so text in the charset that it stated becomes UTF-8."""
    # As in a browser, a byte order mark outranks the header. Ours outranks the page's own `<meta>`.
    if charset and not content.startswith(codecs.BOM_UTF8):
        with suppress(LookupError, ValueError):
            text = content.decode(charset, errors="replace")
            if codecs.lookup(charset).name != "utf-8" and text.encode() != content:
                return text.encode("utf-8-sig")
    return content


def references(spec: str, suffix: str, url: URL) -> list[URL]:
    """None for a spec that cannot be read: the build says what is wrong with it."""
    try:
        data = load_data(spec, Path(f"spec{suffix}")) if _REFERENCE_TO_A_FILE.search(spec) else None
    except InputError:
        return []
    return all_resolved(dict.fromkeys(each for each in _references(data) if not each.startswith("#")), url)


def _references(data: object) -> Iterator[str]:
    waiting = [data]
    while waiting:
        value = waiting.pop()
        if isinstance(value, dict):
            if isinstance(reference := value.get("$ref"), str):
                yield reference
            waiting += value.values()
        elif isinstance(value, list):
            waiting += value
