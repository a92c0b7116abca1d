"""The tokens of one paragraph as the parts of its text. Here a tag is told from a placeholder."""

import re
from collections import defaultdict
from collections.abc import Sequence

from markdown_it.token import Token

from indexer.document.nodes import inline_text
from indexer.document.tree import Anchor, Inline, Link
from indexer.markup.markdown import components
from indexer.markup.markdown.components import Kind
from indexer.markup.markdown.state import Context
from indexer.markup.markdown.tags import HTML_BLOCKS, HTML_PHRASES, HTML_VOIDS, Syntax, Tag

# A tag among them opens or closes a wrapper, which may reach beyond the paragraph.
Parts = list[str | Link | Anchor | Tag]

NEED_NO_CLOSING = ("p", "li", "hr")
_CODE_ELEMENTS = ("code", "kbd", "samp", "tt")
_TAG = re.compile(r"</?\w*>")
# GitBook and Markdoc write their components as statements.
_COMPONENT_STATEMENTS = re.compile(
    r"code|content-ref|embed|step|raw|file|prompt|columns?|updates?|(?:openapi|swagger|api-method|page-ref)[\w-]*"
)


def linked(content: Inline, target: str) -> Inline:
    if not target:
        return content
    inner = [part for part in content if isinstance(part, Anchor)]
    return [*inner, Link(inline_text(content), target)]


def is_markup(tag: Tag, context: Context, *, is_at_edge: bool = True) -> bool:
    """For a tag that has no partner in its paragraph. Placeholders, types and tags named in prose are text.

    At an edge, it has the end of a line or another tag on one side.
    """
    if tag.syntax is Syntax.STATEMENT:
        return _is_run_as_statement(tag, context, is_at_edge)
    if tag.syntax is Syntax.SHORTCODE:
        return _is_run_as_shortcode(tag, context, is_at_edge)
    if tag.syntax is not Syntax.ELEMENT or tag.is_empty or _is_never_a_placeholder(tag):
        return True
    if tag.closes:
        return _ends_element(tag, context, is_at_edge)
    return _is_item_of_open_list(tag, context) or (is_at_edge and _starts_element(tag, context))


def _is_run_as_statement(tag: Tag, context: Context, is_at_edge: bool) -> bool:
    """A site without templates shows statements as they are, and so does any site inside `raw`."""
    if tag.name == "raw":
        return context.generator.runs_templates or (is_at_edge and tag.key in context.closed)
    is_component = is_at_edge and is_component_statement(tag)
    return not context.is_in_raw and (context.generator.runs_templates or is_component)


def _is_run_as_shortcode(tag: Tag, context: Context, is_at_edge: bool) -> bool:
    """On a site without templates, a bare shortcode inside a sentence is being talked about."""
    is_bare = tag.key not in context.closed and not components.label_of(tag)
    return context.generator.runs_templates or is_at_edge or not is_bare


def _is_never_a_placeholder(tag: Tag) -> bool:
    """Nobody writes a line break, or a phrase's element with attributes, to stand for a value."""
    return tag.html_name in ("br", "wbr") or (bool(tag.attributes) and tag.html_name in HTML_PHRASES)


def _ends_element(tag: Tag, context: Context, is_at_edge: bool) -> bool:
    """A browser drops a stray closing tag of HTML, but one inside a sentence is being talked about."""
    is_html = tag.html_name in HTML_BLOCKS or tag.html_name in HTML_PHRASES
    return context.opened[tag.key] > 0 or (is_at_edge and is_html)


def _is_item_of_open_list(tag: Tag, context: Context) -> bool:
    """HTML lets an item go unclosed, so a whole list may run on in one line."""
    return tag.html_name == "li" and bool(context.opened["<ul"] or context.opened["<ol"])


def _starts_element(tag: Tag, context: Context) -> bool:
    """A placeholder such as `<name>` gives no attribute a value, and is never closed."""
    if components.kind_of(tag) is Kind.WORDLESS:
        return False
    name = tag.html_name
    has_values = "=" in tag.source and (name in HTML_BLOCKS or name in HTML_VOIDS or context.is_mdx)
    return has_values or name in NEED_NO_CLOSING or tag.key in context.closed


def is_component_statement(tag: Tag) -> bool:
    return bool(_COMPONENT_STATEMENTS.fullmatch(tag.name)) or components.is_block(tag)


def note_markup(tag: Tag, context: Context) -> None:
    """What a tag changes for the text after it."""
    if not tag.is_empty:
        context.opened[tag.key] = max(0, context.opened[tag.key] + (-1 if tag.closes else 1))
    if tag.syntax is Syntax.STATEMENT and tag.name == "raw":
        context.is_in_raw = not tag.closes
    elif tag.syntax is Syntax.STATEMENT:
        context.fills_expressions = True


class Phrase:
    def __init__(self, tokens: Sequence[Token], context: Context, *, is_title: bool = False) -> None:
        self._tokens = tokens
        self._context = context
        self._is_title = is_title
        self._parts: Parts = []
        self._partners = _partners(tokens)
        # For each open link or element, by its token: where its parts begin.
        self._starts: dict[int, int] = {}
        self._follows_markup = True

    def parts(self) -> Parts:
        link = 0
        for at, token in enumerate(self._tokens):
            match token.type:
                case "tag":
                    self._tag(at, token.meta["tag"])
                    continue
                case "softbreak" | "hardbreak":
                    self._parts.append(" ")
                case "code_inline":
                    self._parts.append(self._code(token.content, token.markup))
                case "link_open":
                    link, self._starts[at] = at, len(self._parts)
                case "link_close":
                    content = self._take(link)
                    self._parts += linked(content, str(self._tokens[link].attrs["href"]))
                case "parts":
                    self._parts += token.meta["parts"]
                case "expression":
                    is_filled = self._context.fills_expressions and not self._context.is_in_raw
                    self._parts.append("" if is_filled else token.content)
                case "footnote_ref":
                    self._parts.append("" if self._is_title else f"[{token.meta['label']}]")
                case "image":
                    pass
                case _:
                    self._parts.append(token.content)
            if token.content.strip() or token.type.endswith("break"):
                self._follows_markup = not token.content
        return self._parts

    def _tag(self, at: int, tag: Tag) -> None:
        partner = self._partners.get(at)
        if partner is not None and tag.closes and partner in self._starts:
            self._parts += self._element(self._tokens[partner].meta["tag"], self._take(partner))
        elif not self._is_markup(at, tag, partner):
            self._parts.append(tag.source)
            self._follows_markup = False
            return
        elif components.is_block(tag) or (partner is None and self._reaches_beyond(tag)):
            self._parts.append(tag)
        elif partner is not None and not tag.closes:
            self._starts[at] = len(self._parts)
        elif not tag.closes and not (self._is_title and not tag.html_name and components.label_of(tag)):
            self._parts += self._element(tag, [])
        note_markup(tag, self._context)
        self._follows_markup = True

    def _is_markup(self, at: int, tag: Tag, partner: int | None) -> bool:
        if partner is not None and tag.syntax is Syntax.ELEMENT:
            opener = self._tokens[min(at, partner)].meta["tag"]
            # A sentence such as "Between <head> and </head>" names the tags, so they stay as text.
            if opener.attributes or components.kind_of(opener) is not Kind.WORDLESS:
                return True
            return self._follows_markup and not tag.closes
        ends_line = at + 1 == len(self._tokens) or self._tokens[at + 1].type in ("softbreak", "tag")
        return is_markup(tag, self._context, is_at_edge=self._follows_markup or (tag.closes and ends_line))

    def _reaches_beyond(self, tag: Tag) -> bool:
        return not (tag.html_name or tag.is_empty) and tag.key in self._context.closed

    def _take(self, opener: int) -> Inline:
        start = self._starts.pop(opener)
        taken = self._parts[start:]
        del self._parts[start:]
        return without_tags(taken)

    def _element(self, tag: Tag, content: Inline) -> Inline:
        if components.kind_of(tag) is Kind.WORDLESS:
            return []
        name = tag.html_name
        anchors: Inline = [Anchor(anchor)] if (anchor := components.anchor_of(tag)) else []
        if name == "br":
            return [" "]
        if name in _CODE_ELEMENTS and (code := " ".join(inline_text(content).strip("` ").split())):
            targets = (part.target for part in content if isinstance(part, Link))
            content = linked([self._code(code, "``" if "`" in code else "`")], next(targets, ""))
        elif name == "sup" and re.fullmatch(r"[-−]?\w{1,3}", inline_text(content)) and self._ends_in_digit():
            if inline_text(content) not in ("st", "nd", "rd", "th", "e", "er"):
                content = ["^", *content]
        elif not name:
            label = _TAG.sub("", components.label_of(tag) or components.method_of(tag))
            content = [f"{label} " if label and content else label, *content]
            if stated := "; ".join(
                filter(None, [components.description_of(tag), *components.wording_of(tag)])
            ):
                content.append(f" ({stated})" if any(content) else stated)
        return [*anchors, *linked(content, components.target_of(tag))]

    def _ends_in_digit(self) -> bool:
        return bool(self._parts) and isinstance(last := self._parts[-1], str) and last[-1:].isdigit()

    def _code(self, code: str, ticks: str) -> str:
        padding = " " if "`" in code else ""
        return code if self._is_title else f"{ticks}{padding}{code}{padding}{ticks}"


def without_tags(parts: Parts) -> Inline:
    """For a cell, a label or a link, where no wrapper can open: each leaves a space, and its label."""
    content: Inline = []
    for part in parts:
        if not isinstance(part, Tag):
            content.append(part)
            continue
        label = components.label_of(part)
        if not (label or part.closes) and components.kind_of(part) is Kind.CALLOUT:
            label = components.callout_kind(part).capitalize()
        content.append(f" {label}: " if label else " ")
        if anchor := components.anchor_of(part):
            content.append(Anchor(anchor))
    return content


def _partners(tokens: Sequence[Token]) -> dict[int, int]:
    partners = {}
    waiting: defaultdict[str, list[int]] = defaultdict(list)
    for at, token in enumerate(tokens):
        if token.type != "tag" or (tag := token.meta["tag"]).is_empty:
            continue
        if not tag.closes:
            waiting[tag.key].append(at)
        elif waiting[tag.key]:
            partners[at] = opener = waiting[tag.key].pop()
            partners[opener] = at
    return partners
