"""MDC, the Markdown of Nuxt Content: `::name{props}` blocks with slots, and `:name[text]{props}` phrases."""

import re
from contextlib import suppress
from pathlib import Path

from markdown_it import MarkdownIt
from markdown_it.rules_inline import StateInline

from indexer.data.loading import load_yaml
from indexer.data.values import as_map, as_text
from indexer.document.nodes import rewrite_inlines
from indexer.document.tree import Node
from indexer.markup.dialects.spans import bracketed_span
from indexer.markup.markdown.document import Flavour
from indexer.markup.markdown.rules import add_block_rule, context, emit_inline, emit_tag, inline_of
from indexer.markup.markdown.state import Context, State
from indexer.markup.markdown.tags import Syntax, Tag, attributes
from indexer.markup.markdown.templates import front_matter_value
from search.errors import InputError

_NAMED = r"""([A-Za-z][\w-]*+)(?:\[([^\[\]]*+)\])?(?:\{((?:"[^"]*+"|'[^']*+'|[^{}])*+)\})?"""
_BLOCK = re.compile(rf"(:++) ?(?:{_NAMED})?[ \t]*")
_PHRASE = re.compile(rf"(?<![\w:]):(?=[\w-]+[\[{{]){_NAMED}")
_SLOT = re.compile(r"#[A-Za-z][\w-]*(?:\{.*\})?[ \t]*")
_VALUE = re.compile(r"\{\{ *\$doc\.([\w.]+)(?: *\|\| *'([^']*)')? *\}\}")
_LINE_BREAK = re.compile(r"(?<!\S):br(?!\S)")
_PROPERTIES = {"---": "---", "```yaml [props]": "```"}
_OPEN = "mdc"


def _plugin(md: MarkdownIt) -> None:
    add_block_rule(md, mdc_component, ":")
    add_block_rule(md, mdc_slot, "#")
    md.inline.ruler.after("text", "mdc_phrase", mdc_phrase)
    md.inline.ruler.before("link", "bracketed_span", bracketed_span)


def mdc_component(state: State, line: int, end: int, silent: bool) -> bool:
    """With one colon it has no content. Colons alone close the innermost that has as many."""
    match = state.match(_BLOCK, line)
    if not match or match[0].strip() == ":" or (match[1] == ":" and match[0][1] == " "):
        return False
    if silent:
        return True
    colons, name = match[1], match[2]
    opened: list[tuple[str, str]] = state.env.setdefault(_OPEN, [])
    state.line = line + 1
    if name:
        tag = _tag(name, match[3], match[4], is_empty=colons == ":")
        if not tag.is_empty:
            tag.attributes |= _properties(state, end)
            opened.append((colons, tag.name))
        emit_tag(state, tag)
        return True
    depth = max((at for at, each in enumerate(opened) if each[0] == colons), default=len(opened) - 1)
    while len(opened) > max(depth, 0):
        emit_tag(state, Tag(Syntax.ELEMENT, opened.pop()[1], closes=True))
    return True


def _tag(name: str, text: str | None, written: str | None, *, is_empty: bool) -> Tag:
    """A component is the element of its name in Pascal case. A bound property holds code, and no text."""
    values = {key: value for key, value in attributes(written or "").items() if key[0] not in ":.#@"}
    element = "".join(each.capitalize() for each in name.removeprefix("prose-").split("-"))
    return Tag(Syntax.ELEMENT, element, {"title": text, **values} if text else values, is_empty=is_empty)


def _properties(state: State, end: int) -> dict[str, str]:
    """The YAML that may open a component."""
    first = state.line
    closer = _PROPERTIES.get(state.text(first).rstrip()) if first < end else None
    last = next((at for at in range(first + 1, end) if state.text(at).rstrip() == closer), 0) if closer else 0
    if not last:
        return {}
    state.line = last + 1
    with suppress(InputError):
        values = as_map(load_yaml(state.code(first + 1, last, state.sCount[first]), Path()))
        return {key.lower(): "true" if each is True else as_text(each) for key, each in values.items()}
    state.context.warn("a component's properties are not valid YAML; left out.", first)
    return {}


def mdc_slot(state: State, line: int, _end: int, silent: bool) -> bool:
    is_slot = bool(state.env.get(_OPEN) and state.match(_SLOT, line))
    if is_slot and not silent:
        state.line = line + 1
    return is_slot


def mdc_phrase(state: StateInline, silent: bool) -> bool:
    where = state.src, state.pos, state.posMax
    if match := _VALUE.match(*where):
        if not silent:
            emit_inline(state, front_matter_value(context(state), match[1]) or match[2] or "")
    elif (match := _PHRASE.match(*where)) and not silent:
        tag = _tag(match[1], None, match[3], is_empty=True)
        if text := match[2] or tag.get("value"):
            emit_inline(state, *inline_of(state, text))
        else:
            state.push("tag", "", 0).meta["tag"] = tag
    if match:
        state.pos = match.end()
    return bool(match)


def _finish(nodes: list[Node], _page: Context) -> list[Node]:
    """Text with no bracket never reaches the inline rules, and `:br` has none."""
    rewrite_inlines(
        nodes,
        lambda part: [_LINE_BREAK.sub(" ", part) if isinstance(part, str) and part[:1] != "`" else part],
    )
    return nodes


MDC = Flavour(_plugin, _finish, has_indented_code=False)
