"""A heading, as it is written, rendered and shown."""

import re
from collections.abc import MutableMapping
from dataclasses import dataclass
from typing import Any

from indexer.markup import inline
from indexer.pieces import one_line

ANCHOR_TAG = re.compile(
    r"""<(?:a|span)\s(?:[^<>]*\s)?(?:id|name)=["']?([^"'\s<>]+)[^<>]*>(?:</(?:a|span)>)?"""
)
_ATTRIBUTES = re.compile(r"\{(?::? *[#.][^{}]*|/\*[^{}]*\*/)\}$")
_SHORTCODE = re.compile(r"\{\{[<%][^{}]*[%>]\}\}")
_LONGEST_HEADING = 2000


@dataclass(frozen=True)
class Heading:
    level: int
    source: str
    rendered: str  # what a generator makes the id from
    title: str
    # The id that the page gives it, where no generator has to work one out.
    anchor: str = ""

    @classmethod
    def parse(cls, level: int, source: str, env: MutableMapping[str, Any]) -> "Heading":
        source = source[:_LONGEST_HEADING]
        rendered = inline.plain(_SHORTCODE.sub("", ANCHOR_TAG.sub("", source)), env)
        has_attributes = source.endswith("}")
        return cls(
            level, source, rendered, one_line(_ATTRIBUTES.sub("", rendered) if has_attributes else rendered)
        )
