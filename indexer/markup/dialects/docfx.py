"""DocFX's cross-references, `<xref:uid>` and `@uid`, and the quotations that only lay a page out."""

import re
from dataclasses import replace
from urllib.parse import parse_qs, unquote

from markdown_it import MarkdownIt

from indexer.document.nodes import code_span, inline_text, rewrite_inlines
from indexer.document.tree import Anchor, Heading, Inline, Link, Node
from indexer.markup.markdown.document import Flavour
from indexer.markup.markdown.rules import add_block_rule
from indexer.markup.markdown.state import Context, State
from indexer.sites.source_file import SourceFile
from search.index.model import reference_to

_LAYOUT = re.compile(r"\[!(?i:div|video)\b[^\]]*\][ \t]*")
_WRITTEN = re.compile(
    r"""(?<![\w`])@(?:"([^"\n]{1,300})"|'([^'\n]{1,300})'|([A-Za-z]\S{0,300}?)(?=[.,;:!?)]*(?:\s|$)))"""
    r"""|<xref(?::([^<>\n]{1,300})>| (?:href|uid)="([^"]{1,300})"[^<>]*>)"""
)
_QUALIFIED_NAME = re.compile(r"[A-Z]\w*(?:\.[A-Z#]\w*)+")


def _plugin(md: MarkdownIt) -> None:
    add_block_rule(md, docfx_layout, "[")


def docfx_layout(state: State, line: int, _end: int, silent: bool) -> bool:
    match = state.match(_LAYOUT, line)
    if match and not silent:
        state.line = line + 1
    return bool(match)


def _finish(nodes: list[Node], page: Context) -> list[Node]:
    file = page.file
    assert file is not None
    rewrite_inlines(nodes, lambda part: _resolved(part, file))
    for at, node in enumerate(nodes):
        if isinstance(node, Heading) and "xref:" in node.source:
            title = inline_text(_resolved(re.sub(r"xref:\S+", r"<\g<0>>", node.title), file))
            nodes[at] = replace(node, title=title.replace("`", ""))
    return nodes


def _resolved(part: str | Link | Anchor, file: SourceFile) -> Inline:
    if isinstance(part, Link) and part.target.startswith("xref:"):
        return [_reference(part.target[5:], "" if part.text.startswith("xref:") else part.text, file)]
    if not isinstance(part, str) or part.startswith("`"):
        return [part]
    content: Inline = []
    end = 0
    for match in _WRITTEN.finditer(part):
        uid = next(filter(None, match.groups()))
        # After a bare `@`, an unknown word is more likely somebody's name.
        if not match[3] or uid.partition("#")[0] in file.site.labels or _QUALIFIED_NAME.match(uid):
            content += (part[end : match.start()], _reference(uid, "", file))
            end = match.end()
    return [*content, part[end:]]


def _reference(written: str, text: str, file: SourceFile) -> Link:
    written, _, query = unquote(written).partition("?")
    uid, _, anchor = written.partition("#")
    text = text or parse_qs(query).get("text", [""])[0]
    if label := file.site.labels.get(uid):
        return Link(text or label.title, file.link_to(label.path) + (f"#{anchor}" if anchor else ""))
    # It names an object of an API, whose uid also counts type parameters and lists those of a method.
    names = re.sub(r"`+\d+|\*$|\(.*", "", written).split(".")
    shown = names if "fullName" in query else names[-2:] if "nameWithType" in query else names[-1:]
    return Link(text or code_span(".".join(shown)), reference_to(uid))


DOCFX = Flavour(_plugin, _finish)
