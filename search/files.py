"""Reading the text and TOML files that people write, for both packages."""

import re
import unicodedata
from pathlib import Path
from typing import Any, TypeVar

from search.errors import InputError, as_input_error, did_you_mean

MAX_FILE_BYTES = 128 * 1024 * 1024

# Rarer single-byte encodings are left out: on short files they are mistaken for Windows-1252.
# ASCII is listed because chardet then skips its statistics on most files.
_ENCODINGS = (
    *("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"),
    *("cp1252", "cp1251", "gb18030", "big5", "cp932", "euc-jp", "cp949"),
)
_DECLARED = re.compile(
    rb"""<(?:meta\s[^<>]*?charset|\?xml\s[^<>]*?encoding)\s*=\s*["']?([\w-]+)""", re.IGNORECASE
)
_DECLARED_WITHIN = 4096
# Bells, backspaces and escapes come with a terminal's output, and must not make a page seem binary.
_TERMINAL_CONTROLS = bytes.maketrans(b"\a\b\x1b", b"   ")

Table = TypeVar("Table")


def read_bytes(path: Path) -> bytes:
    with as_input_error(path):
        if path.stat().st_size > MAX_FILE_BYTES:
            raise InputError(f"{path}: larger than the limit of 128 MB.", "Split the file or exclude it.")
        return path.read_bytes()


def decode(data: bytes, path: Path) -> str:
    """Text with composed accents and plain line feeds, however the file was saved."""
    import chardet
    from chardet.registry import lookup_encoding

    declared = (
        _DECLARED.search(data, 0, _DECLARED_WITHIN) if path.suffix.lower() in (".html", ".htm") else None
    )
    stated = declared and lookup_encoding(declared[1].decode())
    encoding = chardet.detect(
        data.translate(_TERMINAL_CONTROLS),
        max_bytes=len(data) + 1,
        include_encodings=(*_ENCODINGS, stated) if stated else _ENCODINGS,
        prefer_superset=True,
    )["encoding"]
    if encoding is None:
        raise InputError(f"{path}: not a text file.", "Save it as UTF-8 text or exclude it.")
    text = data.decode(encoding, errors="replace").removeprefix("\ufeff")
    return unicodedata.normalize("NFC", text.replace("\r\n", "\n").replace("\r", "\n"))


def read_text(path: Path) -> str:
    return decode(read_bytes(path), path)


def read_toml(path: Path) -> dict[str, Any]:
    import tomllib

    try:
        return tomllib.loads(read_text(path))
    except tomllib.TOMLDecodeError as error:
        raise InputError(f"{path}: not valid TOML: {error}.", "Correct that line.") from error
    except (ValueError, RecursionError) as error:
        raise InputError(
            f"{path}: a number is too long or a value nested too deep.", "Correct it."
        ) from error


def load_table(shape: type[Table], table: object, where: str) -> Table:
    """Fill the dataclass `shape` from a table of settings, refusing unknown keys and wrong types."""
    from pydantic import TypeAdapter, ValidationError

    known = vars(shape)["__dataclass_fields__"]
    for key in table if isinstance(table, dict) else ():
        if key not in known:
            raise InputError(f"{where}: unknown key '{key}'.", did_you_mean(key, known))
    try:
        return TypeAdapter(shape).validate_python(table)
    except ValidationError as error:
        first = error.errors()[0]
        key = f" '{first['loc'][0]}':" if first["loc"] else ""
        raise InputError(f"{where}:{key} {first['msg']}.", "Correct that setting.") from error
