"""GitBook's conditional blocks, variables and integrations. Its other tags are wrappers like any other."""

import re

from indexer.data.values import as_map, as_text
from indexer.markup.dialects.restricted import without_restricted
from indexer.markup.markdown.document import Flavour
from indexer.sites.generators.gitbook import condition_viewers
from indexer.sites.site import FrontMatter
from indexer.sites.source_file import SourceFile
from indexer.sources.audience import first_unmet

_VARIABLE = re.compile(r'<code class="expression">\s*(space|page)\.vars\.(\w+)\s*</code>')
_INTEGRATION = re.compile(r"^\{% @[\w/-]+[^%]{0,4000}%\}", re.MULTILINE)


def _prepare(text: str, file: SourceFile, front: FrontMatter) -> str:
    def value(match: re.Match[str]) -> str:
        of_space = file.site.variables.get(str(file.place.mount.folder)) if file.place else None
        return (
            as_text(as_map(of_space if match[1] == "space" else front.get("vars")).get(match[2])) or match[0]
        )

    text = without_restricted(text, file, r"\{%-?\s*if\b[^\n]*?%\}", r"\{%-?\s*endif\s*-?%\}", _may_read)
    return _VARIABLE.sub(value, _INTEGRATION.sub("", text))


def _may_read(tag: str, file: SourceFile) -> bool:
    condition = tag.partition("if")[2].removesuffix("%}").strip()
    if re.fullmatch(r"![\w.]+", condition):
        return first_unmet(condition_viewers(condition[1:]), file.audience) is not None
    return file.admits("block", condition_viewers(condition))


GITBOOK = Flavour(prepare=_prepare)
