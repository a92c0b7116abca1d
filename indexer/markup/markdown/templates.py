"""What prints a value: `{{ expression }}` and `{{< ref >}}`, in text and in links."""

import re
from typing import Any

from markdown_it import MarkdownIt
from markdown_it.common.utils import normalizeReference
from markdown_it.rules_inline import StateInline

from indexer.markup.markdown.rules import add_block_rule, context, emit_inline
from indexer.markup.markdown.state import Context, State
from indexer.markup.markdown.tags import Syntax, tag_at

PRINTING_SHORTCODES = ("ref", "relref", "glossary_tooltip")

_EXPRESSION = re.compile(r"\{\{(?![<%])([^{}\n]{1,400})\}\}")
_SETTING = re.compile(r"\s*(?:\$frontmatter|\$page\.frontmatter|page\.meta|page|\.Params)?\.?([\w.]+)\s*")
_SHOWN_SHORTCODE = re.compile(r"(\{\{[<%])/\*([^{}]{1,400}?)\*/([%>]\}\})")
_COMMENT = re.compile(r"\{#\s[^{}]{0,2000}?#\}")
_TEMPLATE = r"\{\{[^{}]{1,400}+\}\}|\{%[^{}]{1,400}+\}"
_TARGET = rf"<?([^\s(){{}}<>]*+(?:(?:{_TEMPLATE})[^\s(){{}}<>]*+){{1,8}}+)>?"
_LINK = re.compile(rf"""(!?)\[([^\[\]]{{0,400}}+)\]\(\s*{_TARGET}(?:\s+"[^"]*")?\s*\)""")
_DEFINITION = re.compile(rf"\[([^\[\]^]{{1,400}})\]:\s*{_TARGET}[ \t]*(?=\n)")


def templates_plugin(md: MarkdownIt) -> None:
    add_block_rule(md, templated_definition, "[", interrupts=False)
    md.inline.ruler.before("link", "templated_link", templated_link)
    md.inline.ruler.push("printed_value", printed_value)


def front_matter_value(page: Context, path: str) -> str:
    value: Any = page.front
    for depth, key in enumerate(path.split(".")):
        value = value.get(key if depth else key.lower()) if isinstance(value, dict) else None
    return str(value) if isinstance(value, str | int | float) else ""


def printed_value(state: StateInline, silent: bool) -> bool:
    if state.src[state.pos] != "{":
        return False
    page, where = context(state), (state.src, state.pos, state.posMax)
    if shown := _SHOWN_SHORTCODE.match(*where):
        source, text = shown[0], "".join(shown.groups())
    elif (tag := tag_at(*where)) and tag.syntax is Syntax.SHORTCODE and tag.name in PRINTING_SHORTCODES:
        source, text = tag.source, _printed(tag.source, page)
    elif page.generator.runs_templates and (hidden := _COMMENT.match(*where)):
        source, text = hidden[0], ""
    elif page.generator.runs_templates and (expression := _EXPRESSION.match(*where)):
        source, text = expression[0], "" if page.is_in_raw else _printed(expression[0], page)
        if not (text or silent):
            state.push("expression", "", 0).content = source
    else:
        return False
    if not silent:
        emit_inline(state, text)
    state.pos += len(source)
    return True


def templated_link(state: StateInline, silent: bool) -> bool:
    """The spaces inside the braces would keep it from being a link."""
    if state.src[state.pos] not in "![" or not (match := _LINK.match(state.src, state.pos, state.posMax)):
        return False
    if not (silent or match[1]):
        state.push("link_open", "a", 1).attrs["href"] = _target(match[3], context(state))
        end, state.pos, state.posMax = state.posMax, match.start(2), match.end(2)
        state.md.inline.tokenize(state)
        state.posMax = end
        state.push("link_close", "a", -1)
    state.pos = match.end()
    return True


def templated_definition(state: State, line: int, end: int, _silent: bool) -> bool:
    match = _DEFINITION.match(state.src, state.start(line), state.eMarks[end - 1] + 1)
    if match:
        definition = {"href": _target(match[2], state.context), "title": ""}
        state.env.setdefault("references", {}).setdefault(normalizeReference(match[1]), definition)
        state.resume_at(match.end(), line)
    return bool(match)


def _target(written: str, page: Context) -> str:
    """Empty where only the generator knows a part of it."""
    target = re.sub(_TEMPLATE, lambda match: _printed(match[0], page) or "\0", written)
    return "" if "\0" in target else target


def _printed(source: str, page: Context) -> str:
    if tag := tag_at(source, 0, len(source)):
        return tag.get("text", "term_id", "path", "") if tag.name in (*PRINTING_SHORTCODES, "link") else ""
    setting = _SETTING.fullmatch(source[2:-2])
    return front_matter_value(page, setting[1]) if setting else ""
