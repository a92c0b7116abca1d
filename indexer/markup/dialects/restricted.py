"""Cuts out the blocks that the index's audience may not read.

This is done to the text, before it is parsed: a block that is badly nested or never closed must not leak.
"""

import re
from collections.abc import Callable, Iterator

from indexer.markup.markdown.tags import tag_at
from indexer.sites.source_file import SourceFile

_CODE = (
    r"^[ \t>]*+(?P<fence>`{3,}+(?![^\n]*`)|~{3,}+)(?:.*?^[ \t>]*+(?P=fence)[`~]*+[ \t]*$)"
    r"|(?<!`)(?P<ticks>`++)[^\n]*?(?<!`)(?P=ticks)(?!`)"
)

# Whether the audience may read the block that a tag opens. It is given the tag as it is written.
Judge = Callable[[str, SourceFile], bool]


def outside_code(pattern: str, text: str) -> Iterator[re.Match[str]]:
    """A page may show the syntax of a restricted block as a sample."""
    if re.search(pattern, text):
        found = re.finditer(f"(?P<wanted>{pattern})|{_CODE}", text, re.MULTILINE | re.DOTALL)
        yield from (each for each in found if each["wanted"])


def without_restricted(text: str, file: SourceFile, opener: str, closer: str, may_read: Judge) -> str:
    """The tags go too. A block that is never closed runs to the end of the page."""
    kept: list[str] = []
    end = 0
    # How many blocks are open from the outermost one that is being cut.
    depth = 0
    for match in outside_code(f"{opener}|{closer}", text):
        if match.start() < end:
            continue
        if not depth:
            kept.append(text[end : match.start()])
        tag = tag_at(text, match.start(), len(text))
        end = match.start() + len(tag.source) if tag else match.end()
        if re.fullmatch(closer, match[0]):
            depth = max(0, depth - 1)
        elif not (tag and tag.is_empty) and (depth or not may_read(text[match.start() : end], file)):
            depth += 1
    return "".join(kept) + ("" if depth else text[end:])


def attribute_strings(source: str, name: str) -> tuple[str, ...] | None:
    """The string literals in a JSX attribute. None if the tag has no such attribute."""
    match = re.search(rf"""\s{name}\s*=\s*("[^"]*"|'[^']*'|\{{[^{{}}]*(?:\{{[^{{}}]*\}}\s*)?\}}|)""", source)
    return tuple(re.findall(r"""["'`]([^"'`]+)["'`]""", match[1])) if match else None
