"""Fern's `<If>` and `<Feature>` blocks."""

import re

from indexer.markup.dialects.restricted import attribute_strings, without_restricted
from indexer.markup.markdown.document import Flavour
from indexer.sites.site import FrontMatter
from indexer.sites.source_file import SourceFile
from indexer.sources.audience import NOBODY, SIGNED_IN, Viewers, first_unmet, stated_viewers


def _prepare(text: str, file: SourceFile, _front: FrontMatter) -> str:
    return without_restricted(text, file, r"<(?:If|Feature)(?=[\s>])", r"</(?:If|Feature)\s*>", _may_read)


def _may_read(tag: str, file: SourceFile) -> bool:
    restrictions = _restrictions(tag)
    if restrictions and re.search(r"\snot(?:=\{true\})?[\s>]", tag):
        return first_unmet(restrictions, file.audience) is not None
    return file.admits("block", restrictions)


def _restrictions(tag: str) -> list[Viewers]:
    """A condition on products or versions keeps nothing from anyone."""
    if not tag.endswith(">"):
        return [NOBODY]
    if (roles := attribute_strings(tag, "(?:roles|viewers|flag)")) is not None:
        is_empty_list = re.search(r"=\s*\{\s*\[\s*\]\s*\}", tag)
        return stated_viewers(list(roles)) if roles else [SIGNED_IN if is_empty_list else NOBODY]
    return [SIGNED_IN] if re.search(r"\sloggedIn(?!=\{false)", tag) else []


FERN = Flavour(prepare=_prepare)
