"""Hugo runs shortcodes before Markdown, so `param` prints its value in code as it does in prose."""

import re
from typing import Any

from indexer.data.values import as_map
from indexer.markup.markdown.document import Flavour
from indexer.sites.site import FrontMatter
from indexer.sites.source_file import SourceFile

_PARAM = re.compile(r"""\{\{[<%]-?\s*param\s+["`]?([\w.-]+)["`]?\s*/?-?[%>]\}\}""")


def _prepare(text: str, file: SourceFile, front: FrontMatter) -> str:
    def printed(match: re.Match[str]) -> str:
        for values in (front, front.get("params"), file.site.variables):
            if isinstance(value := _found(values, match[1]), str | int | float):
                return str(value).lower() if isinstance(value, bool) else str(value)
        file.warn(f"the parameter {match[1]} is in neither the page nor the config; left out.")
        return ""

    return _PARAM.sub(printed, text)


def _found(value: Any, name: str) -> Any:
    for key in name.lower().split("."):
        value = next((each for written, each in as_map(value).items() if written.lower() == key), None)
    return value


HUGO = Flavour(prepare=_prepare)
