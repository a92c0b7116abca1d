"""The JavaScript in MDX: imports, exports, fragments, and expressions whose value is plain to see."""

import re

from markdown_it import MarkdownIt
from markdown_it.rules_inline import StateInline

from indexer.markup.markdown.include_forms import Include
from indexer.markup.markdown.includes import include, includer
from indexer.markup.markdown.rules import add_block_rule, context, emit_inline
from indexer.markup.markdown.state import State
from indexer.markup.markdown.templates import front_matter_value

_IMPORT = re.compile(
    r"""import[ \t](?:([\w\s{},*$]{1,600}?)\s*from[ \t]*)?["']([^"'\n]+)["'];?[ \t]*(?://.*)?(?=\n)"""
)
# The attribute in which each of these names its file.
_INCLUDING = {"Snippet": "file", "Markdown": "src", "Code": "src"}
_EXPORT = re.compile(r"export[ \t]+(?:const|let|var|function|async|class|default|\{|\*)")
# An export runs to a blank line that no indented line or closing bracket follows.
_EXPORT_END = r"\n[ \t]*\n(?=[^\s})\]])|\n\Z"
_EXPRESSION = re.compile(
    r"""</?>|\{\s*(?:"([^"\n]{0,400}+)"|'([^'\n]{0,400}+)'|`([^`$]{0,4000}+)`|front[mM]atter\.([\w.]+))\s*\}"""
)


def mdx_plugin(md: MarkdownIt) -> None:
    add_block_rule(md, module_statement, "ie", interrupts=False)
    add_block_rule(md, partial, "<")
    md.inline.ruler.push("jsx_expression", jsx_expression)


def module_statement(state: State, line: int, end: int, _silent: bool) -> bool:
    if state.sCount[line]:
        return False
    start, is_mdx = state.start(line), state.context.is_mdx
    if (match := _IMPORT.match(state.src, start, state.eMarks[end - 1] + 1)) and (match[1] or is_mdx):
        if match[2].endswith((".md", ".mdx")) and (name := re.match(r"[\s{]*(\w+)", match[1] or "")):
            includer(state).imports[name[1]] = match[2]
        state.resume_at(match.end(), line)
        return True
    if is_mdx and _EXPORT.match(state.src, start) and (last := state.search(_EXPORT_END, start)):
        state.resume_at(min(last.start(), state.eMarks[end - 1]), line)
        return True
    return False


def partial(state: State, line: int, end: int, silent: bool) -> bool:
    """An imported page that is used as a component, or a tag that names a file: `<Snippet>`, `<Markdown>`."""
    imports, start = includer(state).imports, state.start(line)
    if not (imports or state.src.startswith(("<Snippet", "<Markdown", "<Code "), start)):
        return False
    found = state.tag(line, end)
    if found is None or found[0].closes:
        return False
    tag, after = found
    target = imports.get(tag.name) or (tag.get(_INCLUDING[tag.name]) if tag.name in _INCLUDING else "")
    target = "" if "://" in target else target
    if not target or silent:
        return bool(target)
    before = len(state.tokens)
    include(
        state, Include(target, is_code=tag.name == "Code", properties=tuple(tag.attributes.items())), line
    )
    if len(state.tokens) == before:
        return False  # the file only defines a component, which is then read like any other
    state.context.opened[tag.key] += not tag.is_empty
    state.resume_at(after, line)
    return True


def jsx_expression(state: StateInline, silent: bool) -> bool:
    if state.src[state.pos] not in "<{" or not context(state).is_mdx:
        return False
    match = _EXPRESSION.match(state.src, state.pos, state.posMax)
    if match:
        if not silent:
            literal = match[1] or match[2] or match[3] or ""
            emit_inline(state, front_matter_value(context(state), match[4]) if match[4] else literal)
        state.pos = match.end()
    return bool(match)
