"""Inline Markdown as the text that a reader sees. Code and emphasis stay; images and other markup go."""

import re

from markdown_it import MarkdownIt
from markdown_it.token import Token

from indexer.document.nodes import inline_text
from indexer.document.pieces import one_line
from indexer.document.tree import Anchor, Heading, Inline, Link, Node
from indexer.markup.markdown.phrases import Parts, Phrase, without_tags
from indexer.markup.markdown.state import Context

_LONGEST_HEADING = 2000
_ESCAPE = re.compile(r"\\([!-/:-@\[-`{-~]|(?=\n))")
_MAY_BE_MARKUP = re.compile(r"[\[<{&`\\]")
_SIMPLE_CODE = r"`(?<![\\`]`)[^`]++`(?!`)"
_SIMPLE_TARGET = r"[^\s()<>{\\&`]++"
# Code, a link, an image, an anchor or a line break. `re` skips ahead several times faster when each branch
# opens with a plain character.
_SIMPLE = re.compile(
    rf"{_SIMPLE_CODE}"
    rf"|\[(?<![\\!]\[)((?:[^\[\]\\<{{&`^]|\\[^\[\]\n`\\])++|{_SIMPLE_CODE})\]\(({_SIMPLE_TARGET})\)"
    rf"|!(?<!\\!)\[(?:[^\[\]\\<{{`^]|\\[^\n`\\])*+\]\({_SIMPLE_TARGET}\)"
    r"""|<(?<!\\<)(?:a (?:name|id)="([^"\s&]++)"></a>|br ?/?>)"""
)
_NEEDS_PARSER = re.compile(r"\[(?<!\\.)|\{(?<!\\.)|`(?<!\\.)|<(?<!\\<)\S|<\Z|\\\\(?:[\[<{`]|\Z)|&#?\w+;")
# An underscore inside a word opens none.
_HAS_EMPHASIS = re.compile(r"[*_`](?<!\\.)(?!(?<=[^\W_]_)[^\W_])|\\\\")
_HEADING_ATTRIBUTES = re.compile(r"\{(?<![\\{]\{)(?::? *(?:[#.]|[\w-]+=)[^{}]*|/\*[^{}]*\*/)\}$")


def read_inline(source: str, context: Context) -> Inline:
    quick = short_cut(source)
    return without_tags(parsed_parts(source, context)) if quick is None else quick


def parsed_parts(source: str, context: Context) -> Parts:
    return Phrase(_tokens(source, context.parser, context), context).parts()


def short_cut(source: str) -> Inline | None:
    """The inline parser is the slowest part of a build, and most text has only the simplest markup."""
    if not _MAY_BE_MARKUP.search(source):
        return [source] if source else []
    content: Inline = []
    position = 0
    for match in _SIMPLE.finditer(source):
        text = source[position : match.start()]
        if _NEEDS_PARSER.search(text):
            return None
        content += (_unescaped(text), _simple_part(match))
        position = match.end()
    text = source[position:]
    if _NEEDS_PARSER.search(text) and any(closer in text for closer in "];>}`"):
        return None
    content.append(_unescaped(text))
    return content


def _simple_part(match: re.Match[str]) -> str | Link | Anchor:
    label, target, anchor = match.groups()
    if target:
        return Link(label if label.startswith("`") else _unescaped(label), target)
    if anchor:
        return Anchor(anchor)
    if match[0].startswith("!"):
        return ""
    return match[0] if match[0].startswith("`") else " "


def read_heading(level: int, source: str, context: Context, inclusion: int = 0) -> list[Node]:
    """The heading, after the anchors that are written inside it."""
    source = source[:_LONGEST_HEADING]
    attributes = match[0] if source.endswith("}") and (match := _HEADING_ATTRIBUTES.search(source)) else ""
    words = source.removesuffix(attributes)
    content = None if _HAS_EMPHASIS.search(words) else short_cut(words)
    if content is None:
        tokens = _tokens(words, context.heading_parser, context)
        content = without_tags(Phrase(tokens, context, is_title=True).parts())
        # To a generator, a placeholder in angle brackets is a tag like any other.
        untagged = [token for token in tokens if token.type != "tag"]
        rendered = inline_text(without_tags(Phrase(untagged, context, is_title=True).parts()))
    else:
        rendered = inline_text(content)
    anchors = [part for part in reversed(content) if isinstance(part, Anchor)]
    title = one_line(inline_text(content))
    return [*anchors, Heading(level, source, rendered + attributes, title, inclusion=inclusion)]


def _tokens(source: str, parser: MarkdownIt, context: Context) -> list[Token]:
    return parser.inline.parse(source, parser, context.env, [])


def _unescaped(text: str) -> str:
    return "".join(_ESCAPE.split(text)) if "\\" in text else text
