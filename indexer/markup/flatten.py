"""Turns the Markdown dialects of site generators into plain Markdown.

Wrappers go and their words and labels stay. One scan from left to right does it, so that code is met,
and skipped, before anything inside it could be taken for markup.
"""

import re
from bisect import bisect
from collections.abc import Callable
from functools import cached_property

from indexer.markup.html import BLOCK_TAGS, preformatted_text, table_cells
from indexer.markup.inline import CODE_SPAN
from indexer.markup.sections import anchor_mark

# Given a path as written, whether it is code, and the line that names it: the Markdown to put there.
Include = Callable[[str, bool, int], str]

_BRACES = r"\{[^{}]{0,4000}+\}"
for _ in range(4):
    _BRACES = rf"\{{(?:[^{{}}]{{1,4000}}+|{_BRACES}){{0,200}}+\}}"
_VALUE = rf""""[^"]{{0,4000}}+"|'[^']{{0,4000}}+'|{_BRACES}|[^\s"'<>{{}}]{{1,400}}?(?=\s|/?>)"""
_ATTRIBUTES = rf"(?:\s++(?:[\w:@#.\[\]-]++(?:\s*+=\s*+(?:{_VALUE}))?|{_BRACES})){{0,50}}+"
_INCLUDES = (
    r"""--8<--[ \t]+["'](?P<snippet>[^"'\n]+)["']""",
    r"<<<[ \t]+(?P<code_snippet>[^\s{\[]+).*",
    r"\{\*[ \t]+(?P<code_file>\S+).*\*\}",
    r':::code[ \t][^\n]{0,200}?source="(?P<code_source>[^"\n]+)".*',
    r"\{!>?[ \t]*(?P<bang>[^\s!]+)[^\n}]*!\}",
    r"<!--[ \t]*@include:[ \t]*(?P<vitepress>[^\s{]+?)(?:\{[\d,]*\})?[ \t]*-->",
    r"""\{\{?[%<]-?[ \t]*(?:include(?:-markdown|_relative)?|readfile)[ \t]+(?:file=)?"""
    r"""["']?(?P<template>[^\s"']+).*[%>]\}\}?""",
    r"(?:>[ \t]*)?\[!(?i:include)[ \t]*\[[^\]\n]*\]\((?P<docfx>[^)\n]+)\)\]",
    r"\[[\w, ]*\]\(docblock://(?P<docblock>[^)?\n]+)[^)\n]*\)",
)
_MARKUP = re.compile(
    r"\n(?P<indent>[ \t]*+)(?:"
    r"(?:(?:>|[-*+]|\d+[.)])[ \t]*+){0,8}+(?P<fence>`{3,}+(?=[^`\n]*$)|~{3,})"
    r"|(?P<heading>#{1,6}[ \t].*)"
    r"|(?P<no_break>(?:#{1,6}(?=\xa0).*|(?:[-*+]|\d{1,9}[.)])\xa0))"
    rf"|(?P<include>{'|'.join(_INCLUDES)})"
    r"|(?P<container>(?::{3,}+|/{3,}+(?=[ \t]|$)|(?:!!!|\?\?\?\+?|===[+!]?)(?=[ \t]+[\w\"])).*)"
    r"""|(?P<module>import[ \t](?:[\w\s{},*]{1,600}?\sfrom[ \t]*)?["'][^"'\n]+["'];?[ \t]*$"""
    r"|export[ \t]+(?:const|let|function|default|\{))"
    r"|(?P<marker>(?:\[\[?(?i:toc)\]\]?|:(?:docstring|members):.*"
    r"|\{:[^{}\n]*\}|\{[ \t]*[.#][^{}\n]*\})[ \t]*$)"
    r")"
    rf"|{CODE_SPAN}"
    r"|<(?<!\\<)(?:(?P<comment>!--)|(?P<instruction>\?[\w-]+\s[^<>\n]{0,400}\?>(?=[ \t]*$))"
    rf"|(?P<tag>(?P<closes>/?)(?P<name>[A-Za-z][\w.-]*+)(?P<attributes>{_ATTRIBUTES})\s*+(?P<empty>/?)>)"
    r"|(?P<fragment>/?>))"
    r"|\{(?<!\\\{)(?:(?P<jsx_comment>/\*)|(?P<shortcode>\{[<%]-?\s*+(?P<call>[^{}]{1,2000}?)[%>]\}\})"
    r"""|(?P<literal>(?:"[^"\n]{0,400}+"|'[^'\n]{0,400}+')\})|(?P<liquid>%[^{}\n]*%\})"""
    r"|(?P<expression>\{[^{}\n]{1,400}\}\})"
    r"|(?P<attribute_list>(?<=[)\]`]\{):? ?(?:[.#]|\w+=)[^{}\n]*\}))",
    re.MULTILINE,
)
_INDENTED_CODE = re.compile(
    r"\n(?![ \t<!?=:{/]|[-*+] |\d+[.)] )\S.*+\n(?:[ \t]*\n)++"
    r"((?: {4}|\t).*+\n(?:(?: {4}|\t).*+\n|[ \t]*\n)*+)"
)
_IMPORT = re.compile(r"""import\s+(\w+)\s.*["'](.+\.mdx?)["']""", re.DOTALL)
_CLOSING_TAG = re.compile(r"</([A-Za-z][\w.-]*)")
_LABEL = re.compile(
    r"""(?:^|\s)(?:title|label|header|summary|caption|name|path|query|body|text)\s*=\s*\{?(?:"([^"]*)"|'([^']*)')"""
)
_INLINE_TAG = re.compile(r"</?(?:code|b|i|em|strong|kbd|sup|sub)>")
_ATTRIBUTE = r"""(?:^|\s)(?:{})\s*=\s*["']?([^"'\s>]+)"""

_WORDLESS = frozenset(
    {"script", "style", "svg", "nav", "iframe", "video", "audio", "noscript", "head", "Head"}
)
_NEEDS_NO_CLOSING = frozenset({"br", "hr", "img", "wbr", "p", "li"})
_CALLOUTS = frozenset({"note", "tip", "info", "warning", "danger", "caution", "important", "check"})
# Containers whose name is not a label.
_UNLABELLED = frozenset({"code-group", "tab", "tabs", "details", "raw", "v-pre", "image", "zone", "zone-end"})
# Marks the line after which a wrapper's content, perhaps indented, begins.
_OPENED = "\ue002"


def flatten(markdown: str, *, is_mdx: bool = False, include: Include | None = None) -> str:
    return _Flattener(markdown, is_mdx, include).run()


class _Flattener:
    def __init__(self, markdown: str, is_mdx: bool, include: Include | None) -> None:
        self._text = "\n" + markdown.replace(_OPENED, "") + "\n"
        self._is_mdx = is_mdx
        self._include = include
        self._imports: dict[str, str] = {}
        self._never_closed: set[str] = set()
        self._counted_lines = (0, 0)
        self._position = 0
        # After a template tag or a script, `{{ name }}` is filled in by the generator and never shown.
        self._is_template = False

    def run(self) -> str:
        text, parts = self._text, []
        while match := _MARKUP.search(text, self._position):
            parts.append(text[self._position : match.start()])
            self._position = match.end()
            kind = match.lastgroup
            if kind in ("ticks", "heading") or (kind != "fence" and self._is_in_indented_code(match.end())):
                parts.append(match[0])
            else:
                parts.append(getattr(self, f"_on_{kind}")(match))
        flat = "".join([*parts, text[self._position :]])
        return _dedent_wrapped(flat) if _OPENED in flat else flat

    def _on_fence(self, match: re.Match[str]) -> str:
        fence = match["fence"]
        if self._text.startswith("mdx-code-block", match.end()):
            # Docusaurus unwraps these: they hide MDX from editors.
            start, _ = self._skip_to(r"\n[ \t]*```+[ \t]*(?=\n)") or (match.end(), match.end())
            return flatten(self._text[match.end() + len("mdx-code-block") : start], is_mdx=True)
        if not self._skip_to(rf"\n[ \t>]*{fence}{fence[0]}*[ \t]*(?=\n|<a (?:id|name)=)"):
            self._position = len(self._text)
        # Converters from HTML glue the next paragraph's anchor to the closing fence.
        line_break = "\n" if self._text.startswith("<", self._position) else ""
        return self._text[match.start() : self._position] + line_break

    def _on_include(self, match: re.Match[str]) -> str:
        form, target = next(
            pair for pair in match.groupdict().items() if pair[0] in _INCLUDE_FORMS and pair[1]
        )
        return self._included(target, form.startswith("code_"), match, match["indent"])

    def _on_container(self, match: re.Match[str]) -> str:
        """`:::tip Title`, `/// note | Title`, `!!! warning "Title"` and `=== "Tab"`."""
        words = re.sub(r"\{[^{}]*\}\s*$", "", match["container"].lstrip(":/!?=+ \t")).rstrip(": \t")
        kind, title = re.fullmatch(r"([\w.-]*)[\s|]*(.*)", words).groups()  # type: ignore[union-attr]
        title = title[1:-1] if title[:1] + title[-1:] in ('""', "[]") else title
        if kind in _UNLABELLED:
            label = "" if "=" in title else title
        else:
            label = title or (kind.capitalize() if kind.isalpha() else kind)
        return self._opening(match["indent"], label)

    def _on_module(self, match: re.Match[str]) -> str:
        statement = match["module"]
        if match["indent"] or (statement.startswith("export") and not self._is_mdx):
            return match[0]
        if partial := _IMPORT.match(statement):
            self._imports[partial[1]] = partial[2]
        elif statement.startswith("export"):
            # It runs to a blank line that no indented line or closing bracket follows.
            self._position = (self._skip_to(r"\n[ \t]*\n(?=[^\s})\]])") or (len(self._text),))[0]
        return "\n"

    def _on_comment(self, match: re.Match[str]) -> str:
        return "" if self._skip_to("-->") else match[0]

    def _on_jsx_comment(self, match: re.Match[str]) -> str:
        return "" if self._skip_to(r"\*/\s*\}") else match[0]

    def _on_literal(self, match: re.Match[str]) -> str:
        return match[0][2:-2] if self._is_mdx else match[0]

    def _on_fragment(self, match: re.Match[str]) -> str:
        return "" if self._is_mdx else match[0]

    def _on_marker(self, _match: re.Match[str]) -> str:
        return "\n"

    def _on_no_break(self, match: re.Match[str]) -> str:
        return match[0].replace("\xa0", " ", 1)

    def _on_liquid(self, _match: re.Match[str]) -> str:
        self._is_template = True
        return ""

    def _on_expression(self, match: re.Match[str]) -> str:
        return "" if self._is_template else match[0]

    def _on_attribute_list(self, _match: re.Match[str]) -> str:
        return ""

    _on_instruction = _on_attribute_list

    def _on_shortcode(self, match: re.Match[str]) -> str:
        name, _, arguments = " ".join(match["call"].split()).partition(" ")
        if name == "comment":
            self._skip_to(r"\{\{[<%]\s*/comment\s*[%>]\}\}")
        if name in ("ref", "relref"):
            return arguments.strip('"')
        indent = self._indent_if_first(match)
        if indent is None or name in ("comment", "param"):
            return ""
        label = _label(arguments) if "=" in arguments else arguments.strip('"/ ') if name == "tab" else ""
        return self._opening(indent, label or (name.capitalize() if name in _CALLOUTS else ""))

    def _on_tag(self, match: re.Match[str]) -> str:
        name, attributes, opens = match["name"], match["attributes"], not match["closes"]
        is_markup = match["empty"] or "=" in attributes or name in self._closed_tags or name in self._imports
        if not (is_markup or name.lower() in _NEEDS_NO_CLOSING):
            return match[0]  # a placeholder or a type, as in `<your-key>` and `List<String>`
        if opens and (
            partial := self._imports.get(name) or (name == "Snippet" and _value("file", attributes))
        ):
            return self._included(partial, False, match, self._indent_if_first(match) or "")
        self._is_template |= name == "script"
        is_whole_element = name in _WORDLESS or name in ("table", "pre")
        if opens and is_whole_element and not match["empty"] and self._skip_to(rf"</{name}\s*>"):
            return self._element(name, self._text[match.start() : self._position], match)
        anchor = _value("id|name" if name == "a" else "id", attributes) if name.islower() else ""
        mark = anchor_mark(anchor) if anchor else ""
        if name in ("code", "kbd", "tt"):
            return self._code_element(name) if opens else ""
        if self._line_start(match).lstrip().startswith("|") or name.lower() == "br":
            return " " if name.lower() in BLOCK_TAGS or name.lower() in ("br", "li") else mark
        return self._structure(match, mark)

    def _structure(self, match: re.Match[str], mark: str) -> str:
        """What a tag leaves in the text: a heading or list marker, a paragraph break, a label."""
        name, opens = match["name"], not match["closes"]
        first = self._indent_if_first(match)
        indent = first or ""
        if re.fullmatch("h[1-6]", name):
            return f"\n\n{indent}{'#' * int(name[1])} {mark}" if opens else "\n\n"
        if name == "li":
            return f"\n{indent}- {mark}" if opens else ""
        is_component = name[0].isupper()
        label = _label(match["attributes"]) if is_component else ""
        if opens and name.lower() in _CALLOUTS:
            label = label or name.capitalize()
        if match["empty"] and label and first is not None:
            return f"\n\n{indent}{label}{mark}\n\n{indent}"  # no content follows, so no colon
        ends_line = self._text.startswith("\n", self._position)
        if name in BLOCK_TAGS or (first is not None and (ends_line or (is_component and label))):
            return self._opening(indent, label, mark) + ("" if ends_line else f"\n{indent}")
        return mark + (f"{label} " if label else "")

    def _element(self, name: str, html: str, match: re.Match[str]) -> str:
        if name == "pre":
            block = f"````\n{preformatted_text(html).rstrip()}\n````"
        elif name == "table" and (rows := table_cells(html)):
            caption = f"{rows.pop(0)[0]}\n\n" if "<caption" in html and len(rows) > 1 else ""
            width = max(map(len, rows))
            rows[0] += [""] * (width - len(rows[0]))
            rows.insert(1, ["-"] * width)
            block = caption + "\n".join(
                "|" + "|".join(cell.replace("|", "\\|") for cell in row) + "|" for row in rows
            )
        else:
            return ""
        return _indented(block, self._indent_if_first(match) or "")

    def _code_element(self, name: str) -> str:
        start = self._position
        closing = self._skip_to(rf"</{name}\s*>")
        text = closing and preformatted_text(f"<pre>{self._text[start : closing[0]]}</pre>").strip("` \n")
        return f"`{' '.join(text.split())}`" if text else ""

    def _included(self, target: str, is_code: bool, match: re.Match[str], indent: str) -> str:
        counted_to, line = self._counted_lines
        self._counted_lines = match.end(), line + self._text.count("\n", counted_to, match.end())
        return (
            _indented(self._include(target, is_code, self._counted_lines[1]), indent) if self._include else ""
        )

    def _opening(self, indent: str, label: str, mark: str = "") -> str:
        if label and label[-1] not in ".:?!。：":
            label += ":"
        return f"\n\n{indent}{label}{mark}\n{indent}{_OPENED}"

    def _skip_to(self, pattern: str) -> tuple[int, int] | None:
        """Move past the next match of `pattern`. Remembering a failed search keeps the scan linear."""
        match = (
            None if pattern in self._never_closed else re.compile(pattern).search(self._text, self._position)
        )
        if match is None:
            self._never_closed.add(pattern)
            return None
        self._position = match.end()
        return match.span()

    def _line_start(self, match: re.Match[str]) -> str:
        window = max(0, match.start() - 4000)
        return self._text[max(window, self._text.rfind("\n", window, match.start()) + 1) : match.start()]

    def _indent_if_first(self, match: re.Match[str]) -> str | None:
        before = self._line_start(match)
        return None if before.strip() else before

    def _is_in_indented_code(self, position: int) -> bool:
        return not self._is_mdx and bisect(self._indented_code_bounds, position) % 2 == 1

    @cached_property
    def _indented_code_bounds(self) -> list[int]:
        return [bound for match in _INDENTED_CODE.finditer(self._text) for bound in match.span(1)]

    @cached_property
    def _closed_tags(self) -> set[str]:
        return set(_CLOSING_TAG.findall(self._text))


_INCLUDE_FORMS = frozenset(re.findall(r"\(\?P<(\w+)>", "".join(_INCLUDES)))


def _label(attributes: str) -> str:
    match = _LABEL.search(attributes)
    label = " ".join(_INLINE_TAG.sub("", match[1] or match[2] or "").split()) if match else ""
    kind = _value("type", attributes)
    # A documented field, as in <ParamField name="limit" type="integer">.
    return f"{label} ({kind})" if label and kind and "name=" in attributes else label


def _value(names: str, attributes: str) -> str:
    match = re.search(_ATTRIBUTE.format(names), attributes)
    return match[1] if match else ""


def _indented(block: str, indent: str) -> str:
    return "\n\n" + "".join(f"{indent}{line}\n" for line in block.strip("\n").split("\n")) + "\n"


def _dedent_wrapped(text: str) -> str:
    """Bring each wrapper's content back to the wrapper's own column, where it cannot pass for code."""
    lines = []
    levels = [(0, 0)]  # the column where a wrapper's content starts, and how far it moves left
    opened_at = None
    for line in text.split("\n"):
        content = line.lstrip(" \t")
        column = len(line[: len(line) - len(content)].expandtabs(4))
        if content:
            while column < levels[-1][0]:
                levels.pop()
            if opened_at is not None and column > opened_at:
                levels.append((column, levels[-1][1] + column - opened_at))
            opened_at = column if content.startswith(_OPENED) else None
            line = _without_columns(line, levels[-1][1]).replace(_OPENED, "")
        lines.append(line)
    return "\n".join(lines)


def _without_columns(line: str, columns: int) -> str:
    """Only the columns that go are touched: a tab further in may belong to code."""
    at = width = 0
    while width < columns and line[at] in " \t":
        width += 1 if line[at] == " " else 4 - width % 4
        at += 1
    return line[at:]
