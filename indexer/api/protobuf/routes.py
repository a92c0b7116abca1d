"""Google's path templates, whose variables may span segments: `/v1/{name=shelves/*/books/*}`."""

import re
from collections.abc import Iterator

_VARIABLE = re.compile(r"\{([\w.]+)(?:=([^{}]*))?\}")
# `**` stands for any number of segments, and a pasted route is matched against so many.
_MOST_SEGMENTS = 4


def plain_paths(template: str) -> list[str]:
    """With one parameter to a segment: `/v1/shelves/{shelves_id}/books/{books_id}`."""
    counts = range(1, _MOST_SEGMENTS + 1) if "**" in template else [1]
    widened = (template.replace("**", "/".join("*" * count)) for count in counts)
    return [_VARIABLE.sub(lambda match: _filled(match, "{", "}"), each) for each in widened]


def bound_fields(template: str) -> dict[str, str]:
    """The path of each field that the template holds, and an example of its value."""
    return {match[1]: _filled(match, "<", ">") for match in _VARIABLE.finditer(template)}


def _filled(variable: re.Match[str], opening: str, closing: str) -> str:
    def segments() -> Iterator[str]:
        name = variable[1].rpartition(".")[2]
        for each in (variable[2] or "*").split("/"):
            if each in ("*", "**"):
                yield f"{opening}{name}{closing}"
            else:
                name = f"{each}_id"
                yield each

    return "/".join(segments())
