"""Mintlify's `<Visibility>` blocks, and the expressions that show text to some users only."""

import re

from indexer.markup.dialects.restricted import attribute_strings, outside_code, without_restricted
from indexer.markup.markdown.document import Flavour
from indexer.sites.site import FrontMatter
from indexer.sites.source_file import SourceFile
from indexer.sources.audience import NOBODY, SIGNED_IN

_ABOUT_THE_USER = r"\{\s*+[(!]*+user\b(?=\s*+(?:\??\.|&&|\?))"
_FOR_A_GROUP = re.compile(
    r"""\{\s*(?:user\??\.groups\s*&&\s*)?user\??\.groups\??\.includes\(["']([^"']+)["']\)\s*&&\s*"""
    r"(?:\((.*)\)|(.*))\s*\}",
    re.DOTALL,
)


def _prepare(text: str, file: SourceFile, _front: FrontMatter) -> str:
    text = without_restricted(text, file, r"<Visibility(?=[\s>])", r"</Visibility\s*>", _may_read)
    kept, end = [], 0
    for match in outside_code(_ABOUT_THE_USER, text):
        if match.start() >= end:
            kept.append(text[end : match.start()])
            end = _end_of_expression(text, match.start())
            kept.append(_shown(text[match.start() : end], file))
    return "".join(kept) + text[end:]


def _may_read(tag: str, file: SourceFile) -> bool:
    names = attribute_strings(tag, "for") or NOBODY
    if "groups" not in tag and names in (("humans",), ("agents",), ("signed-out",)):
        return names != ("signed-out",) or not file.audience
    return file.admits("block", [SIGNED_IN if names == SIGNED_IN else names])


def _end_of_expression(text: str, start: int) -> int:
    depth = 0
    for brace in re.compile("[{}]").finditer(text, start):
        depth += 1 if brace[0] == "{" else -1
        if not depth:
            return brace.end()
    return len(text)


def _shown(expression: str, file: SourceFile) -> str:
    """Any other condition is on data that only the user's session has."""
    if block := _FOR_A_GROUP.fullmatch(expression):
        return _prepare(block[2] or block[3] or "", file, {}) if file.admits("block", [(block[1],)]) else ""
    if re.search(r"&&|\?\s", expression):
        file.admits("block", [NOBODY])
    return ""


MINTLIFY = Flavour(prepare=_prepare)
