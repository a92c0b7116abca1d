"""A JSDoc comment as the document tree. Its prose is Markdown."""

import re
from collections.abc import Iterator
from textwrap import dedent, indent

from indexer.code.objects import deprecation, item, listed
from indexer.code.package import Markup
from indexer.document.nodes import code_span
from indexer.document.tree import Code, Labelled, Node

_MARGIN = re.compile(r"^[ \t]*\*(?!\*\S) ?", re.MULTILINE)
_TAG = re.compile(
    r"```.*?```|`[^`\n]*`|(?:^[ \t]*|(?<= )(?=@(?:default|deprecated|param|returns)\b))@([a-zA-Z]+)(?=\s|$)",
    re.MULTILINE | re.DOTALL,
)
_LINK = re.compile(r"\{@link(?:code|plain)?\s+([^\s|}]+)\s*\|?\s*([^}]*)\}")
_PARAMETER = re.compile(
    r"(?:\{.*?\}\s+)?\[?([\w$.]+)(?:=((?:\[[^\]]*\]|[^\]])*))?\]?\s*(?:[-–:]\s+)?(.*)", re.DOTALL
)
# Markdown would run together the lines of a sample that is indented by less than four spaces.
_SHALLOW_SAMPLE = re.compile(r"(?<=:\n\n) {2,3}[A-Za-z_$/].*(?:\n+ {2}.*)*")
_HIDDEN = re.compile(r"(?:^|[\s*])@(?:internal|private|hidden|ignore)\b")
_PROSE = ("", "description", "desc", "summary", "remarks", "classdesc")
_UNSHOWN = frozenset(
    {"public", "name", "category", "group", "module", "type", "template", "function", "class", "memberof"}
    | {"static", "readonly", "override", "license", "author", "api", "constructor", "typeParam", "inheritDoc"}
)
_LABELS = {"return": "Returns", "defaultValue": "Default"}


def is_hidden(comment: str) -> bool:
    return bool(_HIDDEN.search(comment))


def is_deprecated(comment: str) -> bool:
    return any(name == "deprecated" for name, _ in _tags(comment))


def comment_nodes(comment: str, markup: Markup) -> list[Node]:
    """What decides whether and how to use it comes first: its deprecation, its text and its default."""
    tags = list(_tags(comment))
    nodes: list[Node] = [deprecation(_prose(text, markup)) for name, text in tags if name == "deprecated"]
    nodes += (node for name, text in tags if name in _PROSE for node in _prose(text, markup))
    nodes += listed(
        "Parameters", filter(None, (_parameter(text, markup) for name, text in tags if name == "param"))
    )
    others = [each for each in tags if each[0] not in (*_PROSE, *_UNSHOWN, "deprecated", "param")]
    for name, text in sorted(others, key=lambda each: not each[0].startswith("default")):
        nodes.append(Labelled([_LABELS.get(name, name.capitalize())], _tag_nodes(name, text, markup)))
    return nodes


def _tags(comment: str) -> Iterator[tuple[str, str]]:
    """Each tag with its text. The text before the first has an empty name."""
    text = _MARGIN.sub("", comment.removeprefix("/**").removesuffix("*/"))
    name, start = "", 0
    for found in _TAG.finditer(text):
        if found[1]:
            yield name, text[start : found.start()]
            name, start = found[1], found.end()
    yield name, text[start:]


def _prose(text: str, markup: Markup) -> list[Node]:
    def shown(link: re.Match[str]) -> str:
        return link[2].strip() or (link[1] if "://" in link[1] else code_span(link[1]))

    if "```" not in text:
        text = _SHALLOW_SAMPLE.sub(lambda found: indent(dedent(found[0]), "    "), text)
    return markup.markdown(_LINK.sub(shown, text.strip())) if text.strip() else []


def _parameter(text: str, markup: Markup) -> list[Node]:
    found = _PARAMETER.match(text.strip())
    if found is None or not (found[2] or found[3].strip()):
        return []
    return item(found[1], f"default {code_span(found[2])}" if found[2] else "", _prose(found[3], markup))


def _tag_nodes(name: str, text: str, markup: Markup) -> list[Node]:
    if name == "example" and "```" not in text:
        return [Code(dedent(text.lstrip(" ")).strip("\n "), "ts")]
    if name.startswith("default") and "`" not in text and "\n" not in text.strip():
        return _prose(code_span(text.strip()), markup)
    if name.startswith("return"):
        text = re.sub(r"^\s*\{[^@].*?\}(?:\s+-)?(?=\s|$)", "", text)
    return _prose(text, markup)
