"""Enums whose values are the codes of errors."""

import re

from indexer.api.fields import FIELDS, holder
from indexer.api.schema.shapes import Shape
from search.text.analysis import split_identifier

_NAME = re.compile(r"\b(?:errors?|err|fault|failure|failed) (?:code|reason|cause|type|kind)s?$|\berrors?$")
_NO_ERROR = re.compile(r"(?:.*_)?(?:unspecified|ok|none|success|no_error)", re.IGNORECASE)
_HOLDS_AN_ERROR = re.compile(r"error|fail|fault|code|reason", re.IGNORECASE)


def error_codes(shape: Shape) -> tuple[str, ...]:
    """Empty unless it is an enum named like `ErrorCode`, `PaymentErrorReason` or `Error.Code`."""
    if not shape.choices:
        return ()
    words = " ".join(word for part in shape.name.split(".") for word in split_identifier(part) or [part])
    if not _NAME.search(words.lower().removesuffix(" enum")):
        return ()
    return tuple(each for each in shape.choices if isinstance(each, str) and not _NO_ERROR.fullmatch(each))


def returned_codes(shape: Shape, levels: int = 2) -> list[tuple[str, ...]]:
    """Those that a result has a field for, such as `errors.code`."""
    shape = holder(shape)[0]
    if codes := error_codes(shape):
        return [codes]
    names = filter(_HOLDS_AN_ERROR.search, list(shape.properties)[:FIELDS]) if levels else ()
    return list(
        dict.fromkeys(each for name in names for each in returned_codes(shape.field(name), levels - 1))
    )
