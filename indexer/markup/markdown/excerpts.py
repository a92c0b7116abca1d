"""The part of a file that an include asks for: a region, a section, or ranges of lines."""

import re
import textwrap
from dataclasses import dataclass

_NUMBER = r"(\d{0,9})"
_MARKERS = (
    r"#\s?(?P<end>end)?region\b[ \t]*(?P<name>[\w.-]*)",  # VitePress and C#
    r"--8<--[ \t]*\[(?:start|(?P<end>end)):(?P<name>[\w.-]+)\]",  # PyMdown
    r"ANCHOR(?P<end>_END)?:[ \t]*(?P<name>[\w.-]+)",  # mdBook
    r"(?://|#|--|')[ \t]*<(?P<end>/)?(?P<name>[\w.-]+)>(?:[ \t]*-->)?[ \t]*$",  # Docfx
)
_MARKER_LINES = [re.compile(rf"[^\w\n]{{0,80}}?{marker}") for marker in _MARKERS]
_HEADING = re.compile(r"(#{1,6})[ \t]+(.*)")


@dataclass(frozen=True)
class Selection:
    name: str = ""
    # From 1, with both ends. An end of 0 is the file's.
    ranges: tuple[tuple[int, int], ...] = ()

    def of(self, text: str, *, is_markdown: bool) -> str | None:
        """None if the file has no part of that name."""
        if not (self.name or self.ranges or "--8<--" in text):
            return text
        lines: list[str] | None = text.split("\n")
        if self.name and lines:
            marked = (
                _region(lines, self.name)
                or _region(lines, _as_spelt(lines, self.name))
                or _fragment(lines, self.name)
            )
            lines = marked or (_section(lines, self.name) if is_markdown else None)
        if lines is None:
            return None
        if self.ranges:
            lines = [line for first, last in self.ranges for line in lines[max(first, 1) - 1 : last or None]]
        chosen = "\n".join(line for line in lines if not _MARKER_LINES[1].match(line))
        return textwrap.dedent(chosen) if self.name else chosen


def line_ranges(written: str, between: str, *, lone_runs_on: bool = False) -> tuple[tuple[int, int], ...]:
    """`3:5,9` with `:` between the ends. A lone number is one line, or the first of the rest."""
    ranges = []
    found = re.findall(rf"(?=[\d{between}]){_NUMBER}({between}?){_NUMBER}", written)
    for first, separator, last in found[:50]:
        ranges.append((int(first or 1), int(last or 0) if separator or lone_runs_on else int(first)))
    return tuple(ranges)


def _region(lines: list[str], name: str) -> list[str] | None:
    for marker in _MARKER_LINES:
        chosen: list[str] = []
        # An end marker may leave the name out, so the regions inside are counted.
        depth = 0
        for line in lines:
            match = marker.match(line) if depth or name in line else None
            if match is None:
                chosen += [line] if depth else []
            elif not match["end"]:
                depth += bool(depth or match["name"] == name)
            elif depth:
                depth = 0 if match["name"] == name else depth - (not match["name"] or depth > 1)
        if chosen:
            return chosen
    return None


def _as_spelt(lines: list[str], name: str) -> str:
    """DocFX takes a region's name in any case."""
    stated = (match["name"] for match in map(_MARKER_LINES[0].match, lines) if match)
    return next((each for each in stated if each.lower() == name.lower()), name)


def _fragment(lines: list[str], name: str) -> list[str] | None:
    """Docsify writes the same marker before and after it."""
    marks = [at for at, line in enumerate(lines) if f"/// [{name}]" in line or f"### [{name}]" in line]
    return lines[marks[0] + 1 : marks[1]] if marks[1:] else None


def _section(lines: list[str], name: str) -> list[str] | None:
    """What is under the heading with this id."""
    start = level = 0
    is_code = False
    for at, line in enumerate(lines):
        is_code ^= line.lstrip().startswith(("```", "~~~"))
        if is_code or not (heading := _HEADING.match(line)):
            continue
        if level and len(heading[1]) <= level:
            return lines[start:at]
        slug = "-".join(re.findall(r"\w+", heading[2].lower()))
        if not level and (slug == name or f"#{name}}}" in heading[2].replace(" ", "")):
            start, level = at + 1, len(heading[1])
    return lines[start:] if level else None
