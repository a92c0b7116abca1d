"""Raw HTML, components and shortcodes: the rules that find their tags, and comments."""

import re
import textwrap

from markdown_it import MarkdownIt
from markdown_it.rules_inline import StateInline

from indexer.document.nodes import inlines, walk
from indexer.document.tree import Code, Node
from indexer.markup.html import html_nodes
from indexer.markup.markdown import components
from indexer.markup.markdown.components import Kind
from indexer.markup.markdown.phrases import NEED_NO_CLOSING, is_component_statement
from indexer.markup.markdown.rules import add_block_rule, emit, emit_tag, inline_of
from indexer.markup.markdown.state import State
from indexer.markup.markdown.tags import HTML_PHRASES, Syntax, Tag, tag_at
from indexer.markup.markdown.templates import PRINTING_SHORTCODES

_COMMENT_ENDS = {"<!--": "-->", "{/*": r"\*/\s*\}"}
_DECLARATION = re.compile(r"(?:<\?[\w-]+\s[^<>]{0,400}\?>|<!(?i:doctype) [^<>]*>)[ \t]*")
_INLINE_COMMENT = re.compile(
    r"<!--(?:[^<-]++|-(?!->)|<(?!!--))*+-->|\{/\*(?:[^*{]++|\*(?!/)|\{(?!/\*))*+\*/\s*\}"
)
_SUMMARY = re.compile(r"<summary\b.*</summary>[ \t]*")
_FENCE_LINE = r"\n[ \t>]*+(?:```|~~~)"
_MAY_BE_MARKDOWN = re.compile(r"\]\(|\]\[|\\\W|\{[{%]")
_CODE_TAGS = ("{{highlight", "{%highlight", "{%codeblock")
# No tag that is worth a rule is followed by more than this on its line.
_LOOK_AHEAD = 2000


def elements_plugin(md: MarkdownIt) -> None:
    add_block_rule(md, comment, "<{")
    add_block_rule(md, summary, "<")
    add_block_rule(md, block_tag, "<{")
    md.inline.ruler.push("tag", inline_tag)


def comment(state: State, line: int, end: int, silent: bool) -> bool:
    start = state.start(line)
    opener = next((each for each in _COMMENT_ENDS if state.src.startswith(each, start)), None)
    match = state.search(_COMMENT_ENDS[opener], start + 2) if opener else state.match(_DECLARATION, line)
    if not match or match.end() > state.eMarks[end - 1]:
        return False
    if silent:
        # One that ends on its own line is left to the paragraph, whose sentence may go on after it.
        return not opener or match.end() > state.eMarks[line] or _ends_block(state, line + 1)
    state.resume_at(match.end(), line)
    return True


def _ends_block(state: State, line: int) -> bool:
    return state.isEmpty(line) or not state.src[state.start(line)].isalpha()


def summary(state: State, line: int, _end: int, silent: bool) -> bool:
    """What `<details>` holds begins after it, and may be indented further than it is."""
    match = state.match(_SUMMARY, line)
    if match and not silent:
        state.push("inline", "", 0).content = match[0]
        state.line = line + 1
        state.open_margin()
    return bool(match)


def block_tag(state: State, line: int, end: int, silent: bool) -> bool:
    found = state.tag(line, end)
    if found is None:
        return False
    tag, after = found
    if closer := _whole_element_end(state, tag, after, end):
        if not silent:
            emit(state, *_whole_element(state, tag, state.through(closer.end(), line), closer[0]))
            state.resume_at(closer.end(), line)
        return True
    if not _is_own_block(state, tag, after, interrupts=silent):
        return False
    if not silent:
        state.resume_at(after, line)
        emit_tag(state, tag)
    return True


def _rest_of_line(state: State, position: int) -> str:
    return state.src[position : position + _LOOK_AHEAD].partition("\n")[0].strip()


def _is_own_block(state: State, tag: Tag, after: int, *, interrupts: bool) -> bool:
    """Whether a tag that starts a line stands apart. Otherwise it is part of a paragraph."""
    if _is_text(state, tag):
        return False
    rest = _rest_of_line(state, after)
    is_closed = tag.key in state.closed_anywhere
    if tag.html_name in HTML_PHRASES:
        return not rest and _wraps_lines(state, tag)
    if tag.closes:
        return state.open_tags[tag.key] > 0 or (components.is_block(tag) and not rest)
    if _looks_like_placeholder(tag, is_closed):
        return tag.name in NEED_NO_CLOSING
    if components.is_block(tag):
        return not _is_subject_of_sentence(tag, rest, state.src[after : after + 1])
    return _component_stands_apart(tag, rest, is_closed, interrupts)


def _is_text(state: State, tag: Tag) -> bool:
    """A statement that nothing runs is shown as it is, and some shortcodes print words of a sentence."""
    if tag.syntax is Syntax.STATEMENT:
        return not (state.context.generator.runs_templates or is_component_statement(tag))
    return tag.syntax is Syntax.SHORTCODE and tag.name in PRINTING_SHORTCODES


def _wraps_lines(state: State, tag: Tag) -> bool:
    """A formatter ends a long tag with `>` on a line of its own, which would start a quotation."""
    return state.open_tags[tag.key] > 0 if tag.closes else "\n" in tag.source


def _looks_like_placeholder(tag: Tag, is_closed: bool) -> bool:
    """A placeholder such as `<name>` gives no attribute a value, and is never closed."""
    return tag.syntax is Syntax.ELEMENT and not (is_closed or tag.is_empty or "=" in tag.source)


def _is_subject_of_sentence(tag: Tag, rest: str, next_character: str) -> bool:
    """A line such as "<div> groups things" names the tag."""
    return not tag.attributes and next_character == " " and rest[:1].islower()


def _component_stands_apart(tag: Tag, rest: str, is_closed: bool, interrupts: bool) -> bool:
    """An unknown component may be a word of a sentence, so it takes more for one to interrupt a paragraph."""
    if not rest:
        return is_closed or not interrupts or tag.syntax is not Syntax.SHORTCODE
    if tag.is_empty or not is_closed:
        return not interrupts and rest.startswith("<") and rest.endswith("/>")
    return _wraps_block(tag, rest, interrupts)


def _wraps_block(tag: Tag, rest: str, interrupts: bool) -> bool:
    """With its content on the same line, a component is a phrase unless it has a label or closes later."""
    if not tag.attributes and rest[0] not in "<{":
        return False
    has_label = bool(components.label_of(tag))
    if not re.search(rf"/\s*{re.escape(tag.name)}\b", rest):
        return has_label or not interrupts
    return has_label and rest.endswith((f"</{tag.name}>", "}}"))


def _whole_element_end(state: State, tag: Tag, after: int, end: int) -> re.Match[str] | None:
    """The closing tag of an element whose content is no Markdown."""
    is_read_whole = tag.html_name in ("table", "pre") or components.kind_of(tag) is Kind.WORDLESS
    if tag.closes or tag.is_empty or not (is_read_whole or tag.key in _CODE_TAGS):
        return None
    name = re.escape(tag.name)
    if tag.syntax is not Syntax.ELEMENT:
        closer = state.search(rf"\{{\{{?[<%]-?\s*(?:/\s*|end){name}\s*-?[%>]\}}\}}?", after)
    elif not tag.attributes and re.match(r" \w|[,.]", state.src[after : after + 2]) and tag.name != "pre":
        return None  # The sentence is about the element, so no element starts here.
    else:
        closer = state.search(rf"(?i)</(?<!`</){name}\s*>", after)
        fence = state.search(_FENCE_LINE, after)
        if closer and fence and fence.start() < closer.start():
            return None
    return closer if closer and closer.end() <= state.eMarks[end - 1] else None


def _whole_element(state: State, tag: Tag, source: str, closer: str) -> list[Node]:
    if tag.key in _CODE_TAGS:
        code = source.lstrip().removeprefix(tag.source).removesuffix(closer)
        return [Code(textwrap.dedent(code).strip("\n"), tag.get("", "lang"))]
    if tag.name == "script" and state.context.generator.runs_templates:
        state.context.fills_expressions = True
    if components.kind_of(tag) is Kind.WORDLESS:
        return []
    nodes = html_nodes(source)
    # Authors go on writing Markdown in the cells, so their text is read again.
    for content in (content for node in walk(nodes) for content in inlines(node)):
        parts, content[:] = list(content), []
        for part in parts:
            content += (
                inline_of(state, part) if isinstance(part, str) and _MAY_BE_MARKDOWN.search(part) else [part]
            )
    return nodes


def inline_tag(state: StateInline, silent: bool) -> bool:
    if state.src[state.pos] not in "<{":
        return False
    if hidden := _INLINE_COMMENT.match(state.src, state.pos, state.posMax):
        state.pos = hidden.end()
        return True
    tag = tag_at(state.src, state.pos, state.posMax)
    if tag is None:
        return False
    if not silent:
        state.push("tag", "", 0).meta["tag"] = tag
    state.pos += len(tag.source)
    return True
