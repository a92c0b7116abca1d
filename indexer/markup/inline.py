"""Inline Markdown as the text that a reader sees. Code and emphasis stay; link targets and images go."""

import re
from collections.abc import MutableMapping
from typing import Any

from markdown_it import MarkdownIt
from markdown_it.token import Token

CODE_SPAN = (
    r"`(?<![\\`]`)(?P<ticks>`*+)"
    r"(?:[^`\n]|\n(?![ \t]*(?:\n|```|~~~))|(?<!`)(?!`(?P=ticks)(?!`))`++){1,2000}+"
    r"`(?P=ticks)(?!`)"
)

_PUNCTUATION = r"[!-/:-@\[-`{-~]"
_ESCAPE = re.compile(rf"\\({_PUNCTUATION}|(?=\n))")
_CODE_OR_ESCAPE = re.compile(rf"{CODE_SPAN}|\\(?P<escaped>{_PUNCTUATION}|(?=\n))")
_PLAIN_LINK = re.compile(r"\[(?<![\\!]\[)((?:[^\[\]\\<]|\\[^\[\]\n])*+)\]\(([^\s()<>\\&]++)\)")
_NEEDS_PARSER = re.compile(r"\[(?<!\\\[)|\\\\\[|&#?\w+;|<[\w.+-]+[:@]")

_KEEPING_EMPHASIS = MarkdownIt("commonmark", {"html": False}).disable("emphasis")
_PLAIN = MarkdownIt("commonmark")
for _parser in (_KEEPING_EMPHASIS, _PLAIN):
    # Targets are never rendered, so they need no escaping.
    _parser.normalizeLink = str  # type: ignore[method-assign,assignment]


def clean(source: str, env: MutableMapping[str, Any], links: list[str]) -> str:
    """`env` holds the page's link definitions. The targets that are met are added to `links`."""
    if "](" in source and "`" not in source:
        # Most links are plain, and the inline parser is the slowest part of a build.
        unlinked = _PLAIN_LINK.sub(r"\1", source)
        if not _NEEDS_PARSER.search(unlinked):
            links += (target for _, target in _PLAIN_LINK.findall(source))
            source = unlinked
    if not (_NEEDS_PARSER.search(source) and any(closer in source for closer in "];>")):
        if "\\" not in source:
            return source
        if "`" not in source:
            return "".join(_ESCAPE.split(source))
        return _CODE_OR_ESCAPE.sub(lambda match: match[0] if match[0][0] == "`" else match["escaped"], source)
    text = []
    for token in _parse(_KEEPING_EMPHASIS, source, env):
        if token.type == "link_open":
            links.append(str(token.attrs["href"]))
        elif token.type == "code_inline":
            padding = " " if "`" in token.content else ""
            text.append(f"{token.markup}{padding}{token.content}{padding}{token.markup}")
        elif token.type != "image":
            text.append(" " if token.type.endswith("break") else token.content)
    return "".join(text)


def plain(source: str, env: MutableMapping[str, Any]) -> str:
    """The text alone, as in a rendered heading, with the spaces that surround a dropped tag."""
    if not re.search(r"[`*_\[<&\\]", source):
        return source
    tokens = _parse(_PLAIN, source, env)
    return "".join(token.content for token in tokens if token.type in ("text", "text_special", "code_inline"))


def _parse(parser: MarkdownIt, source: str, env: MutableMapping[str, Any]) -> list[Token]:
    return parser.inline.parse(source, parser, env, [])
